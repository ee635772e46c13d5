// Which differences a reviewer's decision is about, and how the history names them.
import { LoregateError } from "../../base/errors.ts";
import { type Difference, pendingOf, reviewId } from "./review.ts";
import { toolsNamed } from "./rules.ts";
import type { Actor, ServerRecord } from "./state.ts";

const MOST_NAMES = 5;

export interface Decision {
  by: Actor;
  /** The id of the review that the reviewer saw. If the changes are no longer those, the decision is refused. */
  seen?: string;
  /** Only the changes to these tools. */
  tools?: readonly string[];
}

export function decided(record: ServerRecord, { seen, tools = [] }: Decision): Difference[] {
  const pending = pendingOf(record);
  if (seen !== undefined && seen !== reviewId(pending)) throw staleReview(record.name);
  return concerning(record, tools, pending);
}

/** Without tools, all of them. */
export function concerning(record: ServerRecord, tools: readonly string[], differences: Difference[]): Difference[] {
  const chosen = new Set(toolsNamed(record, tools));
  return differences.filter(
    (difference) => tools.length === 0 || ("tool" in difference && chosen.has(difference.tool)),
  );
}

export function staleReview(name: string): LoregateError {
  const hint = `Look at them again with \`loregate registry diff ${name}\`.`;
  return new LoregateError(
    "stale_review",
    `The pending changes of ${name} are no longer the ones that you saw. Nothing was changed.`,
    hint,
  );
}

export function subjectsOf(differences: readonly Difference[]): string {
  return namesOf(
    differences.map((difference) => ("tool" in difference ? difference.tool : { name: `the ${difference.kind}` })),
  );
}

export function namesOf(items: readonly { name: string }[]): string {
  const names = [...new Set(items.map(({ name }) => name))];
  const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "";
  return names.slice(0, MOST_NAMES).join(", ") + more;
}
