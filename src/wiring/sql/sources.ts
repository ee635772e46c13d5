// Finds the tables of a query and their aliases, which make the scope that its columns are then read in.

import { wordSet } from "../../base/words.ts";
import { after, commaSeparated, isName, pathAt, type Token } from "./tokens.ts";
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

export const QUERIES = wordSet("select with insert update delete");
export const CLAUSES = wordSet(
  "select from where prewhere group having order limit offset returning set values window on for",
);
const UNRESERVED_VERBS = wordSet("truncate merge replace copy");
const BEFORE_TABLE = wordSet("only lateral table ignore low_priority or replace rollback abort fail fetch");

export const isQuery = ({ inside }: Token): boolean =>
  QUERIES.has(inside[0]?.key ?? "") || (inside[0] !== undefined && isQuery(inside[0]));

function isDerived(name: string, scope: Scope | undefined): boolean {
  return scope !== undefined && (scope.derived.has(name) || isDerived(name, scope.outer));
}

export function holderOf(alias: string, scope: Scope | undefined): Scope | undefined {
  return !scope || scope.sources.has(alias) ? scope : holderOf(alias, scope.outer);
}

/** Puts the tables in the scope, and gives the other tokens. */
export function readSources(tokens: readonly Token[], sql: Sql, scope: Scope): Token[] {
  return new SourceReader(tokens, sql, scope).read();
}

/** Each step takes a position among the tokens, and gives the one after what it has read. */
class SourceReader {
  private readonly rest: Token[] = [];
  private clause = "";
  private written: SqlUse | undefined;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly sql: Sql,
    private readonly scope: Scope,
  ) {}

  read(): Token[] {
    const { tokens } = this;
    for (let at = 0; at < tokens.length; ) {
      const token = tokens[at++] as Token;
      const isComparison = token.key === "from" && tokens[at - 2]?.key === "distinct";
      if (CLAUSES.has(token.key) && !isComparison) this.clause = token.key;
      if (at > 1 || !UNRESERVED_VERBS.has(token.key)) this.rest.push(token);
      if (token.kind === "hole" && (this.clause === "from" || this.clause === "on")) this.scope.isOpen = true;
      if (!isComparison) at = this.following(token.key, at);
    }
    return this.rest;
  }

  /** Reads the table that this word announces, if it does. */
  private following(word: string, at: number): number {
    const { tokens, clause } = this;
    const verb = tokens[0]?.key;
    if (word === "from") return this.source(at, verb === "delete" && !this.scope.target ? "writes" : "reads");
    if (word === "join" || word === "apply" || (word === "," && clause === "from")) return this.source(at, "reads");
    if (word === "using" && tokens[at]?.kind !== "group") return this.source(at, "reads");
    if (at === 1 && (word === "update" || word === "truncate")) return this.source(at, "writes");
    if (word === "insert" && verb === "merge") return this.columnList(at);
    if (word === "into" && verb !== "select" && clause === "") return this.columnList(this.source(at, "writes"));
    if (at > 1 || word !== "copy") return at;
    // The FROM of `COPY users FROM 'users.csv'` names a file.
    this.columnList(this.source(at, tokens.some(({ key }) => key === "from") ? "writes" : "reads"));
    return tokens.length;
  }

  /** A table, a subquery, a function's call or joins in parentheses, with its alias. */
  private source(start: number, relation: "reads" | "writes"): number {
    const { tokens, sql, scope } = this;
    const first = after(tokens, start, BEFORE_TABLE);
    const token = tokens[first];
    if (token?.kind === "group") {
      if (isQuery(token)) this.rest.push(token);
      else this.rest.push(...readSources([{ ...token, kind: "word", key: "from" }, ...token.inside], sql, scope));
      return this.alias(first + 1, undefined, undefined);
    }
    if (!token || (!isName(token) && token.kind !== "hole" && token.key !== "order")) {
      scope.isOpen = true;
      return first;
    }
    const { parts, end } = pathAt(tokens, first);
    const name = parts.at(-1);
    if (relation === "reads" && tokens[end]?.kind === "group") {
      this.rest.push(tokens[end]);
      return this.alias(end + 1, name, undefined);
    }
    const head = token.text.toLowerCase();
    // JPQL joins `owner.pets`.
    const isPath = parts.length > 1 ? holderOf(head, scope) !== undefined : isDerived(head, scope);
    const table = isPath ? undefined : tableOf(parts);
    const next = this.alias(end, name, table);
    if (table) sql.uses.push({ relation, table, line: name?.line ?? 0 });
    if (table && relation === "writes") {
      scope.target = table;
      this.written = sql.uses.at(-1);
    }
    return next;
  }

  /** Without an alias, a source goes by its own `name`. */
  private alias(start: number, name: Token | undefined, table: string | undefined): number {
    const { tokens, scope, written } = this;
    let at = tokens[start]?.key === "as" ? start + 1 : start;
    const alias = (isName(tokens[at]) ? tokens[at++] : name)?.text.toLowerCase() ?? "";
    // In `UPDATE o SET … FROM orders o`, the first was only an alias.
    if (written && table && alias === written.table.toLowerCase() && table.toLowerCase() !== alias) {
      written.table = table;
      scope.target = table;
    }
    scope.sources.set(alias, table);
    this.sql.aliases.push([alias, table]);
    return at;
  }

  /** The `(name, email)` of `INSERT INTO users (name, email)`. */
  private columnList(at: number): number {
    const list = this.tokens[at];
    if (list?.kind !== "group" || isQuery(list)) return at;
    const table = this.scope.target;
    for (const [column, more] of commaSeparated(list.inside)) {
      if (table && !more && (column?.kind === "word" || column?.kind === "name"))
        this.sql.uses.push({ relation: "writes", table, column: column.text, line: column.line });
    }
    return at + 1;
  }
}
