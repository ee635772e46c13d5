// What `check` and `graph_impact` say of a repository's working tree, one of its worktrees, or a range of commits.

import path from "node:path";
import type { ChangedFileRow, ChangeView, Checkouts, ProblemView } from "../../api/changes.ts";
import type { Lines } from "../../api/knowledge.ts";
import type { Caller } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import { realFolder } from "../../base/files.ts";
import { git } from "../../base/git.ts";
import { type Problem, readCheckedDiff } from "../../check/check.ts";
import type { ChangedFile } from "../../graph/diff/read-diff.ts";
import type { Repo } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import type { IndexReader } from "../../indexer/reader.ts";
import { checkoutOf } from "../../indexer/update/checkouts.ts";
import { statementAt } from "./excerpts.ts";
import { reachOf } from "./map/impact.ts";
import { symbolRow } from "./symbol.ts";

/** A worktree goes by the name that git keeps it under, since a caller is told no folder on this machine. */
async function worktreesOf({ root }: Repo, indexed: readonly string[]) {
  const listing = await git(root, ["worktree", "list", "--porcelain"]).catch(() => "");
  const taken = new Set(indexed.map((folder) => checkoutOf(folder)?.top));
  return listing.split("\n\n").flatMap((entry) => {
    const folder = realFolder(/^worktree (.+)$/m.exec(entry)?.[1] ?? root);
    const checkout = checkoutOf(folder);
    if (!checkout?.isLinked || checkout.top !== folder || taken.has(folder)) return [];
    return { name: path.basename(checkout.gitFolder), branch: /^branch refs\/heads\/(.+)$/m.exec(entry)?.[1], folder };
  });
}

export async function checkoutsOf({ catalog }: Reading): Promise<Checkouts[]> {
  const all: Checkouts[] = [];
  for (const repo of catalog.repos) {
    const worktrees = (await worktreesOf(repo, catalog.repoFolders)).map(({ name, branch }) => ({ name, branch }));
    all.push({ repo: repo.name, isDirty: repo.dirty === 1, worktrees });
  }
  return all;
}

export async function changeView(
  reader: IndexReader,
  caller: Caller,
  { repo: name, worktree, range = "" }: Record<string, string | undefined>,
): Promise<ChangeView> {
  const { repos, repoFolders } = await reader.read(caller, ({ catalog }) => catalog);
  const repo = repos.find((one) => one.name === name);
  if (!repo) throw new LoregateError("not_found", `${name} is no indexed repository.`, "Choose one in the list.");
  const linked = worktree ? (await worktreesOf(repo, repoFolders)).find((one) => one.name === worktree) : undefined;
  if (worktree && !linked)
    throw new LoregateError("not_found", `${name} has no worktree ${worktree}.`, "It may have been removed since.");
  // A second line would make it the text of a diff.
  const revisions = range.replace(/\s+/g, " ").trim();
  const diff = revisions ? `${repo.name}@${revisions}` : repo.name;
  return reader.readCurrent(caller, (reading) => checked(reading, diff), linked?.folder ?? repo.root);
}

async function checked(reading: Reading, diff: string): Promise<ChangeView> {
  const change = await readCheckedDiff(reading, diff);
  const problems = (await change.problems()).map((problem) => problemView(reading, problem));
  const impact = await reachOf(reading, change, change.sought());
  const files = change.changed.map((file) => fileRow(reading, file));
  const isQuiet = files.length === 0 && reading.caveats.index === "ready";
  return { problems, files, impact, notes: isQuiet ? [] : [...reading.caveats.notes] };
}

function linesAt(place: string): Lines {
  const [, file = place, line = 1] = /^(.+):(\d+)(?:-\d+)?$/.exec(place) ?? [];
  return { path: file, first: Number(line), last: Number(line) };
}

function problemView(reading: Reading, { message, cause, at: place }: Problem): ProblemView {
  const at = linesAt(place);
  const file = reading.catalog.file(at.path);
  const changed = linesAt(cause);
  const isCauseGone = !reading.catalog.file(changed.path);
  return { message, at, cause: changed, isCauseGone, code: file && statementAt(reading, file, at.first)[0] };
}

function fileRow({ catalog }: Reading, { path: changed, file, hunks, symbols }: ChangedFile): ChangedFileRow {
  const count = (sign: string) => hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(sign)).length;
  const isNew = hunks.every(({ oldLines, oldStart }) => oldLines === 0 && oldStart <= 1);
  const state = isNew ? "new" : "edited";
  return {
    path: changed,
    state: file ? state : "absent",
    added: hunks.length > 0 ? count("+") : (file?.lines ?? 0),
    removed: count("-"),
    symbols: isNew ? [] : symbols.map((node) => symbolRow(catalog, node)),
  };
}
