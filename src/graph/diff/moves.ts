// The text of a diff tells of a moved file by its two names and its edits alone. The rest of it is in the index.
import type { IndexedFile } from "../model.ts";
import type { Reading } from "../reading.ts";
import { sourceLines } from "../source.ts";
import { type Patch, patched } from "./patch.ts";

export interface Move {
  from: string;
  to: string;
  hunks: Patch["hunks"];
}

/** As a deletion and a new file. `file` is the one of the two that the index has. */
export function bothEndsOf(reading: Reading, { from, to, hunks }: Move, file: IndexedFile): Patch[] | undefined {
  const isApplied = file.path === to;
  const present = sourceLines(reading, file);
  const absent = patched(present, hunks, isApplied ? "undo" : "apply");
  if (!absent) return undefined;
  const before = isApplied ? absent : present;
  const after = isApplied ? present : absent;
  const whole = { oldStart: 1, oldLines: 0, newStart: 1, newLines: 0 };
  return [
    { path: from, hunks: [{ ...whole, oldLines: before.length, lines: before.map((line) => `-${line}`) }] },
    {
      path: to,
      hunks: [{ ...whole, newLines: after.length, lines: after.map((line) => `+${line}`) }],
      isPending: !isApplied,
    },
  ];
}
