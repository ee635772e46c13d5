import { LAST_ARGUMENT } from "../../languages/code.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import { callsAround } from "../toolkit/code-file.ts";
import { heldBy, routerIn } from "../toolkit/routers.ts";
import type { Term } from "../toolkit/term.ts";
import { methodNamed, textOf } from "../toolkit/text.ts";

const VERBS = "get|post|put|patch|delete|head|options";

/** The paths of the `route` blocks around a call. */
const prefixOf = (call: Term) =>
  callsAround(call)
    .filter(({ name }) => name === "route")
    .map(({ args }) => textOf(args[0]))
    .reverse()
    .join("/");

export const ktor = defineFramework({
  appliesTo: { family: "jvm", imports: ["io.ktor.server.routing"] },
  blocks: "route",
  calls: {
    [VERBS](call, found) {
      const handler = call.option(LAST_ARGUMENT);
      if (call.receiver || !handler || call.frame) return;
      const path = `${prefixOf(call)}/${textOf(call.args[0] ?? "")}`;
      found.route({
        method: methodNamed(call.name) ?? "GET",
        path,
        router: routerIn(call.file.path, found.from),
        handler,
      });
    },
    // `route("/api") { pets() }`, where `fun Route.pets()` adds more.
    [ANY_NAME](call, found) {
      const callee = call.enter()?.callee;
      const isRoutes = callee && call.resolver.project.header(callee).parameterNames?.[0] === "this";
      if (isRoutes) found.mount(heldBy(callee), routerIn(call.file.path, found.from), prefixOf(call));
    },
  },
  handlers: { [VERBS]: ({ receiver }) => !receiver },
});
