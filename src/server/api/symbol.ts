import type { SymbolRow, SymbolView, Use } from "../../api/knowledge.ts";
import { groupBy } from "../../base/collections.ts";
import { LoregateError } from "../../base/errors.ts";
import type { GraphNode } from "../../graph/model.ts";
import { farEnd, type Neighbor, neighborsOf } from "../../graph/neighbors.ts";
import type { Reading } from "../../graph/reading.ts";
import { shownKind } from "../../graph/relations.ts";
import { isChoice, resolveTarget, type Subject } from "../../graph/targets/resolve.ts";
import { quote } from "../../pack/quote.ts";

const MAX_USES = 200;
const LINE_CHARS = 200;

export function subjectOf(reading: Reading, target: string): Subject {
  const subject = resolveTarget(reading, target);
  if (!isChoice(subject)) return subject;
  const offers = subject.targets.slice(0, 3).join(" or ");
  const message = subject.kind === "candidates" ? `${target} has several meanings.` : `${target} is not in the index.`;
  throw new LoregateError("not_found", message, offers ? `Did you mean ${offers}?` : "Search for it by name.");
}

export function symbolRow({ qualifiedName, kind, file, line }: GraphNode): SymbolRow {
  return { name: qualifiedName, kind, path: file.path, line };
}

/** A caller is shown where it calls, and a callee where it is defined. */
export function useOf(reading: Reading, neighbor: Neighbor): Use {
  const { file, kind, name, qualifiedName, line: defined } = farEnd(neighbor);
  const symbol = kind === "file" ? name : qualifiedName;
  const line = neighbor.direction === "in" ? neighbor.line : defined;
  const text = quote(reading, file, line, line)?.lines[0]?.trim().slice(0, LINE_CHARS);
  return { kind: shownKind(reading, neighbor), symbol, path: file.path, line, possible: neighbor.possible, text };
}

/** The certain ones first. Of too many, each file's first are kept, so that no busy file crowds out the others. */
function spread(neighbors: Neighbor[]): Neighbor[] {
  const byCertainty = (a: Neighbor, b: Neighbor) => Number(a.possible) - Number(b.possible);
  const turns = [...groupBy(neighbors, (neighbor) => farEnd(neighbor).file.id).values()]
    .flatMap((inFile) => inFile.map((neighbor, turn) => ({ neighbor, turn })))
    .sort((a, b) => byCertainty(a.neighbor, b.neighbor) || a.turn - b.turn);
  const kept = new Set(turns.slice(0, MAX_USES).map(({ neighbor }) => neighbor));
  return neighbors.filter((neighbor) => kept.has(neighbor)).sort(byCertainty);
}

export async function symbolAt(reading: Reading, target: string): Promise<SymbolView> {
  const subject = subjectOf(reading, target);
  if (subject.kind !== "symbol") {
    throw new LoregateError("not_found", `Nothing is defined at ${target}.`, "The file may have changed since.");
  }
  const { node } = subject;
  const callers = await neighborsOf(reading, subject, { direction: "in" });
  const outgoing = await neighborsOf(reading, subject, { direction: "out" });
  const callees = [...new Map(outgoing.map((neighbor) => [neighbor.target.id, neighbor])).values()];
  const shown = (neighbors: Neighbor[]) => spread(neighbors).map((neighbor) => useOf(reading, neighbor));
  return {
    ...symbolRow(node),
    signature: node.signature,
    doc: node.doc,
    callers: shown(callers),
    callees: shown(callees),
    totals: { callers: callers.length, callees: callees.length },
  };
}
