// Nuxt and its server, whose routes are named by the place of their file.
import { ANY_METHOD } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { declarationOf } from "../toolkit/declaration.ts";
import { addressesOfPlace } from "../toolkit/file-routes.ts";

const PAGE = /^.+?\/pages(\/.+)\.vue$/;
const SERVER_ROUTE =
  /^.+?\/server(?:\/routes|(?=\/api\/))(\/.+?)(?:\.(get|post|put|patch|delete|head|options))?\.[jt]s$/;
const CALLED = /\/(layouts|middleware|plugins|tasks)\/[^/]+$|\/(app|error)\.vue$/;

export const nuxt = defineFramework({
  appliesTo: {
    family: "typescript",
    dependencies: ["nuxt", "nitropack", "@nuxt"],
    // In a monorepo, only a layer may depend on Nuxt.
    calls: { "(define(Cached)?E|e)ventHandler|definePageMeta": () => true },
  },
  file(file, found) {
    const page = PAGE.exec(file.path)?.[1];
    const [, place = page, method = page ? "GET" : ANY_METHOD] = SERVER_ROUTE.exec(file.path) ?? [];
    const called = CALLED.exec(file.path)?.slice(1).find(Boolean);
    const exported = place || called ? file.exported("default") : undefined;
    if (!exported) return;
    const handler = declarationOf(exported);
    if (!place) found.entry(handler, `Nuxt ${called?.replace(/s$/, "")}`);
    for (const path of place ? addressesOfPlace(place.replace(/\/index(?=\/|$)/g, "")) : [])
      found.at(handler).route({ method: method.toUpperCase(), path, handler });
  },
});
