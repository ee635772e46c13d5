// Each changed file as it was and as it will be, whether or not the diff has been applied to the working tree.
import { contentHash } from "../base/hash.ts";
import { type Patch, patched } from "../graph/diff/patch.ts";
import type { IndexedFile } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { sourceLines } from "../graph/source.ts";
import { factsOfTexts } from "../indexer/stored-facts.ts";
import type { FileFacts } from "../languages/facts.ts";

export type Side = "before" | "after";

export interface Version {
  /** With secrets masked. */
  lines: readonly string[];
  facts?: FileFacts;
}

export interface Versions extends Patch, Record<Side, Version | undefined> {
  /** As the index has it: on either side, or on neither. */
  file?: IndexedFile;
  isApplied: boolean;
}

export async function versionsOf(reading: Reading, patches: readonly Patch[]): Promise<Versions[]> {
  const all = patches.flatMap((patch) => textsOf(reading, patch) ?? []);
  const wanted = all.flatMap(({ path, before, after }) =>
    [before, after].flatMap((version) => (version ? { version, path, text: `${version.lines.join("\n")}\n` } : [])),
  );
  const facts = await factsOfTexts(
    reading.catalog,
    wanted.map(({ path, text, version }) => {
      const file = reading.catalog.file(path);
      return { path, text, hash: file && version.lines === sourceLines(reading, file) ? file.hash : contentHash(text) };
    }),
  );
  for (const [index, { version }] of wanted.entries()) version.facts = facts[index];
  return all;
}

function textsOf(reading: Reading, patch: Patch): Versions | undefined {
  const { path, hunks } = patch;
  const file = reading.catalog.file(path);
  const [only] = hunks;
  const side = (sign: string) => ({
    lines: only?.lines.filter((line) => line.startsWith(sign)).map((line) => line.slice(1)) ?? [],
  });
  const isDeleted = hunks.length === 1 && only?.newLines === 0 && only.newStart <= 1 && only.oldStart <= 1;
  if (patch.isPending) return { ...patch, before: undefined, after: side("+"), isApplied: false };
  if (!file) return isDeleted ? { ...patch, before: side("-"), after: undefined, isApplied: true } : undefined;
  const present = { lines: sourceLines(reading, file) };
  if (!only || (only.oldLines === 0 && only.oldStart <= 1 && only.newLines === present.lines.length)) {
    return { ...patch, file, before: undefined, after: present, isApplied: true };
  }

  const other = (way: "apply" | "undo") => {
    const lines = patched(present.lines, hunks, way);
    return lines && { lines };
  };
  // A hunk that only removes lines can be undone also where they are still there.
  const after = hunks.every(({ lines }) => !lines.some((line) => line.startsWith("+"))) ? other("apply") : undefined;
  const before = after || isDeleted ? undefined : other("undo");
  if (before || (isDeleted && file.lines === 0))
    return { ...patch, file, before: before ?? side("-"), after: present, isApplied: true };
  const applied = after ?? other("apply");
  if (applied) return { ...patch, file, before: present, after: isDeleted ? undefined : applied, isApplied: false };
  reading.caveats.note(`${path} has changed since the diff, so what the diff removes from it is not known.`);
  return undefined;
}

/** Where a line of the old version is in the new one, or where it was taken out. */
export function lineAfter({ hunks, after }: Versions, line: number): number {
  const hunk = hunks.findLast(({ oldStart }) => oldStart <= line);
  if (!hunk || !after) return line;
  let old = hunk.oldStart;
  let now = hunk.newStart;
  for (const entry of hunk.lines) {
    if (old === line && !entry.startsWith("+")) break;
    if (/^[ -]/.test(entry)) old++;
    if (/^[ +]/.test(entry)) now++;
  }
  return Math.max(1, Math.min(now + line - old, after.lines.length));
}

/** The numbers of the lines that the diff takes from the old version, or adds to the new. */
export function changedLinesOf({ hunks, after }: Versions, side: Side): Set<number> {
  if (hunks.length === 0) return new Set(side === "after" ? after?.lines.map((_, index) => index + 1) : []);
  const sign = side === "before" ? "-" : "+";
  const changed = new Set<number>();
  for (const hunk of hunks) {
    let line = side === "before" ? hunk.oldStart : hunk.newStart;
    for (const entry of hunk.lines) {
      if (entry.startsWith(sign)) changed.add(line);
      if (entry.startsWith(sign) || entry.startsWith(" ")) line++;
    }
  }
  return changed;
}

/** The qualified names of all that a version defines. */
export function namesDefinedIn(version: Version | undefined): Set<string> {
  return new Set(version?.facts?.definitions.map(({ qualifiedName }) => qualifiedName));
}
