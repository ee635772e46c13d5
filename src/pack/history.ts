import { type GraphNode, type IndexedFile, isUnder } from "../graph/model.ts";
import { citeRepo } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { type Commit, changedTogether, commitsTo, likenessOf, recentCommits } from "../search/history/commits.ts";
import { lastChanges, runsOf } from "../search/history/messages.ts";
import { conceptsOf } from "../search/query.ts";
import { range } from "./code.ts";
import { beginnings, type Item } from "./plan.ts";

const COMMITS_SHOWN = 6;
const REASONS_SHOWN = 3;
const ALIKE_SHOWN = 4;
/** As a share of the greatest rarity: about one rare word, or two common ones. */
const TELLING_LIKENESS = 0.3;
const REASON_CHARS = 280;
const RUNS_SHOWN = 4;

export interface QuotedLines {
  file: IndexedFile;
  /** In order. */
  lines: readonly number[];
}

/**
 * The commits that last changed some lines, with the reason that each gives. `isWanted` says that the reader asks for
 * the reason: only then is it worth going further back than the recent commits.
 */
export async function lineHistoryItems(
  reading: Reading,
  { file, lines }: QuotedLines,
  value: number,
  isWanted = false,
): Promise<Item[]> {
  const recent = isWanted ? [] : await recentCommits(reading, reading.catalog.repoOf(file.path));
  if (!isWanted && !recent.some(({ paths }) => paths.includes(file.path))) return [];
  const changes = await lastChanges(reading, file, lines, recent.at(-1)?.id);
  const rows = changes
    .sort((a, b) => Number(b.body !== "") - Number(a.body !== "") || b.lines.length - a.lines.length)
    .slice(0, isWanted ? REASONS_SHOWN : REASONS_SHOWN - 1)
    .map(({ id, date, subject, body, lines: changed }) => {
      const runs = runsOf(changed).map(([first, last]) => (last > first ? `${first}-${last}` : first));
      const reason = [...body.replace(/\s+/g, " ")];
      const room = isWanted ? 2 * REASON_CHARS : REASON_CHARS;
      const why = reason.length > 0 ? `: ${reason.slice(0, room).join("")}${reason.length > room ? "…" : ""}` : "";
      return `${runs.slice(0, RUNS_SHOWN).join(",")}${runs.length > RUNS_SHOWN ? ",…" : ""} ${id} ${date} ${subject}${why}`;
    });
  const forms = () => beginnings({ lines: rows, evidence: citeRepo(reading.catalog, file.path) }, 1);
  return rows.length > 0 ? [{ kind: "history", title: `Last changes by line of ${file.path}`, value, forms }] : [];
}

interface HistoryOptions {
  /** Files that are not worth naming as partners. */
  known?: readonly string[];
  /** What the reader asks about. A large file's last commits are mostly about something else. */
  topic?: string;
  /** The lines that are quoted. Their commits take the place of the file's latest. */
  quoted?: QuotedLines;
}

/** The commits to some files or folders, and for files, those that tend to change with them. */
export async function historyItems(
  reading: Reading,
  paths: readonly string[],
  value: number,
  { known = paths, topic = "", quoted }: HistoryOptions = {},
): Promise<Item[]> {
  const { catalog } = reading;
  const [first = ""] = paths;
  const commits = await recentCommits(reading, catalog.repoOf(first));
  const touching = commitsTo(commits, paths);
  const partners = changedTogether(touching, known)
    .filter(
      ([path, count]) =>
        count >= Math.max(2, touching.length / 5) && !paths.some((one) => isUnder(one, path)) && catalog.file(path),
    )
    .slice(0, 6);
  const about = paths.length === 1 ? first : `these ${paths.length} files`;
  const byLine = quoted ? await lineHistoryItems(reading, quoted, value) : [];
  const recent = byLine.length > 0 ? [] : touching.slice(0, COMMITS_SHOWN);
  const likeness = likenessOf(commits, conceptsOf(topic));
  const earlier = new Set(touching.slice(recent.length));
  const alike = commits
    .map((commit, index) => ({ commit, score: likeness[index] as number }))
    .filter(({ commit, score }) => score > TELLING_LIKENESS * Math.log(commits.length) && earlier.has(commit))
    .sort((a, b) => b.score - a.score)
    .slice(0, ALIKE_SHOWN);
  const lineOf = ({ id, date, subject }: Commit) => `${id} ${date} ${subject}`;
  const sections: [string, string[]][] = [
    [`Recent commits to ${about}`, recent.map(lineOf)],
    ["Earlier commits on this subject", alike.map(({ commit }) => lineOf(commit))],
    [
      `${known === paths ? "Files" : "Untouched files"} that change with ${about}`,
      partners.map(([path, count]) => `${path} (${count} of ${touching.length} commits)`),
    ],
  ];
  const lists = sections
    .filter(([, lines]) => lines.length > 0)
    .map(
      ([title, lines]): Item => ({
        kind: "history",
        title,
        value,
        forms: () => beginnings({ lines, evidence: citeRepo(catalog, first) }, 3),
      }),
    );
  return [...byLine, ...lists];
}

export function historyOf({ name, file, firstLine, lastLine }: GraphNode): HistoryOptions {
  return { topic: name, quoted: { file, lines: range(firstLine, lastLine) } };
}
