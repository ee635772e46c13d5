import { randomUUID } from "node:crypto";
import { asLoregateError } from "../../base/errors.ts";
import { counted } from "../../base/words.ts";
import type { Operation } from "../../idl/operation.ts";
import type { Reading } from "../upstreams/adapter.ts";
import type { Source } from "../upstreams/source.ts";
import { isReadFromDisk } from "../upstreams/source.ts";
import { concerning, type Decision, decided, namesOf, staleReview, subjectsOf } from "./decisions.ts";
import { editServer, editTool, type ServerEdit, type ToolEdit } from "./edit.ts";
import { checkFromAfar } from "./from-afar.ts";
import { HealthLog } from "./health.ts";
import { Journal, type RegistryHooks } from "./journal.ts";
import { type AddOptions, checkNew, newState, saveNew } from "./new-server.ts";
import { applyDifferences, isSame, rejectDifferences, rejectedOf, takeReading, takeSource } from "./review.ts";
import { planRollback, type RollbackPlan, restored, widensAccess } from "./rollback.ts";
import { checkActor, checkSource, checkToolNames, noSuchServer, toolsNamed } from "./rules.ts";
import type { Actor, RegistryChange, ServerRecord, ServerState, ToolEntry } from "./state.ts";
import type { RegistryStore, Summary } from "./store.ts";
import { namedTools } from "./tool-names.ts";
import { accessInForce, RegistryViews } from "./views.ts";

export type ToolChoice = readonly string[] | "reads" | "all";

/** The control plane. Each method is one transaction, and returns the version that it made, if it changed anything. */
export class Registry {
  readonly health: HealthLog;
  /** For people: without credentials. */
  readonly views: RegistryViews;
  readonly #journal: Journal;

  constructor(
    private readonly store: RegistryStore,
    private readonly hooks: RegistryHooks,
  ) {
    this.#journal = new Journal(store, hooks);
    this.health = new HealthLog(store.db);
    this.views = new RegistryViews(store, this.health, (name) => this.record(name));
  }

  /** With credentials as they were typed: show `views` instead. */
  find(name: string): ServerRecord | undefined {
    return this.store.record(name);
  }

  record(name: string): ServerRecord {
    return this.#journal.record(name);
  }

  records(): ServerRecord[] {
    return this.store.records();
  }

  removed(): (ServerRecord & { by: string })[] {
    return this.store.removed();
  }

  /** Many changes as one transaction, which is much faster than one each. */
  batch<Result>(work: () => Result): Result {
    return this.#journal.batch(work);
  }

