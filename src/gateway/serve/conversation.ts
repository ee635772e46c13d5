import { randomUUID } from "node:crypto";
import { EventEmitter, setMaxListeners } from "node:events";
import type { JSONRPCMessage, RequestId, Transport } from "@modelcontextprotocol/server";
import { VERSION } from "../../base/installation.ts";
import type { JsonObject } from "../../base/json.ts";
import { objectOf } from "../../base/json-values.ts";
import type { Gateway } from "../gateway.ts";
import type { Viewer } from "../guard/call.ts";
import type { ToolResult } from "../upstreams/adapter.ts";
import {
  type ClientSession,
  type ClientSide,
  LOG_LEVELS,
  type Message,
  RESERVED,
  RPC_CODES,
  TASKS_EXTENSION,
} from "../upstreams/client-side.ts";
import { checkCapabilities, OpenQuestions, type Send } from "./asking.ts";
import { heldCallsOf } from "./held-calls.ts";
import { answerOrHold, ownerOf } from "./holding.ts";
import { CACHEABLE, checkParams, isServed, MAY_ASK, type Request, traceOf } from "./methods.ts";
import { finished, type Incoming, rpcErrorOf, type Service, wrongParams } from "./requests.ts";
import { answerAboutTask } from "./tasks.ts";
import { listen, MOST_SUBSCRIPTIONS, watchResource } from "./watching.ts";

const [VERSION_KEY, CAPABILITIES_KEY, LOG_LEVEL_KEY] = ["protocolVersion", "clientCapabilities", "logLevel"].map(
  (key) => RESERVED + key,
) as [string, string, string];

export interface Setting {
  /** Read at each request, since a caller's token may be renewed. */
  viewer: Viewer;
  /** False where the transport carries one exchange and no more. */
  lasts: boolean;
  /** Of a client whose handshake was with another replica. */
  capabilities?: JsonObject;
}

/**
 * One client's dealings with a service. It takes off a connected transport all that goes to an upstream or comes from
 * one, and leaves the handshake and the list of tools to the SDK's server. That one cannot pass on what it does not
 * know, and checks each message and each result several times over, which costs more than the whole guard.
 */
export class Conversation {
  readonly #running = new Map<RequestId, AbortController>();
  readonly #session: ClientSession | undefined;
  #capabilities: JsonObject;
  #logLevel: string | undefined;
  /** That of a plain call which has ended. Making a signal takes as long as masking a small reply. */
  #spare: AbortController | undefined;
  #questions: OpenQuestions | undefined;
  #subscriptions: Map<string, AbortController> | undefined;

