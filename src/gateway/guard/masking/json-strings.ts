import { atOnce, type Steps } from "../../../base/breathe.ts";
import { closingQuote } from "../../../base/json.ts";

const QUOTE = 34;
const COLON = 58;
/** Work on a long text may pause after so many characters. */
export const STEP_CHARS = 65_536;
const NUMBER = /[\d.eE+-]+/y;

/** An object or an array that is being read. */
export interface Place {
  readonly parent: Place | undefined;
  /** The key of the value at hand. An array's items stand under the array's key. */
  key: string;
  /** For the visitor: a note on this object alone. */
  note?: string;
  /** For the visitor: a verdict on the value at hand, which all that is inside it starts with. */
  verdict?: "keep" | "mask";
  /** For the visitor: the file that this object, and all that is inside it, speaks of. */
  file?: string;
}

/**
 * Replaces strings, keys among them, in valid JSON. The text is never parsed and written again,
 * so numbers keep their digits and everything else its place, unless `visitNumber` gives a text for one.
 * `visit` may give the steps that lead to its value.
 */
export function* replacingStrings(
  json: string,
  visit: (text: string, place: Place, isKey: boolean) => unknown,
  visitNumber?: (digits: string, place: Place) => string | undefined,
): Steps<string> {
  let place: Place = { parent: undefined, key: "", note: undefined, verdict: undefined, file: undefined };
  let pausedAt = 0;
  let replaced = "";
  let done = 0;
  for (let at = 0; at < json.length; at++) {
    const character = json.charAt(at);
    if (character === "{" || character === "[")
      place = { parent: place, key: place.key, note: undefined, verdict: place.verdict, file: place.file };
    else if (character === "}" || character === "]") place = place.parent ?? place;
    else if (character === '"') {
      const end = closingQuote(json, at);
      const raw = json.slice(at + 1, end);
      const text: string = raw.includes("\\") ? JSON.parse(`"${raw}"`) : raw;
      const isKey = nextCode(json, end + 1) === COLON;
      if (isKey) place.key = text;
      const visited = visit(text, place, isKey);
      const changed = isSteps(visited) ? yield* visited : visited;
      if (changed !== text) {
        replaced += json.slice(done, at) + JSON.stringify(changed);
        done = end + 1;
      }
      at = end;
      if (at - pausedAt > STEP_CHARS) {
        pausedAt = at;
        yield;
      }
    } else if (visitNumber && (character === "-" || (character >= "0" && character <= "9"))) {
      NUMBER.lastIndex = at;
      const [digits = character] = NUMBER.exec(json) ?? [];
      const changed = visitNumber(digits, place);
      if (changed !== undefined) {
        replaced += json.slice(done, at) + JSON.stringify(changed);
        done = at + digits.length;
      }
      at += digits.length - 1;
    }
  }
  return done === 0 ? json : replaced + json.slice(done);
}

export const replaceStrings = (...given: Parameters<typeof replacingStrings>) => atOnce(replacingStrings(...given));

const isSteps = (value: unknown): value is Steps<unknown> =>
  typeof value === "object" && value !== null && "next" in value;

function nextCode(json: string, from: number): number {
  let at = from;
  while (json.charCodeAt(at) < QUOTE) at++;
  return json.charCodeAt(at);
}

export function isJson(text: string): boolean {
  // A failed parse is slow, so only what starts and ends as JSON does is tried.
  if (!/^\s*(?:\{\s*"|\[\s*[-\d"{[tfn]|"|-?\d+\s*$)/.test(text) || !/[}\]"\d]/.test(text.trimEnd().slice(-1)))
    return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
