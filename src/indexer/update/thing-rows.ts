// Each file has a node of its own for every thing that it names, so an edit rewrites that file's rows and no others.
// graph/thing-copies.ts finds the copies again by their key.
import { groupBy } from "../../base/collections.ts";
import { hash32 } from "../../base/hash.ts";
import type { SqlValue } from "../../base/sqlite.ts";
import { NO_PARENT, nodeId } from "../../graph/model.ts";
import { HOLE, type NamedUse, SOCKETS, TENTATIVE } from "../../wiring/findings.ts";
import { thingKey, thingTarget } from "../../wiring/thing-names.ts";

interface LinkedFile {
  id: number;
  path: string;
  idOf(path: string): number | undefined;
}

export function thingRows(file: LinkedFile, uses: readonly NamedUse[]): { symbols: SqlValue[][]; edges: SqlValue[][] } {
  const symbols: SqlValue[][] = [];
  const edges: SqlValue[][] = [];
  const known = uses.filter(({ name }) => !name.includes(HOLE)).sort((a, b) => a.line - b.line);
  // A consumer may pass a message on to its pages under the same name.
  const identityOf = ({ thing, name, medium = "" }: NamedUse) =>
    thingKey(thing, name) + (SOCKETS.includes(medium) ? " socket" : "");
  for (const [identity, own] of groupBy(known, identityOf)) {
    const id = nodeId(file.id, hash32(identity));
    const firm = own.filter(({ tentative }) => !tentative);
    const declaration = firm.find(({ relation, possible }) => relation === "declares" && !possible);
    const { thing, name, line } = declaration ?? firm[0] ?? (own[0] as NamedUse);
    const key = thingKey(thing, name);
    const medium = firm.length === 0 ? TENTATIVE : (own.find((use) => use.medium)?.medium ?? "");
    const isDeclared = Number(declaration !== undefined);
    symbols.push([id, NO_PARENT, key, thingTarget(thing, name), thing, line, line, line, medium, null, isDeclared]);
    for (const { relation, from, line, possible, handler } of own) {
      const holder = handler && file.idOf(handler.path);
      const other = handler && holder !== undefined ? nodeId(holder, handler.key) : undefined;
      const isOwn = other !== undefined && handler?.path === file.path;
      const isStandIn = relation === "subscribes" || relation === "declares";
      edges.push([isOwn && isStandIn ? other : nodeId(file.id, from), id, relation, line, Number(possible === true)]);
      if (other === undefined || (isOwn && relation === "subscribes")) continue;
      edges.push([
        id,
        other,
        relation === "subscribes" ? "delivered_to" : "mapped_to",
        line,
        Number(possible === true),
      ]);
    }
  }
  return { symbols, edges };
}
