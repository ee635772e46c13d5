import type { JsonObject } from "../../../base/json.ts";
import type { Adapter, RequestContext, ToolResult, Upstream, UpstreamCall, UpstreamEvents } from "../adapter.ts";
import type { Source } from "../source.ts";
import { Connection } from "./connection.ts";
import { SessionRefused } from "./link.ts";
import { type NativeBinding, nativeArguments } from "./native-tools.ts";
import { openSession } from "./open-session.ts";
import type { Session } from "./session.ts";

const MOST_CONNECTIONS = 32;

/** Native MCP servers, over stdio, Streamable HTTP and SSE. */
export const adapter: Adapter<NativeBinding> = {
  async read(source, context) {
    const session = await openSession(source, context);
    try {
      return await session.read(context);
    } finally {
      await session.close();
    }
  },
  connect: (source, events) => new NativeUpstream(source, events),
};

class NativeUpstream implements Upstream<NativeBinding> {
  /** By credentials, since a session belongs to whoever opened it. The one used last comes last. */
  readonly #current = new Map<string, Connection>();
  readonly #open = new Set<Connection>();

  constructor(
    private readonly source: Source,
    private readonly events: UpstreamEvents,
  ) {}

  call(call: UpstreamCall<NativeBinding>): Promise<ToolResult> {
    const { tool } = call;
    return this.#send(call, async (session, connection) => {
      await connection.checkTools(session);
      this.events.checkApproved(tool);
      return session.callTool(tool.operation, nativeArguments(tool.binding, call.arguments), call);
    });
  }

  request(method: string, params: JsonObject, context: RequestContext): Promise<JsonObject> {
    return this.#send(context, (session) => session.request(method, params, context));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open].map((connection) => connection.close()));
  }

  async #send<Result>(
    context: RequestContext,
    send: (session: Session, connection: Connection) => Promise<Result>,
    isRepeat = false,
  ): Promise<Result> {
    const connection = this.#connectionFor(context);
    connection.inFlight++;
    try {
      return await send(await connection.session(), connection);
    } catch (error) {
      if (error instanceof SessionRefused && !isRepeat) return await this.#send(context, send, true);
      throw error;
    } finally {
      connection.inFlight--;
      this.#closeUnused();
    }
  }

  #connectionFor({ headers, limits }: RequestContext): Connection {
    const key = this.source.command ? "" : JSON.stringify(headers);
    const known = this.#current.get(key);
    const connection = known?.isUsable ? known : new Connection(this.source, this.events, { headers, limits });
    this.#current.delete(key);
    this.#current.set(key, connection);
    this.#open.add(connection);
    const [oldest = ""] = this.#current.keys();
    if (this.#current.size > MOST_CONNECTIONS) this.#current.delete(oldest);
    return connection;
  }

  #closeUnused(): void {
    if (this.#open.size === this.#current.size) return;
    const current = new Set(this.#current.values());
    for (const connection of this.#open) {
      if (connection.inFlight === 0 && !current.has(connection))
        void connection.close().then(() => this.#open.delete(connection));
    }
  }
}
