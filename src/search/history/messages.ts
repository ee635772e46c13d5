// Commit messages, read from git when they are asked for: those that match a query, and those behind some lines.
import { LoregateError } from "../../base/errors.ts";
import { git } from "../../base/git.ts";
import { maskProse } from "../../base/masking/file.ts";
import { type IndexedFile, type Repo, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { rarity } from "../bm25.ts";
import { DocumentIndex } from "../documents.ts";
import type { Concept } from "../query.ts";

export interface Message {
  repo: Repo;
  id: string;
  /** YYYY-MM-DD */
  date: string;
  subject: string;
  /** Without trailers such as Signed-off-by. */
  body: string;
}

const SEARCHED_COMMITS = 20_000;
const SHORTLIST = 200;
const MAX_BODY_CHARS = 4000;
const LOG = ["log", "--no-show-signature", "--abbrev=8", "--format=%x00%h %as %s%n%b"];
const TRAILER = /^(?:[A-Z][a-z]*(?:-[A-Za-z]+)+: .*|\(cherry picked from .*|-{3,})$/gm;

/** The commits in some repositories, folders or files whose messages match best. */
export async function searchMessages(
  reading: Reading,
  concepts: readonly Concept[],
  places: readonly string[],
  limit: number,
): Promise<Message[]> {
  const logs = await Promise.all(places.map((place) => logOf(reading, place)));
  const entries = logs.flat();
  // Splitting every message into terms would take seconds, so a plain search for the stems goes first.
  const rough = new Float32Array(entries.length);
  for (const { term, weight } of concepts) {
    const stem = new RegExp(term.replace(/(?<=..)i$/, ""), "iu");
    const holders = entries.flatMap(({ text }, index) => (stem.test(text) ? index : []));
    for (const index of holders)
      rough[index] = (rough[index] as number) + weight * rarity(holders.length, entries.length);
  }
  const shortlist = entries
    .map((entry, index) => ({ ...entry, score: rough[index] as number }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, SHORTLIST)
    .map(({ repo, text, score }) => ({ message: messageOf(repo, text), score }));
  const index = new DocumentIndex(
    shortlist.map(({ message: { subject, body } }) => ({ subject, body })),
    { subject: 2, body: 1 },
  );
  const scores = index.scores(concepts);
  return shortlist
    .flatMap(({ message, score }, at) => (scores[at] ? { message, score: score + (scores[at] as number) } : []))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ message }) => message);
}

/**
 * The commits that last changed some lines, each with its lines, the newest first.
 * With `since`, the search ends at that commit, which keeps it quick in a long history.
 */
export async function lastChanges(
  { catalog }: Reading,
  file: IndexedFile,
  lines: readonly number[],
  since?: string,
): Promise<(Message & { lines: number[] })[]> {
  const repo = catalog.repoOf(file.path);
  if (!repo?.head || lines.length === 0) return [];
  const ranges = runsOf(lines).map(([first, last]) => `-L${first},${last}`);
  const options = ["--incremental", "--no-textconv", "-w", ...ranges, ...(since ? [`^${since}`] : [])];
  const blame = await quietly(repo, ["blame", ...options, "--", file.path.slice(repo.name.length + 1)]);
  const blamed = new Map<string, number[]>();
  // A boundary is where the search ended, or the first commit: neither says anything of these lines.
  const silent = new Set<string>();
  for (const [, id = "", first, count, details = ""] of blame.matchAll(
    /^(\w{40,}) \d+ (\d+) (\d+)\n((?:.*\n)*?)filename /gm,
  )) {
    if (/^boundary$/m.test(details) || /^0+$/.test(id)) silent.add(id);
    const numbers = Array.from({ length: Number(count) }, (_, offset) => Number(first) + offset);
    if (!silent.has(id)) blamed.set(id, [...(blamed.get(id) ?? []), ...numbers]);
  }
  if (blamed.size === 0) return [];
  const log = await quietly(repo, [...LOG, "--no-walk", ...blamed.keys(), "--"]);
  return entriesOf(log).map((text) => {
    const message = messageOf(repo, text);
    const [, numbers = []] = [...blamed].find(([id]) => id.startsWith(message.id)) ?? [];
    return { ...message, lines: numbers.sort((a, b) => a - b) };
  });
}

/** Ascending numbers as ranges. */
export function runsOf(numbers: readonly number[]): [first: number, last: number][] {
  const runs: [number, number][] = [];
  for (const number of numbers) {
    const run = runs.at(-1);
    if (run?.[1] === number - 1) run[1] = number;
    else runs.push([number, number]);
  }
  return runs;
}

async function logOf({ catalog, caveats }: Reading, place: string): Promise<{ repo: Repo; text: string }[]> {
  const repo = catalog.repoOf(place);
  if (!repo?.head || repo.kind !== "repository") return [];
  const path = `:(literal)${place.slice(repo.name.length + 1) || "."}`;
  const entries = entriesOf(await quietly(repo, [...LOG, `-n${SEARCHED_COMMITS}`, repo.head, "--", path]));
  if (entries.length === SEARCHED_COMMITS) {
    caveats.note(`Only the last ${SEARCHED_COMMITS} commits of ${repoNameOf(place)} were searched.`);
  }
  return entries.map((text) => ({ repo, text }));
}

function entriesOf(log: string): string[] {
  return log.split("\0").slice(1);
}

function messageOf(repo: Repo, entry: string): Message {
  const [heading = "", ...body] = maskProse(entry).split("\n");
  const [id = "", date = "", ...words] = heading.split(" ");
  return {
    repo,
    id,
    date,
    subject: words.join(" "),
    body: body.join("\n").replace(TRAILER, "").trim().slice(0, MAX_BODY_CHARS),
  };
}

/** An untracked file has no history, and a partial clone may lack it. */
async function quietly(repo: Repo, args: readonly string[]): Promise<string> {
  try {
    return await git(repo.root, args);
  } catch (error) {
    if (error instanceof LoregateError) return "";
    throw error;
  }
}
