import { maskSecrets } from "../base/secrets.ts";
import { fileNode } from "../graph/catalog.ts";
import { type ChangedFile, readDiff } from "../graph/diff/read-diff.ts";
import { impactOf } from "../graph/impact.ts";
import { farEnd } from "../graph/neighbors.ts";
import { citeRepo } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { decisionItems, historyItems } from "./background.ts";
import { Quoter } from "./code.ts";
import { dependentItems, IMPACT_DEPTH } from "./impact.ts";
import { listItem, pathsOf } from "./lists.ts";
import { beginnings, type Item, type Plan } from "./plan.ts";

const MAX_QUOTED = 150;
const ROLE_VALUES = { own: 0.95, test: 0.5, example: 0.4, data: 0.4, generated: 0.1, vendored: 0.1 };

export async function review(reading: Reading, diff: string, maxTokens: number): Promise<Plan> {
  const quoter = new Quoter(reading);
  const change = await readDiff(reading, diff);
  const changed = change.changed.toSorted((a, b) => worthOf(b) - worthOf(a));
  const [first] = changed;
  if (!first) return { items: [], files: [] };
  const isText = diff.trim().includes("\n");
  const call = { tool: "graph_impact", arguments: isText ? { target: first.path } : { diff } };
  const { reached } = await impactOf(reading, change, IMPACT_DEPTH);
  const quoted = changed.flatMap((file) => changedCode(quoter, file)).slice(0, MAX_QUOTED);
  const summary = listItem(reading, { title: "Changed files", value: 1.5, call }, changed, (file) => ({
    path: file.path,
    text: summaryOf(file),
  }));
  const removed = listItem(
    reading,
    { title: "Removed definitions", value: 1.2, call },
    change.removed ?? [],
    ({ name, file }) => ({
      path: file.path,
      text: `${name} from ${file.path}`,
    }),
  );
  const own = changed.filter(({ file }) => file?.role === "own" && file.source === "code").map(({ path }) => path);
  return {
    items: [
      ...summary,
      ...removed,
      ...quoted,
      ...(isText ? [] : changed.slice(0, MAX_QUOTED).flatMap((file) => removedLines(reading, file))),
      ...dependentItems(reading, quoter, {
        reached,
        call,
        title: "Callers that the diff leaves untouched",
        maxTokens: maxTokens / 2,
      }),
      ...decisionItems(reading, { paths: change.files.map(({ path }) => path), symbols: change.nodes }, 1.1),
      ...(own.length > 0 ? await historyItems(reading, own, 0.45) : []),
    ],
    files: [
      ...changed.flatMap(({ file }) => file?.path ?? []),
      ...pathsOf(reached.filter(({ possible }) => !possible).map(farEnd)),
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

/** Each changed definition around its changed lines, and the changes that are in none. */
function changedCode(quoter: Quoter, changed: ChangedFile): Item[] {
  const { file, lines, symbols, hunks } = changed;
  const value = worthOf(changed);
  if (!file || file.source === "wiki" || file.source === "decisions") return [];
  if (hunks.length === 0) return quoter.symbol(fileNode(file), value, { title: `New: ${file.path}` });
  const inner = symbols.filter(
    (node) => !symbols.some(({ parent }) => parent === node.id) && node.lastLine - node.firstLine < 200,
  );
  const items = inner.flatMap((node) => {
    const focus = lines.filter((line) => line >= node.firstLine && line <= node.lastLine);
    return quoter.symbol(node, value, { title: `Changed: ${node.qualifiedName}`, focus });
  });
  const runs: number[][] = [];
  for (const line of lines.filter((one) => Number.isInteger(one) && !quoter.holds(file, one))) {
    const run = runs.at(-1);
    if (run && line - (run.at(-1) ?? 0) < 6 && !quoter.holds(file, run[0] ?? line, line)) run.push(line);
    else runs.push([line]);
  }
  const rest = runs.flatMap((run) =>
    quoter.span({ file, first: run[0] ?? 1, last: run.at(-1) ?? 1 }, { title: "Changed lines", value: value * 0.85 }),
  );
  return [...items, ...rest];
}

/** The source shows the code after the change; this is what it had before. */
function removedLines({ catalog }: Reading, changed: ChangedFile): Item[] {
  // A file that is there but not indexed may have been left out for its secrets.
  if (changed.file?.source !== "code") return [];
  const lines = changed.hunks.flatMap(({ lines: body, newStart }) => {
    const gone = body.filter((line) => /^-.*\S/.test(line));
    return gone.length > 0 ? [`near line ${newStart}:`, ...gone] : [];
  });
  const forms = () =>
    beginnings({ lines: maskSecrets(lines.join("\n")).split("\n"), evidence: citeRepo(catalog, changed.path) }, 12);
  return lines.length > 0
    ? [{ kind: "history", title: `Removed from ${changed.path}`, value: worthOf(changed) * 0.8, forms }]
    : [];
}
