import type { SymbolRow, SymbolView, Use } from "../../api/knowledge.ts";
import { groupBy } from "../../base/collections.ts";
import { LoregateError } from "../../base/errors.ts";
import type { Catalog } from "../../graph/catalog.ts";
import type { GraphNode } from "../../graph/model.ts";
import { farEnd, type Neighbor, neighborsOf } from "../../graph/neighbors.ts";
import type { Reading } from "../../graph/reading.ts";
import { shownKind } from "../../graph/relations.ts";
import { copiesOf } from "../../graph/targets/operations.ts";
import { quote } from "../../pack/quote.ts";
import { soughtFor } from "../../search/mentions/mentions.ts";
import { mentionsBeside } from "./mentions.ts";
import { nameOf, subjectOf } from "./names.ts";

const MAX_USES = 200;
const LINE_CHARS = 200;

export function symbolRow(catalog: Catalog, node: GraphNode): SymbolRow {
  const { qualifiedName, kind, file, line } = node;
  return { name: qualifiedName, kind, path: file.path, line, target: nameOf(catalog, node) };
}

/** A caller is shown where it calls, and a callee where it is defined. */
export function useOf(reading: Reading, neighbor: Neighbor): Use {
  const { file, kind, name, qualifiedName, line: defined } = farEnd(neighbor);
  const symbol = kind === "file" ? name : qualifiedName;
  const line = neighbor.direction === "in" ? neighbor.line : defined;
  const text = quote(reading, file, line, line)?.lines[0]?.trim().slice(0, LINE_CHARS);
  const use = { kind: shownKind(reading, neighbor), symbol, path: file.path, line, possible: neighbor.possible, text };
  const isDefinition = neighbor.direction === "out" && kind !== "file";
  return isDefinition ? { ...use, target: nameOf(reading.catalog, farEnd(neighbor)) } : use;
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
  // Who calls an operation uses its handler.
  for (const { target: operation } of outgoing.filter(({ kind }) => kind === "handles")) {
    const copies = copiesOf(reading.catalog, operation);
    const requests = await neighborsOf(reading, { kind: "symbol", node: operation, copies }, { direction: "in" });
    callers.push(...requests.filter(({ kind }) => kind === "invokes"));
  }
  const callees = [...new Map(outgoing.map((neighbor) => [neighbor.target.id, neighbor])).values()];
  const shown = (neighbors: Neighbor[]) => spread(neighbors).map((neighbor) => useOf(reading, neighbor));
  return {
    ...symbolRow(reading.catalog, node),
    signature: node.signature,
    doc: node.doc,
    entry: node.entry,
    callers: shown(callers),
    callees: shown(callees),
    mentions: await mentionsBeside(reading, [await soughtFor(reading, subject)], callers),
    totals: { callers: callers.length, callees: callees.length },
  };
}
