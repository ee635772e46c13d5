// The mirrored stores as PostgreSQL holds them. Each commit has a revision, and stamps the rows that it changed with it.
import { CHANNELS, type Query } from "./messages.ts";
import type { Changes, Snapshot } from "./mirror.ts";
import { FORMAT } from "./schema.ts";
import type { StoredRow } from "./tables.ts";

/** A deleted row is remembered for so many revisions. A replica that is further behind reads its stores whole. */
const REMEMBERED = 10_000;
const FORGET_EVERY = 1000;
/** In place of a revision: so far behind that a store is read whole. */
export const NOTHING_YET = -REMEMBERED - 1;

export type ChangedRow = Omit<Snapshot, "rows"> & { store: string; format: number } & (StoredRow | { table: null });

/** One statement, so that all stores are as of one revision. `since` has the revision that each is known at. */
export function changesSince(since: Record<string, number>): Query {
  const isWhole = `known.value::bigint < meta.revision - ${REMEMBERED}`;
  const sql = `
    SELECT meta.revision, format, known.key AS store, version, ${isWhole} AS "isWhole", "table", rows.key, content
    FROM (SELECT * FROM meta LIMIT 1) meta CROSS JOIN json_each_text($1) known JOIN stores ON name = known.key
    LEFT JOIN LATERAL (
      SELECT * FROM rows
      WHERE store = name AND revision > CASE WHEN ${isWhole} THEN -1 ELSE known.value::bigint END OFFSET 0
    ) rows ON true`;
  return { sql, values: [JSON.stringify(since)] };
}

/** The answer to `changesSince`, by store. A newer format makes every store's version too high. */
export function snapshotsOf(changed: readonly ChangedRow[]): Map<string, Snapshot> {
  const snapshots = new Map<string, Snapshot>();
  for (const row of changed) {
    const version = row.format > FORMAT ? Infinity : row.version;
    const snapshot = snapshots.get(row.store) ?? { revision: row.revision, version, isWhole: row.isWhole, rows: [] };
    snapshots.set(row.store, snapshot);
    if (row.table !== null) snapshot.rows.push(row);
  }
  return snapshots;
}

export function saving(store: string, { rows, definition }: Changes, revision: number): Query[] {
  const save = {
    sql: `INSERT INTO rows SELECT $1, "table", key, $2, content
          FROM unnest($3::text[], $4::text[], $5::text[]) AS given ("table", key, content)
          ON CONFLICT (store, "table", key) DO UPDATE SET revision = excluded.revision, content = excluded.content`,
    values: [store, revision, rows.map(({ table }) => table), rows.map(({ key }) => key), rows.map((r) => r.content)],
  };
  if (!definition) return [save];
  const define = {
    sql: `INSERT INTO stores VALUES ($1, $2, $3)
          ON CONFLICT (name) DO UPDATE SET version = excluded.version, definition = excluded.definition`,
    values: [store, definition.version, definition.script],
  };
  const clear = { sql: "UPDATE rows SET content = NULL, revision = $2 WHERE store = $1", values: [store, revision] };
  return [define, clear, save];
}

/** The statements that make a revision the current one, and tell every process of it once they commit. */
export function announcing(revision: number): string {
  const forget = `DELETE FROM rows WHERE content IS NULL AND revision <= ${revision - REMEMBERED};`;
  const announce = `UPDATE meta SET revision = ${revision}; NOTIFY ${CHANNELS.changes}, '${revision}';`;
  return revision % FORGET_EVERY === 0 ? forget + announce : announce;
}
