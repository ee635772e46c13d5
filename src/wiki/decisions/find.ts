import path from "node:path";
import { IN_LIST } from "../../base/sqlite.ts";
import { connectionOf } from "../../graph/connection.ts";
import { compareText, type GraphNode, type IndexedFile, isUnder, pathRange } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceLines } from "../../graph/source.ts";
import { namesHidden } from "../hidden-names.ts";
import { selfAndAncestors } from "../rows.ts";
import { findPage, mayDescribe, shelfOf } from "../shelves/find.ts";
import { parseDocument } from "../shelves/front-matter.ts";

export interface Decision {
  /** "<module or repository>/<file name without its ending>" */
  id: string;
  title: string;
  status: string;
  path: string;
  summary: string;
  /** For `citeFile`. */
  file: IndexedFile;
}

/**
 * From the closest to the loosest. The record names the symbol or file, names code inside the folder, is kept inside
 * the folder, or is about a folder around it.
 */
const BEARINGS = ["named", "inside", "kept", "around"] as const;
export type Bearing = (typeof BEARINGS)[number];

export interface Subjects {
  /** Files, folders and module ids. */
  paths?: readonly string[];
  symbols?: readonly GraphNode[];
}

const OUTDATED = new Set(["superseded", "deprecated", "rejected"]);

/** The decisions that bear on some code: those in force first, and among them the closest. */
export function decisionsFor(
  reading: Reading,
  { paths = [], symbols = [] }: Subjects,
): (Decision & { bearing: Bearing })[] {
  const db = connectionOf(reading.catalog);
  if (!db.get("SELECT 1 FROM decisions LIMIT 1")) return [];
  const closest = new Map<string, number>();
  const note = (record: string, bearing: Bearing) =>
    closest.set(record, Math.min(BEARINGS.indexOf(bearing), closest.get(record) ?? Infinity));

  const wholes = new Set([...paths, ...symbols.filter(({ kind }) => kind === "file").map(({ file }) => file.path)]);
  const files = new Set([...wholes, ...symbols.map(({ file }) => file.path)]);
  const holders = JSON.stringify([...new Set([...files].flatMap(selfAndAncestors))]);
  const ties = `decision_ties WHERE NOT vague AND path ${IN_LIST}`;
  for (const [record, tied, name] of db.tuples<[string, string, string]>("decision, path, symbol", ties, holders)) {
    const isNamed = ({ file, qualifiedName }: GraphNode) => file.path === tied && areNested(qualifiedName, name);
    if (!files.has(tied)) note(record, "around");
    else if (wholes.has(tied) || name === "" || symbols.some(isNamed)) note(record, "named");
  }

  const ranges = JSON.stringify([...wholes].map(pathRange));
  const within = (table: string, column: string) =>
    `(SELECT value FROM json_each(?)) AS bounds CROSS JOIN ${table} ON ${column} > bounds.value ->> 0 AND ${column} < bounds.value ->> 1`;
  for (const [record] of db.tuples<[string]>(
    "decision",
    `${within("decision_ties", "decision_ties.path")} WHERE NOT vague`,
    ranges,
  )) {
    note(record, "inside");
  }
  for (const [record, id] of db.tuples<[string, string]>("path, id", "decisions")) {
    const holds = (name: string) => selfAndAncestors(name).some((folder) => wholes.has(folder));
    if (holds(id) || holds(record)) note(record, "kept");
  }

  const rank = ({ path: record, status }: Decision) =>
    (closest.get(record) ?? 0) + (OUTDATED.has(status) ? BEARINGS.length : 0);
  return decisionsWhere(reading, `path ${IN_LIST}`, JSON.stringify([...closest.keys()]))
    .sort((a, b) => rank(a) - rank(b))
    .map((decision) => ({ ...decision, bearing: BEARINGS[closest.get(decision.path) ?? 0] ?? "named" }));
}

export function allDecisions(reading: Reading): Decision[] {
  return decisionsWhere(reading, "path != ?", "");
}

/** The records that an id, a path, a file name or a number ("7", "ADR-007") may mean. */
export function decisionsNamed(reading: Reading, name: string): Decision[] {
  const wanted = name.trim().toLowerCase();
  const number = /^(?:adr[-_ ]?)?(\d+)$/.exec(wanted)?.[1];
  const numberOf = (file: string) => Number(/^(?:adr[-_]?)?(\d+)/i.exec(path.posix.basename(file))?.[1]);
  const all = allDecisions(reading);
  const exact = all.filter(({ id, path: file }) => id === name || file === name);
  if (exact.length > 0) return exact;
  return all.filter(({ id, path: file }) => {
    const spellings = [id, file, `${id}${path.posix.extname(file)}`].map((text) => `/${text.toLowerCase()}`);
    return number ? numberOf(file) === Number(number) : spellings.some((text) => text.endsWith(`/${wanted}`));
  });
}

/** The record's text, without its front matter. */
export function contentOf(reading: Reading, { file }: Decision): string[] {
  return parseDocument(`${sourceLines(reading, file).join("\n")}\n`).body.split("\n");
}

/** The files, folders and symbols that a decision bears on. `symbol` is a qualified name, or empty. */
export function codeUnder({ catalog }: Reading, { path: record }: Decision): { path: string; symbol: string }[] {
  const query = "SELECT path, symbol FROM decision_ties WHERE decision = ? AND NOT vague ORDER BY path, symbol";
  return connectionOf(catalog)
    .all<{ path: string; symbol: string }>(query, record)
    .filter((tie) => catalog.isVisible(tie.path));
}

/** False for a record in a wiki that is about a hidden repository, or names one. Use it for search hits too. */
export function isRecordVisible(reading: Reading, record: string): boolean {
  const place = reading.catalog.hidden.size > 0 ? shelfOf(reading, record) : undefined;
  if (!place) return reading.catalog.isVisible(record);
  const file = reading.catalog.file(record);
  if (file && namesHidden(sourceLines(reading, file).join("\n"), reading.catalog.hidden)) return false;
  const { records } = findPage(reading, place.moduleId);
  return mayDescribe(reading, place.shelf, place.moduleId) && records.includes(path.posix.basename(record));
}

function decisionsWhere(reading: Reading, condition: string, value: string): Decision[] {
  const { catalog } = reading;
  const rows = connectionOf(catalog).tuples<[string, string, string, string, string]>(
    "id, title, status, path, summary",
    `decisions WHERE ${condition}`,
    value,
  );
  const found = catalog.filesAt(rows.map((row) => row[3]));
  const files = new Map(found.map((file) => [file.path, file]));
  return rows
    .flatMap(([id, title, status, record, summary]) => {
      const file = files.get(record);
      return file && isRecordVisible(reading, record) ? { id, title, status, path: record, summary, file } : [];
    })
    .sort((a, b) => compareText(a.id, b.id) || compareText(a.path, b.path));
}

function areNested(a: string, b: string): boolean {
  const x = a.replaceAll(".", "/");
  const y = b.replaceAll(".", "/");
  return isUnder(x, y) || isUnder(y, x);
}
