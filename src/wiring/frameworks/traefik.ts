// Traefik's routers, as labels in a compose file and as an IngressRoute.
import { objectOf } from "../../base/json-values.ts";
import { defineFramework } from "../framework.ts";
import { mappingsIn, textsAt, valuesAt } from "../toolkit/deployment.ts";
import type { TextFound } from "../toolkit/found.ts";

const prefixesIn = (rule: string) =>
  [...rule.matchAll(/(?<!!)\bPathPrefix\(\W(\/[\w/.-]*)/g)].map(([, prefix = ""]) => prefix);

function addLabels(host: string, written: unknown, found: TextFound): void {
  const labels = valuesAt(written).flatMap((one) =>
    typeof one === "string" ? one : Object.entries(objectOf(one)).map((pair) => pair.join("=")),
  );
  const valuesOf = (key: RegExp) => labels.filter((label) => key.test(label)).map((label) => label.replace(key, ""));
  const stripped = valuesOf(/^traefik\.http\.middlewares\..*\.stripprefix\.prefixes=/i).flatMap((list) =>
    list.split(/, */),
  );
  for (const prefix of valuesOf(/^traefik\.http\.routers\..*\.rule=/).flatMap(prefixesIn)) {
    const start = stripped.find((one) => prefix.startsWith(one)) ?? "";
    found.add({ kind: "proxy", owner: "", to: { host }, prefix, replacement: prefix.slice(start.length) });
  }
}

export const traefik = defineFramework({
  appliesTo: { files: /\.ya?ml$/ },
  async text({ text }, found) {
    for (const { services, spec } of text.includes("PathPrefix(") ? await mappingsIn(text) : []) {
      for (const [name, service] of Object.entries(objectOf(services)))
        addLabels(name, valuesAt([service, objectOf(service).deploy], "labels"), found);
      for (const route of valuesAt(spec, "routes")) {
        const [host] = textsAt(route, "services", "name");
        for (const prefix of textsAt(route, "match").flatMap(prefixesIn))
          found.add({ kind: "proxy", owner: "", to: { host }, prefix });
      }
    }
  },
});
