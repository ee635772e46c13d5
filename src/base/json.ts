import { randomUUID } from "node:crypto";

export type JsonObject = Record<string, unknown>;

/** Where a number can begin, followed by as many digits as the first unsafe integer has. */
const LONG_NUMBER = /(?:^|[[:,\s])-?\d[\d.]{15}/;
const INTEGER = /^-?\d+$/;
const BACKSLASH = 92;
/** Inside `JSON.parse` and `JSON.stringify`, a long number is a string that begins with this. No input can guess it. */
const MARK = `${randomUUID()}:`;
const MARKED = new RegExp(String.raw`"${MARK}([\d.eE+-]+)"`, "g");

const nativeStringify = JSON.stringify;
let marksWritten = 0;

// Node 20 has no working `JSON.rawJSON`, and the MCP SDK's transports call `JSON.stringify` themselves, so that function
// has to write long numbers. For a value that holds none, its result is the built-in one's.
JSON.stringify = ((...args: Parameters<typeof nativeStringify>) => {
  const before = marksWritten;
  const json = nativeStringify(...args);
  return marksWritten === before ? json : json.replace(MARKED, "$1");
}) as typeof nativeStringify;

/**
 * An integer or a decimal that a JavaScript number would round. `JSON.stringify` writes its digits unchanged.
 * It does not survive `structuredClone` or a spread.
 */
class ExactNumber {
  constructor(readonly rawJSON: string) {}

  toJSON(): string {
    marksWritten++;
    return MARK + this.rawJSON;
  }
}

/** An integer as a JSON value: a plain number where that is exact. */
export function exactNumber(integer: bigint | string): number | ExactNumber {
  const rounded = Number(integer);
  return Number.isSafeInteger(rounded) ? rounded : new ExactNumber(String(integer));
}

export function isExactNumber(value: unknown): value is ExactNumber {
  return value instanceof ExactNumber;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isExactNumber(value);
}

/** `JSON.parse`, with an `ExactNumber` for each number that it would round. */
export function parseJson(text: string): unknown {
  // First as it is, since a mark could turn what is no JSON into some.
  const rounded: unknown = JSON.parse(text);
  const marked = markLongNumbers(text);
  return marked === text ? rounded : parseMarked(marked);
}

/** The value of a text that is a JSON object or array. */
export function jsonIn(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** JSON that another's parser can read without rounding. `parseMarked` brings the numbers back. */
export function markLongNumbers(json: string): string {
  if (!LONG_NUMBER.test(json)) return json;
  const quoteOrNumber = /"|-?\d[\d.eE+-]*/g;
  let marked = "";
  let done = 0;
  for (let found = quoteOrNumber.exec(json); found; found = quoteOrNumber.exec(json)) {
    const [token] = found;
    if (token === '"') quoteOrNumber.lastIndex = closingQuote(json, found.index) + 1;
    else if (wouldBeRounded(token)) {
      marked += `${json.slice(done, found.index)}"${MARK}${token}"`;
      done = quoteOrNumber.lastIndex;
    }
  }
  return marked + json.slice(done);
}

function wouldBeRounded(written: string): boolean {
  const value = Number(written);
  if (INTEGER.test(written)) return !Number.isSafeInteger(value);
  const digitsOf = (text: string) => /[1-9](\d*[1-9])?/.exec(text.replace(/e.*|\./gi, ""))?.[0];
  return ![String(value), value.toPrecision(17)].map(digitsOf).includes(digitsOf(written));
}

export function parseMarked(json: string): unknown {
  return JSON.parse(json, (_key, value: unknown) =>
    typeof value === "string" && value.startsWith(MARK) ? new ExactNumber(value.slice(MARK.length)) : value,
  );
}

/** Where the string that opens here ends, or the text's length. */
export function closingQuote(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let escapes = 0;
    while (json.charCodeAt(at - escapes - 1) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at;
  }
  return json.length;
}

/** The value as a validator needs it, with plain numbers only. */
export function withRoundedNumbers(value: unknown): unknown {
  if (isExactNumber(value)) return Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, Number(value.rawJSON)));
  if (Array.isArray(value)) return value.map(withRoundedNumbers);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withRoundedNumbers(inner)]));
}
