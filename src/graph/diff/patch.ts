import { applyPatch, parsePatch, reversePatch, type StructuredPatch } from "diff";

/** One file's part of a diff, with secrets masked. A file that git does not track yet has no hunks: all of it is new. */
export interface Patch {
  /** "<repository>/<path in it>" */
  path: string;
  hunks: StructuredPatch["hunks"];
  /** Set where the text of a diff makes a file that the index does not have. */
  isPending?: boolean;
}

/** One file's part of the text of a diff, under the name that is written there. */
export interface Written {
  file: string;
  hunks: Patch["hunks"];
  whole?: "made" | "deleted";
  move?: { from: string; to: string };
}

export const FORMS =
  'Give "<repository>" for uncommitted work, "<repository>@<git range>", or the text of a unified diff.';

export function parse(text: string): Written[] {
  return parsePatch(text).flatMap(({ oldFileName, newFileName, hunks }) => {
    const isDeleted = newFileName === "/dev/null";
    const name = isDeleted ? oldFileName : newFileName;
    if (!name || hunks.length === 0) return [];
    const patch = { file: name.replace(/^[abciw]\//, ""), hunks };
    if (isDeleted) return { ...patch, whole: "deleted" as const };
    return oldFileName === "/dev/null" ? { ...patch, whole: "made" as const } : patch;
  });
}

/** The lines with these hunks applied or undone, if they fit. Whether the last has its line end makes no difference. */
export function patched(lines: readonly string[], hunks: Patch["hunks"], way: "apply" | "undo"): string[] | undefined {
  const plain = hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.filter((line) => !line.startsWith("\\")) }));
  const patch = { oldFileName: "", newFileName: "", oldHeader: undefined, newHeader: undefined, hunks: plain };
  const text = applyPatch(`${lines.join("\n")}\n`, way === "apply" ? patch : reversePatch(patch), {
    compareLine: (_, line, __, other) => line?.trimEnd() === other.trimEnd(),
  });
  return text === false ? undefined : text.replace(/\n$/, "").split("\n");
}
