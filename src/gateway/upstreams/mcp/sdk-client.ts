import {
  type ClientOptions,
  type RequestOptions,
  Client as Sdk,
  type StandardSchemaV1,
  type Tool,
} from "@modelcontextprotocol/client";
import { VERSION } from "../../../base/installation.ts";
import type { JsonObject } from "../../../base/json.ts";
import { objectOf } from "../../../base/json-values.ts";
import type { RequestContext, ToolResult } from "../adapter.ts";
import type { Client, Greeting } from "./client.ts";
import { asFailure, isSessionRefused } from "./failures.ts";
import { type Link, SessionRefused } from "./link.ts";

/** Lists are read unchecked, so that one odd item does not fail them all. */
const AS_IT_IS: StandardSchemaV1<unknown, JsonObject> = {
  "~standard": { version: 1, vendor: "loregate", validate: (value) => ({ value: objectOf(value) }) },
};
/** Results are passed on, not judged by their tool's output schema. */
const NO_VALIDATION: ClientOptions["jsonSchemaValidator"] = {
  getValidator: () => (input) => ({ valid: true, data: input as never, errorMessage: undefined }),
};

/** The client of any server over HTTP, and of a process that speaks only the stateless protocol. */
export class SdkClient implements Client {
  onNotification: Client["onNotification"] = () => {};
  isClosed = false;
  readonly #sdk: Sdk;

  /** `legacy` begins with `initialize`; `auto` first asks whether the server speaks the stateless protocol. */
  constructor(
    private readonly link: Link,
    mode: "legacy" | "auto",
  ) {
    const options = { jsonSchemaValidator: NO_VALIDATION, versionNegotiation: { mode } };
    this.#sdk = new Sdk({ name: "loregate", version: VERSION }, options);
    this.#sdk.onclose = () => {
      this.isClosed = true;
    };
    this.#sdk.fallbackNotificationHandler = async ({ method }) => this.onNotification(method);
  }

  async connect({ limits, signal }: RequestContext): Promise<Greeting> {
    const sdk = this.#sdk;
    await sdk.connect(this.link.transport, { timeout: limits.reply_seconds * 1000, signal }).catch((error) => {
      throw asFailure(error, this.link);
    });
    const [capabilities, serverInfo] = [objectOf(sdk.getServerCapabilities()), objectOf(sdk.getServerVersion())];
    return { capabilities, serverInfo, instructions: sdk.getInstructions() };
  }

  listenForChanges(): void {
    const { tools, resources, prompts } = this.#sdk.getServerCapabilities() ?? {};
    const filter = {
      toolsListChanged: tools?.listChanged,
      resourcesListChanged: resources?.listChanged,
      promptsListChanged: prompts?.listChanged,
    };
    if (this.#sdk.getProtocolEra() !== "modern" || !Object.values(filter).includes(true)) return;
    // Without it, changes are still found by listing anew.
    this.#sdk.listen(filter).catch(() => {});
  }

  request(method: string, params: JsonObject, context: RequestContext): Promise<JsonObject> {
    const request = { method, params: { ...params, ...(context.trace && { _meta: context.trace }) } };
    return this.#send(context, (options) => this.#sdk.request(request, AS_IT_IS, options));
  }

  callTool(name: string, args: JsonObject, context: RequestContext, listed?: JsonObject): Promise<ToolResult> {
    const params = { name, arguments: args, ...(context.trace && { _meta: context.trace }) };
    // With the definition at hand the SDK sets the headers that it asks for, and never lists and sends again.
    const toolDefinition = listed as Tool | undefined;
    return this.#send(context, (options) => this.#sdk.callTool(params, { toolDefinition, ...options }));
  }

  async #send<Result>(
    { signal, onProgress, limits }: RequestContext,
    send: (options: RequestOptions) => Promise<Result>,
  ): Promise<Result> {
    try {
      // The signal carries the real time limit.
      const result = await send({ signal, onprogress: onProgress, timeout: (limits.reply_seconds + 1) * 1000 });
      return this.link.exact?.(result) ?? result;
    } catch (error) {
      signal.throwIfAborted();
      const failure = asFailure(error, this.link);
      if (!isSessionRefused(error, this.link)) throw failure;
      this.isClosed = true;
      throw new SessionRefused("upstream_unavailable", failure.message, failure.hint);
    }
  }
}
