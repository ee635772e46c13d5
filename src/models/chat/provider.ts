import { LoregateError } from "../../base/errors.ts";
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { scrubberOf } from "../../base/scrub.ts";

/** Where a model is, with the settings' defaults filled in. */
export interface Endpoint {
  /** The key in the settings, such as "writer": for errors. */
  setting: string;
  model: string;
  url?: string;
  apiKey?: string;
  contextTokens: number;
}

/** A model may think before it answers, and that counts against the limit. */
export const THINKING_TOKENS = 8000;
/** We count in o200k_base. Other vocabularies take up to this many tokens for each of ours. */
export const TOKENIZER_MARGIN = 1.6;

export interface Request {
  system: string;
  prompt: string;
  /** The JSON Schema of the reply. */
  schema: JsonObject;
  replyTokens: number;
  /** Leave room for thoughts beside `replyTokens`. */
  mayThink: boolean;
  signal: AbortSignal;
}

export interface Reply {
  text: string;
  /** The model that answered, as the provider names it. */
  model?: string;
  end: "complete" | "cut" | "refused";
}

export interface Provider {
  /** It leaves room for thoughts unasked, so asking again would not help a reply that was cut. */
  alwaysLetsThink?: boolean;
  complete(endpoint: Endpoint, request: Request): Promise<Reply>;
  /** Throws what a call would, without running the model. */
  check(endpoint: Endpoint, signal: AbortSignal): Promise<unknown>;
  /** The model's own context size, where the provider tells it. */
  contextTokens?(endpoint: Endpoint, signal: AbortSignal): Promise<number | undefined>;
}

/** No call can work until the user acts. */
export function unavailable(message: string, hint: string): LoregateError {
  return new LoregateError("model_unavailable", message, hint);
}

/** One call went wrong, and the next may work. */
export function failed(message: string, hint = "Run the command again: finished work is kept."): LoregateError {
  return new LoregateError("model_failed", message, hint);
}

export function missingKey({ setting }: Endpoint, variable: string): LoregateError {
  return unavailable(`${setting} has no API key.`, `Set ${variable}, or ${setting}.api_key in loregate.yaml.`);
}

/** An account that is out of money or allowance comes as a 400, a 429 or plain text, and waiting does not help. */
export const USED_UP =
  /insufficient_quota|exceeded your current quota|credit balance|(usage|spend) limit|hit your (\w+ )?limit/i;

export const TOO_LONG = /context|too long/i;

export function usedUp(message: string): LoregateError {
  return unavailable(message, "Check the account's credit and limits, then run the command again.");
}

/** The error for an HTTP status that is no success. */
export function refusal({ setting, model, apiKey }: Endpoint, status: number, detail: string): LoregateError {
  const said = scrubberOf([apiKey], 1)(detail).replace(/\s+/g, " ").slice(0, 300);
  const message = `The server of ${model} answered ${status}: ${said}`;
  if (status === 401 || status === 403) return unavailable(message, `Check ${setting}.api_key in loregate.yaml.`);
  if (status === 404) return unavailable(message, `Check ${setting}.model and ${setting}.url in loregate.yaml.`);
  if (status < 400) return unavailable(message, `Redirects are not followed. Correct ${setting}.url in loregate.yaml.`);
  if (status === 402 || USED_UP.test(said)) return usedUp(message);
  if (/requires more .*memory/i.test(said))
    return unavailable(message, `Choose a smaller ${setting}.model, or lower ${setting}.context_tokens.`);
  if (TOO_LONG.test(said)) return failed(message, `Lower ${setting}.context_tokens in loregate.yaml.`);
  return failed(message);
}

const BOUNDS = new Set(["minLength", "maxLength", "minItems", "maxItems", "minimum", "maximum"]);

/** Local servers use bounds to stop a model that rambles. The hosted ones refuse a schema that has them. */
export function withoutBounds(schema: JsonObject): JsonObject {
  const entries = Object.entries(schema).filter(([key, value]) => !(BOUNDS.has(key) && typeof value === "number"));
  return Object.fromEntries(entries.map(([key, value]) => [key, isJsonObject(value) ? withoutBounds(value) : value]));
}
