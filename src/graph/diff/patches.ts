import { posix } from "node:path";
import { parsePatch, type StructuredPatch } from "diff";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { git } from "../../base/git.ts";
import { nearest } from "../../base/nearest.ts";
import type { IndexedFile, Repo } from "../model.ts";
import type { Reading } from "../reading.ts";
import { sourceLines } from "../source.ts";
import { matchPaths } from "../targets/resolve.ts";
import { maskedHunks, wholeVersions } from "./masked-hunks.ts";

/** One file's part of a diff, with secrets masked. A file that git does not track yet has no hunks: all of it is new. */
export interface Patch {
  /** "<repository>/<path in it>" */
  path: string;
  hunks: StructuredPatch["hunks"];
  /** Set where the text of a diff makes a file that the index does not have. */
  isPending?: boolean;
}

const DIFF_FLAGS = [
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--no-renames",
  "--relative",
  "--full-index",
  "--unified=3",
  "--src-prefix=a/",
  "--dst-prefix=b/",
  "--submodule=short",
  "--ignore-submodules=none",
];
const SUBMODULE_COMMITS = /^-Subproject commit ([\da-f]+)\n\+Subproject commit ([\da-f]+(?:-dirty)?)$/m;
const FORMS = 'Give "<repository>" for uncommitted work, "<repository>@<git range>", or the text of a unified diff.';

/** The patches that a `diff` argument stands for. */
export async function patchesOf(reading: Reading, diff: string): Promise<Patch[]> {
  if (diff.trim().includes("\n")) return fromText(reading, diff.replaceAll("\r\n", "\n"));
  const written = diff.trim();
  const { repos } = reading.catalog;
  const repo = repos.findLast(({ name }) => written === name || written.startsWith(`${name}@`));
  if (repo) return fromGit(reading, repo, written.slice(repo.name.length + 1));
  const likely = nearest(
    written,
    repos.map(({ name }) => name),
  );
  const problem = `"${written.slice(0, 80)}" names no indexed repository.`;
  throw new LoregateError("invalid_diff", problem, likely ? `Did you mean ${likely}? ${FORMS}` : FORMS);
}

async function fromGit(reading: Reading, { name, root, head }: Repo, range: string): Promise<Patch[]> {
  const revisions = [range || (head ? "HEAD" : "--cached")];
  try {
    if (range.startsWith("-")) throw new Error("a range does not start with a dash");
    await git(root, ["rev-parse", "--git-dir"]);
    return await changesIn(reading, name, root, revisions, !range);
  } catch (cause) {
    const problem = `Cannot read ${range ? `the range "${range.slice(0, 80)}"` : "the changes"} in ${name}: ${messageOf(cause)}`;
    throw new LoregateError("invalid_diff", problem, `${FORMS} A range is such as main...HEAD.`, { cause });
  }
}

/** git shows a submodule as one line and a clone as one name, so each of those is asked in turn. */
async function changesIn(
  reading: Reading,
  name: string,
  root: string,
  revisions: readonly string[],
  withUntracked: boolean,
): Promise<Patch[]> {
  const text = await git(root, ["diff", ...DIFF_FLAGS, ...revisions, "--"]);
  const parts = text
    .replaceAll("\r\n", "\n")
    .split(/^(?=diff --git )/m)
    .flatMap((part) => parse(part).map(({ file, hunks }) => ({ file, path: `${name}/${file}`, hunks, header: part })));
  const versions = await wholeVersions(reading, root, parts);
  const patches: Patch[][] = [];
  const addInner = async (folder: string, inner: readonly string[], untrackedToo: boolean) => {
    const path = `${name}/${folder}`;
    if (!reading.catalog.hasFolder(path)) return;
    // A commit that was never fetched, or none at all, leaves only the folder's name to show.
    patches.push(
      await changesIn(reading, path, `${root}/${folder}`, inner, untrackedToo).catch(() => [{ path, hunks: [] }]),
    );
  };
  for (const { file, path, hunks, header } of parts) {
    const [, before, after = ""] = SUBMODULE_COMMITS.exec(header) ?? [];
    if (before)
      await addInner(file, withUntracked || after.endsWith("-dirty") ? [before] : [before, after], withUntracked);
    // To git a file with CR line ends is one line, which says only that the file has changed.
    else if (hunks.some(isOneLineWithCr)) patches.push([{ path, hunks: [] }]);
    else patches.push([{ path, hunks: maskedHunks(path, hunks, versions.get(path)) }]);
  }
  const untracked = withUntracked ? await git(root, ["ls-files", "-z", "--others", "--exclude-standard"]) : "";
  for (const file of untracked.split("\0").filter(Boolean)) {
    if (file.endsWith("/")) await addInner(file.slice(0, -1), ["HEAD"], true);
    else patches.push([{ path: `${name}/${file}`, hunks: [] }]);
  }
  return patches.flat();
}

