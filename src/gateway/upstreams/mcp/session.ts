import { VERSION } from "../../../base/installation.ts";
import { isJsonObject, type JsonObject } from "../../../base/json.ts";
import { listOf, objectOf, textOf } from "../../../base/json-values.ts";
import { type Feature, type Reading, type RequestContext, UpstreamError } from "../adapter.ts";
import { LOG_LEVELS, RESERVED, STATELESS_VERSION, TASKS_EXTENSION } from "../client-side.ts";
import { ALL, capabilitiesOf } from "./capabilities.ts";
import { type HeaderValues, type Link, notMcp } from "./link.ts";
import { type NativeBinding, nativeTools } from "./native-tools.ts";
import { paramHeaders } from "./param-headers.ts";
import { type Listener, type Request, Rpc } from "./rpc.ts";

const MOST_PAGES = 10_000;
const FEATURES: readonly Feature[] = ["resources", "prompts", "completions"];
const CLIENT_INFO = { name: "loregate", version: VERSION };

/** The protocols of 2024 and 2025 begin with a handshake. That of 2026 keeps nothing between requests. */
export type Generation = "stateful" | "stateless";

/** One opened connection to a native server, of either generation. */
export class Session {
  generation: Generation = "stateful";
  /** The server's. */
  capabilities: JsonObject = {};
  readonly #rpc: Rpc;
  #description = "";
  #inputSchemas = new Map<unknown, unknown>();
  #logLevel = LOG_LEVELS.length;
  #isClosed = false;

  constructor(
    private readonly link: Link,
    /** What a stateful server is told that its client can do. A stateless one is told with each request. */
    private readonly declared: JsonObject,
    listener: Listener,
  ) {
    this.#rpc = new Rpc(link, listener);
  }

  get isUsable(): boolean {
    return !this.#isClosed && !this.#rpc.isClosed && !this.link.failure && !this.link.hasExited;
  }

  async open(generation: Generation, context: RequestContext): Promise<void> {
    const { signal } = context;
    // Not every step of a handshake heeds a signal, but all end with the link.
    const stop = () => void this.close();
    signal.addEventListener("abort", stop);
    try {
      signal.throwIfAborted();
      this.generation = generation;
      this.#rpc.isStateless = generation === "stateless";
      await this.link.start?.();
      const greeting = await (generation === "stateless" ? this.#discover(context) : this.#initialize(context));
      const { title, description } = objectOf(greeting.serverInfo ?? objectOf(greeting._meta)[`${RESERVED}serverInfo`]);
      this.#description = [textOf(description) || textOf(title), textOf(greeting.instructions)]
        .filter(Boolean)
        .join("\n\n");
      this.capabilities = objectOf(greeting.capabilities);
    } finally {
      signal.removeEventListener("abort", stop);
    }
  }

  /** A token may be renewed while a session lasts. */
  setCredentials(headers: HeaderValues): void {
    this.link.setCredentials?.(headers);
  }

  /** All pages of its tools. */
  async read(context: RequestContext): Promise<Reading<NativeBinding>> {
    const features = FEATURES.filter((feature) => this.capabilities[feature]);
    // A server that declares nothing at all is asked anyway.
    const listed = this.capabilities.tools || features.length === 0 ? await this.#listTools(context) : [];
    this.#inputSchemas = new Map(listed.filter(isJsonObject).map((tool) => [tool.name, tool.inputSchema]));
    return { description: this.#description, features, ...nativeTools(listed) };
  }

  /** One request and its answer, whatever kind that is. With `takesTask`, it may be a task. */
  request(request: Request, context: RequestContext, takesTask = false): Promise<JsonObject> {
    if (this.generation === "stateful") return this.#rpc.request(request, context);
    const { client } = context;
    const { tasks: _, ...capabilities } = client ? capabilitiesOf(client).capabilities : ALL;
    // A client of 2025 gets log messages without asking for them.
    const logLevel = client?.logLevel ?? (client?.session && !client.isStateless ? "debug" : undefined);
    const meta = {
      [`${RESERVED}protocolVersion`]: STATELESS_VERSION,
      [`${RESERVED}clientInfo`]: CLIENT_INFO,
      [`${RESERVED}clientCapabilities`]: {
        ...capabilities,
        ...(takesTask && { extensions: { [TASKS_EXTENSION]: {} } }),
      },
      ...(logLevel && { [`${RESERVED}logLevel`]: logLevel }),
    };
    const { name, arguments: args } = request.params;
    const headers = request.method === "tools/call" ? paramHeaders(this.#inputSchemas.get(name), objectOf(args)) : {};
    return this.#rpc.request({ ...request, meta, headers }, context);
  }

  notify(method: string): void {
    if (this.generation === "stateful") void this.#rpc.notify(method);
  }

  /** A stateful server has one level for all who share it, so it gets the lowest that anyone has asked for. */
  lowerLogLevel(context: RequestContext): Promise<unknown> | undefined {
    const level = context.client?.logLevel;
    if (!level || this.generation === "stateless" || !this.capabilities.logging) return undefined;
    if (LOG_LEVELS.indexOf(level) >= this.#logLevel) return undefined;
    this.#logLevel = LOG_LEVELS.indexOf(level);
    return this.request({ method: "logging/setLevel", params: { level } }, context).catch(() => {});
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.link.close();
  }

  async #initialize(context: RequestContext): Promise<JsonObject> {
    const params = { protocolVersion: "2025-11-25", capabilities: this.declared, clientInfo: CLIENT_INFO };
    const greeting = await this.request({ method: "initialize", params }, context);
    const version = textOf(greeting.protocolVersion);
    if (/^[\w.-]+$/.test(version)) this.link.setProtocolVersion?.(version);
    await this.#rpc.notify("notifications/initialized");
    return greeting;
  }

  async #discover(context: RequestContext): Promise<JsonObject> {
    const greeting = await this.request({ method: "server/discover", params: {} }, context);
    if (listOf(greeting.supportedVersions).includes(STATELESS_VERSION)) return greeting;
    throw notMcp(`It does not name ${STATELESS_VERSION} among its versions.`);
  }

  async #listTools(context: RequestContext): Promise<unknown[]> {
    const listed: unknown[] = [];
    const cursors = new Set<unknown>();
    let bytes = 0;
    const pageAt = (cursor?: string) => this.request({ method: "tools/list", params: { cursor } }, context);
    for (let page = await pageAt(); ; ) {
      for (const tool of listOf(page.tools)) listed.push(tool);
      const cursor = page.nextCursor;
      if (typeof cursor !== "string" || (cursor === "" && cursors.has(cursor))) return listed;
      bytes += JSON.stringify(page).length;
      if (cursors.has(cursor) || cursors.size === MOST_PAGES || bytes > context.limits.definition_bytes) {
        const hint = "Mend its paging: the last page has no nextCursor.";
        throw new UpstreamError("upstream_error", "The server's list of tools does not end.", hint);
      }
      cursors.add(cursor);
      page = await (cursor === ""
        ? pageAt("").then((next) => (repeats(next, listed) ? {} : next), noPage)
        : pageAt(cursor));
    }
  }
}

/** An empty cursor is a cursor, but some servers mean "no more" by it, and then begin again or refuse it. */
function repeats(page: JsonObject, listed: readonly unknown[]): boolean {
  const first = objectOf(listOf(page.tools)[0]).name;
  return listed.some((tool) => objectOf(tool).name === first);
}

function noPage(error: unknown): JsonObject {
  if (error instanceof UpstreamError && error.isRpcError) return {};
  throw error;
}
