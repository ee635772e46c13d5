import { ANONYMOUS_CALLER, LOCAL_CALLER } from "../base/caller.ts";
import { LoregateError } from "../base/errors.ts";
import { objectOf } from "../base/json-values.ts";
import type { Operation } from "../idl/operation.ts";
import { toolChanged } from "./guard/find-tool.ts";
import type { Registry } from "./registry/registry.ts";
import type { ServedServer } from "./registry/served.ts";
import type { ServerRecord } from "./registry/state.ts";
import { hashOf } from "./registry/store.ts";
import { namedTools, servedName } from "./registry/tool-names.ts";
import type { Listing, Opener, Reading } from "./upstreams/adapter.ts";

/** What a listing needs to know of the server that its connection leads to. */
export interface Listed {
  readonly server: ServedServer;
  /** What a replaced source lists says nothing of the one in force. */
  isCurrent(): boolean;
  /** Has the registry read the server anew, and gives it as it is served then. */
  lookAgain(): Promise<ServedServer | undefined>;
}

/**
 * One connection's tools. A server can list by its client's capabilities or credentials, so a new tool is recorded from
 * here, and a lost one only from the registry's own reading. So is a changed one, unless this connection speaks for all.
 */
export class ConnectionListing implements Listing {
  /** By tool name. */
  #hashes: ReadonlyMap<string, string> | undefined;
  #judged: ServedServer;
  #isOutdated = false;

  constructor(
    private readonly registry: Registry,
    private readonly listed: Listed,
    private readonly opener: Opener,
  ) {
    this.#judged = listed.server;
  }

  take(reading: Reading, inOtherGeneration: boolean): void {
    const { name } = this.listed.server;
    const record = this.registry.find(name);
    const known = new Set(record?.findings.reading?.hashes.map(([, hash]) => hash));
    const bringsNews = (hashes: ReadonlyMap<string, string>) => [...hashes.values()].some((hash) => !known.has(hash));
    let hashes = hashesOf(record, reading);
    if (bringsNews(hashes)) {
      const last = lastReading(this.registry, name);
      const others = new Map(last.operations.map((tool) => [tool.operation, tool]));
      const operations = reading.operations.map((tool) =>
        inOtherGeneration ? withOutputOf(others.get(tool.operation), tool) : tool,
      );
      hashes = hashesOf(record, { ...reading, operations });
      const believed = this.#speaksForAll() ? operations : operations.map((tool) => others.get(tool.operation) ?? tool);
      for (const { operation } of operations) others.delete(operation);
      if (bringsNews(hashes) && this.listed.isCurrent()) {
        this.registry.recordReading(
          name,
          { ...last, operations: [...believed, ...others.values()] },
          { id: "gateway" },
        );
        if (believed.some((tool, index) => hashOf(tool) !== hashOf(operations[index] ?? tool)))
          void this.listed.lookAgain();
      }
    }
    if ([...(this.#hashes?.keys() ?? [])].some((tool) => !hashes.has(tool))) void this.listed.lookAgain();
    this.#hashes = hashes;
  }

  holds({ name }: Operation): boolean {
    const pin = this.#pinOf(name);
    return pin !== undefined && this.#hashes?.get(name) === pin;
  }

  async refusal({ name }: Operation): Promise<LoregateError> {
    const subject = `${this.listed.server.name}/${name}`;
    if (!this.#pinOf(name))
      return new LoregateError("unknown_tool", `${subject} has just been disabled.`, "Nothing was sent.");
    const differs = this.#hashes?.has(name);
    if ((differs && this.#speaksForAll()) || !(await this.listed.lookAgain())?.tools.has(name))
      return toolChanged(this.listed.server.name, name);
    if (differs) {
      const message = `The server gives this caller another ${subject} than the one that was approved. It was not called.`;
      const hint = `If the server has changed, \`loregate registry crawl ${this.listed.server.name}\` puts that up for review.`;
      return new LoregateError("tool_changed", message, hint);
    }
    const hint =
      "Nothing was sent. It may need a client that has sampling, elicitation or roots, or other credentials.";
    return new LoregateError("unknown_tool", `The server does not offer ${subject} to this client.`, hint);
  }

  /** A process that was started before a newer reading was approved has to make way for one that matches it. */
  get isOutdated(): boolean {
    const { server } = this.listed;
    const before = this.#judged;
    if (server === before) return this.#isOutdated;
    this.#judged = server;
    const hashes = this.#hashes;
    this.#isOutdated ||= [...server.tools.values()].some(
      ({ name, pin }) =>
        hashes && hashes.get(name) !== pin && (hashes.has(name) || before.tools.get(name)?.pin !== pin),
    );
    return this.#isOutdated;
  }

  /** The home's owner is who the registry reads the server as, and a shared connection without credentials is everyone's. */
  #speaksForAll(): boolean {
    const { callerId, headers } = this.opener;
    const { isolation = "shared", headers: written = {} } = this.listed.server.source;
    if (Object.values(written).some((value) => /\$\{caller\}/.test(value))) return false;
    const isOwner = callerId === LOCAL_CALLER.id || callerId === ANONYMOUS_CALLER.id;
    return isOwner || (isolation === "shared" && Object.keys(headers).length === 0);
  }

  #pinOf(name: string): string | undefined {
    const { tools, withheld } = this.listed.server;
    return (tools.get(name) ?? withheld.get(name))?.pin;
  }
}

/** The hash of each tool of a reading, by the name that it is or would be served under. */
function hashesOf(record: ServerRecord | undefined, reading: Reading): Map<string, string> {
  const served = new Map(record?.state.tools.map((tool) => [tool.name, servedName(tool)]));
  return new Map(namedTools(record, reading).map((tool) => [served.get(tool.name) ?? tool.name, hashOf(tool)]));
}

/** What the source last said, or else what is in force. */
function lastReading(registry: Registry, name: string): Reading {
  const { state, findings } = registry.record(name);
  const { described = state.described, skipped = [] } = findings.reading ?? {};
  const hashes = findings.reading?.hashes.map(([, hash]) => hash) ?? state.tools.map(({ hash }) => hash);
  return { ...described, skipped, operations: hashes.map((hash) => registry.definition(hash)) };
}

/** The generations have different rules for output schemas and for tasks, and no model is shown either. */
function withOutputOf(known: Operation | undefined, tool: Operation): Operation {
  if (!known) return tool;
  const { outputSchema } = objectOf(known.binding);
  return { ...tool, taskSupport: known.taskSupport, binding: { ...objectOf(tool.binding), outputSchema } };
}
