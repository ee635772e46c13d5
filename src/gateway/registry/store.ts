import { randomUUID } from "node:crypto";
import { contentHash } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import { isJsonObject, parseJson } from "../../base/json.ts";
import type { Database } from "../../base/sqlite.ts";
import { openState } from "../../base/state.ts";
import type { Access, Operation } from "../../idl/operation.ts";
import type { JsonSchema } from "../../idl/schema.ts";
import type { RegistryChange, ServerRecord, ServerState } from "./state.ts";

// Definitions are named by their hash and never change, so a version is small and a pin cannot drift.
const MIGRATIONS = [
  `CREATE TABLE definitions (hash TEXT PRIMARY KEY, summary TEXT NOT NULL, definition TEXT NOT NULL);
   CREATE TABLE servers (
     name TEXT PRIMARY KEY, stamp TEXT NOT NULL, version INTEGER NOT NULL, state TEXT NOT NULL, findings TEXT NOT NULL
   );
   CREATE INDEX stamps ON servers (name, stamp);
   CREATE TABLE versions (
     server TEXT NOT NULL, version INTEGER NOT NULL, time TEXT NOT NULL, actor TEXT NOT NULL, action TEXT NOT NULL,
     summary TEXT NOT NULL, state TEXT, PRIMARY KEY (server, version)
   );
   CREATE TABLE health (server TEXT PRIMARY KEY, status TEXT, detail TEXT, since TEXT, beat TEXT);`,
];

/** What lists and searches need of a definition. */
export interface Summary {
  access: Access;
  description: string;
}

interface ServerRow {
  name: string;
  version: number;
  state: string;
  findings: string;
}

/** JSON that is the same for equal values. Servers list keys, and the names in `required`, in no fixed order. */
export function canonicalJson(value: unknown, indent?: number): string {
  const sorted = (key: string, inner: unknown) => {
    if (key === "required" && Array.isArray(inner)) return inner.toSorted();
    return isJsonObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner;
  };
  return JSON.stringify(value, sorted, indent) ?? "";
}

const hashes = new WeakMap<Operation, string>();

export function hashOf(definition: Operation): string {
  const hash = hashes.get(definition) ?? contentHash(canonicalJson(definition));
  hashes.set(definition, hash);
  return hash;
}

/** state/registry.db. */
export class RegistryStore {
  readonly db: Database;

  constructor(home: Home) {
    this.db = openState(home, "registry", MIGRATIONS);
  }

  /** Each server's stamp, which changes with every write to it. */
  stamps(): Map<string, string> {
    return new Map(this.db.tuples<[string, string]>("name, stamp", "(SELECT name, stamp FROM servers ORDER BY name)"));
  }

  record(name: string): ServerRecord | undefined {
    return this.db.all<ServerRow>("SELECT * FROM servers WHERE name = ?", name).map(toRecord)[0];
  }

  records(): ServerRecord[] {
    return this.db.all<ServerRow>("SELECT * FROM servers ORDER BY name").map(toRecord);
  }

  /** The servers whose last version removed them, as they were before, each with who did it. */
  removed(): (ServerRecord & { by: string })[] {
    const rows = this.db.all<ServerRow & { by: string }>(
      `SELECT gone.server AS name, gone.version, gone.actor AS "by", last.state, '{}' AS findings
       FROM versions gone JOIN versions last ON last.server = gone.server AND last.version = gone.version - 1
       WHERE gone.action = 'remove' AND gone.version = (SELECT max(version) FROM versions WHERE server = gone.server)`,
    );
    return rows.map((row) => ({ ...toRecord(row), by: row.by }));
  }

  save({ name, version, state, findings }: ServerRecord): void {
    const values = [name, randomUUID(), version, JSON.stringify(state), JSON.stringify(findings)];
    this.db.run("INSERT OR REPLACE INTO servers VALUES (?, ?, ?, ?, ?)", ...values);
  }

  remove(name: string): void {
    this.db.run("DELETE FROM servers WHERE name = ?", name);
    this.db.run("DELETE FROM health WHERE server = ?", name);
  }

  lastVersion(name: string): number {
    return this.db.column<number | null>("SELECT max(version) FROM versions WHERE server = ?", name)[0] ?? 0;
  }

  lastRemoval(name: string): number {
    const sql = "SELECT max(version) FROM versions WHERE server = ? AND action = 'remove'";
    return this.db.column<number | null>(sql, name)[0] ?? 0;
  }

  addVersion({ server, version, time, by, action, summary }: RegistryChange, state: ServerState | undefined): void {
    const values = [server, version, time, by, action, summary, state ? JSON.stringify(state) : null];
    this.db.run("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)", ...values);
  }

  /** Newest first. */
  history(name: string): RegistryChange[] {
    const columns = `server, version, time, actor AS "by", action, summary`;
    return this.db.all(`SELECT ${columns} FROM versions WHERE server = ? ORDER BY version DESC`, name);
  }

  /** Undefined also for the version that removed the server. */
  stateAt(name: string, version: number): ServerState | undefined {
    const sql = "SELECT state FROM versions WHERE server = ? AND version = ?";
    const [state] = this.db.column<string | null>(sql, name, version);
    return state ? JSON.parse(state) : undefined;
  }

  saveDefinitions(definitions: readonly Operation[]): void {
    const rows = definitions.map((definition) => {
      const { access, description } = definition;
      return [hashOf(definition), JSON.stringify({ access, description }), JSON.stringify(definition)];
    });
    this.db.insertRows("INSERT OR IGNORE INTO definitions", rows);
  }

  definition(hash: string): Operation {
    const [json = ""] = this.db.column<string>("SELECT definition FROM definitions WHERE hash = ?", hash);
    return parseJson(json) as Operation;
  }

  summaries(wanted: readonly string[]): Map<string, Summary> {
    return this.#byHash("json(summary)", wanted);
  }

  inputSchemas(wanted: readonly string[]): Map<string, JsonSchema> {
    return this.#byHash("definition -> '$.inputSchema'", wanted);
  }

  #byHash<Value>(column: string, wanted: readonly string[]): Map<string, Value> {
    // One row, because the driver's cost is by the row.
    const [json = "{}"] = this.db.column<string>(
      `SELECT json_group_object(hash, ${column}) FROM definitions WHERE hash IN (SELECT value FROM json_each(?))`,
      JSON.stringify(wanted),
    );
    return new Map(Object.entries(JSON.parse(json)));
  }
}

function toRecord({ name, version, state, findings }: ServerRow): ServerRecord {
  return { name, version, state: JSON.parse(state), findings: JSON.parse(findings) };
}
