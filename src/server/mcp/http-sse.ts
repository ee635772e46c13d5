import type { ServerResponse } from "node:http";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import type { Transport } from "@modelcontextprotocol/server";
import type { LiveSettings } from "../../base/settings/load.ts";
import type { RequestContext } from "../http/context.ts";
import { isPlainCall } from "./direct-calls.ts";
import type { Access, Endpoint } from "./endpoint.ts";
import { keepAlive, keepsUp } from "./event-stream.ts";
import { readMessage } from "./http-message.ts";
import { notJsonRpc } from "./messages.ts";
import { Sessions } from "./sessions.ts";

class BoundedSseTransport extends SSEServerTransport {
  constructor(
    messagePath: string,
    private readonly stream: ServerResponse,
  ) {
    super(messagePath, stream);
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    if (keepsUp(this.stream)) await super.send(message);
  }
}

/** HTTP+SSE, the transport of 2024-11-05. Only the 1.x SDK has it, so this file is loaded when a client asks for it. */
export class HttpSse {
  readonly #sessions: Sessions<BoundedSseTransport & Transport>;

  constructor(private readonly settings: LiveSettings) {
    this.#sessions = new Sessions(settings);
  }

  async connect(c: RequestContext, endpoint: Endpoint, access: Access): Promise<Response> {
    const { outgoing } = c.env;
    // Hono hands HEAD to the routes for GET.
    if (c.req.method === "HEAD" || outgoing.closed) return c.body(null, 200, { "Content-Type": "text/event-stream" });
    const transport = new BoundedSseTransport(c.req.path.replace(/sse$/, "messages"), outgoing);
    await this.#sessions.open(transport.sessionId, transport as BoundedSseTransport & Transport, endpoint, access);
    keepAlive(outgoing);
    return RESPONSE_ALREADY_SENT;
  }

  async post(c: RequestContext, endpoint: Endpoint, access: Access): Promise<Response> {
    const transport = this.#sessions.use(c.req.query("sessionId"), endpoint, access);
    const message = await readMessage(c, this.settings.current.limits);
    if (isPlainCall(message)) (transport as Transport).onmessage?.(message);
    else await transport.handleMessage(message).catch(() => Promise.reject(notJsonRpc()));
    c.env.outgoing.writeHead(202, { "Content-Length": 0 }).end();
    return RESPONSE_ALREADY_SENT;
  }

  close(): Promise<void> {
    return this.#sessions.close();
  }
}
