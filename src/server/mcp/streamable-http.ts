import { randomUUID } from "node:crypto";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import {
  classifyInboundRequest,
  createMcpHandler,
  type JSONRPCMessage,
  type McpHttpHandler,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";
import { LoregateError } from "../../base/errors.ts";
import { objectOf } from "../../base/json-values.ts";
import type { Replicas } from "../../base/replicas.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import { type Request, subjectOf } from "../../gateway/serve/methods.ts";
import { RESERVED, STATELESS_VERSION } from "../../gateway/upstreams/client-side.ts";
import type { RequestContext } from "../http/context.ts";
import type { Access, Endpoint, FindEndpoint } from "./endpoint.ts";
import { readMessage } from "./http-message.ts";
import { SessionTransport } from "./session-transport.ts";
import { Sessions } from "./sessions.ts";
import { SharedSessions } from "./shared-sessions.ts";

const LARGEST_BATCH = 100;
const VERSION_KEY = `${RESERVED}protocolVersion`;
const ENCODED_HEADER = /^=\?base64\?(.*)\?=$/;

/** Streamable HTTP: the stateless protocol of 2026, and the 2025 ones in sessions. */
export class StreamableHttp {
  readonly #sessions: Sessions<SessionTransport>;
  readonly #shared: SharedSessions | undefined;
  readonly #handlers = new Map<Endpoint, McpHttpHandler>();
  readonly #listening = new Set<SessionTransport>();

  constructor(
    private readonly settings: LiveSettings,
    replicas: Replicas | undefined,
    findEndpoint: FindEndpoint,
  ) {
    this.#sessions = new Sessions(settings);
    this.#shared = replicas && new SharedSessions(replicas, this.#sessions, findEndpoint);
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
    await this.#shared?.takeUp(sessionId, endpoint, access);
    const session = this.#sessions.use(sessionId, endpoint, access);
    if (method === "GET") {
      session.listen(c.env.outgoing);
      return RESPONSE_ALREADY_SENT;
    }
    this.#shared?.end(sessionId, access);
    await session.close();
    return c.body(null, 200);
  }

  async close(): Promise<void> {
    await Promise.all([this.#sessions, ...this.#handlers.values(), ...this.#listening].map((open) => open.close()));
  }

  async #post(c: RequestContext, endpoint: Endpoint, access: Access): Promise<Response> {
    const body = await readMessage(c, this.settings.current.limits);
    if (Array.isArray(body) && body.length > LARGEST_BATCH) {
      throw new LoregateError("limit_exceeded", `A batch holds at most ${LARGEST_BATCH} messages.`, "Split it.");
    }
    const { incoming, outgoing } = c.env;
    const version = incoming.headers["mcp-protocol-version"] as string | undefined;
    const sessionId = incoming.headers["mcp-session-id"] as string | undefined;
    // The SDK judges every request whose headers and envelope are not plainly as they should be.
    const request = endpoint.gateway?.takes(body) ? body : undefined;
    const claimed = objectOf(request?.params?._meta)[VERSION_KEY];
    if (request && claimed && hasStatelessHeaders(c, request))
      return this.#answerStateless(c, request, endpoint, access);
    if (!request || claimed || !SUPPORTED_PROTOCOL_VERSIONS.includes(String(version))) {
      const route = classifyInboundRequest({ httpMethod: "POST", protocolVersionHeader: version, body });
      if (route.kind !== "legacy") {
        const authInfo = { token: "", clientId: access.caller.id, scopes: [], extra: { access } };
        return this.#handlerOf(endpoint).fetch(c.req.raw, { parsedBody: body, authInfo });
      }
      if (route.reason === "initialize") return this.#openSession(c, body as JSONRPCMessage, endpoint, access);
      if (version !== undefined && !SUPPORTED_PROTOCOL_VERSIONS.includes(version)) {
        const hint = `Use one of ${SUPPORTED_PROTOCOL_VERSIONS.join(", ")}.`;
        throw new LoregateError("invalid_arguments", `The protocol version ${version} is not supported.`, hint);
      }
    }
    const messages = body as JSONRPCMessage | JSONRPCMessage[];
    if (!sessionId) {
      // A request that skips the handshake, as from curl, is answered all the same.
      const transport = new SessionTransport();
      await endpoint.open(access).connect(transport);
      this.#converseOnce(c, transport, endpoint, access);
      transport.post(messages, outgoing);
    } else if (this.#shared) {
      await this.#shared.takeUp(sessionId, endpoint, access);
      await this.#shared.post(this.#sessions.use(sessionId, endpoint, access), messages, outgoing, {
        endpoint,
        access,
      });
    } else this.#sessions.use(sessionId, endpoint, access).post(messages, outgoing);
    return RESPONSE_ALREADY_SENT;
  }

  async #openSession(c: RequestContext, hello: JSONRPCMessage, endpoint: Endpoint, access: Access): Promise<Response> {
    const capabilities = objectOf(objectOf(objectOf(hello).params).capabilities);
    const transport = this.#shared?.newTransport(capabilities, endpoint, access) ?? new SessionTransport(randomUUID());
    await this.#sessions.open(transport.sessionId ?? "", transport, endpoint, access);
    transport.post(hello, c.env.outgoing);
    return RESPONSE_ALREADY_SENT;
  }

  #answerStateless(c: RequestContext, request: Request, endpoint: Endpoint, access: Access): Response {
    const transport = new SessionTransport();
    this.#converseOnce(c, transport, endpoint, access);
    if (request.method === "subscriptions/listen") {
      this.#listening.add(transport);
      c.env.outgoing.once("close", () => this.#listening.delete(transport));
    }
    transport.post(request as JSONRPCMessage, c.env.outgoing);
    return RESPONSE_ALREADY_SENT;
  }

  /** Without a session, a client cancels by closing the response. */
  #converseOnce(c: RequestContext, transport: SessionTransport, endpoint: Endpoint, access: Access): void {
    endpoint.gateway?.converse(transport, { viewer: access, lasts: false });
    c.env.outgoing.once("close", () => transport.close());
  }

  #handlerOf(endpoint: Endpoint): McpHttpHandler {
    const handler =
      this.#handlers.get(endpoint) ??
      createMcpHandler(({ authInfo }) => endpoint.open(authInfo?.extra?.access as Access), { legacy: "reject" });
    this.#handlers.set(endpoint, handler);
    return handler;
  }
}

function hasStatelessHeaders(c: RequestContext, request: Request): boolean {
  const { headers } = c.env.incoming;
  if (headers["mcp-protocol-version"] !== STATELESS_VERSION || headers["mcp-method"] !== request.method) return false;
  const subject = subjectOf(request);
  const named = headers["mcp-name"];
  if (typeof subject !== "string" || named === subject) return true;
  const [, encoded] = ENCODED_HEADER.exec(String(named)) ?? [];
  return encoded === Buffer.from(subject).toString("base64");
}
