import { createRequire } from "node:module";

/**
 * An integer that a JavaScript number would round. It is the language's own raw JSON value, so `JSON.stringify`
 * writes its digits unchanged, in any library's transport too. It does not survive `structuredClone` or a spread.
 */
export interface ExactNumber {
  readonly rawJSON: string;
}

export type JsonObject = Record<string, unknown>;

interface RawJson {
  rawJSON(text: string): ExactNumber;
}

/** Where a number can begin, followed by as many digits as the first unsafe integer has. */
const LONG_INTEGER = /(?:^|[[:,\s])-?\d{16}/;
const INTEGER = /^-?\d+$/;

let native: RawJson | undefined;

/** Node 20 keeps raw JSON behind a V8 flag, and only contexts made after it is set get `JSON.rawJSON`. */
function rawJson(): RawJson {
  if (native) return native;
  if ("rawJSON" in JSON) native = JSON as unknown as RawJson;
  else {
    const load = createRequire(import.meta.url);
    load("node:v8").setFlagsFromString("--harmony-json-parse-with-source");
    native = load("node:vm").runInNewContext("JSON") as RawJson;
  }
  return native;
}

/** An integer as a JSON value: a plain number where that is exact. */
export function exactNumber(integer: bigint | string): number | ExactNumber {
  const rounded = Number(integer);
  return Number.isSafeInteger(rounded) ? rounded : rawJson().rawJSON(String(integer));
}

export function isExactNumber(value: unknown): value is ExactNumber {
  return typeof value === "object" && value !== null && "rawJSON" in value && Object.getPrototypeOf(value) === null;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isExactNumber(value);
}

/** Whether `JSON.parse` might round an integer of this text. */
export function mayHoldLongIntegers(text: string): boolean {
  return LONG_INTEGER.test(text);
}

/** `JSON.parse`, with an `ExactNumber` for each integer that it would round. */
export function parseJson(text: string): unknown {
  if (!mayHoldLongIntegers(text)) return JSON.parse(text);
  const raw = rawJson();
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) => {
    if (typeof value !== "number" || Number.isSafeInteger(value)) return value;
    return context?.source && INTEGER.test(context.source) ? raw.rawJSON(context.source) : value;
  });
}

/** The value as a validator needs it, with plain numbers only. */
export function withRoundedNumbers(value: unknown): unknown {
  if (isExactNumber(value)) return Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, Number(value.rawJSON)));
  if (Array.isArray(value)) return value.map(withRoundedNumbers);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withRoundedNumbers(inner)]));
}
