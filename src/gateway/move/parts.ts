// What a move takes along, and what both of its directions share.
import { existsSync, readdirSync } from "node:fs";
import type { Home } from "../../base/home.ts";
import type { SharedState } from "../../base/postgres/shared-state.ts";
import { SIGN_INS_STORE } from "../../base/state.ts";
import { AUDIT_STORE } from "../guard/audit-log.ts";
import { UNSENT_STORE } from "../guard/audit-writers.ts";
import { MASKS_STORE } from "../guard/masking/tags.ts";
import { RATES_STORE } from "../guard/rate-limit.ts";
import type { Shelf } from "../results/shelves.ts";

export const ROWS_AT_ONCE = 2000;
/** These have tables of their own in PostgreSQL. Every other database is moved as it describes itself. */
export const CALL_STORES = [AUDIT_STORE, RATES_STORE, MASKS_STORE];

/** How many rows of each store were copied; also of `files` and `results`. */
export type Copied = Record<string, number>;

/** The entries of state/ that belong to the home itself, whatever the backend. */
const STAYS = new RegExp(String.raw`^(format|locks|${UNSENT_STORE.name}\.db.*)$`);

export const movedEntries = ({ stateDir }: Home) =>
  existsSync(stateDir) ? readdirSync(stateDir, { withFileTypes: true }).filter(({ name }) => !STAYS.test(name)) : [];

/** Starting a server makes tables and a sign-in link, which are nobody's data. */
export function holdsData(state: SharedState): boolean {
  const sql = `SELECT 1 WHERE EXISTS (SELECT FROM rows WHERE store <> $1 AND content IS NOT NULL)
               OR EXISTS (SELECT FROM entries) OR EXISTS (SELECT FROM masked)`;
  return state.queryNow({ sql, values: [SIGN_INS_STORE] }).length > 0;
}

export async function copyResults(from: Shelf, to: Shelf): Promise<number> {
  const results = await from.list();
  for (const { name, written } of results) {
    const content = await from.read(name);
    if (content) await to.write(name, content, written);
  }
  return results.length;
}
