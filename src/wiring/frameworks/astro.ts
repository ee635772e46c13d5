// Astro's pages and endpoints, which are named by the place of their file.
import { ANY_METHOD, HTTP_METHODS } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { declarationOf } from "../toolkit/declaration.ts";
import { addressOfPlace } from "../toolkit/file-routes.ts";

const PAGE = /^.+?\/src\/pages((?:\/[^_/][^/]*)+)\.(astro|[jt]s)$/;

export const astro = defineFramework({
  appliesTo: { family: "typescript", dependencies: ["astro"] },
  file(file, found) {
    const [, place, extension] = PAGE.exec(file.path) ?? [];
    if (!place) return;
    const path = addressOfPlace(place.replace(/\/index$/, ""));
    for (const name of extension === "astro" ? ["default"] : [...HTTP_METHODS, "ALL"]) {
      const exported = file.exported(name);
      const handler = declarationOf(exported);
      const method = { default: "GET", ALL: ANY_METHOD }[name] ?? name;
      if (exported) found.at(handler).route({ method, path, handler });
    }
    found.entry(file.exported("getStaticPaths"), "Astro getStaticPaths");
  },
});
