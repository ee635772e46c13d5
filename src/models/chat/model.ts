import * as z from "zod";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { jsonIn } from "../../base/json.ts";
import { maskSecrets } from "../../base/secrets.ts";
import type { ChatModelSettings } from "../../base/settings/models.ts";
import { expandVariables } from "../../base/settings/variables.ts";
import { type Endpoint, failed, type Provider, TOKENIZER_MARGIN, unavailable } from "./provider.ts";

type ProviderName = ChatModelSettings["provider"];

const PROVIDERS: Record<ProviderName, { load(): Promise<Provider>; url?: string; contextTokens: number }> = {
  ollama: {
    load: async () => (await import("./ollama.ts")).ollama,
    url: "http://127.0.0.1:11434",
    contextTokens: 16_384,
  },
  openai: {
    load: async () => (await import("./openai.ts")).openai,
    url: "https://api.openai.com/v1",
    contextTokens: 8192,
  },
  anthropic: {
    load: async () => (await import("./anthropic.ts")).anthropic,
    url: "https://api.anthropic.com",
    contextTokens: 32_768,
  },
  "claude-cli": { load: async () => (await import("./claude-cli.ts")).claudeCli, contextTokens: 32_768 },
};

/** The longest wait for an answer that takes no model. */
const QUICK_SECONDS = 10;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export interface Question<Value> {
  /** Show the reply's shape here too: some servers, such as Ollama with an MLX model, ignore the schema. */
  system: string;
  prompt: string;
  /** An object. Put bounds in `.meta()`: they steer a local model, and a reply past them is still read. */
  schema: z.ZodType<Value>;
  /** The most that the reply may take, in the model's own tokens. */
  replyTokens: number;
  signal?: AbortSignal;
}

/** A chat model that answers in JSON. It throws `model_unavailable` or `missing_variable` when no call can work. */
export class ChatModel {
  readonly name: string;
  readonly provider: ProviderName;
  /** Whether prompts leave this machine. */
  readonly isRemote: boolean;
  readonly #url: string | undefined;
  #contextTokens: Promise<number> | undefined;
  /** A reply has needed room for thoughts. */
  #thinks = false;

  /** `setting` is the key that the settings stand under, such as "writer" or "verifiers.haiku". */
  constructor(
    private readonly settings: ChatModelSettings,
    private readonly setting: string,
  ) {
    this.provider = settings.provider;
    this.name = settings.model ?? defaultModel(settings.provider, setting);
    this.#url = settings.url ?? PROVIDERS[this.provider].url;
    const isLoopback = LOOPBACK.test(this.#url ? new URL(this.#url).hostname : "");
    // Claude runs nowhere but in the cloud, whatever proxy stands before it.
    this.isRemote = !isLoopback || /[:-]cloud$|claude/.test(this.name) || this.provider === "claude-cli";
  }

  /** How many tokens, by `countTokens`, the system text and the prompt may take together. */
  async promptRoom(replyTokens: number, { offline = false } = {}): Promise<number> {
    const context = offline ? this.#configuredContext() : await this.#context();
    return Math.floor((context - Math.min(replyTokens, context / 2)) / TOKENIZER_MARGIN);
  }

  /** Secrets in the prompt are masked. `model` is the name of the model that answered. */
  async ask<Value>({
    system,
    prompt,
    schema,
    replyTokens,
    signal,
  }: Question<Value>): Promise<{ value: Value; model: string }> {
    const provider = await PROVIDERS[this.provider].load();
    const endpoint = this.#endpoint(await this.#context());
    const { $schema, ...jsonSchema } = z.toJSONSchema(schema);
    const request = {
      system: maskSecrets(system),
      prompt: maskSecrets(prompt),
      schema: jsonSchema,
      replyTokens: Math.min(replyTokens, Math.floor(endpoint.contextTokens / 2)),
    };
    const complete = (mayThink: boolean) =>
      this.#inTime((limited) => provider.complete(endpoint, { ...request, mayThink, signal: limited }), signal);
    const hasRoom = this.#thinks || provider.alwaysLetsThink === true;
    let reply = await complete(hasRoom);
    // Not every server tells that its model reasons, and room for all would let a small one ramble for minutes.
    if (reply.end === "cut" && !hasRoom) {
      reply = await complete(true);
      this.#thinks ||= reply.end === "complete";
    }
    if (reply.end === "refused") throw failed(`${this.name} refused to answer.`);
    if (reply.end === "cut")
      throw failed(
        `The reply of ${this.name} was cut off.`,
        `Try again, raise ${this.setting}.context_tokens, or choose another ${this.setting}.model.`,
      );
    const value = schema.safeParse(objectIn(reply.text)).data;
    if (value !== undefined) return { value, model: reply.model ?? this.name };
    throw failed(
      `The reply of ${this.name} is not the JSON that was asked for.`,
      `Try again, or choose another ${this.setting}.model.`,
    );
  }

  /** Throws what a call would, without running the model. */
  async check(): Promise<void> {
    const provider = await PROVIDERS[this.provider].load();
    const endpoint = this.#endpoint(this.#configuredContext());
    await this.#inTime((signal) => provider.check(endpoint, signal), undefined, QUICK_SECONDS);
  }

  async #inTime<Result>(
    work: (signal: AbortSignal) => Promise<Result>,
    signal?: AbortSignal,
    atMost = Infinity,
  ): Promise<Result> {
    const seconds = Math.min(atMost, this.settings.timeout_seconds);
    const clock = new AbortController();
    const timer = setTimeout(() => clock.abort(), seconds * 1000);
    try {
      return await work(signal ? AbortSignal.any([signal, clock.signal]) : clock.signal);
    } catch (error) {
      signal?.throwIfAborted();
      if (clock.signal.aborted) {
        throw failed(
          `${this.name} gave no answer within ${seconds} s.`,
          `Raise ${this.setting}.timeout_seconds in loregate.yaml if it is only slow.`,
        );
      }
      throw error instanceof LoregateError
        ? error
        : failed(`The reply of ${this.name} cannot be read: ${messageOf(error)}`);
    } finally {
      clearTimeout(timer);
    }
  }

