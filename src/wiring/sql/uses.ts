import type { Token } from "./tokens.ts";

/** A table, or one of its columns, as a piece of SQL names it. */
export interface SqlUse {
  relation: "declares" | "reads" | "writes";
  table: string;
  column?: string;
  /** Counted from 0. */
  line: number;
  drops?: boolean;
  /** It is so only if the table has such a column, as for a bare name in a join. */
  tentative?: boolean;
  /** For a column that is by itself an item of the result: its position and name there. */
  output?: { position: number; name: string };
}

export interface Sql {
  uses: SqlUse[];
  /** Every alias, in lower case, with its table. That of a subquery has none. */
  aliases: [alias: string, table: string | undefined][];
}

const SYSTEM_SCHEMA = /^(information_schema|pg_catalog|performance_schema|sys|system|mysql)$/i;
const SYSTEM_TABLE = /^(pg_\w+|sqlite_\w+|dual)$/i;

/** The table that `schema.name` is, unless it is computed or the database's own. */
export function tableOf(parts: readonly Pick<Token, "kind" | "text">[]): string | undefined {
  const last = parts.at(-1);
  if (!last || last.kind === "hole" || last.kind === "value" || SYSTEM_TABLE.test(last.text)) return undefined;
  return SYSTEM_SCHEMA.test(parts.at(-2)?.text ?? "") ? undefined : last.text;
}
