// The routes of YARP and Ocelot. With YARP, one file of settings may hold them, and another the addresses of their clusters.
import { objectOf } from "../../base/json-values.ts";
import { defineFramework } from "../framework.ts";
import { mappingsIn, textsAt, valuesAt } from "../toolkit/deployment.ts";
import { destinationOf } from "../toolkit/hosts.ts";
import { without } from "../toolkit/matches.ts";

const entriesAt = (value: unknown, ...keys: string[]) => Object.entries(objectOf(valuesAt(value, ...keys)[0]));
const keyOf = (cluster: string) => `ReverseProxy.Clusters.${cluster}`;
const prefixOf = (pattern: string) => `/${pattern.replace(/^\/|\/?\{.*/g, "")}`;

export const yarp = defineFramework({
  appliesTo: { files: /\/appsettings(\.\w+)?\.json$/ },
  async text({ text }, found) {
    const [settings] = text.includes('"ReverseProxy"') ? await mappingsIn(text) : [];
    for (const [id, cluster] of entriesAt(settings, "ReverseProxy", "Clusters")) {
      for (const [, destination] of entriesAt(cluster, "Destinations")) {
        const to = destinationOf(objectOf(destination).Address);
        if (to) found.add({ kind: "address", to, heldBy: keyOf(id) });
      }
    }
    for (const [, route] of entriesAt(settings, "ReverseProxy", "Routes")) {
      const [path] = textsAt(route, "Match", "Path");
      const [cluster] = textsAt(route, "ClusterId");
      if (!path || !cluster) continue;
      const transform = (name: string) => textsAt(route, "Transforms", name)[0];
      const prefix = prefixOf(path);
      const kept = (transform("PathPrefix") ?? "") + prefix.replace(transform("PathRemovePrefix") ?? "", "");
      const replacement = prefixOf(transform("PathPattern") ?? kept);
      found.add({ kind: "proxy", to: { setting: keyOf(cluster) }, prefix, replacement });
    }
  },
});

export const ocelot = defineFramework({
  appliesTo: { files: /\/(ocelot|configuration|appsettings)[\w.-]*\.json$/i },
  async text({ text }, found) {
    const [settings] = text.includes("DownstreamPathTemplate")
      ? await mappingsIn(without(text, /^[ \t]*\/\/.*/gm))
      : [];
    for (const route of [...valuesAt(settings, "Routes"), ...valuesAt(settings, "ReRoutes")]) {
      const { UpstreamPathTemplate: from, DownstreamPathTemplate: path, ServiceName: name } = objectOf(route);
      const { Host: host = name, Port: port = 80 } = objectOf(valuesAt(route, "DownstreamHostAndPorts")[0]);
      const to = destinationOf(`${host}:${port}`);
      if (to && from && path)
        found.add({ kind: "proxy", to, prefix: prefixOf(String(from)), replacement: prefixOf(String(path)) });
    }
  },
});
