// SvelteKit, whose routes are named by the folder of their `+` files.
import { HTTP_METHODS } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { declarationOf } from "../toolkit/declaration.ts";
import { addressesOfPlace } from "../toolkit/file-routes.ts";
import { addVisit } from "../toolkit/visits.ts";

const ROUTE_FILE = /^.+?\/routes((?:\/[^/]+)*)\/\+(page|layout|error|server)(?:@[^./]*)?(?:\.server)?\.(svelte|[jt]s)$/;
const HOOKS_FILE = /\/src\/hooks(\.server|\.client)?\.[jt]s$/;
const HOOKS = ["handle", "handleError", "handleFetch", "init", "reroute"];

export const svelteKit = defineFramework({
  appliesTo: {
    family: "typescript",
    files: new RegExp(`/\\+[^/]+$|${HOOKS_FILE.source}`),
    dependencies: ["@sveltejs/kit"],
  },
  calls: {
    "goto|redirect|preloadData|resolve|resolveRoute"(call, found) {
      if (call.callee.isA(/^(\$app|@sveltejs)\//)) addVisit(call.args[Number(call.name === "redirect")], found);
    },
  },
  file(file, found) {
    const [, place, role, extension] = ROUTE_FILE.exec(file.path) ?? [];
    if (place === undefined) {
      for (const name of HOOKS_FILE.test(file.path) ? HOOKS : []) found.entry(file.exported(name), `SvelteKit ${name}`);
      return;
    }
    const paths = addressesOfPlace(place.replace(/=\w+(?=\])/g, ""));
    const serve = (method: string, exported = file.exported(method)) => {
      const handler = declarationOf(exported);
      for (const path of exported ? paths : []) found.at(handler).route({ method, path, handler });
    };
    const shown = file.exported(extension === "svelte" ? "default" : "load");
    if (role === "server") for (const method of HTTP_METHODS) serve(method);
    else if (role !== "page") found.entry(shown, `SvelteKit ${role}`);
    else if (shown) serve("GET", shown);
    for (const [, action] of file.exported("actions")?.entries ?? []) serve("POST", action);
  },
});
