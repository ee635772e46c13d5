import { maskSecrets } from "../../base/secrets.ts";
import type { Reading } from "../../graph/reading.ts";
import { checkClaim } from "../check/check.ts";
import { mentionsOf, wordsIn } from "../check/mentions.ts";
import type { Exhibit } from "../claims/exhibit.ts";
import { asText } from "../markdown.ts";
import { WORKSPACE } from "../shelves/find.ts";
import { MAX_CLAIM_CHARS } from "./brief.ts";

const MIN_CHARS = 12;
/** How many of a sentence's own words its lines must have too: with a name from them, and without one. */
const MIN_SHARED = { named: 0, unnamed: 0.4 };
const NOT_A_SENTENCE = /:\/\/|\]\(|```|-->|\w\.\w+:\d|\b(?:lines?|spans?) \d|\bspan-[\da-f]{6}|\[redacted:/i;
const FILLER = new Set(
  "about also been both class code contains defines each file from function have helper implements includes into method module offers other package provides repository such than that their them then there these they this used uses using various when where which will with workspace".split(
    " ",
  ),
);

/** The model's text as one line of a page. */
export function tidied(text: string): string {
  return asText(
    maskSecrets(text)
      .replace(/^\s*(?:[-*#>]+|\d+[.)])\s+/, "")
      .replace(/ ?[[(](?:spans? )?\d+(?:, ?\d+)*[\])](?=[.。]?\s*$)/i, ""),
  );
}

/** Why a model's claim may not go on a page, if so. */
export function objectionTo(
  reading: Reading,
  moduleId: string,
  text: string,
  cited: readonly Exhibit[],
): string | undefined {
  if (cited.length === 0) return "it cites nothing";
  const isCut = text.length >= MAX_CLAIM_CHARS && !/[.。]$/.test(text);
  if (
    text.length < MIN_CHARS ||
    text.length > MAX_CLAIM_CHARS * 2 ||
    isCut ||
    text.includes("\\`") ||
    NOT_A_SENTENCE.test(text)
  ) {
    return "it is not one plain sentence";
  }
  const scope = moduleId === WORKSPACE ? [] : [moduleId];
  return (
    checkClaim(reading, { text, scope, cited, isStrict: true }) ??
    (isGrounded(reading, text, cited) ? undefined : "it has too little in common with its lines")
  );
}

/** A claim that shares neither names nor words with its lines did not come from them. */
function isGrounded({ settings }: Reading, text: string, cited: readonly Exhibit[]): boolean {
  const shown = cited.map(({ path, text: lines }) => `${path}\n${lines}`).join("\n");
  const shownWords = new Set(wordsIn(shown));
  const { mentions, marked } = mentionsOf(text, true);
  const isNamed = mentions.some((mention) => wordsIn(mention.text).some((word) => shownWords.has(word)));
  // Words can be compared only in the language of the code.
  if (!/^en\b|^english/i.test(settings.wiki.language)) return isNamed || mentions.length === 0;
  const stems = new Set(stemsOf(shown));
  const own = stemsOf(marked);
  const shared = own.filter((stem) => stems.has(stem)).length / Math.max(1, own.length);
  return shared >= (isNamed ? MIN_SHARED.named : MIN_SHARED.unnamed);
}

function stemsOf(text: string): string[] {
  const words = (text.match(/[A-Z]?[a-z]{3,}|[A-Z]{4,}/g) ?? []).map((word) => word.toLowerCase());
  return words
    .filter((word) => word.length > 3 && !FILLER.has(word))
    .map((word) => word.replace(/(?:ing|ed|es|s|e)$/, "").slice(0, 5));
}
