// Reads SELECT, INSERT, UPDATE, DELETE and MERGE in two passes: first the tables and their aliases, then the columns.

import { wordSet } from "../../base/words.ts";
import { CLAUSES, holderOf, isQuery, newScope, QUERIES, readSources, type Scope } from "./sources.ts";
import { commaSeparated, isName, pathAt, splitAt, type Token } from "./tokens.ts";
import type { Sql, SqlUse } from "./uses.ts";

const SET_OPERATORS = wordSet("union intersect except");
const BEFORE_ITEMS = wordSet("distinct all");
/** What follows one of these is a type, an alias or a name of another kind. */
const NAMES_NO_COLUMN = wordSet("as :: collate over window constraint nulls of index end at for");
const BEFORE_COLUMN = wordSet("select distinct returning , where and or not by set");
const AFTER_COLUMN = wordSet(", from as = < > <= >= <> != is in like ilike between asc desc");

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

/** `isResult` says that its items are what the caller gets. */
export function readColumns(tokens: readonly Token[], sql: Sql, scope: Scope, isResult = false): void {
  new ColumnReader(sql, scope, isResult).walk(tokens, true);
}

type Column = Omit<SqlUse, "relation">;

/** A name that may be a column's, in its surroundings. */
interface Candidate {
  parts: Token[];
  /** The key of the token before it. */
  before: string | undefined;
  next: Token | undefined;
  /** It stands in no parentheses. */
  isTop: boolean;
}

class ColumnReader {
  private readonly tables: (string | undefined)[];
  /** The names that the query itself gives, as in `count(*) AS total`. */
  private readonly aliases = new Set<string>();
  private clause = "";
  /** Of the current item in its clause. */
  private position = 0;

  constructor(
    private readonly sql: Sql,
    private readonly scope: Scope,
    private readonly isResult: boolean,
  ) {
    this.tables = [...new Set(scope.sources.values())];
  }

  walk(list: readonly Token[], isTop: boolean): void {
    for (let at = 0; at < list.length; ) {
      const token = list[at] as Token;
      if (isTop) this.followClause(token, list[at - 1]);
      if (token.kind === "group") this.group(token);
      at = token.kind === "group" || token.kind === "mark" ? at + 1 : this.path(list, at, isTop);
    }
  }

  private followClause({ key }: Token, before: Token | undefined): void {
    if (CLAUSES.has(key) || key === "into") {
      this.clause = key;
      this.position = 0;
    }
    // `ON DUPLICATE KEY UPDATE`
    if (key === "update" && before?.key === "key") this.clause = "set";
    if (key === ",") this.position++;
  }

  private group(group: Token): void {
    if (isQuery(group)) readQuery(group.inside, this.sql, this.scope);
    else if (this.clause !== "values" || group.inside.some(({ kind }) => kind === "group"))
      this.walk(group.inside, false);
  }

  /** Reads a word or `a.b.c`, and gives the position after it. */
  private path(list: readonly Token[], at: number, isTop: boolean): number {
    const token = list[at] as Token;
    const before = list[at - 1];
    const { parts, end } = pathAt(list, at);
    const next = list[end];
    if (parts.length === 0 || next?.kind === "group" || this.clause === "into" || this.clause === "values") return end;
    if (NAMES_NO_COLUMN.has(before?.key ?? "") || (parts.length === 1 && endsValue(before))) {
      this.aliases.add(token.text.toLowerCase());
    } else if (parts.length > 1 || (isName(token) && next?.kind !== "value")) {
      this.column({ parts, before: before?.key, next, isTop }, outputName(parts, list, end));
    }
    return end;
  }

  /** `name` is what it would be called in the result. */
  private column(candidate: Candidate, name: string | undefined): void {
    const { clause, position } = this;
    const { parts, before, next, isTop } = candidate;
    const startsItem = isTop && (before === "," || before === clause || BEFORE_ITEMS.has(before ?? ""));
    const isSet = clause === "set" && (startsItem || before === "update") && next?.key === "=";
    const relation = isSet ? "writes" : "reads";
    const isListed = this.isResult && startsItem && (clause === "select" || clause === "returning");
    const output = isListed && name ? { position, name } : undefined;
    const uses = parts.length > 1 ? qualified(parts, this.scope) : this.bare(candidate, isSet);
    for (const use of uses) this.sql.uses.push({ ...use, relation, output });
  }

  /** A name without a qualifier may be of any table of the query. It is certain only where there is one. */
  private bare({ parts, before, next, isTop }: Candidate, isSet: boolean): Column[] {
    const { clause, scope, tables } = this;
    const { text: column, line } = parts[0] as Token;
    const key = column.toLowerCase();
    // The `u` of `SELECT u FROM users u` is a whole row.
    if (scope.sources.has(key) && !isSet && !tables.some((table) => table?.toLowerCase() === key)) return [];
    if (this.aliases.has(key) && /^(order|group|having)$/.test(clause)) return [];
    // A word in any other place may be a variable, or a keyword of some dialect.
    const isPlaced = isTop && BEFORE_COLUMN.has(before ?? ",") && AFTER_COLUMN.has(next?.key ?? ",");
    const isCertain = tables.length === 1 && (isSet || (isPlaced && !scope.isOpen && !hasOuterSources(scope.outer)));
    const owners = isSet || clause === "returning" ? [scope.target] : tables;
    return owners.flatMap((table) => (table ? { table, column, line, tentative: !isCertain } : []));
  }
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
function qualified(parts: readonly Token[], scope: Scope): Column[] {
  const keys = parts.map(({ text }) => text.toLowerCase());
  const known = keys.slice(0, -1).findIndex((key) => holderOf(key, scope));
  const at = known < 0 ? parts.length - 2 : known;
  const [qualifier, column] = parts.slice(at) as [Token, Token];
  if ([qualifier, column].some(({ kind }) => kind === "hole" || kind === "value")) return [];
  const key = keys[at] as string;
  const table = known < 0 ? guessOf(scope)?.(qualifier.text) : holderOf(key, scope)?.sources.get(key);
  return table ? [{ table, column: column.text, line: column.line, tentative: known < 0 }] : [];
}

const guessOf = (scope: Scope | undefined): Scope["guess"] => scope && (scope.guess ?? guessOf(scope.outer));
