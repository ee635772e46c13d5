// How a word stands in its line, in any language: `row.word`, `word: 1`, `"word"`.
import { kindsAt } from "../../languages/lexical.ts";
import type { Occurrence, Spelt } from "./grep.ts";

export interface Shaped extends Occurrence {
  /** A `literal` is a whole string or a symbol, and `text` a part of a string. */
  shape: "member" | "key" | "literal" | "text" | "bare";
  /** Of a member: the name before it, if there is one. */
  owner?: string;
  before: string;
  after: string;
}

const CONTEXT_CHARS = 240;
const OWNER = /(?:\b(\w+)(?:\(\))?)?(?:[?!&]?(?<!\.)\.|\??->)\$?$/;
const SUBSCRIPTED = /\b([a-z_]\w*|ENV)(?:\[|\.(?:get|fetch)\()["':]$/;
/** An interpolation, or an attribute that a template evaluates. */
const CODE_IN_STRING = /(?:\{|<%)[^}"'`]*$|(?:\s(?::|@|v-|th:|\*)[\w:.-]+|\])="[^"]*$/;

const IMPORT = /(?:^|\n)[ \t]*(?:import|use|using|from|package|namespace) [^\n]*$/;
const TYPED = /^\??: *(?:str(?:ing)?|int|number|bool(?:ean)?|Date)\b[^(.]/;

/** Comments, imports and names that are being given a type are left out. */
export function* shapesOf({ text, occurrences }: Spelt): Generator<Shaped> {
  const kindsFrom = (distance: number) =>
    kindsAt(
      text,
      occurrences.map(({ offset }) => offset - distance),
    );
  // What lies before a quote tells whether that opens a string, or stands inside one.
  const kinds = kindsFrom(0);
  const outer = kindsFrom(2);
  for (const [at, occurrence] of occurrences.entries()) {
    if (kinds[at] === "comment") continue;
    const { offset, spelling } = occurrence;
    const before = text.slice(Math.max(0, offset - CONTEXT_CHARS), offset);
    const after = text.slice(offset + spelling.length, offset + spelling.length + CONTEXT_CHARS);
    if (TYPED.test(after) || (kinds[at] === "code" && IMPORT.test(before))) continue;
    const isInSentence = outer[at] === "string" && /\w ["']$/.test(before) && !CODE_IN_STRING.test(before.slice(0, -1));
    const isCode = kinds[at] === "code" || CODE_IN_STRING.test(before);
    yield { ...occurrence, before, after, ...shapeBetween(before.slice(-60), after, isCode, isInSentence) };
  }
}

function shapeBetween(
  before: string,
  after: string,
  isCode: boolean,
  isInSentence: boolean,
): Pick<Shaped, "shape" | "owner"> {
  if (isInSentence) return { shape: "text" };
  const isQuoted = /["']$/.test(before) && after[0] === before.at(-1);
  if (isQuoted || (isCode && /[\s([,]:$/.test(before))) {
    const owner = SUBSCRIPTED.exec(before)?.[1];
    if (owner && /^["']?[\]),]/.test(after)) return { shape: "member", owner };
    return { shape: /^["']?(:(?!:)|\s*=>)/.test(after) ? "key" : "literal" };
  }
  if (!isCode) return { shape: "text" };
  const member = OWNER.exec(before);
  if (member) return { shape: "member", owner: member[1] };
  const isKey = /^:(?!:)/.test(after)
    ? !/(\?|case)\s*$/.test(before)
    : /[({,]\s*$/.test(before) && /^ ?=(?![=>])/.test(after);
  return { shape: isKey ? "key" : "bare" };
}

export function isAssigned({ spelling, after }: Shaped): boolean {
  return /^set[A-Z_]/i.test(spelling) && after.startsWith("(")
    ? true
    : /^(["']?\])?\s*(\+\+|--|([-+*.]|\|\||\?\?)?=(?![=~>]))/.test(after);
}
