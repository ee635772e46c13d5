import { asLoregateError, type LoregateError } from "../base/errors.ts";
import { contentHash } from "../base/hash.ts";
import { withStateLock } from "../base/state.ts";
import { counted } from "../base/words.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { type Refreshed, refreshAll } from "../gateway/registry/refresh-all.ts";
import { isSame, pendingOf } from "../gateway/registry/review.ts";
import type { Actor, ServerRecord } from "../gateway/registry/state.ts";
import type { Reading } from "../gateway/upstreams/adapter.ts";
import type { Source } from "../gateway/upstreams/source.ts";
import { isReadFromDisk } from "../gateway/upstreams/source.ts";
import { repoNameOf } from "../graph/model.ts";
import { DefinitionError } from "../idl/operation.ts";
import { codeOwners } from "./code-owners.ts";
import { findHandlers, withIndex } from "./handlers.ts";
import { ImportFinder } from "./imports.ts";
import { matchRecords } from "./match.ts";
import { type CrawlMemory, loadMemory, saveMemory } from "./memory.ts";
import { serverNameFor } from "./server-names.ts";
import { bestCopy, type Copy, groupCopies, isOffered } from "./services.ts";
import { type Survey, surveyRepositories } from "./survey.ts";

export const CRAWLER: Actor = { id: "crawler" };
const SAVED_AT_ONCE = 100;

export interface CrawlReport {
  servers: Refreshed[];
  /** Files that look like definitions and cannot be read. */
  problems: { file: string; error: LoregateError }[];
  /** Servers that are still defined, and left out because a person removed them. */
  removed: string[];
}

/**
 * Registers what the repositories define, and reads every source anew. It runs no command and contacts no address that
 * a person has not approved, and with `filesOnly` none at all. Each step is a transaction, so it may be killed.
 */
export function crawl(gateway: Gateway, { filesOnly = false } = {}): Promise<CrawlReport> {
  return withStateLock(gateway.home, "crawl", async () => {
    const { report, unread } = await registerFound(gateway, filesOnly);
    return { ...report, servers: [...report.servers, ...(await refreshAll(gateway.registry, unread, CRAWLER))] };
  });
}

/** The first half of a crawl. `unread` names the servers that the second half would read. */
export function crawlRepositories(gateway: Gateway): Promise<{ report: CrawlReport; unread: string[] }> {
  return withStateLock(gateway.home, "crawl", () => registerFound(gateway, false));
}

async function registerFound(gateway: Gateway, filesOnly: boolean): ReturnType<typeof crawlRepositories> {
  const { home, settings, registry } = gateway;
  const memory = loadMemory(home);
  const run = new RepositoryCrawl(gateway, await surveyRepositories(home, settings.current, memory), memory);
  const report = await run.finish();
  saveMemory(home, memory);
  const done = new Set(report.servers.map(({ name }) => name));
  const isDue = ({ name, state }: ServerRecord) =>
    !done.has(name) && (isReadFromDisk(state.source) || (state.trusted && !filesOnly));
  return { report, unread: registry.records().flatMap((record) => (isDue(record) ? record.name : [])) };
}

class RepositoryCrawl {
  readonly #report: CrawlReport = { servers: [], problems: [], removed: [] };
  readonly #imports: ImportFinder;
  readonly #owners = new Map<string, ReturnType<typeof codeOwners>>();

  constructor(
    private readonly gateway: Gateway,
    private readonly survey: Survey,
    private readonly memory: CrawlMemory,
  ) {
    this.#imports = new ImportFinder(survey.files);
  }

