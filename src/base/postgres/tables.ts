// Any table of SQLite as rows of JSON, which is how PostgreSQL keeps it. A BLOB has no such form.
import { toText } from "../files.ts";
import type { Database } from "../sqlite.ts";

export interface StoredRow {
  table: string;
  /** The values of its key, as a JSON list. */
  key: string;
  /** Its columns, as a JSON object. Null for a row that was deleted. */
  content: string | null;
}

export interface Table {
  name: string;
  /** The rowid where there is one, since queries may order by it. */
  key: string[];
  columns: string[];
}

export function tablesOf(db: Database): Table[] {
  const own = "schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite_%'";
  const tables = db.all<{ name: string; wr: number }>(`SELECT name, wr FROM pragma_table_list WHERE ${own}`);
  return tables.map(({ name, wr: hasNoRowid }) => {
    const columns = db.column<string>("SELECT name FROM pragma_table_info(?)", name);
    const key = db.column<string>("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", name);
    return hasNoRowid ? { name, key, columns } : { name, key: ["rowid"], columns: ["rowid", ...columns] };
  });
}

/** The script that makes this database's tables and indexes. */
export function definitionOf(db: Database): string {
  const made = "sql NOT NULL AND name NOT LIKE 'sqlite_%'";
  return db.column<string>(`SELECT sql FROM sqlite_schema WHERE ${made} ORDER BY rowid`).join(";\n");
}

const listOf = (columns: string[], prefix = "") => columns.map((column) => `${prefix}"${column}"`).join();
export const keyOf = (table: Table, prefix = "") => `json_array(${listOf(table.key, prefix)})`;
const hasKeyIn = ({ key }: Table) =>
  `(${listOf(key)}) IN (SELECT ${key.map((_, place) => `value ->> ${place}`).join()} FROM json_each(?))`;

export function keysIn(db: Database, table: Table): string[] {
  return db.values<string>(`'' || ${keyOf(table)}`, `"${table.name}"`);
}

/** By itself, SQLite would write only 15 digits of a REAL. */
const exactly = (column: string) =>
  `CASE typeof(${column}) WHEN 'real' THEN json(printf('%!.17g', ${column})) ELSE ${column} END`;

/** The rows with these keys as they are now. */
export function readRows(db: Database, table: Table, keys: readonly string[]): StoredRow[] {
  const content = `json_object(${table.columns.map((column) => `'${column}', ${exactly(`"${column}"`)}`).join()})`;
  // As bytes, because the driver ends the process on stored text that is not UTF-8.
  const sql = `SELECT ${keyOf(table)} AS key, CAST(${content} AS BLOB) AS bytes FROM "${table.name}" WHERE ${hasKeyIn(table)}`;
  const rows = db.all<{ key: string; bytes: ArrayBuffer }>(sql, `[${keys.join()}]`);
  const found = new Map(rows.map(({ key, bytes }) => [key, toText(Buffer.from(bytes))]));
  return keys.map((key) => ({ table: table.name, key, content: found.get(key) ?? null }));
}

/** Makes the table say what those of the rows say that are its own. */
export function writeRows(db: Database, table: Table, rows: readonly StoredRow[]): void {
  const own = rows.filter((row) => row.table === table.name);
  if (own.length === 0) return;
  db.run(`DELETE FROM "${table.name}" WHERE ${hasKeyIn(table)}`, `[${own.map(({ key }) => key).join()}]`);
  const contents = own.flatMap(({ content }) => content ?? []);
  addRows(db, table, contents);
}

export function addRows(db: Database, table: Table, contents: readonly string[]): void {
  const values = table.columns.map((column) => `value ->> '$."${column}"'`).join();
  const insert = `INSERT OR REPLACE INTO "${table.name}" (${listOf(table.columns)})`;
  db.run(`${insert} SELECT ${values} FROM json_each(?)`, `[${contents.join()}]`);
}
