import type { Reading } from "../../graph/reading.ts";
import { asCode } from "../markdown.ts";
import { type MarkedClaim, segmentsOf } from "./mentions.ts";
import { linesOf, type Subject, symbolsMeant, withoutComments } from "./subject.ts";

const NUMBER = /(?<![\w.⟦])\d[\d,_]*(?:\.\d+)?(?![\d⟧])/g;
const LITERAL = String.raw`-?\d[\d_]*(?:\.\d+)?|"[^"\n]*"|'[^'\n]*'|[Tt]rue|[Ff]alse|None|null|nil`;
const SPEAKS_OF_DEFAULT = /default|기본|デフォルト|既定|默认|預設/i;
const NAME = String.raw`⟦(\d+)⟧(?: (?:parameter|argument|option|setting|flag|field))?(?: (?:of|in|on|to) ⟦\d+⟧)?,? (?:which )?`;
const VALUE = String.raw`(⟦\d+⟧|${LITERAL})`;
const DEFAULT_OF = [
  `${NAME}(?:defaults to|has a default (?:value )?of) ${VALUE}`,
  `${NAME}is ${VALUE} by default`,
  `default (?:value )?(?:of|for) (?:the )?${NAME}is ${VALUE}`,
].map((pattern) => new RegExp(pattern, "g"));
/** Seconds for milliseconds, minutes for seconds, kilobytes for bytes, per cent. */
const SCALES = [1, 60, 100, 1000, 1024, 3600, 60_000, 86_400, 1024 ** 2];

/** Why a value that a claim states is not the one in its lines, or in the definitions that it names, if so. */
export function wrongValue(reading: Reading, subject: Subject, claim: MarkedClaim): string | undefined {
  const cited = subject.cited.map(({ text }) => text).join("\n");
  if (!SPEAKS_OF_DEFAULT.test(claim.marked))
    return subject.isStrict && cited !== "" ? inventedNumber(claim, cited) : undefined;
  if (cited !== "") return wrongDefault(claim, cited) ?? missingNumber(claim, cited);
  const named = claim.mentions.flatMap(({ text }) => symbolsMeant(reading.catalog, subject, text));
  return wrongDefault(claim, named.flatMap((symbol) => linesOf(reading, symbol)).join("\n"));
}

function wrongDefault({ mentions, marked }: MarkedClaim, shown: string): string | undefined {
  const code = withoutComments(shown.split("\n")).replace(/"""[\s\S]*/, "");
  const unmarked = (text: string) => text.replace(/⟦(\d+)⟧/g, (_, index) => mentions[Number(index)]?.text ?? "");

  for (const [, index, value = ""] of DEFAULT_OF.flatMap((pattern) => [...marked.matchAll(pattern)])) {
    const name = segmentsOf(mentions[Number(index)]?.text ?? "")?.at(-1);
    const stated = unmarked(value);
    if (!name || !new RegExp(`^(?:${LITERAL})$`).test(stated)) continue;
    const assignment = String.raw`(?<![\w$])${name.replaceAll("$", "\\$&")}\??(?:\s*:[^=\n]{1,80}?)?\s*=\s*(${LITERAL})\s*(?:([,)])|[;}]|$|#|//)`;
    const found = [...code.matchAll(new RegExp(assignment, "gm"))];
    // What the body assigns to a parameter later on is not its default.
    const parameters = found.filter(([, , endsParameter]) => endsParameter);
    const values = (parameters.length > 0 ? parameters : found).map(([, value = ""]) => value);
    // None may stand for a default that the body fills in.
    const isOpen =
      values.length === 0 || (values.some((value) => /^(None|null|nil)$/.test(value)) && shown.includes(stated));
    if (!isOpen && !values.some((value) => areEqual(value, stated)))
      return `the default of ${asCode(name)} is ${asCode(values[0] ?? "")}`;
  }
  return undefined;
}

/** The number in "UTF-8" is part of a name and that in "2개" a count, while HTTP_404 does show its own. */
function inventedNumber({ mentions, marked }: MarkedClaim, shown: string): string | undefined {
  const stated = marked.replace(/\p{L}-\d+|\d[\d.]*(?=\p{L})/gu, "");
  return missingNumber({ mentions, marked: stated }, [shown, ...(shown.match(/\d+/g) ?? [])].join("\n"));
}

function missingNumber({ mentions, marked }: MarkedClaim, shown: string): string | undefined {
  const numbers = shown.match(NUMBER) ?? [];
  const isComputed = /\d\s*(?:\*|<<)\s*\d|0x[\da-f]/i.test(shown);
  const quoted = mentions.map(({ text }) => text).filter((text) => /^[\d_.]+$/.test(text));
  const stated = [...(marked.match(NUMBER) ?? []), ...quoted];
  const missing = isComputed ? undefined : stated.find((number) => !numbers.some((other) => areEqual(other, number)));
  return missing && `its lines do not have the value ${missing}`;
}

function areEqual(a: string, b: string): boolean {
  const [x = NaN, y = NaN] = [a, b].map((text) => (/\d/.test(text) ? Number(text.replace(/[,_]/g, "")) : NaN));
  if (!Number.isNaN(x + y)) return SCALES.some((scale) => x === y * scale || y === x * scale);
  return a.replace(/["']/g, "").toLowerCase() === b.replace(/["']/g, "").toLowerCase();
}
