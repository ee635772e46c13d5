import { randomUUID } from "node:crypto";
import type { StructuredPatch } from "diff";
import { git } from "../../base/git.ts";
import { maskFile } from "../../base/masking/file.ts";
import { redacted } from "../../base/secrets.ts";
import type { Reading } from "../reading.ts";
import { sourceLines } from "../source.ts";

type Hunks = StructuredPatch["hunks"];

/** The masked lines of a whole file on each side of a diff. */
interface Versions {
  before: readonly string[];
  after: readonly string[];
}

const BLOBS = /^index ([\da-f]+)\.\.([\da-f]+)/m;

/** Both versions of each indexed file, the only ones that are quoted. `header` is what git printed for it. */
export async function wholeVersions(
  reading: Reading,
  root: string,
  patches: readonly { path: string; header: string }[],
): Promise<Map<string, Versions>> {
  const wanted = patches.flatMap(({ path, header }) => {
    const file = reading.catalog.file(path);
    const [, before = "", after = ""] = BLOBS.exec(header) ?? [];
    return file ? { file, before, after } : [];
  });
  const blobs = await readBlobs(root, [...new Set(wanted.flatMap(({ before, after }) => [before, after]))]);
  const linesOf = (path: string, id: string) =>
    blobs.has(id) ? maskFile(path, blobs.get(id) ?? "").split("\n") : undefined;
  return new Map(
    wanted.map(({ file, before, after }) => [
      file.path,
      // git has no blob of uncommitted work.
      { before: linesOf(file.path, before) ?? [], after: linesOf(file.path, after) ?? sourceLines(reading, file) },
    ]),
  );
}

async function readBlobs(root: string, ids: readonly string[]): Promise<Map<string, string>> {
  if (ids.length === 0) return new Map();
  const mark = randomUUID();
  const output = await git(root, ["cat-file", `--batch=${mark}%(objectname)`], `${ids.join("\n")}\n`);
  const blobs = output.replaceAll("\r\n", "\n").split(mark).slice(1);
  return new Map(blobs.map((blob) => [blob.slice(0, blob.indexOf("\n")), blob.slice(blob.indexOf("\n") + 1)]));
}

/** Each line of the hunks as it reads in its masked version. Without whole versions, the hunks stand in for them. */
export function maskedHunks(path: string, hunks: Hunks, versions?: Versions): Hunks {
  return hunks.map((hunk) => {
    const side = (absent: string) => {
      const present = hunk.lines.filter((line) => !line.startsWith(absent) && !line.startsWith("\\"));
      return maskFile(path, present.map((line) => line.slice(1)).join("\n")).split("\n");
    };
    const { before, after } = versions ?? { before: side("+"), after: side("-") };
    let oldAt = versions ? hunk.oldStart - 1 : 0;
    let newAt = versions ? hunk.newStart - 1 : 0;
    const lines = hunk.lines.map((line) => {
      const sign = line.charAt(0);
      if (sign === "\\") return line;
      const old = sign === "+" ? undefined : before[oldAt++];
      const now = sign === "-" ? undefined : after[newAt++];
      return sign + (now ?? old ?? redacted("secret"));
    });
    return { ...hunk, lines };
  });
}
