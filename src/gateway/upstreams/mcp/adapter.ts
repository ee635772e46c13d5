import { isJsonObject, type JsonObject } from "../../../base/json.ts";
import type { Adapter, RequestContext, ToolResult, Upstream, UpstreamCall, UpstreamEvents } from "../adapter.ts";
import { NoAnswer, RPC_CODES } from "../client-side.ts";
import type { Source } from "../source.ts";
import { ALL } from "./capabilities.ts";
import type { Connection } from "./connection.ts";
import { Connections } from "./connections.ts";
import { notMcp, SessionRefused } from "./link.ts";
import { type NativeBinding, nativeArguments } from "./native-tools.ts";
import { openSession, usualGeneration } from "./open-session.ts";
import { completeRequest } from "./rounds.ts";
import type { Listener } from "./rpc.ts";
import type { Session } from "./session.ts";

/** While a server's tools are read there is no client. */
const NOBODY: Listener = {
  async onRequest({ method }) {
    if (method === "roots/list") return { roots: [] };
    throw new NoAnswer({ code: RPC_CODES.methodNotFound, message: "No client is there to ask." });
  },
  onNotification() {},
};

/** Native MCP servers, over stdio, Streamable HTTP and SSE. */
export const adapter: Adapter<NativeBinding> = {
  async read(source, context) {
    const opening = { generation: usualGeneration(source), declared: ALL, listener: NOBODY };
    const session = await openSession(source, opening, context);
    try {
      return await session.read(context);
    } finally {
      await session.close();
    }
  },
  connect: (source, events) => new NativeUpstream(source, events),
};

type Work<Result> = (session: Session, connection: Connection) => Promise<Result>;

class NativeUpstream implements Upstream<NativeBinding> {
  readonly #connections: Connections;

  constructor(source: Source, events: UpstreamEvents) {
    this.#connections = new Connections(source, events);
  }

  call(call: UpstreamCall<NativeBinding>): Promise<ToolResult> {
    const { tool, client } = call;
    return this.#send(call, async (session, connection) => {
      const checking = connection.checkTools(session);
      if (checking) await checking;
      if (!connection.listing.holds(tool)) throw await connection.listing.refusal(tool);
      if (connection.audience.rootsGiven) await connection.giveRoots();
      const params: JsonObject = { name: tool.operation, arguments: nativeArguments(tool.binding, call.arguments) };
      const asTask = tool.taskSupport === "required" || (tool.taskSupport === "optional" && client?.task);
      if (asTask && session.generation === "stateful") {
        params.task = client?.task ?? {};
        connection.audience.tasks.add(call);
      }
      const result = await completeRequest(session, "tools/call", params, call);
      return isPlainText(result) ? (result as ToolResult) : checked(result);
    });
  }

  request(method: string, params: JsonObject, context: RequestContext): Promise<JsonObject> {
    return this.#send(context, (session, { subscriptions }) =>
      method === "resources/subscribe"
        ? subscriptions.add(session, String(params.uri), context)
        : completeRequest(session, method, params, context),
    );
  }

  close(): Promise<void> {
    return this.#connections.close();
  }

  async #send<Result>(context: RequestContext, work: Work<Result>, isRepeat = false): Promise<Result> {
    const connection = this.#connections.for(context);
    const clientSession = context.client?.session;
    const sameRoots = connection.audience.compareRoots(context);
    if (sameRoots && clientSession) {
      if (!(await sameRoots)) this.#connections.setApart(clientSession);
      return this.#send(context, work, isRepeat);
    }
    connection.audience.enter(context);
    try {
      const session = await connection.opened;
      if (this.#connections.confirms(connection, context)) {
        session.setCredentials(context.headers);
        const lowering = session.lowerLogLevel(context);
        if (lowering) await lowering;
        return await work(session, connection);
      }
    } catch (error) {
      if (!(error instanceof SessionRefused) || isRepeat) throw error;
      return await this.#send(context, work, true);
    } finally {
      connection.leave(context);
    }
    return this.#send(context, work, isRepeat);
  }
}

function isPlainText({ content, isError = false }: JsonObject): boolean {
  const isText = (block: unknown) => isJsonObject(block) && block.type === "text" && typeof block.text === "string";
  return Array.isArray(content) && content.every(isText) && typeof isError === "boolean";
}

/** The guard relies on the shape of each block. */
async function checked(result: JsonObject): Promise<ToolResult> {
  const { specTypeSchemas } = await import("@modelcontextprotocol/client");
  const { structuredContent, ...rest } = result;
  const outcome = specTypeSchemas.CallToolResult["~standard"].validate(rest);
  if (outcome.issues) throw notMcp(`It is no tool's result: ${outcome.issues[0]?.message}.`);
  return structuredContent === undefined ? outcome.value : { ...outcome.value, structuredContent };
}
