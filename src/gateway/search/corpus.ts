import { rarity } from "../../search/bm25.ts";
import type { Card } from "./card.ts";
import type { Clause } from "./request.ts";
import type { ToolIndex } from "./tool-index.ts";
import { WEIGHTS } from "./weights.ts";

export interface Candidate {
  index: ToolIndex;
  card: Card;
  score: number;
}

/** The tools of several servers as one collection. */
export class Corpus {
  readonly #size: number;
  readonly #families: Int32Array;
  readonly #rarities = new Map<string, number>();

  constructor(private readonly indexes: readonly ToolIndex[]) {
    this.#size = indexes.reduce((sum, { cards }) => sum + cards.length, 0);
    this.#families = new Int32Array(this.#size);
    let place = 0;
    for (const { cards } of indexes) {
      const first = place;
      for (const { family } of cards) this.#families[place++] = first + family;
    }
  }

  rarity(term: string): number {
    let worth = this.#rarities.get(term);
    if (worth === undefined) {
      let matching = 0;
      for (const { postings } of this.indexes) matching += (postings.get(term)?.length ?? 0) / 2;
      worth = rarity(matching, this.#size) ** WEIGHTS.rarityPower;
      this.#rarities.set(term, worth);
    }
    return worth;
  }

  /** BM25F, where each concept counts by the best of its terms. */
  match({ concepts }: Clause): Candidate[] {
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
        let first = 0;
        for (const { postings, cards } of this.indexes) {
          const posting = postings.get(term) ?? [];
          for (let at = 0; at < posting.length; at += 2) {
            const place = first + (posting[at] as number);
            const count = posting[at + 1] as number;
            best[place] = Math.max(best[place] as number, (worth * count) / (count + WEIGHTS.saturation));
          }
          first += cards.length;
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
