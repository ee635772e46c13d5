// What a change leaves broken.
//
// Each changed file is read as it was and as it is (`versions.ts`), which gives two workspaces (`worlds.ts`). The files
// that may be concerned are linked in both. A problem is something that held in the first and does not in the second, so
// code that the readers never understood raises no alarm.

import { breathe } from "../base/breathe.ts";
import { distinct } from "../base/collections.ts";
import { fileNode } from "../graph/catalog.ts";
import { Caveats } from "../graph/caveats.ts";
import { type Diff, readDiff } from "../graph/diff/read-diff.ts";
import { compareText } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import type { Relation } from "../graph/relations.ts";
import { optimiseLightly } from "../indexer/update/compiler-tuning.ts";
import type { Sought } from "../search/mentions/mentions.ts";
import { misfitCalls } from "./arguments.ts";
import { changedThings } from "./changed-things.ts";
import { missingMethods } from "./implementations.ts";
import { type LostUse, lostUses } from "./lost-uses.ts";
import { lostOperations } from "./operations.ts";
import type { Problem } from "./problem.ts";
import { removalsIn, soughtFor, unbindingsIn, withoutMovedMembers, wordsRemoved } from "./removed.ts";
import { lostThings } from "./things.ts";
import { changedLinesOf, versionsOf } from "./versions.ts";
import { type Comparison, compare, linkChanged } from "./worlds.ts";

export type { Problem };

export interface CheckedDiff extends Diff {
  /** The names that it removes. */
  sought(): Sought[];
  problems(): Promise<Problem[]>;
}

/**
 * The problems of a change, by place; none when all is well. `diff` is a repository for its uncommitted work,
 * "<repository>@<git range>", or the text of a unified diff.
 */
export async function checkChange(reading: Reading, diff: string): Promise<Problem[]> {
  const change = await readDiff(reading, diff);
  const versions = await versionsOf(reading, change.changed);
  // Only commands ask this, and they end before heavy optimising pays. One file does not even start the optimiser.
  if (versions.length > 1) optimiseLightly();
  await breathe();
  const comparison = compare(reading, versions);
  return problemsIn(comparison, lostUses(quietly(comparison), removalsIn(comparison)));
}

export async function readCheckedDiff(reading: Reading, diff: string): Promise<CheckedDiff> {
  const change = await readDiff(reading, diff);
  const versions = await versionsOf(reading, change.changed);
  await breathe();
  const comparison = compare(reading, versions);
  const removals = removalsIn(comparison);
  await linkChanged(comparison);
  const lost = lostUses(quietly(comparison), removals);
  await breathe();
  const imports = lost
    .filter(({ removal }) => removal.node.kind === "file")
    .map(
      ({ removal, file, line }): Relation => ({
        kind: "imports",
        source: fileNode(file),
        target: removal.node,
        line,
        possible: true,
        byName: true,
      }),
    );
  const unapplied = versions.filter(({ isApplied }) => !isApplied);
  const leaving = new Set(
    unapplied.flatMap((one) => [...changedLinesOf(one, "before")].map((line) => `${one.path}:${line}`)),
  );
  const things = await changedThings(comparison);
  const gone = withoutMovedMembers(comparison, removals);
  return {
    ...change,
    removed: gone.map(({ node }) => node),
    users: [...imports, ...things.users],
    feeds: things.feeds,
    sought() {
      const named = [...gone.map(soughtFor), ...things.removed];
      const spelt = new Set(things.removed.flatMap(({ spellings }) => spellings));
      const words = wordsRemoved(comparison).filter((word) => !spelt.has(word));
      return [...named, ...words.map((word) => ({ spellings: [word] }))].map((one) => ({
        ...one,
        isGone: true,
        leaving,
      }));
    },
    problems: () => problemsIn(comparison, lost),
  };
}

/** What limits a list of mentions says nothing about a problem. */
function quietly(comparison: Comparison): Comparison {
  const { reading } = comparison;
  const caveats = Object.assign(new Caveats(), { changedFiles: reading.caveats.changedFiles });
  return { ...comparison, reading: { ...reading, caveats } };
}

async function problemsIn(comparison: Comparison, lost: readonly LostUse[]): Promise<Problem[]> {
  const quiet = quietly(comparison);
  await breathe();
  const found = [
    ...lost.toSorted((a, b) => Number(a.removal.node.kind !== "file") - Number(b.removal.node.kind !== "file")),
    ...lostUses(quiet, unbindingsIn(quiet)),
    ...(await misfitCalls(quiet)),
    ...(await missingMethods(quiet)),
    ...lostOperations(quiet),
    ...(await lostThings(quiet)),
  ];
  const pathOf = ({ at }: Problem) => at.slice(0, at.lastIndexOf(":"));
  const lineOf = ({ at }: Problem) => Number(at.slice(at.lastIndexOf(":") + 1));
  return distinct(found, ({ at }) => at)
    .map(({ at, cause, message }) => ({ at, cause, message }))
    .sort((a, b) => compareText(pathOf(a), pathOf(b)) || lineOf(a) - lineOf(b));
}
