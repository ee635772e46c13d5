// Counts and lists about many files at once, for pages, ranking and `status`.

import { groupBy } from "../base/collections.ts";
import { IN_LIST } from "../base/sqlite.ts";
import type { PackageFacts } from "../languages/facts.ts";
import { unparsedLanguageOf } from "../languages/unparsed.ts";
import type { Catalog } from "./catalog.ts";
import { connectionOf } from "./connection.ts";
import { type GraphNode, type IndexedFile, inFile, type NodeId, pathRange, type Repo } from "./model.ts";

export interface FileFigures {
  /** The number of functions and types. */
  size: number;
  /** `users` counts the other files that use it. */
  exports: { name: string; kind: string; doc?: string; users: number }[];
  operations: string[];
  hasMain: boolean;
  package?: PackageFacts;
  /** The test files that use it, each with the number of definitions that it uses. */
  tests: [path: string, uses: number][];
}

export interface FileNote {
  path: string;
  reason: string;
}

const FILES = "(SELECT value FROM json_each(?)) AS file";
const SYMBOLS = `${FILES} CROSS JOIN symbols ON ${inFile("symbols.id", "file.value")}`;
const TOP_LEVEL =
  "(parent = file.value << 32 OR (SELECT kind FROM symbols AS owner WHERE owner.id = symbols.parent) = 'namespace')";
const USERS = `SELECT count(DISTINCT source >> 32) FROM edges
  WHERE target = symbols.id AND NOT possible AND source >> 32 != file.value`;

export function figuresOf(catalog: Catalog, files: readonly IndexedFile[]): Map<number, FileFigures> {
  const ids = JSON.stringify(files.map(({ id }) => id));
  const byFile = <Tuple extends unknown[]>(columns: string, from: string) => {
    const rows = groupBy(connectionOf(catalog).tuples<[number, ...Tuple]>(columns, from, ids), ([id]) => id);
    return (id: number) => (rows.get(id) ?? []).map(([, ...rest]) => rest);
  };
  const sizes = byFile<[number]>(
    "file.value, count",
    `(SELECT file.value, count(*) AS count FROM ${SYMBOLS} WHERE kind NOT IN ('constant', 'variable', 'field') GROUP BY 1) AS file`,
  );
  const exports = byFile<[string, string, string | null, number]>(
    `file.value, name, kind, doc, (${USERS})`,
    `${SYMBOLS} WHERE exported AND kind NOT IN ('namespace', 'field', 'method', 'constructor', 'operation') AND ${TOP_LEVEL}`,
  );
  const starts = byFile<[string, string]>(
    "file.value, kind, qualified_name",
    `${SYMBOLS} WHERE kind = 'operation' OR (name IN ('main', 'Main') AND kind IN ('function', 'method'))`,
  );
  const packages = byFile<[string, string | null, string[]]>(
    "file_id, name, description, json(entry_points)",
    `packages WHERE file_id ${IN_LIST}`,
  );
  const tests = byFile<[string, number]>(
    "tested.file, tested.path, tested.uses",
    `(SELECT file.value AS file, path, count(DISTINCT target) AS uses FROM ${FILES}
        CROSS JOIN edges ON target > file.value << 32 AND target < (file.value + 1) << 32
        CROSS JOIN files ON files.id = edges.source >> 32
      WHERE NOT possible AND role = 'test' GROUP BY 1, 2) AS tested`,
  );
  const figures = (id: number): FileFigures => ({
    size: sizes(id)[0]?.[0] ?? 0,
    exports: exports(id).map(([name, kind, doc, users]) => ({ name, kind, doc: doc ?? undefined, users })),
    operations: starts(id).flatMap(([kind, name]) => (kind === "operation" ? name : [])),
    hasMain: starts(id).some(([kind]) => kind !== "operation"),
    package: packages(id).map(([name, text, entryPoints]) => ({
      name,
      description: text ?? undefined,
      entryPoints,
    }))[0],
    tests: tests(id).filter(([path]) => catalog.isVisible(path)),
  });
  return new Map(files.map(({ id }) => [id, figures(id)]));
}

/** The definitions under a folder that its project uses most. */
export function mostUsedUnder(catalog: Catalog, folder: string, count: number): GraphNode[] {
  const ids = connectionOf(catalog).column<NodeId>(
    `SELECT symbols.id FROM files JOIN symbols ON ${inFile("symbols.id", "files.id")}
     WHERE path > ? AND path < ? AND role = 'own' AND symbols.parent = files.id << 32
       AND kind NOT IN ('namespace', 'variable', 'constant', 'type')
     ORDER BY (SELECT count(*) FROM edges WHERE target = symbols.id) DESC, path, line, name LIMIT ?`,
    ...pathRange(folder),
    count,
  );
  const nodes = catalog.nodes(ids);
  return ids.flatMap((id) => nodes.get(id) ?? []);
}

/** What `status` tells of a repository; of one that is not indexed, noughts. */
export function repoFigures(catalog: Catalog, repo: Repo | undefined) {
  const db = connectionOf(catalog);
  const id = repo?.id ?? 0;
  const count = (table: string, column: string) =>
    db.column<number>(
      `SELECT count(*) FROM files CROSS JOIN ${table} ON ${inFile(`${table}.${column}`, "files.id")} WHERE repo_id = ?`,
      id,
    )[0] ?? 0;
  const languages = db.all<{ language: string; files: number }>(
    "SELECT language, count(*) AS files FROM files WHERE repo_id = ? AND language NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1",
    id,
  );
  const unread = db.values<string>("path", "files WHERE repo_id = ? AND language IS NULL ORDER BY path", id);
  const unparsed = groupBy(
    unread.flatMap((path) => unparsedLanguageOf({ path, language: null }) ?? []),
    String,
  );
  const row = db.get<{ checked_at: number; problem: string | null }>("SELECT * FROM repos WHERE id = ?", id);
  return {
    dirty: repo?.dirty === 1,
    files: repo ? catalog.countUnder(repo.name) : 0,
    symbols: count("symbols", "id"),
    edges: count("edges", "source"),
    languages: Object.fromEntries(languages.map(({ language, files }) => [language, files])),
    unparsed: Object.fromEntries([...unparsed].map(([language, { length }]) => [language, length])),
    checked: row ? new Date(row.checked_at).toISOString() : null,
    problem: row?.problem ?? undefined,
  };
}

/** The files that are not indexed, and those of which a part was not understood. */
export function fileNotes(catalog: Catalog, which: "skipped" | "problems"): FileNote[] {
  const query =
    which === "skipped"
      ? "SELECT path, reason FROM skipped_files ORDER BY path"
      : `SELECT path, coalesce(problem, 'not UTF-8, so only its ASCII is read rightly') AS reason FROM files
         WHERE problem IS NOT NULL OR garbled ORDER BY path`;
  return connectionOf(catalog)
    .all<FileNote>(query)
    .filter(({ path }) => catalog.isVisible(path) && catalog.repoOf(path));
}

/** A text that changes whenever a file with one of these endings does, be it indexed or skipped. */
export function markOfFiles(catalog: Catalog, endings: readonly string[]): string {
  const all = "SELECT path, hash FROM files UNION ALL SELECT path, stamp FROM skipped_files";
  const query = `SELECT group_concat(path || hash) FROM (${all}) WHERE ${endings.map(() => "path LIKE '%' || ?").join(" OR ")}`;
  return connectionOf(catalog).column<string | null>(query, ...endings)[0] ?? "";
}
