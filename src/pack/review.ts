import { posix } from "node:path";
import { readCheckedDiff } from "../check/check.ts";
import { fileNode } from "../graph/catalog.ts";
import type { ChangedFile } from "../graph/diff/read-diff.ts";
import { impactOf } from "../graph/impact.ts";
import { farEnd } from "../graph/neighbors.ts";
import { citeRepo } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { followingText } from "../search/mentions/spelt-steps.ts";
import { decisionItems } from "./background.ts";
import { Quoter } from "./code.ts";
import { historyItems } from "./history.ts";
import { dependentItems, IMPACT_DEPTH } from "./impact.ts";
import { listItem, pathsOf } from "./lists.ts";
import { beginnings, type Item, type Plan } from "./plan.ts";

const MAX_QUOTED = 150;
/** With less for each changed definition, their headings would crowd out the changes. */
const TOKENS_PER_SYMBOL = 300;
const ROLE_VALUES = { own: 0.95, test: 0.5, example: 0.4, data: 0.4, generated: 0.1, vendored: 0.1 };

export async function review(reading: Reading, diff: string, maxTokens: number): Promise<Plan> {
  const quoter = new Quoter(reading);
  const change = await readCheckedDiff(reading, diff);
  const changed = change.changed.toSorted((a, b) => worthOf(b) - worthOf(a));
  const [first] = changed;
  if (!first) return { items: [], files: [] };
  const isText = diff.trim().includes("\n");
  const call = { tool: "graph_impact", arguments: isText ? { target: first.path } : { diff } };
  const walking = followingText(reading, change.nodes);
  const impact = await impactOf(walking, change, IMPACT_DEPTH);
  const isLarge = changed.reduce((sum, { symbols }) => sum + symbols.length, 0) > maxTokens / TOKENS_PER_SYMBOL;
  const quoted = changed.flatMap((file) => changedCode(quoter, file, isLarge)).slice(0, MAX_QUOTED);
  const summary = listItem(reading, { title: "Changed files", value: 2.5, call }, changed, (file) => ({
    path: file.path,
    text: summaryOf(file),
  }));
  const problems = listItem(
    reading,
    { title: "Problems that the change leaves", value: 4, call },
    await change.problems(),
    ({ at, cause, message }) => ({ path: at, text: `${at}: ${message} (${cause})` }),
  );
  const removed = listItem(
    reading,
    { title: "Removed definitions", value: 1.2, call },
    change.removed?.filter(({ kind }) => kind !== "file") ?? [],
    ({ name, file }) => ({
      path: file.path,
      text: `${name} from ${file.path}`,
    }),
  );
  const own = changed.filter(({ file }) => file?.role === "own" && file.source === "code").map(({ path }) => path);
  return {
    items: [
      ...problems,
      ...summary,
      ...removed,
      ...quoted,
      ...(isText ? [] : changed.slice(0, MAX_QUOTED).flatMap((file) => removedLines(reading, file))),
      ...(await dependentItems(walking, quoter, {
        impact,
        sought: change.sought(),
        call,
        title: "Callers that the diff leaves untouched",
        maxTokens: maxTokens / 2,
      })),
      ...decisionItems(reading, { paths: change.files.map(({ path }) => path), symbols: change.nodes }, 1.1),
      ...(own.length > 0 ? await historyItems(reading, own, 0.6, { known: changed.map(({ path }) => path) }) : []),
    ],
    files: [
      ...changed.flatMap(({ file }) => file?.path ?? []),
      ...pathsOf(impact.reached.filter(({ possible }) => !possible).map(farEnd)),
    ],
    onward: call,
  };
}

function worthOf({ file }: ChangedFile): number {
  return file ? ROLE_VALUES[file.role] * (file.source === "code" ? 1 : 0.5) : 0.6;
}

function linesStarting({ hunks }: ChangedFile, sign: string): string[] {
  return hunks.flatMap(({ lines }) => lines.filter((line) => line.startsWith(sign)));
}

function summaryOf(changed: ChangedFile): string {
  const { path, file, hunks, symbols } = changed;
  const size =
    hunks.length > 0 ? `+${linesStarting(changed, "+").length} -${linesStarting(changed, "-").length}` : "new";
  const names = symbols.map(({ qualifiedName }) => qualifiedName);
  const shown = [...names.slice(0, 8), ...(names.length > 8 ? [`${names.length - 8} more`] : [])];
  return `${path} ${size}${file ? "" : " (not in the index)"}${shown.length > 0 ? `: ${shown.join(", ")}` : ""}`;
}

/** Each changed definition around its changed lines, and the changes that are in none; of a large diff, each file. */
function changedCode(quoter: Quoter, changed: ChangedFile, isLarge: boolean): Item[] {
  const { file, lines, symbols, hunks } = changed;
  const value = worthOf(changed);
  if (!file || file.source === "wiki" || file.source === "decisions") return [];
  if (hunks.length === 0) return quoter.symbol(fileNode(file), value, { title: `New: ${file.path}` });
  if (isLarge && lines.length > 0) {
    const first = Math.max(1, Math.floor(lines[0] ?? 1));
    const last = Math.ceil(lines.at(-1) ?? 1);
    return quoter.span(
      { file, first, last },
      { title: `Changed in ${posix.basename(file.path)}`, value, focus: lines },
    );
  }
  const inner = symbols.filter(
    (node) => !symbols.some(({ parent }) => parent === node.id) && node.lastLine - node.firstLine < 200,
  );
  const items = inner.flatMap((node) => {
    const focus = lines.filter((line) => line >= node.firstLine && line <= node.lastLine);
    return quoter.symbol(node, value, { title: `Changed: ${node.qualifiedName}${whichLines(focus)}`, focus });
  });
  const runs: number[][] = [];
  for (const line of lines.filter((one) => Number.isInteger(one) && !quoter.holds(file, one))) {
    const run = runs.at(-1);
    if (run && line - (run.at(-1) ?? 0) < 6 && !quoter.holds(file, run[0] ?? line, line)) run.push(line);
    else runs.push([line]);
  }
  const rest = runs.flatMap((run) =>
    quoter.span(
      { file, first: run[0] ?? 1, last: run.at(-1) ?? 1 },
      { title: `Changed in ${posix.basename(file.path)}`, value: value * 0.85 },
    ),
  );
  return [...items, ...rest];
}

/** A fraction stands for lines that were removed between two others. */
function whichLines(lines: readonly number[]): string {
  const written = new Set(lines.filter(Number.isInteger));
  const starts = [...written].filter((line) => !written.has(line - 1));
  const ends = [...written].filter((line) => !written.has(line + 1));
  const ranges = starts.map((line, index) => (line === ends[index] ? line : `${line}-${ends[index]}`));
  return ranges.length > 0 ? `, at ${ranges.slice(0, 8).join(", ")}${ranges.length > 8 ? ", …" : ""}` : "";
}

/** The source shows the code after the change; this is what it had before. */
function removedLines({ catalog }: Reading, changed: ChangedFile): Item[] {
  // A file that is not indexed may have been left out for its secrets.
  if (changed.file?.source !== "code") return [];
  const lines = changed.hunks.flatMap(({ lines: body, newStart }) => {
    const gone = body.filter((line) => /^-.*\S/.test(line));
    return gone.length > 0 ? [`near line ${newStart}:`, ...gone] : [];
  });
  const forms = () => beginnings({ lines, evidence: citeRepo(catalog, changed.path) }, 12);
  return lines.length > 0
    ? [{ kind: "history", title: `Removed from ${changed.path}`, value: worthOf(changed) * 0.8, forms }]
    : [];
}
