// Where a page stands in the tree of modules.
import type { PageView, TreeNode } from "../../api/knowledge.ts";

export const RECORDS_HEADING = { id: "decision-records.", text: "Decision records", level: 2 };
export const CODE_HEADING = { id: "code.", text: "The code that it bears on", level: 2 };

export const idsIn = (tree: readonly TreeNode[]): string[] =>
  tree.flatMap(({ id, children }) => [id, ...idsIn(children)]);

export const holds = (module: string, id: string) => id === module || id.startsWith(`${module}/`);

/** The modules down to this one, each named from the one above it. */
export function trailOf(id: string, modules: ReadonlySet<string>): { id: string; label: string }[] {
  const segments = id.split("/");
  const ids = segments
    .map((_, index) => segments.slice(0, index + 1).join("/"))
    .filter((step) => step === id || modules.has(step));
  return ids.map((step, index) => ({ id: step, label: index === 0 ? step : step.slice(`${ids[index - 1]}/`.length) }));
}

/** A title that only repeats the id is shortened, since the trail above it says the rest. */
export function titleOf({ id, doc }: PageView, modules: ReadonlySet<string>): string {
  return doc.title && doc.title !== id ? doc.title : (trailOf(id, modules).at(-1)?.label ?? id);
}
