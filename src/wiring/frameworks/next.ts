// Next.js, whose routes are named by the place of their file.
import { ANY_METHOD, HTTP_METHODS } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { declarationOf } from "../toolkit/declaration.ts";
import { addressOfPlace } from "../toolkit/file-routes.ts";

const ROUTE_HANDLERS = /^.+?\/app((?:\/[^/]+)*)\/route\.[jt]sx?$/;
const API_ROUTES = /^.+?\/pages(\/api(?:\/[^/]+?)+?)\.[jt]sx?$/;

export const next = defineFramework({
  appliesTo: { family: "typescript", files: /\/(app|pages)\// },
  file(file, found) {
    const byMethod = ROUTE_HANDLERS.exec(file.path)?.[1];
    const place = byMethod ?? API_ROUTES.exec(file.path)?.[1]?.replace(/\/index$/, "");
    if (place === undefined) return;
    const path = addressOfPlace(place);
    for (const name of byMethod === undefined ? ["default"] : HTTP_METHODS) {
      const exported = file.exported(name);
      const handler = declarationOf(exported);
      if (exported) found.at(handler).route({ method: name === "default" ? ANY_METHOD : name, path, handler });
    }
  },
});
