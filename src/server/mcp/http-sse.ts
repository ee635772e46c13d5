import type { ServerResponse } from "node:http";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { parseJSONRPCMessage, type Transport } from "@modelcontextprotocol/server";
import { parseJson } from "../../base/json.ts";
import type { Replicas } from "../../base/replicas.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import type { RequestContext } from "../http/context.ts";
import type { Access, Endpoint, FindEndpoint } from "./endpoint.ts";
import { keepAlive, keepsUp } from "./event-stream.ts";
import { readMessage } from "./http-message.ts";
import { notJsonRpc } from "./messages.ts";
import { noSuchSession, Sessions } from "./sessions.ts";

const TOPIC = "sse";

type Message = ReturnType<typeof parseJSONRPCMessage>;

/** A message that was posted to another replica than the one with its session's stream. */
interface Relayed {
  to: string;
  id?: string;
  endpoint?: string;
  access: Access;
  message: Message;
}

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

  constructor(
    private readonly settings: LiveSettings,
    private readonly replicas: Replicas | undefined,
    findEndpoint: FindEndpoint,
  ) {
    this.#sessions = new Sessions(settings);
    replicas?.subscribe(TOPIC, (text) => {
      const { to, id, endpoint, access, message } = parseJson(text) as Relayed;
      try {
        if (to === replicas.id) this.#use(id, findEndpoint(endpoint, access), access, true).onmessage?.(message);
      } catch {
        // The session has ended, which its client sees by its stream.
      }
    });
  }

  async connect(c: RequestContext, endpoint: Endpoint, access: Access): Promise<Response> {
    const { outgoing } = c.env;
    // Hono hands HEAD to the routes for GET.
    if (c.req.method === "HEAD" || outgoing.closed) return c.body(null, 200, { "Content-Type": "text/event-stream" });
    const messagePath = c.req.path.replace(/sse$/, this.replicas ? `messages?replica=${this.replicas.id}` : "messages");
    const transport = new BoundedSseTransport(messagePath, outgoing);
    await this.#sessions.open(transport.sessionId, transport as BoundedSseTransport & Transport, endpoint, access);
    keepAlive(outgoing);
    return RESPONSE_ALREADY_SENT;
  }

  async post(c: RequestContext, endpoint: Endpoint, access: Access): Promise<Response> {
    const { replicas } = this;
    const id = c.req.query("sessionId");
    const to = replicas && c.req.query("replica");
    const read = async () => checked(await readMessage(c, this.settings.current.limits), endpoint);
    if (to && replicas && to !== replicas.id) {
      const relayed: Relayed = { to, id, endpoint: endpoint.name, access, message: await read() };
      if (!(await replicas.isAlive(to))) throw noSuchSession();
      await replicas.publish(TOPIC, JSON.stringify(relayed));
    } else {
      const transport = this.#use(id, endpoint, access);
      const message = await read();
      transport.onmessage?.(message);
    }
    c.env.outgoing.writeHead(202, { "Content-Length": 0 }).end();
    return RESPONSE_ALREADY_SENT;
  }

  close(): Promise<void> {
    return this.#sessions.close();
  }

  #use(...session: Parameters<Sessions<Transport>["use"]>): Transport {
    return this.#sessions.use(...session);
  }
}

function checked(message: unknown, endpoint: Endpoint): Message {
  try {
    return endpoint.gateway?.takes(message) ? (message as Message) : parseJSONRPCMessage(message);
  } catch {
    throw notJsonRpc();
  }
}
