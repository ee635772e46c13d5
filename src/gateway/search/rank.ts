import { type Scored, type Signals, scaled, scored } from "../../search/signals.ts";
import type { Card } from "./card.ts";
import type { Candidate, Corpus } from "./corpus.ts";
import type { Request } from "./request.ts";
import type { ToolIndex } from "./tool-index.ts";
import { WEIGHTS } from "./weights.ts";

/** Only so many of the best matches by words are looked at more closely. */
const CANDIDATES = 300;

interface Evidence {
  card: Card;
  request: Request;
  /** Its BM25F score, as a share of the best. */
  words: number;
  /** How much of its title the request speaks of. */
  covered: number;
  /** The same for the last step of its path. */
  target: number;
  /** The steps of its path, after the first, of which the request says nothing. */
  unspoken: number;
  /** Its vector's likeness to the request, as a share of the best; 0 without an embedder. */
  meaning: number;
}

const SIGNALS: Signals<Evidence> = {
  words: { weight: 1, measure: ({ words }) => words },
  meaning: { weight: 0.15, measure: ({ meaning }) => meaning },
  // "Delete a user" fits "delete the user" better than "Delete a user's key" does.
  titleCovered: { weight: 0.3, measure: ({ covered }) => covered },
  sameAction: {
    weight: 0.15,
    measure: ({ card, request }) => Number(request.action !== undefined && card.action === request.action),
  },
  readsOrWritesAsAsked: {
    weight: 0.25,
    measure: ({ card, request }) => Number((card.action === "read") === (request.action === "read")),
  },
  takesTheNumberedThing: {
    weight: 0.4,
    measure: ({ card, request }) => Number(card.needs.some((noun) => request.numbered.has(noun))),
  },
  actsOnWhatIsNamed: { weight: 0.08, measure: ({ target }) => target },
  onMainResource: { weight: 0.1, measure: ({ card }) => card.prominence },
  central: { weight: 0.1, measure: ({ card }) => card.centrality },
  nothingElse: { weight: 0.12, measure: ({ unspoken }) => 1 / (1 + unspoken) },
  deprecated: { weight: -0.2, measure: ({ card }) => Number(card.isDeprecated) },
};

export type RankedTool = Candidate & Scored;

export interface Field {
  indexes: readonly ToolIndex[];
  allows(index: ToolIndex, card: Card): boolean;
  /** The tools that are nearest in meaning, each with its likeness as a share of the best. */
  near: ReadonlyMap<Card, Candidate>;
}

/** Best first. */
export function rank(request: Request, corpus: Corpus, field: Field): RankedTool[] {
  const candidates = scoredTools(withDerivedWords(request, corpus), corpus, field);
  const shareOfBest = 1 / Math.max(...candidates.map(({ score }) => score), Number.MIN_VALUE);
  return varied(candidates.map((candidate) => scaled(candidate, { shareOfBest })).sort((a, b) => b.score - a.score));
}

/** The stemmer keeps "assign" from "assignee" and "contribute" from "contributor". */
function withDerivedWords(request: Request, corpus: Corpus): Request {
  const concepts = request.concepts.map((concept) => {
    const derived = corpus.nounsFrom(concept.said).map((noun) => [noun, WEIGHTS.term.derived] as const);
    return { ...concept, terms: new Map([...derived, ...concept.terms]) };
  });
  return { ...request, concepts };
}

/** Large APIs offer one thing in many scopes. The variants of a tool must leave room for other readings of the request. */
function varied(ranked: RankedTool[]): RankedTool[] {
  const rest = ranked.slice(0, 50).map((candidate) => ({ candidate, repeats: 0 }));
  const worth = ({ candidate, repeats }: (typeof rest)[number]) => candidate.score - WEIGHTS.repeat * repeats;
  const chosen: RankedTool[] = [];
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

function scoredTools(request: Request, corpus: Corpus, { allows, near }: Field): RankedTool[] {
  const matches = corpus.match(request).filter(({ index, card }) => allows(index, card));
  matches.sort((a, b) => b.score - a.score).splice(CANDIDATES);
  const best = matches[0]?.score ?? 1;
  const candidates = new Map([...near].map(([card, candidate]) => [card, { ...candidate, score: 0 }]));
  for (const match of matches) candidates.set(match.card, match);

  const spoken = new Map<string, number>();
  for (const [phrase, share] of request.concepts.flatMap(({ terms }) => [...terms])) {
    for (const term of phrase.split(" ")) spoken.set(term, Math.max(share, spoken.get(term) ?? 0));
  }
  return [...candidates.values()].map(({ index, card, score }) => {
    const worth = (share: (term: string) => number) =>
      card.subject.reduce((sum, term) => sum + share(term) * corpus.rarity(term), 0);
    const covered = worth((term) => spoken.get(term) ?? 0) / (worth(() => 1) || 1);
    const share = (step: readonly string[]) =>
      step.reduce((sum, term) => sum + (spoken.get(term) ?? 0) / step.length, 0);
    const target = share(card.steps.at(-1) ?? []);
    const unspoken = card.steps.slice(1).reduce((sum, step) => sum + 1 - share(step), 0);
    const evidence = {
      card,
      request,
      target,
      unspoken,
      words: score / best,
      covered,
      meaning: near.get(card)?.score ?? 0,
    };
    return { index, card, ...scored(evidence, SIGNALS) };
  });
}
