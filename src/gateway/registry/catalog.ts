import { turnMemory } from "../../base/turn.ts";
import type { Operation } from "../../idl/operation.ts";
import { withheldTools } from "./review.ts";
import type { ServedServer, ServedTool } from "./served.ts";
import type { ServerRecord } from "./state.ts";
import type { RegistryStore } from "./store.ts";
import { servedName } from "./tool-names.ts";
import { accessInForce, editedDefinition, sourceInForce } from "./views.ts";

/** What the data plane serves: the enabled part of the registry, read on demand and kept until it changes. */
export class Catalog {
  /** Null for a server that is disabled. */
  readonly #servers = new Map<string, ServedServer | null>();
  #stamps = new Map<string, string>();
  #dataVersion: number | undefined;
  readonly #wasSyncedInTurn = turnMemory();
  #all: ServedServer[] | undefined;

  constructor(
    private readonly store: RegistryStore,
    private readonly onChange: (server: string) => void,
  ) {}

  /** Always as of the last commit of any process, so that a tool is refused from the moment it is disabled. */
  served(name: string): ServedServer | undefined {
    this.sync();
    return this.#load(name);
  }

  /** Of every registered server. The same map for as long as nothing changes. */
  stamps(): ReadonlyMap<string, string> {
    this.sync();
    return this.#stamps;
  }

  /** The same list for as long as nothing changes. */
  all(): readonly ServedServer[] {
    this.sync();
    this.#all ??= [...this.#stamps.keys()].flatMap((name) => this.#load(name) ?? []);
    return this.#all;
  }

  /** SQLite counts only other connections' commits, so after one of our own `force` is needed. */
  sync(force = false): void {
    const isFirst = this.#dataVersion === undefined;
    // Nothing is served yet, so there is nothing to bring up to date.
    if (force ? isFirst : this.#wasSyncedInTurn() && !isFirst) return;
    const dataVersion = this.store.db.dataVersion();
    if (dataVersion === this.#dataVersion && !force) return;
    this.#dataVersion = dataVersion;
    const before = this.#stamps;
    this.#stamps = this.store.stamps();
    if (isFirst) return;
    const names = new Set([...before.keys(), ...this.#stamps.keys()]);
    const changed = [...names].filter((name) => before.get(name) !== this.#stamps.get(name));
    for (const name of changed) this.#servers.delete(name);
    if (changed.length > 0) this.#all = undefined;
    else this.#stamps = before;
    for (const name of changed) this.onChange(name);
  }

  #load(name: string): ServedServer | undefined {
    if (!this.#stamps.has(name)) return undefined;
    if (!this.#servers.has(name)) {
      const record = this.store.record(name);
      this.#servers.set(name, record?.state.enabled && record.state.trusted ? this.#serve(record) : null);
    }
    return this.#servers.get(name) ?? undefined;
  }

  #serve(record: ServerRecord): ServedServer {
    const { name, state } = record;
    const enabled = state.tools.filter((entry) => entry.enabled);
    const summaries = this.store.summaries(enabled.map(({ hash }) => hash));
    const changed = withheldTools(record);
    const tools = new Map<string, ServedTool>();
    const withheld = new Map<string, ServedTool>();
    for (const entry of enabled) {
      let definition: Operation | undefined;
      (changed.has(entry.name) ? withheld : tools).set(servedName(entry), {
        name: servedName(entry),
        operation: entry.operation,
        access: accessInForce(entry, summaries.get(entry.hash)?.access),
        description: entry.edits?.description ?? summaries.get(entry.hash)?.description ?? "",
        pin: entry.hash,
        definition: () => {
          definition ??= editedDefinition(this.store.definition(entry.hash), entry);
          return definition;
        },
      });
    }
    const { owner, described, description = described.description } = state;
    return {
      name,
      description,
      owner,
      source: sourceInForce(state),
      features: described.features ?? [],
      restart: record.findings.restart,
      tools,
      withheld,
      inputSchemas: () => {
        const schemas = this.store.inputSchemas(enabled.map(({ hash }) => hash));
        return new Map(enabled.map((entry) => [servedName(entry), schemas.get(entry.hash)]));
      },
    };
  }
}
