import type { Reading } from "../upstreams/adapter.ts";
import type { Source } from "../upstreams/source.ts";
import { takeReading } from "./review.ts";
import { checkActor, noSuchServer } from "./rules.ts";
import type { Actor, RecordedChange, RegistryChange, ServerRecord, ServerState } from "./state.ts";
import { hashOf, type RegistryStore } from "./store.ts";
import { namedTools, noteGivenNames } from "./tool-names.ts";

export interface RegistryHooks {
  read(server: string, source: Source): Promise<Reading>;
  /** Whether the settings hold credentials under this name. */
  hasCredentials(server: string): boolean;
  isToolset(name: string): boolean;
  /** Another server takes the name of the one that this version removed. */
  onReused(server: string, removal: number): void;
  /** Inside the change's transaction. */
  onChange(change: RecordedChange): void;
  /** After any write, a new version or not. */
  onWritten(): void;
}

/** How a change to the registry is written: in a transaction, as a version, and on record. */
export class Journal {
  #openBatches = 0;

  constructor(
    readonly store: RegistryStore,
    readonly hooks: RegistryHooks,
  ) {}

  record(name: string): ServerRecord {
    const record = this.store.record(name);
    if (!record) throw noSuchServer(name, this.store.stamps().keys());
    return record;
  }

  batch<Result>(work: () => Result): Result {
    this.#openBatches++;
    try {
      return this.store.db.transaction(work);
    } finally {
      if (--this.#openBatches === 0) this.hooks.onWritten();
    }
  }

  takeReading(record: ServerRecord, reading: Reading): string {
    const tools = namedTools(record, reading);
    const stored = new Set(record.state.tools.map(({ hash }) => hash));
    this.store.saveDefinitions(tools.filter((tool) => !stored.has(hashOf(tool))));
    return takeReading(record, reading, tools);
  }

  /** `work` alters the record and says what it did. */
  change(name: string, by: Actor, action: RegistryChange["action"], work: (record: ServerRecord) => string) {
    return this.batch(() => {
      const record = this.record(name);
      const state = JSON.stringify(record.state);
      const findings = JSON.stringify(record.findings);
      const summary = work(record);
      if (JSON.stringify(record.state) !== state) {
        checkActor(name, JSON.parse(state), record.state, by);
        return this.saveVersion(record, by, action, summary);
      }
      if (JSON.stringify(record.findings) !== findings) this.store.save(record);
      return undefined;
    });
  }

  saveVersion(record: ServerRecord, by: Actor, action: RegistryChange["action"], summary: string): RegistryChange {
    noteGivenNames(record);
    const change = this.addVersion(record.name, record.state, by, action, summary);
    this.store.save({ ...record, version: change.version });
    return change;
  }

  addVersion(
    server: string,
    state: ServerState | undefined,
    by: Actor,
    action: RegistryChange["action"],
    summary: string,
  ) {
    const version = this.store.lastVersion(server) + 1;
    const change = { server, version, time: new Date().toISOString(), by: by.id, action, summary };
    this.store.addVersion(change, state);
    this.hooks.onChange(change);
    return change;
  }
}