function isOneLineWithCr({ oldLines, newLines, lines }: Patch["hunks"][number]): boolean {
  return (oldLines === 1 || newLines === 1) && lines.some((line) => /\r./.test(line));
}

function fromText(reading: Reading, text: string): Patch[] {
  let parsed: ReturnType<typeof parse>;
  try {
    const renamed = [...text.matchAll(/^rename from (.+)$/gm)].map(([, file = ""]) => ({ file, hunks: [] }));
    parsed = [...parse(text), ...renamed];
  } catch (cause) {
    throw new LoregateError("invalid_diff", `The diff cannot be read: ${messageOf(cause)}`, FORMS, { cause });
  }
  if (parsed.length === 0) throw new LoregateError("invalid_diff", "The text holds no hunk of a unified diff.", FORMS);

  const meanings = parsed.map(({ file }) =>
    matchPaths(reading, file).flatMap((match) => (typeof match === "string" ? [] : match)),
  );
  // A diff is of one repository: the one that has the most of its files.
  const votes = (repoId: number) => meanings.filter((files) => files.some((file) => file.repoId === repoId)).length;
  const counted = new Map(reading.catalog.roots.map(({ id }) => [id, votes(id)]));
  return parsed.flatMap(({ file, hunks, whole }, index): Patch | [] => {
    const fit = (candidate: IndexedFile) => linesInCommon(reading, candidate, hunks);
    const [best] = (meanings[index] ?? []).toSorted(
      (a, b) => (counted.get(b.repoId) ?? 0) - (counted.get(a.repoId) ?? 0) || fit(b) - fit(a),
    );
    const path = whole && !(best && fit(best) > 0) ? pathFor(reading, file, counted) : undefined;
    if (path && !reading.catalog.file(path))
      return { path, hunks: maskedHunks(path, hunks), isPending: whole === "made" };
    if (!best) reading.caveats.note(`${file.slice(0, 200)} is in the diff, but not in the index.`);
    return best ? { path: best.path, hunks: maskedHunks(best.path, hunks) } : [];
  });
}

/** Of a file that the index lacks: in the repository of the diff's other files, or else in the one that has its folder. */
function pathFor({ catalog, project }: Reading, file: string, votes: ReadonlyMap<number, number>): string | undefined {
  const knownFolders = (path: string) =>
    [...path.matchAll(/\//g)].filter(({ index }) => catalog.hasFolder(path.slice(0, index))).length;
  const places = catalog.repos.flatMap(({ id, name }) =>
    [posix.join(name, file), posix.normalize(file)]
      .filter((path) => path.startsWith(`${name}/`))
      .map((path) => ({ path, votes: votes.get(id) ?? 0, folders: knownFolders(path), isHere: name === project })),
  );
  type Place = (typeof places)[number];
  const byFit = (a: Place, b: Place) =>
    b.votes - a.votes || b.folders - a.folders || Number(b.isHere) - Number(a.isHere);
  const [first, second] = places.sort(byFit);
  return first && (!second || byFit(first, second) < 0) ? first.path : undefined;
}

function linesInCommon(reading: Reading, file: IndexedFile, hunks: Patch["hunks"]): number {
  const lines = new Set(sourceLines(reading, file));
  return hunks.flatMap((hunk) => hunk.lines).filter((line) => lines.has(line.slice(1))).length;
}

function parse(text: string): { file: string; hunks: Patch["hunks"]; whole?: "made" | "deleted" }[] {
  return parsePatch(text).flatMap(({ oldFileName, newFileName, hunks }) => {
    const isDeleted = newFileName === "/dev/null";
    const name = isDeleted ? oldFileName : newFileName;
    if (!name || hunks.length === 0) return [];
    const patch = { file: name.replace(/^[abciw]\//, ""), hunks };
    if (isDeleted) return { ...patch, whole: "deleted" as const };
    return oldFileName === "/dev/null" ? { ...patch, whole: "made" as const } : patch;
  });
}
