import { breathe } from "../../base/breathe.ts";
import { fileNode } from "../catalog.ts";
import { few } from "../caveats.ts";
import { fileNotes } from "../figures.ts";
import type { Change } from "../impact.ts";
import type { GraphNode, IndexedFile } from "../model.ts";
import type { Reading } from "../reading.ts";
import { sourceLines } from "../source.ts";
import { type Locate, locatorFor } from "./locate.ts";
import type { Patch } from "./patch.ts";
import { patchesOf } from "./patches.ts";

export interface ChangedFile extends Patch {
  /** Undefined for a file that is deleted or not indexed. */
  file?: IndexedFile;
  /** The changed lines, as numbered in the file as it is now. A half stands between two lines. */
  lines: number[];
  /** The innermost definitions that hold them. */
  symbols: GraphNode[];
}

export interface Diff extends Change {
  changed: ChangedFile[];
}

type Hunk = Patch["hunks"][number];

/** What a diff changes, whether or not it has been applied to the working tree. */
export async function readDiff(reading: Reading, diff: string): Promise<Diff> {
  const result: Diff = { changed: [], nodes: [], files: [] };
  const patches = await patchesOf(reading, diff);
  if (patches.length === 0) reading.caveats.note("The diff changes no indexed file.");
  for (const patch of patches) {
    const file = reading.catalog.file(patch.path);
    const symbols = file ? reading.catalog.symbolsIn(file) : [];
    const lines: number[] = [];
    const holders: (GraphNode | undefined)[] = [];
    const locate = locatorFor(file && patch.hunks.length > 0 ? sourceLines(reading, file) : []);
    for (const hunk of patch.hunks) {
      await breathe();
      for (const line of file ? changedLines(reading, file, hunk, locate) : []) {
        lines.push(line);
        holders.push(symbols.findLast((node) => node.firstLine <= line && line <= node.lastLine));
      }
    }
    const held = patch.hunks.length > 0 ? [...new Set(holders)].flatMap((node) => node ?? []) : symbols;
    result.changed.push({ ...patch, file, lines, symbols: held });
    if (!file) continue;
    result.nodes.push(...held);
    if (symbols.length === 0) result.files.push(file);
    else if (holders.some((node, index) => !node && Number.isInteger(lines[index]))) result.nodes.push(fileNode(file));
  }
  const absent = new Set(result.changed.flatMap(({ path, file }) => (file ? [] : path)));
  const skipped = absent.size > 0 ? fileNotes(reading.catalog, "skipped").filter(({ path }) => absent.has(path)) : [];
  if (skipped.length > 0) reading.caveats.note(`Changed, but not indexed: ${few(skipped.map(({ path }) => path))}.`);
  return result;
}

/** Finds the hunk in the file by its text, as it reads after the change or else before it. */
function changedLines(reading: Reading, file: IndexedFile, hunk: Hunk, locate: Locate): number[] {
  const body = hunk.lines.filter((line) => !line.startsWith("\\"));
  const sides = [
    { present: "+", start: hunk.newStart },
    { present: "-", start: hunk.oldStart },
  ].map(({ present, start }) => {
    const lines = body.filter((line) => line.startsWith(present) || !/^[+-]/.test(line)).map((line) => line.slice(1));
    return { present, start: locate(lines, start), length: lines.length };
  });
  // Where both sides are found, the shorter is merely a part of the longer.
  const [side] = sides.filter(({ start }) => start !== undefined).sort((a, b) => b.length - a.length);
  if (!side) reading.caveats.note(`${file.path} has changed since the diff, so its line numbers were taken as given.`);

  const changed: number[] = [];
  let line = side?.start ?? hunk.newStart;
  for (const entry of body) {
    const isPresent = entry.startsWith(side?.present ?? "+");
    // Lines that are absent belong with the line above when they are indented under it.
    const gap = /^.\s/.test(entry) ? line - 1 : line - 0.5;
    if (/^[+-].*\S/.test(entry)) changed.push(isPresent ? line : gap);
    if (isPresent || !/^[+-]/.test(entry)) line++;
  }
  return withoutReplacedGaps(changed, body, side?.present ?? "+");
}

/** In a hunk that replaces lines, the lines that are present say where; the gaps would point at their neighbours. */
function withoutReplacedGaps(changed: number[], body: readonly string[], present: string): number[] {
  const isPresent = body.filter((entry) => /^[+-].*\S/.test(entry)).map((entry) => entry.startsWith(present));
  const real = new Set(changed.filter((_, index) => isPresent[index]));
  return [...new Set(changed.filter((line, index) => isPresent[index] || !real.has(Math.floor(line) + 1)))];
}
