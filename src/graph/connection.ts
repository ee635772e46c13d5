import type { Database } from "../base/sqlite.ts";

const connections = new WeakMap<object, Database>();

export function connect(catalog: { identity: string }, db: Database): void {
  connections.set(catalog, db);
}

/**
 * The database behind a catalogue. Only graph/ and the indexer's writers name the graph's tables in SQL; search/ and
 * wiki/ reach their own tables by it. Its rows know nothing of hidden repositories until they pass the catalogue.
 */
export function connectionOf(catalog: { identity: string }): Database {
  return connections.get(catalog) as Database;
}
