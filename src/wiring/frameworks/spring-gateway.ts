// The routes of Spring Cloud Gateway in an application's YAML.
import { objectOf } from "../../base/json-values.ts";
import { defineFramework } from "../framework.ts";
import { mappingsIn, textsAt } from "../toolkit/deployment.ts";
import { destinationOf } from "../toolkit/hosts.ts";

const DEEPEST = 8;

/** Releases differ in the keys above `routes`, and any of those may be written with dots. */
function routesIn(value: unknown, depth = 0): unknown[] {
  return Object.entries(depth < DEEPEST ? objectOf(value) : {}).flatMap(([key, held]) =>
    key.endsWith("routes") && Array.isArray(held) ? held : routesIn(held, depth + 1),
  );
}

export const springGateway = defineFramework({
  appliesTo: { files: /\/(application|bootstrap|[\w-]*gateway)[\w-]*\.ya?ml$/ },
  async text({ path, text }, found) {
    // A configuration server holds each service's settings under that one's name.
    const owner = /\/resources\/[^/]+\/([\w-]*gateway(?:-service)?)[\w-]*\.ya?ml$/.exec(path)?.[1];
    for (const route of text.includes("predicates") ? (await mappingsIn(text)).flatMap((one) => routesIn(one)) : []) {
      const to = destinationOf(objectOf(route).uri);
      const given = (list: string, name: string) =>
        textsAt(route, list)
          .find((one) => one.startsWith(`${name}=`))
          ?.slice(name.length + 1);
      for (const pattern of (to && given("predicates", "Path")?.split(",")) ?? []) {
        const prefix = pattern.trim().replace(/\/?[*{].*/, "") || "/";
        const kept = prefix
          .split("/")
          .slice(1 + Number(given("filters", "StripPrefix") ?? 0))
          .join("/");
        const rewritten = given("filters", "RewritePath")?.replace(/.*, */, "").replace(/\$.*/, "");
        if (to)
          found.add({
            kind: "proxy",
            to,
            owner,
            prefix,
            replacement: rewritten ?? `${given("filters", "PrefixPath") ?? ""}/${kept}`,
          });
      }
    }
  },
});
