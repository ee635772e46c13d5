import { rarity } from "../../search/bm25.ts";
import type { Card } from "./card.ts";
import type { Request } from "./request.ts";
import type { ToolIndex } from "./tool-index.ts";
import { WEIGHTS } from "./weights.ts";

export interface Candidate {
  index: ToolIndex;
  card: Card;
  score: number;
}

const ROOT_LETTERS = 5;

/** The tools of several servers as one collection. It remembers what it gathered from them, for the next search. */
export class Corpus {
  readonly #size: number;
  readonly #families: Int32Array;
  /** For each term, pairs of a tool's place among all and the term's weighed count in it. */
  readonly #postings = new Map<string, number[]>();
  readonly #rarities = new Map<string, number>();
  readonly #nouns = new Map<string, Set<string>>();

  constructor(readonly indexes: readonly ToolIndex[]) {
    this.#size = indexes.reduce((sum, { cards }) => sum + cards.length, 0);
    this.#families = new Int32Array(this.#size);
    const matching = new Map<string, number>();
    let place = 0;
    for (const { cards, postings } of indexes) {
      const first = place;
      for (const { family, subject, steps } of cards) {
        this.#families[place++] = first + family;
        for (const noun of [...subject, ...steps.flat()]) {
          const root = noun.slice(0, ROOT_LETTERS);
          if (noun.length >= ROOT_LETTERS) this.#nouns.set(root, (this.#nouns.get(root) ?? new Set()).add(noun));
        }
      }
      for (const [term, { length }] of postings) matching.set(term, (matching.get(term) ?? 0) + length / 2);
    }
    for (const [term, tools] of matching) this.#rarities.set(term, rarity(tools, this.#size) ** WEIGHTS.rarityPower);
  }

  rarity(term: string): number {
    return this.#rarities.get(term) ?? rarity(0, this.#size) ** WEIGHTS.rarityPower;
  }

  /** The nouns of titles and paths that begin with a stem. */
  nounsFrom(stem: string): string[] {
    return [...(this.#nouns.get(stem.slice(0, ROOT_LETTERS)) ?? [])].filter((noun) => noun.startsWith(stem));
  }

  #postingOf(term: string): readonly number[] {
    if (!this.#rarities.has(term)) return [];
    let merged = this.#postings.get(term);
    if (!merged) {
      merged = [];
      let first = 0;
      for (const { postings, cards } of this.indexes) {
        const own = postings.get(term) ?? [];
        for (let at = 0; at < own.length; at += 2) merged.push(first + (own[at] as number), own[at + 1] as number);
        first += cards.length;
      }
      this.#postings.set(term, merged);
    }
    return merged;
  }

  /** BM25F, where each concept counts by the best of its terms. */
  match({ concepts }: Request): Candidate[] {
    const scores = new Float32Array(this.#size);
    const best = new Float32Array(this.#size);
    const bestOfFamily = new Float32Array(this.#size);
    for (const { said, weight, terms } of concepts) {
      best.fill(0);
      bestOfFamily.fill(0);
      // A rare stand-in must not outdo the word that was said.
      const mostWorth = this.rarity(said);
      for (const [term, share] of terms) {
        const worth = weight * share * Math.min(mostWorth, this.rarity(term));
        const posting = this.#postingOf(term);
        for (let at = 0; at < posting.length; at += 2) {
          const place = posting[at] as number;
          const count = posting[at + 1] as number;
          best[place] = Math.max(best[place] as number, (worth * count) / (count + WEIGHTS.saturation));
        }
      }
      const families = this.#families;
      for (let place = 0; place < scores.length; place++) {
        const family = families[place] as number;
        bestOfFamily[family] = Math.max(bestOfFamily[family] as number, best[place] as number);
      }
      for (let place = 0; place < scores.length; place++)
        scores[place] =
          (scores[place] as number) +
          Math.max(best[place] as number, WEIGHTS.family * (bestOfFamily[families[place] as number] as number));
    }
    const matches: Candidate[] = [];
    let place = 0;
    for (const index of this.indexes) {
      for (const card of index.cards) {
        const score = scores[place++] as number;
        if (score > 0) matches.push({ index, card, score });
      }
    }
    return matches;
  }
}
