import { existsSync } from "node:fs";
import path from "node:path";
import { LoregateError } from "../../base/errors.ts";
import { readText, writeFileAtomically } from "../../base/files.ts";
import { git } from "../../base/git.ts";
import { contentHash } from "../../base/hash.ts";
import { maskProse } from "../../base/masking/file.ts";
import { isUnder, type Repo } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import type { Corpus } from "../corpus.ts";
import { DocumentIndex } from "../documents.ts";
import type { Concept } from "../query.ts";
import { relative } from "../signals.ts";

export interface Commit {
  id: string;
  /** YYYY-MM-DD */
  date: string;
  subject: string;
  /** "<repository>/<path in it>" */
  paths: string[];
}

interface Log {
  head: string;
  commits: Commit[];
}

const RECENT_COMMITS = 1000;
/** A commit that touches more says nothing about any one of its files. */
const MAX_PATHS = 40;
const SWEEPING_PATHS = 12;
const MAX_SUBJECT_CHARS = 160;
const MAX_IN_MEMORY = 8;

const logs = new Map<string, Log>();
const subjectIndexes = new WeakMap<readonly Commit[], DocumentIndex<"subject">>();

/**
 * A repository's recent commits up to the indexed one, newest first. They are read when a pack first needs them,
 * not while indexing, and kept until the commit changes.
 */
export async function recentCommits({ home }: Reading, repo: Repo | undefined): Promise<Commit[]> {
  if (!repo?.head) return [];
  const file = path.join(home.cacheDir, "history", `${contentHash(repo.name)}.json`);
  let log = logs.get(file) ?? storedLog(file);
  if (log?.head !== repo.head) {
    try {
      log = { head: repo.head, commits: await readCommits(repo, repo.head) };
    } catch (error) {
      if (error instanceof LoregateError) return [];
      throw error;
    }
    store(file, log);
  }
  if (logs.size >= MAX_IN_MEMORY && !logs.has(file)) logs.clear();
  logs.set(file, log);
  return log.commits;
}

/** How often each file of these repositories has changed lately, from 0 to 1, by its index in the corpus. */
export async function churnOf(reading: Reading, corpus: Corpus, repos: readonly (Repo | undefined)[]) {
  const logs = await Promise.all(repos.map((repo) => recentCommits(reading, repo)));
  const counts = new Float32Array(corpus.files.length);
  for (const changed of logs.flat().flatMap(({ paths }) => paths)) {
    const file = corpus.file(changed);
    if (file) counts[file.index] = (counts[file.index] as number) + 1;
  }
  return relative(counts.map(Math.log1p));
}

/** The commits to these files or folders, without the sweeping ones, which are about none of their files. */
export function commitsTo(commits: readonly Commit[], paths: readonly string[]): Commit[] {
  const touching = commits.filter((commit) => commit.paths.some((file) => paths.some((one) => isUnder(one, file))));
  const focused = touching.filter((commit) => commit.paths.length <= SWEEPING_PATHS);
  return focused.length > 0 ? focused : touching;
}

/** How well each commit's subject matches some concepts. */
export function likenessOf(commits: readonly Commit[], concepts: readonly Concept[]): Float64Array {
  const index = subjectIndexes.get(commits) ?? new DocumentIndex<"subject">(commits, { subject: 1 });
  subjectIndexes.set(commits, index);
  return index.scores(concepts);
}

/** How many of the commits changed each file other than these, most often first. */
export function changedTogether(commits: readonly Commit[], paths: readonly string[]): [path: string, count: number][] {
  const counts = new Map<string, number>();
  for (const commit of commits) {
    for (const other of commit.paths) if (!paths.includes(other)) counts.set(other, (counts.get(other) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}

async function readCommits({ name, root }: Repo, head: string): Promise<Commit[]> {
  const options = ["--no-merges", "--no-renames", "--no-show-signature", "--relative", "--name-only", "--abbrev=8"];
  const text = await git(root, ["log", `-n${RECENT_COMMITS}`, ...options, "--format=%x00%h %as %s", head, "--"]);
  return text.split("\0").flatMap((entry) => {
    const [heading = "", ...changed] = entry.split("\n").filter(Boolean);
    const [id = "", date = "", ...words] = heading.split(" ");
    if (changed.length === 0 || changed.length > MAX_PATHS) return [];
    const subject = maskProse(words.join(" ")).slice(0, MAX_SUBJECT_CHARS);
    return { id, date, subject, paths: changed.map((file) => `${name}/${file}`) };
  });
}

function storedLog(file: string): Log | undefined {
  try {
    return existsSync(file) ? JSON.parse(readText(file)) : undefined;
  } catch {
    return undefined;
  }
}

/** A full disk costs only the time of reading the log again. */
function store(file: string, log: Log): void {
  try {
    writeFileAtomically(file, JSON.stringify(log), { flush: false });
  } catch {}
}
