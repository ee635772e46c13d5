// Reads SELECT, INSERT, UPDATE, DELETE and MERGE in two passes: first the tables and their aliases, then the columns.

import { wordSet } from "../../base/words.ts";
import { after, commaSeparated, isName, pathAt, splitAt, type Token } from "./tokens.ts";
import { type Sql, type SqlUse, tableOf } from "./uses.ts";

export interface Scope {
  outer?: Scope;
  /** By alias or name, in lower case. A subquery or a function has no table. */
  sources: Map<string, string | undefined>;
  /** The names that WITH gives. */
  derived: Set<string>;
  /** The table that is written. */
  target?: string;
  /** It may have sources that the text does not show. */
  isOpen: boolean;
  /** The table of a qualifier that is no source. */
  guess?(qualifier: string): string | undefined;
}

export const newScope = (outer?: Scope): Scope => ({ outer, sources: new Map(), derived: new Set(), isOpen: false });

const QUERIES = wordSet("select with insert update delete");
const UNRESERVED_VERBS = wordSet("truncate merge replace copy");
const SET_OPERATORS = wordSet("union intersect except");
const CLAUSES = wordSet(
  "select from where prewhere group having order limit offset returning set values window on for",
);
const BEFORE_TABLE = wordSet("only lateral table ignore low_priority or replace rollback abort fail fetch");
const BEFORE_ITEMS = wordSet("distinct all");
/** What follows one of these is a type, an alias or a name of another kind. */
const NAMES_NO_COLUMN = wordSet("as :: collate over window constraint nulls of index end at for");
const BEFORE_COLUMN = wordSet("select distinct returning , where and or not by set");
const AFTER_COLUMN = wordSet(", from as = < > <= >= <> != is in like ilike between asc desc");

const isQuery = ({ inside }: Token): boolean =>
  QUERIES.has(inside[0]?.key ?? "") || (inside[0] !== undefined && isQuery(inside[0]));

export function readQuery(tokens: readonly Token[], sql: Sql, outer?: Scope): void {
  const shared = newScope(outer);
  const body = tokens.slice(tokens[0]?.key === "with" ? readWith(tokens, sql, shared) : 0);
  for (const part of splitAt(body, ({ key }) => SET_OPERATORS.has(key))) {
    const scope = newScope(shared);
    const inserted = part.some(({ key }) => key === "into") && part[0]?.key !== "select";
    const select = inserted ? part.findIndex(({ key }) => key === "select") : -1;
    if (select < 0) {
      readColumns(readSources(part, sql, scope), sql, scope, outer === undefined);
      continue;
    }
    // What is inserted is a query of its own, between the table and what happens on a conflict.
    const resumes = ({ key }: Token, at: number) =>
      at > select && (key === "returning" || (key === "on" && /^(conflict|duplicate)$/.test(part[at + 1]?.key ?? "")));
    const rest = part.some(resumes) ? part.findIndex(resumes) : part.length;
    readColumns(readSources([...part.slice(0, select), ...part.slice(rest)], sql, scope), sql, scope);
    const inner = newScope(shared);
    readColumns(readSources(part.slice(select, rest), sql, inner), sql, inner);
  }
}

/** Gives the position of the query itself. */
function readWith(tokens: readonly Token[], sql: Sql, scope: Scope): number {
  const end = tokens.findIndex(({ key }, at) => at > 0 && (QUERIES.has(key) || key === "merge"));
  const isRecursive = tokens[1]?.key === "recursive";
  for (const item of commaSeparated(tokens.slice(isRecursive ? 2 : 1, end < 0 ? undefined : end))) {
    const name = item[0]?.text.toLowerCase() ?? "";
    const body = item.at(-1)?.inside ?? [];
    // SQL Server recurses without saying so.
    if (isRecursive || body.some(({ key }) => key === "union")) scope.derived.add(name);
    readQuery(body, sql, scope);
    scope.derived.add(name);
  }
  return end < 0 ? tokens.length : end;
}

function isDerived(name: string, scope: Scope | undefined): boolean {
  return scope !== undefined && (scope.derived.has(name) || isDerived(name, scope.outer));
}

function holderOf(alias: string, scope: Scope | undefined): Scope | undefined {
  return !scope || scope.sources.has(alias) ? scope : holderOf(alias, scope.outer);
}

