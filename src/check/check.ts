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
import { lostUses } from "./lost-uses.ts";
import { lostOperations } from "./operations.ts";
import type { Problem } from "./problem.ts";
import { removalsIn, soughtFor, unbindingsIn, wordsRemoved } from "./removed.ts";
import { lostThings } from "./things.ts";
import { changedLinesOf, type Versions, versionsOf } from "./versions.ts";
import { compare } from "./worlds.ts";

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
  return (await checked(reading, change, versions)).problems();
}

export async function readCheckedDiff(reading: Reading, diff: string): Promise<CheckedDiff> {
  const change = await readDiff(reading, diff);
  return checked(reading, change, await versionsOf(reading, change.changed));
}

async function checked(reading: Reading, change: Diff, versions: Versions[]): Promise<CheckedDiff> {
  await breathe();
  const comparison = compare(reading, versions);
  // What limits a list of mentions says nothing about a problem.
  const quiet = {
    ...comparison,
    reading: { ...reading, caveats: Object.assign(new Caveats(), { changedFiles: reading.caveats.changedFiles }) },
  };
  const removals = removalsIn(comparison);
  await breathe();
  const lost = lostUses(quiet, removals);
  await breathe();
  const broken = lost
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
  return {
    ...change,
    removed: removals.map(({ node }) => node),
    broken,
    feeds: changedThings(
      comparison,
      removals.map(({ node }) => node),
    ),
    sought: () =>
      [...removals.map(soughtFor), ...wordsRemoved(comparison).map((word) => ({ spellings: [word] }))].map((one) => ({
        ...one,
        isGone: true,
        leaving,
      })),
    async problems() {
      const found = [
        ...lost.toSorted((a, b) => Number(a.removal.node.kind !== "file") - Number(b.removal.node.kind !== "file")),
        ...lostUses(quiet, unbindingsIn(quiet)),
        ...(await misfitCalls(quiet)),
        ...(await missingMethods(quiet)),
        ...lostOperations(quiet),
        ...lostThings(quiet),
      ];
      const pathOf = ({ at }: Problem) => at.slice(0, at.lastIndexOf(":"));
      const lineOf = ({ at }: Problem) => Number(at.slice(at.lastIndexOf(":") + 1));
      return distinct(found, ({ at }) => at)
        .map(({ at, cause, message }) => ({ at, cause, message }))
        .sort((a, b) => compareText(pathOf(a), pathOf(b)) || lineOf(a) - lineOf(b));
    },
  };
}
