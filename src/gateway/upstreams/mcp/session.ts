import { isJsonObject, type JsonObject } from "../../../base/json.ts";
import { listOf, objectOf, textOf } from "../../../base/json-values.ts";
import { type Feature, type Reading, type RequestContext, type ToolResult, UpstreamError } from "../adapter.ts";
import type { Client, Greeting } from "./client.ts";
import type { Link } from "./link.ts";
import { type NativeBinding, nativeTools } from "./native-tools.ts";

const MOST_PAGES = 10_000;
const FEATURES: readonly Feature[] = ["resources", "prompts", "completions"];

/** One initialised connection to a native server, of either protocol generation. */
export class Session {
  #greeting: Greeting = { capabilities: {}, serverInfo: {} };
  #tools = new Map<unknown, JsonObject>();
  #isClosed = false;

  constructor(
    private readonly link: Link,
    private readonly client: Client,
  ) {}

  get isUsable(): boolean {
    return !this.#isClosed && !this.client.isClosed && !this.link.failure && !this.link.hasExited;
  }

  async open(context: RequestContext): Promise<void> {
    const { signal } = context;
    // Not every step of a handshake heeds a signal, but all end with the link.
    const stop = () => void this.close();
    signal.addEventListener("abort", stop);
    try {
      signal.throwIfAborted();
      this.#greeting = await this.client.connect(context);
    } catch (error) {
      await this.close();
      throw error;
    } finally {
      signal.removeEventListener("abort", stop);
    }
  }

  listenForChanges(onListChanged: (method: string) => void): void {
    this.client.onNotification = (method) => method.endsWith("/list_changed") && onListChanged(method);
    this.client.listenForChanges?.();
  }

  /** All pages of its tools. */
  async read(context: RequestContext): Promise<Reading<NativeBinding>> {
    const { capabilities, serverInfo, instructions } = this.#greeting;
    const features = FEATURES.filter((feature) => capabilities[feature]);
    const listed: unknown[] = [];
    const cursors = new Set<unknown>();
    let bytes = 0;
    // A server that declares nothing at all is asked anyway.
    for (let cursor: unknown; capabilities.tools || features.length === 0; cursors.add(cursor)) {
      const page = await this.request("tools/list", cursor === undefined ? {} : { cursor }, context);
      for (const tool of listOf(page.tools)) listed.push(tool);
      cursor = page.nextCursor;
      if (!cursor) break;
      bytes += JSON.stringify(page).length;
      if (cursors.has(cursor) || cursors.size === MOST_PAGES || bytes > context.limits.definition_bytes) {
        throw new UpstreamError(
          "upstream_error",
          "The server's list of tools does not end.",
          "Mend its paging: the last page has no nextCursor.",
        );
      }
    }
    this.#tools = new Map(listed.filter(isJsonObject).map((tool) => [tool.name, { ...tool, outputSchema: undefined }]));
    const { title, description } = serverInfo;
    const about = [textOf(description) || textOf(title), textOf(instructions)];
    return { description: about.filter(Boolean).join("\n\n"), features, ...nativeTools(listed) };
  }

  callTool(name: string, args: JsonObject, context: RequestContext): Promise<ToolResult> {
    return this.client.callTool(name, args, context, this.#tools.get(name)).then(withoutProtocolMeta);
  }

  request(method: string, params: JsonObject, context: RequestContext): Promise<JsonObject> {
    return this.client.request(method, params, context).then(withoutProtocolMeta);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.link.close();
  }
}

/** What the stateless protocol says of the upstream itself is not true of the gateway. */
function withoutProtocolMeta<Result extends JsonObject>(result: Result): Result {
  if (!("_meta" in result || "ttlMs" in result || "cacheScope" in result)) return result;
  const { _meta, ttlMs: _ttl, cacheScope: _scope, ...rest } = result;
  const own = Object.entries(objectOf(_meta)).filter(([key]) => !key.startsWith("io.modelcontextprotocol/"));
  return (own.length > 0 ? { ...rest, _meta: Object.fromEntries(own) } : rest) as Result;
}