/** Puts the tables in the scope, and gives the other tokens. */
export function readSources(tokens: readonly Token[], sql: Sql, scope: Scope): Token[] {
  const rest: Token[] = [];
  const verb = tokens[0]?.key;
  let clause = "";
  let written: SqlUse | undefined;

  const source = (start: number, relation: "reads" | "writes"): number => {
    const first = after(tokens, start, BEFORE_TABLE);
    const token = tokens[first];
    const { parts, end } = pathAt(tokens, first);
    const isGroup = token?.kind === "group";
    if (!isGroup && !isName(token) && token?.kind !== "hole" && token?.key !== "order") {
      scope.isOpen = true;
      return first;
    }
    if (isGroup && !isQuery(token))
      rest.push(...readSources([{ ...token, kind: "word", key: "from" }, ...token.inside], sql, scope));
    const isCalled = !isGroup && relation === "reads" && tokens[end]?.kind === "group";
    let next = isGroup ? first + 1 : end + Number(isCalled);
    if (isCalled || (isGroup && isQuery(token))) rest.push(tokens[next - 1] as Token);
    const head = token?.text.toLowerCase() ?? "";
    // JPQL joins `owner.pets`.
    const isPath = parts.length > 1 ? holderOf(head, scope) !== undefined : isDerived(head, scope);
    const table = isCalled || isPath ? undefined : tableOf(parts);
    if (tokens[next]?.key === "as") next++;
    const alias = (isName(tokens[next]) ? tokens[next++] : parts.at(-1))?.text.toLowerCase() ?? "";
    // In `UPDATE o SET … FROM orders o`, the first was only an alias.
    if (written && table && alias === written.table.toLowerCase() && table.toLowerCase() !== alias) {
      written.table = table;
      scope.target = table;
    }
    scope.sources.set(alias, table);
    sql.aliases.push([alias, table]);
    if (table) sql.uses.push({ relation, table, line: parts.at(-1)?.line ?? 0 });
    if (table && relation === "writes") {
      scope.target = table;
      written = sql.uses.at(-1);
    }
    return next;
  };
  const columnList = (at: number): number => {
    const list = tokens[at];
    if (list?.kind !== "group" || isQuery(list)) return at;
    for (const [column, more] of commaSeparated(list.inside)) {
      if (scope.target && !more && (column?.kind === "word" || column?.kind === "name"))
        sql.uses.push({ relation: "writes", table: scope.target, column: column.text, line: column.line });
    }
    return at + 1;
  };

  for (let at = 0; at < tokens.length; ) {
    const token = tokens[at++] as Token;
    const { key } = token;
    const isComparison = key === "from" && tokens[at - 2]?.key === "distinct";
    if (CLAUSES.has(key) && !isComparison) clause = key;
    if (at > 1 || !UNRESERVED_VERBS.has(key)) rest.push(token);
    if (token.kind === "hole" && (clause === "from" || clause === "on")) scope.isOpen = true;
    else if (key === "from" && !isComparison) at = source(at, verb === "delete" && !scope.target ? "writes" : "reads");
    else if (key === "join" || key === "apply" || (key === "," && clause === "from")) at = source(at, "reads");
    else if (key === "using" && tokens[at]?.kind !== "group") at = source(at, "reads");
    else if (at === 1 && (key === "update" || key === "truncate")) at = source(at, "writes");
    else if (key === "insert" && verb === "merge") at = columnList(at);
    else if (key === "into" && verb !== "select" && clause === "") at = columnList(source(at, "writes"));
    else if (key === "copy" && at === 1) {
      columnList(source(at, tokens.some((one) => one.key === "from") ? "writes" : "reads"));
      break;
    }
  }
  return rest;
}

