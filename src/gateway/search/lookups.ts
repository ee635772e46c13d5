import type { Card } from "./card.ts";
import type { Field, RankedTool } from "./rank.ts";
import type { Request } from "./request.ts";

const LEADERS = 5;
const MOST_LOOKUPS = 4;
const OWN = new Set(["me", "my", "current", "self"]);

/**
 * A tool that takes an identifier is of no use until another has supplied it, and a request never asks for that other.
 * So the tools that find what the best ones need follow them.
 */
export function withLookups(ranked: readonly RankedTool[], request: Request, { allows }: Field): RankedTool[] {
  const scores = new Map(ranked.map(({ card, score }) => [card, score]));
  const best = ranked.slice(0, LEADERS);
  const lookups = new Map<Card, RankedTool>();
  const mentioned = new Set(request.concepts.flatMap(({ terms }) => [...terms.keys()]));
  const add = (index: RankedTool["index"], fits: (card: Card) => boolean) => {
    const worth = (card: Card) => (scores.get(card) ?? 0) - 0.2 * card.steps.length;
    const [card] = index.cards
      .filter((each) => each.action === "read" && fits(each) && allows(index, each))
      .sort((a, b) => worth(b) - worth(a));
    if (card) lookups.set(card, { index, card, score: 0, explain: () => [] });
  };
  const [first] = best;
  if (first && request.hasName) add(first.index, (card) => card.isSearch);
  for (const { index, card: leader } of best) {
    for (const noun of leader.needs.filter((each) => !request.numbered.has(each))) {
      const lists = (card: Card) => card.needs.length === 0 && !card.isSearch && card.steps.at(-1)?.at(-1) === noun;
      const isSelf = (card: Card) =>
        card.steps.length === 1 && OWN.has(card.steps[0]?.[0] ?? "") && card.needs.length === 0;
      if (noun === "user") add(index, isSelf);
      else if (mentioned.has(noun)) add(index, lists);
    }
  }
  // Taking something from a list begins with reading it.
  if (first?.card.action === "delete") add(first.index, (card) => card.family === first.card.family);
  const lead = ranked.slice(0, LEADERS);
  const inserted = [...lookups.values()]
    .filter(({ card }) => !lead.some((candidate) => candidate.card === card))
    .slice(0, MOST_LOOKUPS);
  return [
    ...lead,
    ...inserted,
    ...ranked.slice(LEADERS).filter(({ card }) => !inserted.some((candidate) => candidate.card === card)),
  ];
}
