import { holderOf } from "../../base/caller.ts";
import type { JsonObject } from "../../base/json.ts";
import { replicasOf } from "../../base/replicas.ts";
import type { Gateway } from "../gateway.ts";
import type { Viewer } from "../guard/call.ts";
import { type LargeResults, RESULT_URI } from "../results/large-results.ts";
import type { ToolResult } from "../upstreams/adapter.ts";
import { type Incoming, noSuchResource } from "./requests.ts";
import { EMPTY_LISTS, forward, readStoredPart } from "./resources.ts";

const SERVERS_URI = "loregate://servers/";
const WITH_SERVER = /^loregate:\/\/servers\/([\w-]+)\/(.+)$/s;
const REMEMBERED_PER_CALLER = 10_000;

/**
 * The resources of an endpoint that stands for several servers. A link keeps its address, and its server is remembered.
 * Where that cannot do, because two servers give one address or another replica may be asked, the address names it.
 */
export class Links {
  readonly #servers = new Map<string, Map<string, string>>();
  readonly #isShared: boolean;

  constructor(
    private readonly gateway: Gateway,
    private readonly results: LargeResults,
  ) {
    this.#isShared = replicasOf(gateway.home) !== undefined;
  }

  /** A server's result, with links that can be read here. */
  noted(result: ToolResult, { caller }: Viewer, server: string): ToolResult {
    if (result.content.every(({ type }) => type === "text")) return result;
    if (!this.gateway.directory.served(server)?.features.includes("resources")) return result;
    const known = this.#servers.get(holderOf(caller)) ?? new Map<string, string>();
    this.#servers.set(holderOf(caller), known);
    const addressOf = (uri: string) => {
      const isTaken = this.#isShared || uri.startsWith("loregate:") || (known.get(uri) ?? server) !== server;
      // A client may fetch a web address by itself.
      if (isTaken && !/^https?:/.test(uri)) return `${SERVERS_URI}${server}/${uri}`;
      known.set(uri, server);
      if (known.size > REMEMBERED_PER_CALLER) known.delete(known.keys().next().value ?? "");
      return uri;
    };
    const content = result.content.map((block) => {
      if (block.type === "resource") addressOf(block.resource.uri);
      return block.type === "resource_link" ? { ...block, uri: addressOf(block.uri) } : block;
    });
    return { ...result, content };
  }

  /** Any request about resources. */
  async answer(incoming: Incoming, mayReach: (server: string) => boolean = () => true): Promise<JsonObject> {
    const { method, params, viewer } = incoming;
    if (method !== "resources/read") return EMPTY_LISTS[method] ?? {};
    const given = String(params.uri);
    if (given.startsWith(RESULT_URI)) return readStoredPart(this.results, viewer, given);
    const [, server = this.#servers.get(holderOf(viewer.caller))?.get(given), uri = given] =
      WITH_SERVER.exec(given) ?? [];
    if (server && mayReach(server)) return forward(this.gateway, server, incoming, { uri });
    throw noSuchResource(given, `Use the address that a result gave, or name its server: ${SERVERS_URI}NAME/ADDRESS.`);
  }
}

export function serverNamedBy(uri: unknown): string | undefined {
  return WITH_SERVER.exec(String(uri))?.[1];
}
