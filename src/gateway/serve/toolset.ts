import { LoregateError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { objectOf } from "../../base/json-values.ts";
import type { Gateway } from "../gateway.ts";
import type { LargeResults } from "../results/large-results.ts";
import { Links, serverNamedBy } from "./links.ts";
import { callOf, errorResult, type Service } from "./requests.ts";
import { callListedTool, listingOf, PASSED_THROUGH } from "./virtual-server.ts";

/** Some tools of several servers, as one server. */
export function toolset(gateway: Gateway, results: LargeResults, name: string): Service {
  const { directory } = gateway;
  const links = new Links(gateway, results);
  const members = () => [...(directory.toolset(name) ?? [])];
  return {
    title: name,
    capabilities: () => ({ tools: { listChanged: true }, resources: {}, ...PASSED_THROUGH }),
    instructions: () => undefined,
    tools: (viewer) =>
      members()
        .filter(([, { server, tool }]) => directory.mayCall(viewer, server.name, tool))
        .map(([exposed, { tool }]) => ({ ...listingOf(tool), name: exposed })),
    async answer(incoming) {
      if (incoming.method !== "tools/call")
        return links.answer(incoming, (wanted) => members().some(([, { server }]) => server.name === wanted));
      const asked = String(incoming.params.name);
      const member = directory.member(name, asked);
      if (!member) {
        const hint = "Use one that it lists. `toolsets` in loregate.yaml says which it has.";
        const refusal = new LoregateError("unknown_tool", `${name} has no tool "${asked.slice(0, 100)}".`, hint);
        const request = callOf(incoming, name, asked, objectOf(incoming.params.arguments));
        return gateway.guard.audited<JsonObject>(request, () => Promise.reject(refusal)).catch(errorResult);
      }
      const result = await callListedTool(gateway, results, incoming, member.server, member.tool);
      return links.noted(result, incoming.viewer, member.server);
    },
    upstreamOf: (method, params) =>
      method === "tools/call" ? directory.member(name, String(params.name))?.server : serverNamedBy(params.uri),
    onChange: (listener) => gateway.onChange((changed) => (changed ?? name) === name && listener()),
  };
}
