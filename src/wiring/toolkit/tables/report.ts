import type { SqlUse } from "../../sql/uses.ts";
import type { Found, Target, TextFound } from "../found.ts";
import type { Term } from "../term.ts";

export type TermRule = (term: Term, found: Found) => void;
export type TableUse = Omit<SqlUse, "line" | "output">;

export function report(found: TextFound, use: TableUse, handler?: Target): void {
  const { relation, table, column, drops, tentative } = use;
  const details = { handler, drops: drops || undefined, tentative: tentative || undefined };
  if (column === undefined) found.named(relation, "table", table, details);
  else if (column && table) found.named(relation, "column", `${table}.${column}`, details);
}

/** A file of seed data names one table on thousands of lines. */
const MOST_REPEATS = 40;

/** The uses of SQL whose first line is the one where `found` stands. */
export function reportSql(found: TextFound, uses: readonly SqlUse[]): void {
  const counts = new Map<string, number>();
  for (const use of uses) {
    const key = `${use.relation} ${use.table} ${use.column}`;
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    if (count < MOST_REPEATS || use.relation === "declares") report(found.at(found.line + use.line), use);
  }
}