  /** Reads the source, and registers it and its tools disabled. If it cannot be read, nothing is registered. */
  async add(name: string, source: Source, options: AddOptions): Promise<RegistryChange> {
    const { trusted = true } = options;
    checkNew(this.#journal, name, newState(source, options), options);
    const mayRead = options.reading === undefined && (trusted || isReadFromDisk(source));
    return this.addRead(name, source, mayRead ? await this.hooks.read(name, source) : options.reading, options);
  }

  /** `add` for a source that has been read, or is not to be. */
  addRead(name: string, source: Source, reading: Reading | null | undefined, options: AddOptions): RegistryChange {
    return this.batch(() => {
      const record: ServerRecord = { name, version: 0, state: newState(source, options), findings: {} };
      checkNew(this.#journal, name, record.state, options);
      if (reading) this.#journal.takeReading(record, reading);
      return saveNew(this.#journal, record, options, `${source.kind}, ${counted(record.state.tools.length, "tool")}`);
    });
  }

  read(name: string, source: Source): Promise<Reading> {
    return this.hooks.read(name, source);
  }

  /** Refuses what `put` would, before anything is read. */
  checkPut(name: string, state: ServerState, by: Actor): void {
    const before = this.find(name)?.state;
    if (!before) {
      checkNew(this.#journal, name, state, { by });
      return;
    }
    checkSource(state.source);
    checkActor(name, before, state, by);
    checkFromAfar(name, before, state, by, this.hooks.hasCredentials(name));
  }

  /** Adds a server or gives it this source, as one version with all that `work` does to it. That names what it changed. */
  put(
    name: string,
    source: Source,
    reading: Reading | undefined,
    by: Actor,
    work: (record: ServerRecord) => string[],
  ): void {
    const known = this.find(name);
    const record = known ?? { name, version: 0, state: newState(source, { by }), findings: {} };
    if (reading) this.#journal.takeReading(record, reading);
    const changed = work(record).map((part) => ({ name: part }));
    this.checkPut(name, record.state, by);
    if (known) this.#journal.saveVersion(record, by, "apply", namesOf(changed));
    else
      saveNew(
        this.#journal,
        record,
        { by },
        `${source.kind}, ${counted(record.state.tools.length, "tool")}, from a file`,
      );
  }

  definition(hash: string): Operation {
    return this.store.definition(hash);
  }

  summaries(hashes: readonly string[]): Map<string, Summary> {
    return this.store.summaries(hashes);
  }

  /** Whether this very server has, or once had, such a tool. */
  hasKnown({ name, state, findings }: ServerRecord, tool: string, hash: string): boolean {
    const isIn = (version?: ServerState) => version?.tools.some((entry) => entry.name === tool && entry.hash === hash);
    if (isIn(state) || findings.reading?.hashes.some(([read, pin]) => read === tool && pin === hash)) return true;
    return (
      this.find(name) !== undefined && this.history(name).some(({ version }) => isIn(this.store.stateAt(name, version)))
    );
  }

  /** Reads the source anew. One that waits for a person's approval is left alone. */
  async refresh(name: string, by: Actor): Promise<RegistryChange | undefined> {
    const { source, trusted } = this.record(name).state;
    if (!trusted && !isReadFromDisk(source)) return undefined;
    try {
      const reading = await this.hooks.read(name, source);
      if (!isReadFromDisk(source) || this.health.of(name).status === "failing") this.health.report(name, "ok");
      return isSame(source, this.find(name)?.state.source) ? this.recordReading(name, reading, by) : undefined;
    } catch (error) {
      this.health.report(name, "failing", asLoregateError(error).message);
      throw error;
    }
  }

  /** New tools arrive disabled. A change to one that was approved waits for review. */
  recordReading(name: string, reading: Reading, by: Actor): RegistryChange | undefined {
    // Most readings bring nothing new, and need not wait for the write lock.
    const trial = this.record(name);
    const before = JSON.stringify(trial);
    takeReading(trial, reading, namedTools(trial, reading));
    if (JSON.stringify(trial) === before) return undefined;
    return this.#journal.change(name, by, "read", (record) => this.#journal.takeReading(record, reading));
  }

  /** Every process that serves the server lets its calls finish, and connects anew for the next. */
  restart(name: string, by: Actor): void {
    this.batch(() => {
      const record = this.record(name);
      this.store.save({ ...record, findings: { ...record.findings, restart: randomUUID() } });
      const time = new Date().toISOString();
      this.hooks.onChange({ server: name, version: record.version, time, by: by.id, action: "restart", summary: "" });
    });
  }

  /** Puts up for review the source that a server's origin names now, or new descriptions by tool name. */
  propose(
    name: string,
    proposal: { source?: Source; origin?: string; descriptions?: ReadonlyMap<string, string> },
    by: Actor,
  ) {
    return this.#journal.change(name, by, "read", ({ state, findings }) => {
      const { source, descriptions } = proposal;
      if (descriptions) findings.descriptions = [...new Map([...(findings.descriptions ?? []), ...descriptions])];
      if (source) findings.source = source;
      state.origin = proposal.origin ?? state.origin;
      if (source && !state.approved && !state.trusted) takeSource(state, source);
      return "its source";
    });
  }

  /** Enables the server and the chosen tools as they are shown now. This also approves a crawled command or address. */
  async enable(name: string, choice: ToolChoice, by: Actor): Promise<RegistryChange | undefined> {
    const { state, findings } = this.record(name);
    checkActor(name, state, { ...state, trusted: true }, by);
    const reading = findings.reading ? undefined : await this.hooks.read(name, state.source);
    return this.#journal.change(name, by, "enable", (record) => {
      if (!isSame(record.state.source, state.source)) throw staleReview(name);
      if (reading) this.#journal.takeReading(record, reading);
      // A disabled server keeps its choice of tools, which must not come back along with a choice of others.
      const isNewChoice = !record.state.enabled && choice.length > 0;
      if (isNewChoice) for (const tool of record.state.tools) tool.enabled = false;
      const tools = this.#chosen(record, choice).filter((tool) => !tool.enabled);
      for (const tool of tools) Object.assign(tool, { enabled: true, approved: true });
      Object.assign(record.state, { enabled: true, approved: true, trusted: true });
      return namesOf(tools) || "the server";
    });
  }

