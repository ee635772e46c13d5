// Keeps the operations and edges that no single file settles. They are made anew from all findings, and compared.

import type { Database, SqlValue } from "../../base/sqlite.ts";
import { IN_LIST } from "../../base/sqlite.ts";
import { fileIdOf, nodeId } from "../../graph/model.ts";
import type { Finding, Handler } from "../../wiring/findings.ts";
import { joinFindings } from "../../wiring/join/join.ts";
import type { Placed } from "../../wiring/join/routes.ts";

type Row = [node: number, ...rest: SqlValue[]];

interface Rows {
  symbols: Row[];
  edges: Row[];
}

interface Span {
  line: number;
  first: number;
  last: number;
}

/** `found` has the findings of those `touched` files that have any. Returns the paths whose part of the graph changed. */
export function linkServices(
  db: Database,
  touched: readonly string[],
  found: ReadonlyMap<string, Finding[]>,
  generation: number,
): string[] {
  const { changes } = db.run(`DELETE FROM service_files WHERE path ${IN_LIST}`, JSON.stringify(touched));
  if (changes === 0 && found.size === 0) return [];
  db.insertRows(
    "INSERT INTO service_files",
    [...found].map(([path, findings]) => [path, JSON.stringify(findings)]),
  );
  const findings = storedFindings(db);
  // A handler's file is listed too, since the edge has to follow when the handler moves.
  const holders = new Set(findings.flatMap((one) => ("handler" in one && one.handler?.path) || []));
  db.insertRows(
    "INSERT OR IGNORE INTO service_files",
    [...holders].map((path) => [path, "[]"]),
  );
  const fileIds = JSON.stringify([...new Set(replaceRows(db, rowsOf(db, findings)).map(([node]) => fileIdOf(node)))]);
  db.run(`UPDATE files SET generation = ? WHERE id ${IN_LIST}`, generation, fileIds);
  return db.column<string>(`SELECT path FROM files WHERE id ${IN_LIST}`, fileIds);
}

export function storedFindings(db: Database): Placed[] {
  return db
    .all<{ path: string; findings: string; role: Placed["role"] }>(
      "SELECT path, findings, role FROM service_files LEFT JOIN files USING (path) ORDER BY path",
    )
    .flatMap(({ path, findings, role }) =>
      (JSON.parse(findings) as Finding[]).map((one) => ({ ...one, file: path, role })),
    );
}

function rowsOf(db: Database, findings: readonly Placed[]): Rows {
  const files = db.all<{ path: string; id: number }>("SELECT path, id FROM service_files JOIN files USING (path)");
  const fileIds = new Map(files.map(({ path, id }) => [path, id]));
  const idOf = (path: string, key = 0) => nodeId(fileIds.get(path) ?? 0, key);
  const joined = joinFindings(findings);
  const handlerIds = joined.edges.flatMap(({ kind, source }) =>
    kind === "handles" ? idOf(source.path, source.key) : [],
  );
  const spans = db.all<Span & { id: number }>(
    `SELECT id, line, first_line AS first, last_line AS last FROM symbols WHERE id ${IN_LIST}`,
    JSON.stringify(handlerIds),
  );
  const spanById = new Map(spans.map((span) => [span.id, span]));
  const spanOf = (handler: Handler | undefined) => handler && spanById.get(idOf(handler.path, handler.key));

  const symbols = joined.operations.map(({ file, key, name, line, handler }): Row => {
    const span = handler?.path === file ? spanOf(handler) : undefined;
    const { first, last } = span && span.first <= line && line <= span.last ? span : { first: line, last: line };
    return [idOf(file, key), idOf(file), name, name, "operation", line, first, last, name, null, 1];
  });
  const edges = joined.edges.flatMap(({ kind, source, target, line = spanOf(source)?.line, possible }): Row[] =>
    line ? [[idOf(source.path, source.key), idOf(target.file, target.key), kind, line, Number(possible)]] : [],
  );
  return { symbols, edges: edges.sort((a, b) => Number(a[4]) - Number(b[4])) };
}

/** Returns the rows that came or went. */
function replaceRows(db: Database, after: Rows): Row[] {
  const [stored = '{"symbols":[],"edges":[]}'] = db.column<string>("SELECT json FROM service_rows");
  const before: Rows = JSON.parse(stored);
  const without = (rows: Row[], others: Row[]) => {
    const known = new Set(others.map(String));
    return rows.filter((row) => !known.has(String(row)));
  };
  const [goneSymbols, goneEdges] = [without(before.symbols, after.symbols), without(before.edges, after.edges)];
  for (const [id] of goneSymbols) db.run("DELETE FROM symbols WHERE id = ? AND kind = 'operation'", id);
  for (const row of goneEdges)
    db.run("DELETE FROM edges WHERE source = ? AND target = ? AND kind = ? AND line = ?", ...row.slice(0, 4));
  // Also the rows that stay, since linking a file again has cleared its share of them.
  db.insertRows("INSERT OR IGNORE INTO symbols", after.symbols);
  db.insertRows("INSERT OR IGNORE INTO edges", after.edges);
  db.run("REPLACE INTO service_rows VALUES (1, ?)", JSON.stringify(after));
  return [
    ...goneSymbols,
    ...goneEdges,
    ...without(after.symbols, before.symbols),
    ...without(after.edges, before.edges),
  ];
}