  #configuredContext(): number {
    return this.settings.context_tokens ?? PROVIDERS[this.provider].contextTokens;
  }

  /** If the provider cannot be asked, the call that follows says why. */
  #context(): Promise<number> {
    const configured = this.#configuredContext();
    const ask = async (signal: AbortSignal) =>
      (await PROVIDERS[this.provider].load()).contextTokens?.(this.#endpoint(configured), signal);
    this.#contextTokens ??= this.#inTime(ask, undefined, QUICK_SECONDS).then(
      (own) => Math.min(configured, own ?? configured),
      () => configured,
    );
    return this.#contextTokens;
  }

  #endpoint(contextTokens: number): Endpoint {
    const { setting, settings } = this;
    if (this.name === "") throw unavailable(`${setting} names no model.`, `Set ${setting}.model in loregate.yaml.`);
    const apiKey = settings.api_key && expandVariables(settings.api_key, `${setting}.api_key`).trim();
    return { setting, model: this.name, url: this.#url, apiKey, contextTokens };
  }
}

/** For a reply's schema. Claude may change the case of an enum's value. */
export function oneOf<const Word extends string>(lowerCaseWords: readonly Word[]) {
  return z.preprocess((word) => String(word).toLowerCase(), z.enum(lowerCaseWords));
}

export function isUnavailable(error: unknown): boolean {
  return error instanceof LoregateError && (error.code === "model_unavailable" || error.code === "missing_variable");
}

function defaultModel(provider: ProviderName, setting: string): string {
  if (provider === "openai") return "";
  if (provider === "ollama") return setting === "writer" ? "gemma4" : "qwen3";
  return setting.endsWith("haiku") ? "claude-haiku-5-5" : "claude-sonnet-5-6";
}

/** A server that ignores the schema may wrap the object in a code fence, or put the model's thoughts before it. */
function objectIn(text: string): unknown {
  // A chat template may have opened the thoughts, so that only their end is in the text.
  const answer = text.replace(/^[\s\S]*?<\/think>/, "");
  const fenced = /```(?:json)?([\s\S]*?)```/.exec(answer)?.[1] ?? "";
  return jsonIn(text) ?? jsonIn(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1)) ?? jsonIn(fenced);
}
