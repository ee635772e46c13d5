import { defineFramework } from "../framework.ts";
import { addProxy, mappingsIn, textsAt, valuesAt } from "../toolkit/deployment.ts";
import { destinationOf } from "../toolkit/hosts.ts";

export const envoy = defineFramework({
  appliesTo: { files: /\.ya?ml(\.(template|tmpl))?$/ },
  async text({ path, text }, found) {
    const [{ static_resources: resources } = {}] = /^static_resources:/m.test(text) ? await mappingsIn(text) : [];
    const managers = valuesAt(resources, "listeners", "filter_chains", "filters", "typed_config");
    for (const route of valuesAt(managers, "route_config", "virtual_hosts", "routes")) {
      const [name] = textsAt(route, "route", "cluster");
      const cluster = valuesAt(resources, "clusters").find((one) => textsAt(one, "name")[0] === name);
      const [address] = textsAt(
        cluster,
        "load_assignment",
        "endpoints",
        "lb_endpoints",
        "endpoint",
        "address",
        "socket_address",
        "address",
      );
      const [prefix] = [...textsAt(route, "match", "prefix"), ...textsAt(route, "match", "path")];
      const to = destinationOf(address);
      if (!to || !prefix) continue;
      addProxy(path, { to, prefix, replacement: textsAt(route, "route", "prefix_rewrite")[0] }, found);
    }
  },
});
