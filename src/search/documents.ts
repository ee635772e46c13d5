import { rarity } from "./bm25.ts";
import { ALTERNATIVE_SHARE, type Concept } from "./query.ts";
import { termsOf } from "./terms.ts";

const K1 = 1.2;
const B = 0.6;

/** BM25F over plain documents in memory, with the terms of code search. */
export class DocumentIndex<Field extends string> {
  /** For each term, its count in each document, weighed by field and length. */
  readonly #counts = new Map<string, Map<number, number>>();
  readonly #size: number;

  constructor(documents: readonly Partial<Record<Field, string>>[], fieldWeights: Record<Field, number>) {
    this.#size = documents.length;
    for (const field of Object.keys(fieldWeights) as Field[]) {
      const texts = documents.map((document) => termsOf(document[field] ?? ""));
      const average = texts.reduce((sum, terms) => sum + terms.length, 0) / texts.length;
      texts.forEach((terms, document) => {
        const weight = fieldWeights[field] / (1 - B + (B * terms.length) / average);
        for (const term of terms) {
          const counts = this.#counts.get(term) ?? new Map<number, number>();
          this.#counts.set(term, counts.set(document, (counts.get(document) ?? 0) + weight));
        }
      });
    }
  }

  /** Each document's score, in the order that they were given; 0 where nothing matches. */
  scores(concepts: readonly Concept[]): Float64Array {
    const scores = new Float64Array(this.#size);
    for (const { term, alternatives, weight } of concepts) {
      const counts = new Map(this.#counts.get(term));
      for (const [document, count] of alternatives.flatMap((other) => [...(this.#counts.get(other) ?? [])])) {
        counts.set(document, (counts.get(document) ?? 0) + count * ALTERNATIVE_SHARE);
      }
      const worth = weight * rarity(counts.size, this.#size);
      for (const [document, count] of counts)
        scores[document] = (scores[document] ?? 0) + (worth * count) / (count + K1);
    }
    return scores;
  }
}
