import type { Database } from "../../base/sqlite.ts";

const ROWS_PER_STATEMENT = 400;

interface Table {
  name: string;
  keys: string[];
  columns: string[];
}

/**
 * Records what happens to the rows of every table from here on, in the open transaction. Returns the function that
 * gives the net effect as statements. It goes by the schema alone, so a new table needs nothing here.
 */
export function recordRowChanges(db: Database): () => string[] {
  const tables = tablesOf(db);
  // Without it, a row that REPLACE pushes out fires no trigger.
  db.exec("PRAGMA recursive_triggers = ON; CREATE TEMP TABLE row_log (tab INTEGER, key TEXT, row TEXT, added INTEGER)");
  for (const [index, { name, keys, columns }] of tables.entries()) {
    const log = (side: "old" | "new") =>
      `INSERT INTO row_log VALUES (${index}, ${literals(side, keys)}, ${literals(side, columns)}, ${Number(side === "new")});`;
    const bodies = { INSERT: log("new"), DELETE: log("old"), UPDATE: log("old") + log("new") };
    for (const [event, body] of Object.entries(bodies)) {
      db.exec(`CREATE TEMP TRIGGER log_${event}_${index} AFTER ${event} ON main."${name}" BEGIN ${body} END`);
    }
  }
  return () => netEffect(db, tables);
}

/** A row that ends as it began drops out. Most do: linking a file again deletes its edges and adds the same. */
function netEffect(db: Database, tables: readonly Table[]): string[] {
  const changes = db.tuples<[table: number, key: string, after: string | null]>(
    "first.tab, first.key, iif(last.added, last.row, NULL)",
    `(SELECT min(rowid) AS low, max(rowid) AS high FROM row_log GROUP BY tab, key)
     CROSS JOIN row_log AS first ON first.rowid = low CROSS JOIN row_log AS last ON last.rowid = high
     WHERE iif(first.added, NULL, first.row) IS NOT iif(last.added, last.row, NULL)`,
  );
  return tables.flatMap(({ name, keys, columns }, index) => {
    const own = changes.filter(([table]) => table === index);
    const gone = own.flatMap(([, key, after]) => (after === null ? key : []));
    const present = own.flatMap(([, , after]) => after ?? []);
    return [
      ...inStatements(gone, (rows) => `DELETE FROM "${name}" WHERE (${keys}) IN (SELECT * FROM (VALUES ${rows}))`),
      ...inStatements(present, (rows) => `REPLACE INTO "${name}" (${columns}) VALUES ${rows}`),
    ];
  });
}

function inStatements(rows: readonly string[], statement: (values: string) => string): string[] {
  return Array.from({ length: Math.ceil(rows.length / ROWS_PER_STATEMENT) }, (_, part) =>
    statement(`(${rows.slice(part * ROWS_PER_STATEMENT, (part + 1) * ROWS_PER_STATEMENT).join("),(")})`),
  );
}

function literals(side: string, columns: readonly string[]): string {
  return `concat_ws(',', ${columns.map((column) => `quote(${side}.${column})`)})`;
}

function tablesOf(db: Database): Table[] {
  const listed = db.all<{ name: string; withoutRowid: number }>(
    "SELECT name, wr AS withoutRowid FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE 'sqlite_%'",
  );
  return listed.map(({ name, withoutRowid }) => {
    const described = db.all<{ column: string; type: string; pk: number }>(
      `SELECT '"' || name || '"' AS column, type, pk FROM pragma_table_info(?)`,
      name,
    );
    const columns = described.map(({ column }) => column);
    const keys = described.filter(({ pk }) => pk > 0);
    const hasOwnKey = withoutRowid || (keys.length === 1 && keys[0]?.type === "INTEGER");
    if (hasOwnKey) return { name, keys: keys.map(({ column }) => column), columns };
    return { name, keys: ["rowid"], columns: ["rowid", ...columns] };
  });
}
