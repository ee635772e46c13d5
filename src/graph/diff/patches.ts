import path from "node:path";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { git } from "../../base/git.ts";
import { nearest } from "../../base/nearest.ts";
import type { Repo } from "../model.ts";
import type { Reading } from "../reading.ts";
import { exactPath } from "../targets/paths.ts";
import { maskedHunks, wholeVersions } from "./masked-hunks.ts";
import { FORMS, type Patch, parse } from "./patch.ts";
import { fromText } from "./text-diff.ts";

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

/** The patches that a `diff` argument stands for. */
export async function patchesOf(reading: Reading, diff: string): Promise<Patch[]> {
  if (diff.trim().includes("\n")) return fromText(reading, diff.replaceAll("\r\n", "\n"));
  const written = diff.trim();
  const { repos } = reading.catalog;
  const repo = repos.findLast(({ name }) => written === name || written.startsWith(`${name}@`));
  if (repo) return fromGit(reading, repo, written.slice(repo.name.length + 1));
  // A checkout by its folder, which is how a worktree is named from outside it.
  for (const folder of path.isAbsolute(written) ? foldersIn(written) : []) {
    const match = exactPath(reading.catalog, folder);
    const whole = repos.find(({ name }) => name === match);
    if (whole) return fromGit(reading, whole, written.slice(folder.length + 1));
  }
  const likely = nearest(
    written,
    repos.map(({ name }) => name),
  );
  const problem = `"${written.slice(0, 80)}" names no indexed repository.`;
  throw new LoregateError("invalid_diff", problem, likely ? `Did you mean ${likely}? ${FORMS}` : FORMS);
}

/** A folder may have an `@` in its name, and so may a range. */
function foldersIn(written: string): string[] {
  return [written, ...[...written.matchAll(/@/g)].map(({ index }) => written.slice(0, index))];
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
