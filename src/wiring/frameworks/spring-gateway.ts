// The routes of Spring Cloud Gateway and of Zuul, in an application's configuration.
import { groupBy } from "../../base/collections.ts";
import type { ProxyRule } from "../findings.ts";
import { defineFramework } from "../framework.ts";
import { keptFor, settingsIn } from "../toolkit/deployment.ts";
import { destinationOf } from "../toolkit/hosts.ts";

/** Releases differ in the keys above `routes`. */
const IN_ROUTE = /^(.*routes\.([^.]+))(?:\.(.+))?$/;

type Route = { key: string; value: string }[];
type Rule = Omit<ProxyRule, "kind">;

const prefixOf = (pattern: string) => pattern.trim().replace(/\/?[*{].*/, "") || "/";

function gatewayRules(route: Route): Rule[] {
  const to = destinationOf(route.find(({ key }) => key === "uri")?.value);
  const given = (name: string) => route.find(({ value }) => value.startsWith(`${name}=`))?.value.slice(name.length + 1);
  const rewritten = given("RewritePath")?.replace(/.*, */, "").replace(/\$.*/, "");
  return (given("Path")?.split(",") ?? []).map(prefixOf).flatMap((prefix) => {
    const kept = prefix.split("/").slice(1 + Number(given("StripPrefix") ?? 0));
    return to ? { to, prefix, replacement: rewritten ?? `${given("PrefixPath") ?? ""}/${kept.join("/")}` } : [];
  });
}

/** A route is named after its service unless it names one, and loses its prefix unless it says otherwise. */
function zuulRules(route: Route, name: string, common: string): Rule[] {
  const given = (wanted: string) => route.find(({ key }) => key.replace("-", "").toLowerCase() === wanted)?.value;
  const to = destinationOf(given("url") ?? given("serviceid") ?? name);
  const own = prefixOf(given("path") ?? given("") ?? `/${name}`);
  return to ? [{ to, prefix: common + own, replacement: given("stripprefix") === "false" ? own : "/" }] : [];
}

export const springGateway = defineFramework({
  appliesTo: { files: /\/(application|bootstrap|[\w-]*(gateway|zuul|edge))[\w-]*\.(ya?ml|properties)$/ },
  async text({ path, text }, found) {
    const settings = /predicates|zuul/.test(text) ? await settingsIn(path, text) : [];
    const common = String(settings.find(([key]) => key === "zuul.prefix")?.[1] ?? "");
    const parts = settings.flatMap(([whole, value]) => {
      const [, route, name = "", key = ""] = IN_ROUTE.exec(whole) ?? [];
      return route ? { route, name, key, value: String(value) } : [];
    });
    for (const [id, route] of groupBy(parts, (part) => part.route)) {
      // Each profile of a file may have the same routes.
      const profiles = id.startsWith("zuul.") ? [route] : splitAtRepeats(route);
      const rules = profiles.flatMap((one) =>
        id.startsWith("zuul.") ? zuulRules(one, route[0]?.name ?? "", common) : gatewayRules(one),
      );
      for (const rule of rules) found.add({ kind: "proxy", owner: keptFor(path), ...rule });
    }
  },
});

function splitAtRepeats(route: Route): Route[] {
  const routes: Route[] = [[]];
  for (const part of route) {
    if (routes.at(-1)?.some(({ key }) => key === part.key)) routes.push([]);
    routes.at(-1)?.push(part);
  }
  return routes;
}
