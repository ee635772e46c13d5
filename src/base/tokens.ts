import { readFileSync } from "node:fs";
import { builtFile } from "./installation.ts";

// tiktoken takes half a second and 72 MB to load, so the build writes its o200k_base vocabulary as a hash table
// (scripts/build/token-ranks.mjs), and a test holds that the counts here equal tiktoken's own.

const UPPER = String.raw`[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`;
const LOWER = String.raw`[\p{Ll}\p{Lm}\p{Lo}\p{M}]`;
const LEAD = String.raw`[^\r\n\p{L}\p{N}]?`;
const CONTRACTION = "(?:'(?:[sStTmMdD]|[rRvV][eE]|[lL][lL]))?";
/** Runs are bounded, since merging is quadratic in a piece's length. */
const RUN = 400;
const PIECE = new RegExp(
  [
    `${LEAD}${UPPER}{0,${RUN}}${LOWER}{1,${RUN}}${CONTRACTION}`,
    `${LEAD}${UPPER}{1,${RUN}}${LOWER}{0,${RUN}}${CONTRACTION}`,
    String.raw`\p{N}{1,3}`,
    String.raw` ?[^\s\p{L}\p{N}]{1,${RUN}}[\r\n/]{0,${RUN}}`,
    String.raw`\s{0,${RUN}}[\r\n]{1,${RUN}}`,
    String.raw`\s{1,${RUN}}(?!\S)`,
    String.raw`\s`,
  ].join("|"),
  "gu",
);
const VOCABULARY = 200_000;
const COMMONEST = 1000;
const SLOTS = 2 ** 19;
const NO_TOKEN = 2 ** 30;
const MAX_REMEMBERED = 20_000;

let table: Uint32Array | undefined;
const remembered = new Map<string, number>();

/** The size of a text in o200k_base tokens. */
export function countTokens(text: string): number {
  let total = 0;
  for (const piece of text.match(PIECE) ?? []) {
    let count = remembered.get(piece);
    if (count === undefined) {
      if (remembered.size === MAX_REMEMBERED) remembered.clear();
      const bytes = Buffer.from(piece);
      count = countMerged(bytes);
      // A copy, because a match would keep the whole text alive.
      remembered.set(bytes.toString(), count);
    }
    total += count;
  }
  return total;
}

/** From 0 for a name that is hardly ever written, towards 1 for the commonest words: the vocabulary is in that order. */
export function commonness(word: string): number {
  const bytes = Buffer.from(` ${word.toLowerCase()}`);
  const rank = rankOf(bytes, 0, bytes.length);
  return rank === NO_TOKEN ? 0 : Math.min(1, Math.log(VOCABULARY / rank) / Math.log(VOCABULARY / COMMONEST));
}

/** Byte-pair encoding: joins the neighbours that make the best-ranked token until none do. */
function countMerged(bytes: Buffer): number {
  if (rankOf(bytes, 0, bytes.length) !== NO_TOKEN) return 1;
  const starts = Array.from({ length: bytes.length + 1 }, (_, index) => index);
  const pairRank = (index: number) => {
    const end = starts[index + 2];
    return end === undefined ? NO_TOKEN : rankOf(bytes, starts[index] ?? 0, end);
  };
  const ranks = starts.slice(1).map((_, index) => pairRank(index));
  for (let best = Math.min(...ranks); best !== NO_TOKEN; best = Math.min(...ranks)) {
    const index = ranks.indexOf(best);
    starts.splice(index + 1, 1);
    ranks.splice(index + 1, 1);
    ranks[index] = pairRank(index);
    if (index > 0) ranks[index - 1] = pairRank(index - 1);
  }
  return ranks.length;
}

function rankOf(bytes: Buffer, start: number, end: number): number {
  table ??= new Uint32Array(readFileSync(builtFile("assets/o200k_base.bin")).buffer);
  let place = 0x811c9dc5;
  let check = 1;
  for (let index = start; index < end; index++) {
    const byte = bytes[index] ?? 0;
    place = Math.imul(place ^ byte, 0x01000193);
    check = Math.imul(check + byte, 0x9e3779b1) ^ (check >>> 15);
  }
  for (let slot = place >>> 13; ; slot = (slot + 1) % SLOTS) {
    const rank = table[slot * 2 + 1];
    if (!rank) return NO_TOKEN;
    if (table[slot * 2] === check >>> 0) return rank;
  }
}
