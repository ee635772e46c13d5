// The things that a diff declares, writes or publishes. The index has only one side of it, so both are linked here.
import { distinct } from "../base/collections.ts";
import { fileNode } from "../graph/catalog.ts";
import { FEEDING_KINDS } from "../graph/edge-kinds.ts";
import { type GraphNode, type IndexedFile, repoNameOf } from "../graph/model.ts";
import { neighborsOf } from "../graph/neighbors.ts";
import type { Reading } from "../graph/reading.ts";
import type { Relation } from "../graph/relations.ts";
import { copiesOfThing, isTentative, thingsKeyed } from "../graph/thing-copies.ts";
import { withoutAlteredTables } from "../graph/thing-edges.ts";
import { type Sought, soughtFor } from "../search/mentions/mentions.ts";
import { fieldSpellings } from "../search/mentions/spellings.ts";
import type { NamedUse } from "../wiring/findings.ts";
import { shortNameOf, thingKey, thingTarget } from "../wiring/thing-names.ts";
import { isUndoing } from "./dropped.ts";
import { fileOf } from "./removed.ts";
import { changedLinesOf, type Side, type Versions } from "./versions.ts";
import type { Comparison } from "./worlds.ts";

/** Kubernetes sets a variable on the line below its name. */
const VALUE_LINE = /^\s*value(From)?:/;
/** Each costs a search of the source. The stored uses of the others are still followed. */
const MAX_THINGS = 40;

const keyOf = ({ thing, name }: NamedUse): string => thingKey(thing, name);

interface ChangedUse extends NamedUse {
  /** Whether the diff drops the thing here, or takes away all that this file declared of it. */
  removes: boolean;
}

export interface ChangedThings {
  feeds: Relation[];
  /** The uses of what it declares, as a question about each by name would have them. */
  users: Relation[];
  removed: Sought[];
}

export async function changedThings(comparison: Comparison): Promise<ChangedThings> {
  const { reading } = comparison;
  const files = [...comparison.changed.values()].map((versions) => {
    const file = fileOf(reading, versions);
    const uses = changedUses(comparison, versions).map((use) => ({ ...use, target: targetOf(reading, file, use) }));
    return { file, uses, feeds: feedsOf(file, uses) };
  });
  const declared = files.flatMap(({ file, uses, feeds }) => {
    const fed = new Set(feeds.map(({ target }) => target.id));
    const counts = ({ relation, target, removes, tentative }: Targeted) =>
      relation === "declares" && (target ? fed.has(target.id) : removes && !tentative);
    return file.role === "test" ? [] : uses.filter(counts);
  });
  const things = distinct(
    declared.sort((a, b) => Number(b.removes) - Number(a.removes)),
    (use) => String(use.target?.id ?? keyOf(use)),
  );
  if (things.length > MAX_THINGS)
    reading.caveats.note(
      `Of ${things.length} tables, columns and settings that the diff declares, ${MAX_THINGS} were sought in the text.`,
    );

  const users: Relation[][] = [];
  const removed: Sought[] = [];
  for (const { thing, name, target, removes, possible } of things.slice(0, MAX_THINGS)) {
    if (!target) {
      const word = shortNameOf(thing, thingTarget(thing, name));
      removed.push({ spellings: thing === "field" || thing === "column" ? fieldSpellings(word) : [word] });
      continue;
    }
    const subject = { kind: "symbol", node: target, copies: copiesOfThing(reading.catalog, target) } as const;
    const uses = (await neighborsOf(reading, subject, { direction: "in" })).filter(({ kind }) => kind !== "declares");
    users.push(possible ? uses.map((use) => ({ ...use, possible })) : uses);
    if (removes) removed.push(await soughtFor(reading, subject));
  }
  return { feeds: files.flatMap(({ feeds }) => feeds), users: users.flat(), removed };
}

function changedUses(comparison: Comparison, versions: Versions): ChangedUse[] {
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
    const removes = (use: NamedUse) =>
      side === "before" ? !kept.has(keyOf(use)) : use.drops === true && !isUndoing(path, text, use.line);
    return usesOn(side)
      .filter((use) => isChanged(use) || !kept.has(keyOf(use)))
      .map((use) => ({ ...use, removes: removes(use) }));
  });
}

/** Without a target, the index no longer has the thing, or does not have it yet. */
type Targeted = ChangedUse & { target?: GraphNode };

function targetOf({ catalog }: Reading, { path }: IndexedFile, use: NamedUse): GraphNode | undefined {
  const things = thingsKeyed(catalog, keyOf(use));
  const own = things.find((copies) => copies.some((copy) => repoNameOf(copy.file.path) === repoNameOf(path)));
  // What was declared only here is now left to those who have no declaration.
  const [target] = own ?? things.find((copies) => !copies.some(({ exported }) => exported)) ?? [];
  return target && use.tentative && isTentative(target) ? undefined : target;
}

function feedsOf(file: IndexedFile, uses: readonly Targeted[]): Relation[] {
  const feeds = uses.flatMap(({ relation: kind, target, line, possible = false }): Relation[] =>
    target ? [{ kind, source: fileNode(file), target, line, possible }] : [],
  );
  const altered = uses.filter(({ thing, relation }) => thing === "column" && relation === "declares").map(keyOf);
  const dropped = new Set(uses.filter(({ drops }) => drops).map(({ line }) => line));
  const isDropped = ({ line }: Relation) =>
    dropped.has(line) && !uses.some((use) => use.line === line && use.thing === "column");
  return [...withoutAlteredTables(feeds, altered), ...feeds.filter(isDropped)];
}
