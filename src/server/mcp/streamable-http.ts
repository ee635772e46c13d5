import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import {
  classifyInboundRequest,
  createMcpHandler,
  type JSONRPCMessage,
  type McpHttpHandler,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";
import { LoregateError } from "../../base/errors.ts";
import { VERSION } from "../../base/installation.ts";
import { isJsonObject } from "../../base/json.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import { finished, STATELESS_VERSION, type ToolCall } from "../../gateway/serve/requests.ts";
import type { RequestContext } from "../http/context.ts";
import { answerCallsDirectly, isPlainCall } from "./direct-calls.ts";
import type { Access, Endpoint } from "./endpoint.ts";
import { readMessage } from "./http-message.ts";
import { SessionTransport } from "./session-transport.ts";
import { Sessions } from "./sessions.ts";

const LARGEST_BATCH = 100;

/** Streamable HTTP: the stateless protocol of 2026 through the SDK's handler, and the 2025 ones in sessions. */
export class StreamableHttp {
  readonly #sessions: Sessions<SessionTransport>;
  readonly #stateless = new Map<Endpoint, McpHttpHandler>();

  constructor(private readonly settings: LiveSettings) {
    this.#sessions = new Sessions(settings);
  }

  async handle(c: RequestContext, endpoint: Endpoint, access: Access): Promise<Response> {
    const { method } = c.req;
    if (method === "POST") return this.#post(c, endpoint, access);
    const sessionId = c.req.header("mcp-session-id");
    if (!sessionId || (method !== "GET" && method !== "DELETE")) {
      c.header("Allow", "POST");
      const hint = "This is an MCP server. Give its address to a client: `loregate connect --help`.";
      throw new LoregateError("wrong_method", `${c.req.path} takes POST.`, hint);
    }
    const session = this.#sessions.use(sessionId, endpoint, access);
    if (method === "GET") {
      session.listen(c.env.outgoing);
      return RESPONSE_ALREADY_SENT;
    }
    await session.close();
    return c.body(null, 200);
  }

  async close(): Promise<void> {
    await Promise.all([this.#sessions.close(), ...[...this.#stateless.values()].map((handler) => handler.close())]);
  }

  async #post(c: RequestContext, endpoint: Endpoint, access: Access): Promise<Response> {
    const body = await readMessage(c, this.settings.current.limits);
    if (Array.isArray(body) && body.length > LARGEST_BATCH) {
      throw new LoregateError("limit_exceeded", `A batch holds at most ${LARGEST_BATCH} messages.`, "Split it.");
    }
    const { incoming, outgoing } = c.env;
    const version = incoming.headers["mcp-protocol-version"] as string | undefined;
    const direct = isPlainCall(body) && this.#directTransport(c, body.params, endpoint, access);
    if (direct) {
      direct.post(body, outgoing);
      return RESPONSE_ALREADY_SENT;
    }
    const route = classifyInboundRequest({ httpMethod: "POST", protocolVersionHeader: version, body });
    if (route.kind !== "legacy") {
      const authInfo = { token: "", clientId: access.caller.id, scopes: [], extra: { access } };
      return this.#statelessHandler(endpoint).fetch(c.req.raw, { parsedBody: body, authInfo });
    }
    const opens = route.reason === "initialize";
    if (!opens && version !== undefined && !SUPPORTED_PROTOCOL_VERSIONS.includes(version)) {
      const hint = `Use one of ${SUPPORTED_PROTOCOL_VERSIONS.join(", ")}.`;
      throw new LoregateError("invalid_arguments", `The protocol version ${version} is not supported.`, hint);
    }
    const session = await this.#sessionFor(c, opens, endpoint, access);
    session.post(body as JSONRPCMessage | JSONRPCMessage[], c.env.outgoing);
    return RESPONSE_ALREADY_SENT;
  }

  /** Where a call goes whose headers and envelope are as they should be. The SDK judges all others. */
  #directTransport(c: RequestContext, { name, _meta = {} }: ToolCall, endpoint: Endpoint, access: Access) {
    const { headers } = c.env.incoming;
    const version = String(headers["mcp-protocol-version"]);
    const claimed = _meta["io.modelcontextprotocol/protocolVersion"];
    if (claimed === undefined) {
      const sessionId = headers["mcp-session-id"] as string | undefined;
      return (
        sessionId && SUPPORTED_PROTOCOL_VERSIONS.includes(version) && this.#sessions.use(sessionId, endpoint, access)
      );
    }
    const isRegular =
      claimed === STATELESS_VERSION &&
      version === claimed &&
      headers["mcp-method"] === "tools/call" &&
      headers["mcp-name"] === name &&
      isJsonObject(_meta["io.modelcontextprotocol/clientCapabilities"]);
    return isRegular && endpoint.direct && statelessCalls(endpoint.direct, access, c.env.outgoing);
  }

  async #sessionFor(c: RequestContext, opens: boolean, endpoint: Endpoint, access: Access): Promise<SessionTransport> {
    const sessionId = c.env.incoming.headers["mcp-session-id"] as string | undefined;
    if (sessionId && !opens) return this.#sessions.use(sessionId, endpoint, access);
    const transport = new SessionTransport(opens ? randomUUID() : undefined);
    if (transport.sessionId) await this.#sessions.open(transport.sessionId, transport, endpoint, access);
    else {
      // A request that skips the handshake, as from curl, is answered all the same.
      await endpoint.open(access).connect(transport);
      c.env.outgoing.once("close", () => transport.close());
    }
    return transport;
  }

  #statelessHandler(endpoint: Endpoint): McpHttpHandler {
    const known = this.#stateless.get(endpoint);
    if (known) return known;
    const handler = createMcpHandler(({ authInfo }) => endpoint.open(authInfo?.extra?.access as Access), {
      legacy: "reject",
      // Each caller has a limit of its own, which a shared one would let others use up.
      maxSubscriptions: Number.MAX_SAFE_INTEGER,
    });
    endpoint.onChange?.(() => {
      handler.notify.toolsChanged();
      handler.notify.resourcesChanged();
      handler.notify.promptsChanged();
    });
    this.#stateless.set(endpoint, handler);
    return handler;
  }
}

/** A transport for one call of the stateless protocol, where a client cancels by closing the response. */
function statelessCalls(
  { name, callsOf }: NonNullable<Endpoint["direct"]>,
  access: Access,
  response: ServerResponse,
): SessionTransport {
  const transport = new SessionTransport();
  answerCallsDirectly(transport, async (call, asker) => {
    const result = finished(await callsOf(access)(call, asker), STATELESS_VERSION);
    const _meta = { "io.modelcontextprotocol/serverInfo": { name, version: VERSION }, ...result._meta };
    return Object.assign(result, { resultType: "complete", _meta });
  });
  response.once("close", () => transport.close());
  return transport;
}
