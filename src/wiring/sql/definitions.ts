// Reads CREATE, ALTER, DROP and RENAME. An index or a foreign key reads the columns that it names.

import { wordSet } from "../../base/words.ts";
import { readColumns, readQuery } from "./queries.ts";
import { newScope } from "./sources.ts";
import { after, commaSeparated, isName, pathAt, type Token } from "./tokens.ts";
import { type Sql, tableOf } from "./uses.ts";

const MODIFIERS = wordSet(`or replace alter temp temporary global local unlogged virtual external foreign materialized
  unique clustered nonclustered fulltext spatial constraint memory cached`);
const CONDITIONS = wordSet("if not exists only concurrently");
const BEFORE_COLUMN = wordSet("column if not exists");
const CONSTRAINTS = wordSet("constraint primary foreign unique check exclude like fulltext spatial projection");
/** After ADD, DROP and their kin, what is no column. */
const OTHER_PARTS = wordSet("index key partition default trigger setting ttl");
const MOST_USES_BACK = 1000;
const BEFORE_NEW_NAME = wordSet("to as");

export function readDefinition(tokens: readonly Token[], sql: Sql): void {
  const verb = tokens[0]?.key;
  const kindAt = after(tokens, 1, MODIFIERS);
  const kind = tokens[kindAt]?.key;
  const start = after(tokens, kindAt + 1, CONDITIONS);
  if (kind === "index" || kind === "trigger" || kind === "policy") {
    const on = tokens.findIndex(({ key }) => key === "on");
    if (on > 0) readReference(tokens, after(tokens, on + 1, CONDITIONS), sql, kind === "index");
    return;
  }
  if (kind !== "table" && kind !== "view") return;
  if (verb === "drop" || verb === "rename") {
    for (const item of commaSeparated(tokens.slice(start))) {
      const { end } = declareTable(item, 0, sql, true);
      if (item[end]?.key === "to") declareTable(item, end + 1, sql);
    }
    return;
  }
  const rest = tokens.slice(pathAt(tokens, start).end);
  const isRenamed = rest[0]?.key === "rename" && BEFORE_NEW_NAME.has(rest[1]?.key ?? "");
  const { table } = declareTable(tokens, start, sql, isRenamed);
  if (isRenamed) carryColumns(table, declareTable(rest, 2, sql).table, sql);
  else if (verb === "alter") for (const action of commaSeparated(rest)) readAction(action, table, sql);
  else {
    const query = rest.findIndex(({ key }) => key === "select" || key === "with");
    const list = rest.slice(0, query < 0 ? undefined : query).find(({ kind }) => kind === "group");
    if (query >= 0) readQuery(rest.slice(query), sql);
    if (/^(select|with)$/.test(list?.inside[0]?.key ?? "")) readQuery(list?.inside ?? [], sql);
    else if (!rest.slice(0, 2).some(({ key }) => key === "partition" || key === "as"))
      for (const item of commaSeparated(list?.inside)) readItem(item, table, sql);
  }
}

function declareTable(tokens: readonly Token[], start: number, sql: Sql, drops?: boolean) {
  const { parts, end } = pathAt(tokens, start);
  const table = tableOf(parts);
  if (table) sql.uses.push({ relation: "declares", table, line: parts.at(-1)?.line ?? 0, drops });
  return { table, end };
}

/** SQLite changes a table by making another and renaming that. */
function carryColumns(from: string | undefined, table: string | undefined, { uses }: Sql): void {
  for (const use of uses.slice(-MOST_USES_BACK))
    if (table && use.table === from && use.column && use.relation === "declares" && !use.drops)
      uses.push({ ...use, table });
}

function declareColumn(token: Token | undefined, table: string | undefined, sql: Sql, drops?: boolean): void {
  if (table && (token?.kind === "word" || token?.kind === "name"))
    sql.uses.push({ relation: "declares", table, column: token.text, line: token.line, drops });
}

/** `table (columns)`, after ON or REFERENCES. */
function readReference(tokens: readonly Token[], start: number, sql: Sql, hasColumns = true): void {
  const { parts, end } = pathAt(tokens, start);
  const table = tableOf(parts);
  if (!table) return;
  sql.uses.push({ relation: "reads", table, line: parts.at(-1)?.line ?? 0 });
  if (hasColumns) readListed(tokens[tokens[end]?.key === "using" ? end + 2 : end], table, sql);
}

function readListed(list: Token | undefined, table: string | undefined, sql: Sql): void {
  const scope = newScope();
  scope.sources.set("", table);
  readColumns(list?.inside ?? [], sql, scope);
}

/** A column's definition or a constraint. `key text` is a column, and `KEY name (a, b)` is not. */
function readItem(item: readonly Token[], table: string | undefined, sql: Sql): void {
  const list = item.find(({ kind }) => kind === "group");
  const isIndex = OTHER_PARTS.has(item[0]?.key ?? "") && (isName(list?.inside[0]) || item[2]?.key === "type");
  if (isIndex || CONSTRAINTS.has(item[0]?.key ?? "")) readListed(list, table, sql);
  else declareColumn(item[0], table, sql);
  const references = item.findIndex(({ key }) => key === "references");
  if (references > 0) readReference(item, references + 1, sql);
}

function readAction(action: readonly Token[], table: string | undefined, sql: Sql): void {
  const verb = action[0]?.key;
  const subject = action.slice(after(action, 1, BEFORE_COLUMN));
  const [first, second, third] = subject;
  if (verb === "add") {
    for (const item of first?.kind === "group" ? commaSeparated(first.inside) : [subject]) readItem(item, table, sql);
    return;
  }
  const isOther =
    action[1]?.key !== "column" && (CONSTRAINTS.has(first?.key ?? "") || OTHER_PARTS.has(first?.key ?? ""));
  if (isOther) return;
  if (verb === "drop" || verb === "alter" || verb === "modify")
    declareColumn(first, table, sql, verb === "drop" || undefined);
  if (verb !== "rename" && verb !== "change") return;
  const renamed = verb === "rename" ? third : second;
  if (renamed && renamed.text !== first?.text) declareColumn(first, table, sql, true);
  declareColumn(renamed, table, sql);
}