/** `isResult` says that its items are what the caller gets. */
export function readColumns(tokens: readonly Token[], sql: Sql, scope: Scope, isResult = false): void {
  const given = new Set<string>();
  const tables = [...new Set(scope.sources.values())];
  let clause = "";
  let position = 0;

  const walk = (list: readonly Token[], isTop: boolean): void => {
    for (let at = 0; at < list.length; at++) {
      const token = list[at] as Token;
      const before = list[at - 1];
      if (isTop && (CLAUSES.has(token.key) || token.key === "into")) {
        clause = token.key;
        position = 0;
      }
      if (isTop && token.key === "update" && before?.key === "key") clause = "set";
      if (isTop && token.key === ",") position++;
      if (token.kind === "group") {
        if (isQuery(token)) readQuery(token.inside, sql, scope);
        else if (clause !== "values" || token.inside.some(({ kind }) => kind === "group")) walk(token.inside, false);
      }
      if (token.kind === "group" || token.kind === "mark") continue;
      const { parts, end } = pathAt(list, at);
      at = Math.max(at, end - 1);
      const next = list[end];
      if (parts.length === 0 || next?.kind === "group" || clause === "into" || clause === "values") continue;
      const isAlias = NAMES_NO_COLUMN.has(before?.key ?? "") || (parts.length === 1 && endsValue(before));
      if (isAlias) given.add(token.text.toLowerCase());
      if (isAlias || (parts.length === 1 && (!isName(token) || next?.kind === "value"))) continue;

      const startsItem =
        isTop && (before?.key === "," || before?.key === clause || BEFORE_ITEMS.has(before?.key ?? ""));
      const isSet = clause === "set" && (startsItem || before?.key === "update") && next?.key === "=";
      const relation = isSet ? "writes" : "reads";
      const isListed = isResult && startsItem && (clause === "select" || clause === "returning");
      const name = isListed ? outputName(parts, list, end) : undefined;
      const output = name ? { position, name } : undefined;
      if (parts.length > 1) {
        const use = qualified(parts, scope);
        if (use) sql.uses.push({ ...use, relation, output });
        continue;
      }
      const key = token.text.toLowerCase();
      if (scope.sources.has(key) && !isSet && !tables.some((table) => table?.toLowerCase() === key)) continue;
      if (given.has(key) && /^(order|group|having)$/.test(clause)) continue;
      // A word in any other place may be a variable, or a keyword of some dialect.
      const isPlaced = isTop && BEFORE_COLUMN.has(before?.key ?? ",") && AFTER_COLUMN.has(next?.key ?? ",");
      const isAlone = tables.length === 1 && !scope.isOpen && !hasOuterSources(scope.outer);
      const isCertain = isSet ? tables.length === 1 : isPlaced && isAlone;
      const candidates = isSet || clause === "returning" ? [scope.target] : tables;
      for (const table of candidates)
        if (table)
          sql.uses.push({ relation, table, column: token.text, line: token.line, tentative: !isCertain, output });
    }
  };
  walk(tokens, true);
}

const endsValue = (token: Token | undefined): boolean =>
  token !== undefined && (isName(token) || token.kind === "group" || token.kind === "value");

const hasOuterSources = (scope: Scope | undefined): boolean =>
  scope !== undefined && (scope.sources.size > 0 || hasOuterSources(scope.outer));

/** Undefined if the column is only a part of an expression. */
function outputName(parts: readonly Token[], tokens: readonly Token[], end: number): string | undefined {
  const next = tokens[end];
  if (!next || next.key === "," || next.key === "from") return parts.at(-1)?.text;
  const alias = next.key === "as" ? tokens[end + 1] : next;
  return isName(alias) ? alias?.text : undefined;
}

/** `alias.column`, `schema.table.column` or `alias.column.field`. */
function qualified(parts: readonly Token[], scope: Scope): Omit<SqlUse, "relation"> | undefined {
  const keys = parts.map(({ text }) => text.toLowerCase());
  const known = keys.slice(0, -1).findIndex((key) => holderOf(key, scope));
  const at = known < 0 ? parts.length - 2 : known;
  const [qualifier, column] = parts.slice(at) as [Token, Token];
  if ([qualifier, column].some(({ kind }) => kind === "hole" || kind === "value")) return undefined;
  const key = keys[at] as string;
  const table = known < 0 ? guessOf(scope)?.(qualifier.text) : holderOf(key, scope)?.sources.get(key);
  return table ? { table, column: column.text, line: column.line, tentative: known < 0 } : undefined;
}

const guessOf = (scope: Scope | undefined): Scope["guess"] => scope && (scope.guess ?? guessOf(scope.outer));
