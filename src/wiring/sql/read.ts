// The tables and columns that SQL names. There is no grammar: what is not understood is passed over, so a fragment or an
// unknown dialect gives fewer uses.

import { wordSet } from "../../base/words.ts";
import { readDefinition } from "./definitions.ts";
import { readColumns, readQuery } from "./queries.ts";
import { newScope, readSources } from "./sources.ts";
import { splitAt, type Token, tokensOf } from "./tokens.ts";
import type { Sql } from "./uses.ts";

const DEFINES = wordSet("create alter drop rename");
const QUERIES = wordSet("select with insert replace update delete merge truncate copy");
/** After one of these, a verb is a part of the same statement: `ON DELETE`, `FOR UPDATE`, `UNION SELECT`. */
const CONTINUES = wordSet("on for do key or before after of grant revoke , as union all distinct except intersect");
const ENDS = wordSet("; go begin loop");
const CHANGES_ROWS = wordSet("insert update delete");

/** Whole statements. `guess` gives the table of an alias that none of them has. */
export function readSql(text: string, guess?: (qualifier: string) => string | undefined): Sql {
  const sql: Sql = { uses: [], aliases: [] };
  const pieces = splitAt(tokensOf(text), ({ key }) => ENDS.has(key));
  for (const statement of pieces.flatMap(statementsIn)) {
    const start = sql.uses.length;
    if (DEFINES.has(statement[0]?.key ?? "")) readDefinition(statement, sql);
    else readQuery(statement, sql);
    if (!guess || !statement.some(({ kind }) => kind === "hole")) continue;
    // A hole may hold the joins that give further aliases.
    const own = new Set(sql.uses.slice(start).map(({ table }) => table));
    const more: Sql = { uses: [], aliases: [] };
    readQuery(statement, more, { ...newScope(), guess });
    for (const use of more.uses) if (use.tentative && !own.has(use.table)) sql.uses.push(use);
  }
  return sql;
}

/** A condition, an ordering, a join or a list of columns. Bare names are taken for columns of `table`. */
export function readFragment(
  text: string,
  table: string | undefined,
  guess: (qualifier: string) => string | undefined,
): Sql {
  const sql: Sql = { uses: [], aliases: [] };
  const scope = { ...newScope(), guess };
  const tokens = tokensOf(text);
  const rest = tokens.some(({ key }) => key === "join" || key === "from") ? readSources(tokens, sql, scope) : tokens;
  if (table) scope.sources.set(table.toLowerCase(), table);
  scope.isOpen ||= !table;
  readColumns(rest, sql, scope);
  return sql;
}

/** Not every dialect ends a statement with a semicolon, and procedures put words of their own around them. */
function statementsIn(tokens: readonly Token[]): Token[][] {
  const statements: Token[][] = [];
  let current: Token[] | undefined;
  let hasBody = false;
  for (const [at, token] of tokens.entries()) {
    const { key } = token;
    const verb = current?.[0]?.key;
    const before = tokens[at - 1]?.key ?? "";
    const next = tokens[at + 1];
    let starts = false;
    if (!current) starts = (DEFINES.has(key) || QUERIES.has(key)) && (before === "as" || !CONTINUES.has(before));
    else if (CONTINUES.has(before) || verb === "merge") starts = false;
    else if (DEFINES.has(key)) starts = key === "create" || next?.key === "table";
    else if (CHANGES_ROWS.has(key)) starts = (verb !== "with" || hasBody) && verb !== "alter" && next?.kind !== "group";
    else if (key === "with") starts = hasBody && tokens[at + 2]?.key === "as" && !DEFINES.has(verb ?? "");
    else if (key === "select") starts = hasBody && !DEFINES.has(verb ?? "");
    if (starts) {
      current = [];
      hasBody = false;
      statements.push(current);
    }
    hasBody ||= key === "select" || key === "values" || key === "update" || key === "delete";
    if (current) current.push(token);
    else if (token.kind === "group") statements.push(...statementsIn(token.inside).slice(0, 1));
  }
  return statements;
}
