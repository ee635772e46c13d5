import {
  Client,
  type ClientOptions,
  type RequestOptions,
  type StandardSchemaV1,
  type Tool,
} from "@modelcontextprotocol/client";
import { VERSION } from "../../../base/installation.ts";
import { isJsonObject, type JsonObject } from "../../../base/json.ts";
import type { Limits } from "../../../base/settings/limits.ts";
import { listOf, objectOf, textOf } from "../../../idl/schema.ts";
import { type Feature, type Reading, type RequestContext, type ToolResult, UpstreamError } from "../adapter.ts";
import { DirectCalls } from "./direct-calls.ts";
import { asFailure, isSessionRefused } from "./failures.ts";
import { type Link, SessionRefused } from "./link.ts";
import { type NativeBinding, nativeTools } from "./native-tools.ts";

const MOST_PAGES = 10_000;
const FEATURES: readonly Feature[] = ["resources", "prompts", "completions"];

/** Lists are read unchecked, so that one odd item does not fail them all. */
const AS_IT_IS: StandardSchemaV1<unknown, JsonObject> = {
  "~standard": { version: 1, vendor: "loregate", validate: (value) => ({ value: objectOf(value) }) },
};
/** Results are passed on, not judged by their tool's output schema. */
const NO_VALIDATION: ClientOptions["jsonSchemaValidator"] = {
  getValidator: () => (input) => ({ valid: true, data: input as never, errorMessage: undefined }),
};

/** One initialised connection to a native server, of either protocol generation. */
export class Session {
  onListChanged: (method: string) => void = () => {};
  readonly #client: Client;
  #tools = new Map<unknown, Tool>();
  #isClosed = false;
  #direct: DirectCalls | undefined;

  /** `legacy` begins with `initialize`; `auto` first asks whether the server speaks the stateless protocol. */
  constructor(
    private readonly link: Link,
    mode: "legacy" | "auto",
  ) {
    const options = { jsonSchemaValidator: NO_VALIDATION, versionNegotiation: { mode } };
    this.#client = new Client({ name: "loregate", version: VERSION }, options);
    this.#client.onclose = () => {
      this.#isClosed = true;
    };
    this.#client.fallbackNotificationHandler = async ({ method }) => {
      if (method.endsWith("/list_changed")) this.onListChanged(method);
    };
  }

  get isUsable(): boolean {
    return !this.#isClosed && !this.link.failure && !this.link.hasExited;
  }

  async open(limits: Limits, signal: AbortSignal): Promise<void> {
    // Not every step of a handshake heeds a signal, but all end with the link.
    const stop = () => void this.close();
    signal.addEventListener("abort", stop);
    try {
      signal.throwIfAborted();
      await this.#client.connect(this.link.transport, { timeout: limits.reply_seconds * 1000, signal });
      if ("pid" in this.link && this.#client.getProtocolEra() !== "modern") this.#direct = new DirectCalls(this.link);
    } catch (error) {
      const failure = asFailure(error, this.link);
      await this.close();
      throw failure;
    } finally {
      signal.removeEventListener("abort", stop);
    }
  }

  /** In the stateless protocol, changes are announced only to those who ask. */
  listenForChanges(): void {
    const { tools, resources, prompts } = this.#client.getServerCapabilities() ?? {};
    const filter = {
      toolsListChanged: tools?.listChanged,
      resourcesListChanged: resources?.listChanged,
      promptsListChanged: prompts?.listChanged,
    };
    if (this.#client.getProtocolEra() !== "modern" || !Object.values(filter).includes(true)) return;
    // Without it, changes are still found by listing anew.
    this.#client.listen(filter).catch(() => {});
  }

  /** All pages of its tools. */
  async read(context: RequestContext): Promise<Reading<NativeBinding>> {
    const capabilities = this.#client.getServerCapabilities() ?? {};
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
    this.#tools = new Map(
      listed.filter(isJsonObject).map((tool) => [tool.name, { ...tool, outputSchema: undefined } as Tool]),
    );
    const { title, description } = this.#client.getServerVersion() ?? {};
    const about = [textOf(description) || textOf(title), textOf(this.#client.getInstructions())];
    return { description: about.filter(Boolean).join("\n\n"), features, ...nativeTools(listed) };
  }

  callTool(name: string, args: JsonObject, context: RequestContext): Promise<ToolResult> {
    const direct = this.#direct;
    if (direct) return this.#send(context, () => direct.call({ name, arguments: args }, context));
    const params = { name, arguments: args, ...(context.trace && { _meta: context.trace }) };
    // With the definition at hand the SDK sets the headers that it asks for, and never lists and sends again.
    const toolDefinition = this.#tools.get(name);
    return this.#send(context, (options) => this.#client.callTool(params, { ...options, toolDefinition }));
  }

  request(method: string, params: JsonObject, context: RequestContext): Promise<JsonObject> {
    const request = { method, params: { ...params, ...(context.trace && { _meta: context.trace }) } };
    return this.#send(context, (options) => this.#client.request(request, AS_IT_IS, options));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.link.close();
  }

  async #send<Result extends JsonObject>(
    context: RequestContext,
    send: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    const { signal, onProgress, limits } = context;
    try {
      // The signal carries the real time limit.
      const result = await send({ signal, onprogress: onProgress, timeout: (limits.reply_seconds + 1) * 1000 });
      return withoutProtocolMeta(this.link.exact(result));
    } catch (error) {
      signal.throwIfAborted();
      const failure = asFailure(error, this.link);
      if (!isSessionRefused(error, this.link)) throw failure;
      this.#isClosed = true;
      throw new SessionRefused("upstream_unavailable", failure.message, failure.hint);
    }
  }
}

/** What the stateless protocol says of the upstream itself is not true of the gateway. */
function withoutProtocolMeta<Result extends JsonObject>(result: Result): Result {
  if (!("_meta" in result || "ttlMs" in result || "cacheScope" in result)) return result;
  const { _meta, ttlMs: _ttl, cacheScope: _scope, ...rest } = result;
  const own = Object.entries(objectOf(_meta)).filter(([key]) => !key.startsWith("io.modelcontextprotocol/"));
  return (own.length > 0 ? { ...rest, _meta: Object.fromEntries(own) } : rest) as Result;
}