  constructor(
    private readonly gateway: Gateway,
    private readonly service: Service,
    private readonly transport: Transport,
    private readonly setting: Setting,
  ) {
    this.#capabilities = setting.capabilities ?? {};
    if (setting.lasts)
      this.#session = Object.assign(new EventEmitter<{ end: []; roots: [] }>().setMaxListeners(0), {
        id: randomUUID(),
      });
    const { onmessage, onclose } = transport;
    transport.onmessage = (message, extra) => this.#take(message) || onmessage?.(message, extra);
    transport.onclose = () => {
      for (const controller of [...this.#running.values(), ...(this.#subscriptions?.values() ?? [])])
        controller.abort();
      this.#questions?.close();
      this.#session?.emit("end");
      onclose?.();
    };
  }

  /** False for what is the SDK's. */
  #take(message: JsonObject): boolean {
    if (isServed(this.service, message)) {
      // A client that is gone needs no answer.
      this.#answer(message).catch(() => {});
      return true;
    }
    const { method } = message;
    const params = objectOf(message.params);
    if (method === "initialize") this.#capabilities = objectOf(params.capabilities);
    else if (method === "notifications/cancelled") this.#running.get(params.requestId as RequestId)?.abort();
    else if (method === "notifications/roots/list_changed") this.#session?.emit("roots");
    return method === undefined && (this.#questions?.take(message) ?? false);
  }

  async #answer({ id, method, params: given = {} }: Request): Promise<void> {
    const controller = this.#spare ?? new AbortController();
    this.#spare = undefined;
    const isStateless = objectOf(given._meta)[VERSION_KEY] !== undefined;
    this.#running.set(id, controller);
    let answer: JsonObject;
    try {
      const incoming = this.#incoming(id, method, given, controller, isStateless);
      const result = await this.#dispatch(id, incoming, controller);
      answer = { result: isStateless ? this.#stamped(method, result) : result };
    } catch (thrown) {
      const error = rpcErrorOf(thrown, given.uri);
      const isRetiredCode = isStateless && error.code === RPC_CODES.resourceNotFound;
      answer = { error: isRetiredCode ? { ...error, code: RPC_CODES.invalidParams } : error };
    }
    this.#running.delete(id);
    if (controller.signal.aborted) return;
    // Any other request may leave something behind that still listens, such as a task.
    if (method === "tools/call" && !isStateless && !given.task) this.#spare = controller;
    await this.transport.send({ jsonrpc: "2.0", id, ...answer } as JSONRPCMessage);
  }

  #incoming(
    id: RequestId,
    method: string,
    given: JsonObject,
    controller: AbortController,
    isStateless: boolean,
  ): Incoming {
    const { _meta, inputResponses, requestState, task, ...params } = given;
    const meta = objectOf(_meta);
    checkParams(method, given, meta[LOG_LEVEL_KEY]);
    const isOpen = () => this.#running.get(id) === controller;
    const send: Send = (message) =>
      this.transport.send({ jsonrpc: "2.0", ...message } as JSONRPCMessage, isOpen() ? { relatedRequestId: id } : {});
    const notify = (news: Message) => void send({ ...news }).catch(() => {});
    const capabilities = isStateless ? objectOf(meta[CAPABILITIES_KEY]) : this.#capabilities;
    const logLevel = isStateless ? (meta[LOG_LEVEL_KEY] as string | undefined) : this.#logLevel;
    const takesTask = isStateless
      ? objectOf(capabilities.extensions)[TASKS_EXTENSION]
      : task && this.service.capabilities().tasks;
    const isRetry = isStateless && (inputResponses !== undefined || requestState !== undefined);
    const client: ClientSide = {
      isStateless,
      capabilities,
      session: this.#session,
      logLevel,
      task: takesTask ? objectOf(task) : undefined,
      retry: isRetry ? ({ inputResponses, requestState } as ClientSide["retry"]) : undefined,
      ask: async (questions, signal) => {
        checkCapabilities(questions, isStateless ? { ...client, capabilities: {} } : client);
        this.#questions ??= new OpenQuestions();
        return this.#questions.ask(
          questions,
          send,
          signal,
          this.gateway.settings.current.limits.question_seconds * 1000,
        );
      },
      tell: (news) => {
        if (news.method !== "notifications/message") {
          if (!isStateless && news.method === "notifications/elicitation/complete") notify(news);
          return;
        }
        // In 2026 a log message belongs to a request that has asked for them.
        const least = isStateless ? isOpen() && logLevel : (this.#logLevel ?? "debug");
        if (least && LOG_LEVELS.indexOf(String(news.params?.level)) >= LOG_LEVELS.indexOf(least)) notify(news);
      },
    };
    const { progressToken } = meta;
    const onProgress: Incoming["onProgress"] =
      progressToken === undefined
        ? undefined
        : ({ progress, total, message }) =>
            notify({ method: "notifications/progress", params: { progressToken, progress, total, message } });
    const { caller, readOnly } = this.setting.viewer;
    const { signal } = controller;
    return { viewer: { caller, readOnly }, method, params, signal, trace: traceOf(meta), onProgress, client };
  }

  #dispatch(id: RequestId, incoming: Incoming, controller: AbortController): Promise<JsonObject> | JsonObject {
    const { method, params, client } = incoming;
    const { gateway, service } = this;
    if (MAY_ASK.has(method)) {
      const work = (asked: Incoming) =>
        gateway.underWay.run(async () => {
          const result = await service.answer(asked);
          return method === "tools/call" ? finished(result as ToolResult, client.isStateless) : result;
        });
      if (!client.isStateless && !client.task) return work(incoming);
      const abort = () => controller.abort();
      const holding = { calls: heldCallsOf(gateway), owner: ownerOf(service.title, incoming), abort };
      return answerOrHold(incoming, { inRounds: client.isStateless, ...holding }, work);
    }
    if (method.startsWith("tasks/"))
      return answerAboutTask(incoming, heldCallsOf(gateway), ownerOf(service.title, incoming));
    if (method === "subscriptions/listen") {
      setMaxListeners(0, incoming.signal);
      return listen(service, incoming, id, (news) => this.#notify(news, id));
    }
    if (method === "resources/subscribe") return this.#subscribe(incoming, String(params.uri));
    if (method === "resources/unsubscribe") this.#unsubscribe(String(params.uri));
    else if (method === "logging/setLevel") this.#logLevel = String(params.level);
    else return service.answer(incoming);
    return {};
  }

  async #subscribe(incoming: Incoming, uri: string): Promise<JsonObject> {
    this.#subscriptions ??= new Map();
    if (this.#subscriptions.has(uri)) return {};
    if (this.#subscriptions.size >= MOST_SUBSCRIPTIONS)
      throw wrongParams(`A session has at most ${MOST_SUBSCRIPTIONS} subscriptions.`);
    const ending = new AbortController();
    this.#subscriptions.set(uri, ending);
    try {
      await watchResource(this.service, incoming, uri, ending.signal, (news) => this.#notify(news));
      return {};
    } catch (error) {
      this.#unsubscribe(uri);
      throw error;
    }
  }

  #unsubscribe(uri: string): void {
    this.#subscriptions?.get(uri)?.abort();
    this.#subscriptions?.delete(uri);
  }

  #notify(news: Message, relatedRequestId?: RequestId): void {
    this.transport.send({ jsonrpc: "2.0", ...news }, { relatedRequestId }).catch(() => {});
  }

  /** With what each result of the stateless protocol has to say. */
  #stamped(method: string, result: JsonObject): JsonObject {
    const _meta = {
      [`${RESERVED}serverInfo`]: { name: this.service.title, version: VERSION },
      ...objectOf(result._meta),
    };
    const isKept = CACHEABLE.has(method) && result.resultType === undefined;
    return { resultType: "complete", ...(isKept && { ttlMs: 0, cacheScope: "private" }), ...result, _meta };
  }
}
