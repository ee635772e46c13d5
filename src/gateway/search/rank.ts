import { rarity } from "../../search/bm25.ts";
import type { Clause, Request } from "./request.ts";
import type { Card, ToolIndex } from "./tool-index.ts";
import { WEIGHTS } from "./weights.ts";

/** Only so many of the best matches by words are looked at more closely. */
const CANDIDATES = 300;

export interface Candidate {
  index: ToolIndex;
  card: Card;
  score: number;
}

interface Evidence {
  card: Card;
  clause: Clause;
  /** Its BM25F score, as a share of the best. */
  words: number;
  /** How much of its title the request speaks of. */
  covered: number;
  /** The same for the last step of its path. */
  target: number;
  /** Its vector's likeness to the request, as a share of the best; 0 without an embedder. */
  meaning: number;
}

type Signal = keyof typeof WEIGHTS.signal;

const MEASURES: Record<Signal, (evidence: Evidence) => number> = {
  words: ({ words }) => words,
  meaning: ({ meaning }) => meaning,
  // "Delete a user" fits "delete the user" better than "Delete a user's key" does.
  titleCovered: ({ covered }) => covered,
  sameAction: ({ card, clause }) => Number(clause.action !== undefined && card.action === clause.action),
  readsOrWritesAsAsked: ({ card, clause }) => Number((card.action === "read") === (clause.action === "read")),
  takesTheNumberedThing: ({ card, clause }) => Number(card.needs.some((noun) => clause.numbered.has(noun))),
  general: ({ card }) => 1 / Math.max(1, card.steps.length),
  actsOnWhatIsNamed: ({ target }) => target,
  onMainResource: ({ card }) => card.prominence,
  deprecated: ({ card }) => Number(card.isDeprecated),
};

const SIGNALS = Object.keys(MEASURES) as Signal[];

export interface Field {
  indexes: readonly ToolIndex[];
  allows(index: ToolIndex, card: Card): boolean;
  /** The tools that are nearest in meaning, each with its likeness as a share of the best. */
  near: ReadonlyMap<Card, Candidate>;
}

/** Best first. In a request for several things, the best tools for each of them come early. */
export function rank({ whole, clauses }: Request, field: Field): Candidate[] {
  const corpus = new Corpus(field.indexes);
  const ranked = new Map<Card, Candidate>();
  for (const clause of [whole, ...clauses]) {
    const candidates = rankClause(clause, corpus, field);
    const best = Math.max(...candidates.map(({ score }) => score), Number.MIN_VALUE);
    const share = clause === whole ? 1 : WEIGHTS.clause;
    for (const candidate of candidates) {
      const score = (share * candidate.score) / best;
      if (score > (ranked.get(candidate.card)?.score ?? Number.NEGATIVE_INFINITY))
        ranked.set(candidate.card, { ...candidate, score });
    }
  }
  return varied([...ranked.values()].sort((a, b) => b.score - a.score));
}

/** Large APIs offer one thing in many scopes. The variants of a tool must leave room for other readings of the request. */
function varied(ranked: Candidate[]): Candidate[] {
  const rest = ranked.slice(0, 50).map((candidate) => ({ candidate, repeats: 0 }));
  const worth = ({ candidate, repeats }: (typeof rest)[number]) => candidate.score - WEIGHTS.repeat * repeats;
  const chosen: Candidate[] = [];
  for (let next = rest.shift(); next; next = rest.sort((a, b) => worth(b) - worth(a)).shift()) {
    chosen.push(next.candidate);
    const { subject } = next.candidate.card;
    for (const other of rest) {
      const theirs = other.candidate.card.subject;
      const shared = theirs.filter((term) => subject.includes(term)).length;
      if (other.candidate.index === next.candidate.index)
        other.repeats += (shared / Math.max(1, subject.length, theirs.length)) ** 2;
    }
  }
  return chosen.concat(ranked.slice(50));
}

function rankClause(clause: Clause, corpus: Corpus, { allows, near }: Field): Candidate[] {
  const matches = corpus.match(clause).filter(({ index, card }) => allows(index, card));
  matches.sort((a, b) => b.score - a.score).splice(CANDIDATES);
  const best = matches[0]?.score ?? 1;
  const candidates = new Map([...near].map(([card, candidate]) => [card, { ...candidate, score: 0 }]));
  for (const match of matches) candidates.set(match.card, match);

  const spoken = new Map<string, number>();
  for (const [phrase, share] of clause.concepts.flatMap(({ terms }) => [...terms])) {
    for (const term of phrase.split(" ")) spoken.set(term, Math.max(share, spoken.get(term) ?? 0));
  }
  return [...candidates.values()].map(({ index, card, score }) => {
    const worth = (share: (term: string) => number) =>
      card.subject.reduce((sum, term) => sum + share(term) * corpus.rarity(term), 0);
    const covered = worth((term) => spoken.get(term) ?? 0) / (worth(() => 1) || 1);
    const last = card.steps.at(-1) ?? [];
    const target = last.reduce((sum, term) => sum + (spoken.get(term) ?? 0) / last.length, 0);
    const evidence = { card, clause, target, words: score / best, covered, meaning: near.get(card)?.score ?? 0 };
    return {
      index,
      card,
      score: SIGNALS.reduce((sum, signal) => sum + WEIGHTS.signal[signal] * MEASURES[signal](evidence), 0),
    };
  });
}

/** The tools of several servers as one collection. */
class Corpus {
  readonly #size: number;
  readonly #rarities = new Map<string, number>();

  constructor(private readonly indexes: readonly ToolIndex[]) {
    this.#size = indexes.reduce((sum, { cards }) => sum + cards.length, 0);
  }

  rarity(term: string): number {
    let worth = this.#rarities.get(term);
    if (worth === undefined) {
      let matching = 0;
      for (const { postings } of this.indexes) matching += (postings.get(term)?.length ?? 0) / 2;
      worth = rarity(matching, this.#size);
      this.#rarities.set(term, worth);
    }
    return worth;
  }

  /** BM25F, where each concept counts by the best of its terms. */
  match({ concepts }: Clause): Candidate[] {
    const scores = new Float32Array(this.#size);
    const best = new Float32Array(this.#size);
    for (const { said, weight, terms } of concepts) {
      best.fill(0);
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
      for (let place = 0; place < scores.length; place++)
        scores[place] = (scores[place] as number) + (best[place] as number);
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