  /** Without tools, the server as a whole. Its choice of tools is kept for when it is enabled again. */
  disable(name: string, tools: readonly string[] | "all", by: Actor): RegistryChange | undefined {
    return this.#journal.change(name, by, "disable", (record) => {
      const chosen = this.#chosen(record, tools).filter((tool) => tool.enabled);
      for (const tool of chosen) tool.enabled = false;
      if (tools.length === 0) record.state.enabled = false;
      return namesOf(chosen) || "the server";
    });
  }

  edit(name: string, edit: ServerEdit, by: Actor): RegistryChange | undefined {
    return this.#journal.change(name, by, "edit", ({ state }) => {
      const before = { ...state };
      const edited = editServer(state, edit);
      checkFromAfar(name, before, state, by, this.hooks.hasCredentials(name));
      return edited;
    });
  }

  editTool(name: string, tool: string, edit: ToolEdit, by: Actor): RegistryChange | undefined {
    return this.#journal.change(name, by, "edit", (record) => {
      const edited = toolsNamed(record, [tool]).map((entry) => editTool(entry, edit));
      if (edit.name !== undefined) checkToolNames(name, record.state.tools);
      return edited.join();
    });
  }

  approve(name: string, decision: Decision): RegistryChange | undefined {
    return this.#journal.change(name, decision.by, "approve", (record) => {
      const accepted = decided(record, decision);
      applyDifferences(record, accepted, (hash) => this.store.definition(hash));
      if (accepted.some(({ kind }) => kind === "source")) record.state.trusted = true;
      return subjectsOf(accepted);
    });
  }

  /** The same difference is not put up again. A native server's tool stays withheld for as long as it differs. */
  reject(name: string, decision: Decision): RegistryChange | undefined {
    return this.batch(() => {
      const record = this.record(name);
      const refused = decided(record, decision);
      if (refused.length === 0) return undefined;
      rejectDifferences(record, refused);
      return this.#journal.saveVersion(record, decision.by, "reject", subjectsOf(refused));
    });
  }

  /** Takes rejections back: those changes are pending again. */
  reopen(name: string, { by, tools = [] }: Decision): RegistryChange | undefined {
    return this.batch(() => {
      const record = this.record(name);
      const reopened = concerning(record, tools, rejectedOf(record));
      if (reopened.length === 0) return undefined;
      const keys = new Set(reopened.map(({ key }) => key));
      record.findings.rejected = record.findings.rejected?.filter((key) => !keys.has(key));
      return this.#journal.saveVersion(record, by, "reopen", subjectsOf(reopened));
    });
  }

  /** Its history stays, so `rollback` brings it back. */
  remove(name: string, by: Actor): RegistryChange {
    return this.batch(() => {
      this.record(name);
      this.store.remove(name);
      return this.#journal.addVersion(name, undefined, by, "remove", "the server");
    });
  }

  /** What `rollback` would do. */
  planRollback(name: string, version: number | undefined, by: Actor): RollbackPlan {
    return planRollback(this.#journal, name, this.history(name), version, by);
  }

  /** Restores a version as a new one. One that widens access is refused without `yes`. */
  rollback(name: string, version: number | undefined, by: Actor, { yes = false } = {}): RegistryChange {
    return this.batch(() => {
      const plan = this.planRollback(name, version, by);
      if (plan.needsConsent && !yes) throw widensAccess(name, plan);
      const record = restored(name, plan.state, this.find(name));
      if (!plan.isOfEarlierServer)
        return this.#journal.saveVersion(record, by, "rollback", `to version ${plan.version}`);
      checkNew(this.#journal, name, plan.state, { by });
      return saveNew(this.#journal, record, { by }, `again, as it was in version ${plan.version}`);
    });
  }

  /** Newest first; also of a server that was removed. Earlier servers of the same name are others, and left out. */
  history(name: string, { withEarlierServers = false } = {}): RegistryChange[] {
    const history = this.store.history(name);
    if (history.length === 0) throw noSuchServer(name, this.store.stamps().keys());
    return withEarlierServers ? history : history.slice(0, history.findIndex(({ action }) => action === "add") + 1);
  }

  /** In milliseconds. */
  addedAt(name: string): number {
    return Date.parse(this.history(name).at(-1)?.time ?? "");
  }

  #chosen(record: ServerRecord, choice: ToolChoice): ToolEntry[] {
    const { tools } = record.state;
    if (choice === "all") return tools;
    if (choice !== "reads") return toolsNamed(record, choice);
    const summaries = this.store.summaries(tools.map(({ hash }) => hash));
    return tools.filter((tool) => accessInForce(tool, summaries.get(tool.hash)?.access) === "read");
  }
}