  async finish(): Promise<CrawlReport> {
    const { registry } = this.gateway;
    // What a person removed keeps its service and its name, or the next crawl would undo the removal.
    const removed = registry.removed().filter(({ by, state }) => by !== CRAWLER.id && state.discovered?.crawled);
    const isRemoved = new Set(removed.map(({ name }) => name));
    const records = [...registry.records(), ...removed];
    const { known, unknown, gone } = matchRecords(groupCopies(this.survey.files), records, this.survey);
    for (const { repository, name, problem } of this.survey.files.filter(isOffered)) {
      const file = `${repository.name}/${name}`;
      if (problem)
        this.#report.problems.push({
          file,
          error: new DefinitionError(file, problem.line, problem.reason, "Correct that line."),
        });
    }
    for (const { record, copies } of known) {
      if (isRemoved.has(record.name)) this.#report.removed.push(record.name);
      else await this.#attempt(record.name, () => this.#update(record, copies));
    }
    for (const record of gone) {
      if (!isRemoved.has(record.name)) await this.#attempt(record.name, async () => this.#retire(record));
    }
    const taken = new Set(records.map(({ name }) => name));
    for (let start = 0; start < unknown.length; start += SAVED_AT_ONCE)
      await this.#add(unknown.slice(start, start + SAVED_AT_ONCE), taken);
    return this.#report;
  }

  async #attempt(name: string, work: () => Promise<Omit<Refreshed, "name"> | undefined>): Promise<void> {
    const outcome = await work().catch((error: unknown) => ({ error: asLoregateError(error), pending: 0 }));
    if (outcome) this.#report.servers.push({ name, ...outcome });
  }

  async #add(groups: readonly Copy[][], taken: Set<string>): Promise<void> {
    const { registry } = this.gateway;
    const ready: { name: string; copy: Copy; source: Source; reading: Reading | null }[] = [];
    const failed = ({ origin }: Copy, error: unknown) =>
      this.#report.problems.push({ file: origin, error: asLoregateError(error) });
    for (const group of groups) {
      const handledIn = await this.#repositoriesHandling(group);
      // One broken copy does not hide the service while there is another.
      for (let left = group, copy = bestCopy(left, handledIn); copy; copy = bestCopy(left, handledIn)) {
        const name = serverNameFor(copy, taken);
        const source = this.#sourceOf(copy);
        try {
          ready.push({
            name,
            copy,
            source,
            reading: copy.source ? null : await registry.read(name, source),
          });
          taken.add(name);
          break;
        } catch (error) {
          failed(copy, error);
          left = left.filter((other) => other !== copy);
        }
      }
    }
    registry.batch(() => {
      for (const { name, copy, source, reading } of ready) {
        try {
          registry.addRead(name, source, reading, {
            by: CRAWLER,
            origin: copy.origin,
            owner: this.#ownerOf(copy),
            trusted: false,
          });
        } catch (error) {
          if (asLoregateError(error).code === "storage_failed") throw error;
          failed(copy, error);
          continue;
        }
        const tools = reading
          ? `${counted(reading.operations.length, "tool")}, disabled`
          : "not started until it is enabled";
        this.#report.servers.push({ name, changed: `new from ${copy.origin}: ${tools}`, pending: 0 });
        this.memory.readings.set(name, this.#markOf(registry.record(name), copy));
      }
    });
  }

  /** Undefined where the server is not read from this copy, and so is left to be read like any other. */
  async #update(before: ServerRecord, copies: readonly Copy[]): Promise<Omit<Refreshed, "name"> | undefined> {
    const { registry } = this.gateway;
    const { name, state, findings } = before;
    const copy = bestCopy(copies, await this.#repositoriesHandling(copies));
    if (!copy) return undefined;
    const source = this.#sourceOf(copy);
    let record = before;
    let changed: string | undefined;
    if (!isSame(source, findings.source ?? state.discovered) || copy.origin !== state.origin) {
      changed = registry.propose(name, { source, origin: copy.origin }, CRAWLER)?.summary;
      record = registry.record(name);
    }
    // Owners may approve changes, so a file decides who that is only until the server is first enabled.
    const owner = state.approved ? state.owner : this.#ownerOf(copy);
    if (
      owner !== state.owner &&
      registry.history(name).every(({ by, summary }) => by === CRAWLER.id || !summary.includes("owner"))
    ) {
      changed = registry.edit(name, { owner: owner ?? "" }, CRAWLER)?.summary;
    }
    if (copy.source) return state.trusted ? undefined : { changed, pending: pendingOf(record).length };
    if (record.state.source.definition !== record.state.discovered?.definition) return undefined;

    if (this.memory.readings.get(name) !== this.#markOf(record, copy)) {
      this.memory.readings.delete(name);
      const { definition, importPaths } = source;
      const moved =
        definition !== record.state.source.definition || !isSame(importPaths, record.state.source.importPaths);
      const read = () => registry.read(name, { ...record.state.source, definition, importPaths });
      const change = moved
        ? registry.recordReading(name, await read(), CRAWLER)
        : await registry.refresh(name, CRAWLER);
      changed = change?.summary ?? changed;
      record = registry.record(name);
      this.memory.readings.set(name, this.#markOf(record, copy));
    }
    return { changed, pending: pendingOf(record).length };
  }

  /** What nobody has touched goes with its definition. Otherwise the removal of its tools waits for review. */
  #retire({ name, state }: ServerRecord): Omit<Refreshed, "name"> | undefined {
    const { registry } = this.gateway;
    if (registry.history(name).every(({ by }) => by === CRAWLER.id)) {
      registry.remove(name, CRAWLER);
      return { changed: `removed, since ${state.origin} is gone`, pending: 0 };
    }
    if (state.source.kind === "mcp" || state.source.definition !== state.discovered?.definition) return undefined;
    const change = registry.recordReading(name, { ...state.described, operations: [], skipped: [] }, CRAWLER);
    return { changed: change?.summary, pending: pendingOf(registry.record(name)).length };
  }

  #sourceOf({ kind, key, source, in: file }: Copy): Source {
    const found = source ?? {
      kind,
      definition: file.file,
      importPaths: this.#imports.closure(file).importPaths,
      ...(key && { service: key }),
    };
    return { ...found, literal: true, crawled: true };
  }

  #markOf({ state, findings }: ServerRecord, copy: Copy): string {
    const hashes = state.tools.map(({ hash }) => hash);
    return contentHash(JSON.stringify([this.#imports.closure(copy.in).mark, state.source, hashes, findings.reading]));
  }

  #ownerOf({ in: { repository, file } }: Copy): string | undefined {
    const owners = this.#owners.get(repository.root) ?? codeOwners(repository.root);
    this.#owners.set(repository.root, owners);
    return owners(file);
  }

  /** Asked only where copies lie in several repositories. */
  async #repositoriesHandling(copies: readonly Copy[]): Promise<Set<string>> {
    const [first] = copies;
    if (!first || copies.every((copy) => copy.in.repository === first.in.repository)) return new Set();
    const operations = copies.flatMap(({ kind, key, members }) =>
      members.flatMap((member) =>
        kind === "openapi" ? [`GET ${member}`, `POST ${member}`] : `${key}${kind === "grpc" ? "/" : "::"}${member}`,
      ),
    );
    const found = await withIndex(this.gateway, undefined, (reading) =>
      Promise.all(
        copies.map((copy) =>
          findHandlers(reading, { kind: copy.kind, definition: copy.in.file }, [...new Set(operations)]),
        ),
      ),
    );
    const handlers = (found ?? []).flatMap((byOperation) => [...byOperation.values()].flat());
    return new Set(
      handlers.filter(({ node }) => node.file.role === "own").map(({ node }) => repoNameOf(node.file.path)),
    );
  }
}
