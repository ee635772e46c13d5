import type { JsonObject } from "../../base/json.ts";
import { mapValues } from "../../base/json-values.ts";
import type { ServerListing, ToolListing, ToolSchema } from "../../gateway/directory.ts";
import type { ToolResult } from "../../gateway/upstreams/adapter.ts";
import type { Questions } from "../../gateway/upstreams/client-side.ts";
import { remoteApi, remoteError } from "../remote.ts";
import type { Toolbox } from "./toolbox.ts";

/** The gateway of a `loregate serve`, through its API: results come whole, however large. */
export function remoteToolbox(address: string, readOnly: boolean): Toolbox {
  const api = remoteApi(address);
  const isReadOnly = readOnly || new URL(address).searchParams.get("access") === "read";

  function ask<Answer>(route: string, query: Record<string, string | undefined>, body?: JsonObject): Promise<Answer> {
    const pairs = Object.entries({ ...query, access: isReadOnly ? "read" : undefined }).filter(
      (pair): pair is [string, string] => pair[1] !== undefined,
    );
    return api(`tools${route}?${new URLSearchParams(pairs)}`, { body });
  }

  const path = (...names: string[]) => names.map((name) => `/${encodeURIComponent(name)}`).join("");
  const tools = async (query: Record<string, string | undefined>) =>
    (await ask<{ tools: ToolListing[] }>("", query)).tools;
  return {
    servers: async () => (await ask<{ servers: ServerListing[] }>("/servers", {})).servers,
    tools: (server) => tools({ server }),
    search: (query, { server, limit, terms }) => tools({ query, server, limit: String(limit), terms: terms?.join() }),
    schema: (server, tool) => ask<ToolSchema>(path(server, tool), {}),
    async call(server, tool, args, { fields, askUser }) {
      const post = (more: JsonObject = {}) =>
        ask<JsonObject>(
          path(server, tool),
          { questions: askUser && "1" },
          { arguments: args, _fields: fields, ...more },
        );
      let answer = await post();
      while (askUser && answer.resultType === "input_required") {
        const { inputRequests, requestState } = answer as { inputRequests: Questions; requestState: string };
        const inputResponses = await askUser(inputRequests, new AbortController().signal).catch(async (error) => {
          await post({ requestState, inputResponses: mapValues(inputRequests, () => ({ action: "cancel" })) });
          throw error;
        });
        answer = await post({ requestState, inputResponses });
      }
      if (answer.resultType === "failed") throw remoteError(answer, "The call failed.");
      return answer as ToolResult;
    },
  };
}
