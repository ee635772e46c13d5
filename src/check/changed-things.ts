// The things that a diff declares, writes or publishes. The index has only one side of it, so both are linked here.
import { fileNode } from "../graph/catalog.ts";
import { FEEDING_KINDS } from "../graph/edge-kinds.ts";
import { type GraphNode, repoNameOf } from "../graph/model.ts";
import type { Relation } from "../graph/relations.ts";
import { isTentative, thingsKeyed } from "../graph/thing-copies.ts";
import { withoutAlteredTables } from "../graph/thing-edges.ts";
import type { NamedUse } from "../wiring/findings.ts";
import { thingKey } from "../wiring/thing-names.ts";
import { changedLinesOf, type Side, type Versions } from "./versions.ts";
import type { Comparison } from "./worlds.ts";

/** Kubernetes sets a variable on the line below its name. */
const VALUE_LINE = /^\s*value(From)?:/;

const keyOf = ({ thing, name }: NamedUse): string => thingKey(thing, name);

function changedUses(comparison: Comparison, versions: Versions): NamedUse[] {
  const { path } = versions;
  const usesOn = (side: Side) =>
    (comparison[side].facts(path) ? comparison[side].links(path).findings : [])
      .filter((finding) => finding.kind === "named")
      .filter(({ relation }) => FEEDING_KINDS.includes(relation));
  return (["before", "after"] as const).flatMap((side) => {
    const lines = changedLinesOf(versions, side);
    const kept = new Set(usesOn(side === "before" ? "after" : "before").map(keyOf));
    const text = comparison[side].lines(path);
    const isChanged = ({ line }: NamedUse) =>
      lines.has(line) || (lines.has(line + 1) && VALUE_LINE.test(text[line] ?? ""));
    return usesOn(side).filter((use) => isChanged(use) || !kept.has(keyOf(use)));
  });
}

/** `gone` are the nodes of the files that the index no longer has. */
export function changedThings(comparison: Comparison, gone: readonly GraphNode[]): Relation[] {
  const { catalog } = comparison.reading;
  return [...comparison.changed.values()].flatMap((versions) => {
    const { path } = versions;
    const file = catalog.file(path) ?? gone.find((node) => node.file.path === path)?.file;
    const uses = changedUses(comparison, versions);
    const feeds = uses.flatMap((use): Relation[] => {
      const things = thingsKeyed(catalog, keyOf(use));
      const own = things.find((copies) => copies.some((copy) => repoNameOf(copy.file.path) === repoNameOf(path)));
      // What was declared only here is now left to those who have no declaration.
      const [target] = own ?? things.find((copies) => !copies.some(({ exported }) => exported)) ?? [];
      if (!file || !target || (use.tentative && isTentative(target))) return [];
      return [{ kind: use.relation, source: fileNode(file), target, line: use.line, possible: use.possible === true }];
    });
    const altered = uses.filter(({ thing, relation }) => thing === "column" && relation === "declares").map(keyOf);
    const dropped = new Set(uses.filter(({ drops }) => drops).map(({ line }) => line));
    const isDropped = ({ line }: Relation) =>
      dropped.has(line) && !uses.some((use) => use.line === line && use.thing === "column");
    return [...withoutAlteredTables(feeds, altered), ...feeds.filter(isDropped)];
  });
}
