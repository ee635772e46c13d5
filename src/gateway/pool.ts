import { holderOf } from "../base/caller.ts";
import { LoregateError } from "../base/errors.ts";
import type { Limits } from "../base/settings/limits.ts";
import type { Call } from "./guard/call.ts";
import { filterOf, filterResult, withFilteredData } from "./guard/filter.ts";
import { ConnectionListing } from "./listing.ts";
import type { Registry } from "./registry/registry.ts";
import type { ServedServer } from "./registry/served.ts";
import { type RequestContext, type ToolResult, type Upstream, UpstreamError } from "./upstreams/adapter.ts";
import { adapterFor } from "./upstreams/adapters.ts";
import { scrubber } from "./upstreams/credentials.ts";
import { limitsOf, type Stop, withDeadline } from "./upstreams/deadline.ts";
import { OpenConnections } from "./upstreams/open-connections.ts";
import { scrubbedError } from "./upstreams/secrets.ts";
import { resolveSource } from "./upstreams/source.ts";

interface Entry {
  server: ServedServer;
  upstream: Promise<Upstream>;
  log(text: string): void;
  inFlight: number;
  idleTimer?: NodeJS.Timeout;
}

export interface PoolHooks {
  onListsChanged(server: string): void;
  /** Reads the server anew, and gives it as it is served then. */
  lookAgain(server: string): Promise<ServedServer | undefined>;
  logOf(server: ServedServer): (text: string) => void;
}

/** The open upstreams. Each starts with its first call; one that is replaced or idle finishes its calls and closes. */
export class UpstreamPool {
  readonly #current = new Map<string, Entry>();
  readonly #open = new Set<Entry>();
  readonly #closing = new Set<Promise<void>>();
  readonly #stops = new Set<Stop>();
  readonly #connections = new OpenConnections();
  #closed = false;

  constructor(
    private readonly registry: Registry,
    private readonly hooks: PoolHooks,
  ) {}

  /** The last step of the chain. */
  async call(call: Call): Promise<ToolResult> {
    const { server, headers, trace, onProgress, client } = call;
    const limits = limitsOf(server.source, call.settings.limits);
    const callerId = holderOf(call.caller);
    let entry: Entry | undefined;
    try {
      entry = this.#acquire(server);
      const { upstream, log } = entry;
      const result = await withDeadline(
        server.name,
        limits,
        call.signal,
        async (signal, deadline) =>
          send(await upstream, call, { headers, trace, onProgress, client, callerId, log, limits, signal, deadline }),
        this.#stops,
      );
      this.registry.health.report(server.name, "ok");
      return result.isError ? filterResult(filterOf(scrubber(server.source, headers)), result) : result;
    } catch (thrown) {
      const scrub = scrubber(server.source, headers);
      const error = withFilteredData(scrubbedError(thrown, scrub), filterOf(scrub));
      if (error.code === "upstream_unavailable" || error.code === "upstream_timeout") {
        this.registry.health.report(server.name, "failing", error.message);
      }
      throw error;
    } finally {
      if (entry) this.#release(entry, limits);
    }
  }

  /** Lets go of an upstream that no longer fits the server as it is served, or that is no longer served. */
  reconcile(name: string, server: ServedServer | undefined): void {
    const entry = this.#current.get(name);
    if (!entry || entry.server === server) return;
    const origin = ({ source, restart }: ServedServer) => JSON.stringify([source, restart]);
    if (server && origin(server) === origin(entry.server)) entry.server = server;
    else this.#retire(entry);
  }

  /** Fails the calls that still wait for an upstream, and all later ones. */
  cutOff(): void {
    this.#closed = true;
    const hint = "A write may or may not have been made. `limits.drain_seconds` in the settings allows more time.";
    for (const stop of this.#stops)
      stop(new LoregateError("cancelled", "loregate stopped before the answer came.", hint));
  }

  async close(): Promise<void> {
    this.cutOff();
    this.#current.clear();
    for (const entry of this.#open) this.#close(entry);
    await Promise.all(this.#closing);
  }

  #acquire(server: ServedServer): Entry {
    if (this.#closed) throw stopping();
    this.reconcile(server.name, server);
    const entry = this.#current.get(server.name) ?? this.#connect(server);
    entry.inFlight++;
    return entry;
  }

  #connect(server: ServedServer): Entry {
    const { name } = server;
    const source = resolveSource(server.source, name);
    const listed = {
      get server() {
        return entry.server;
      },
      isCurrent: () => this.#current.get(name) === entry,
      lookAgain: () => this.hooks.lookAgain(name),
    };
    const upstream = adapterFor(source.kind).then((adapter) =>
      adapter.connect(source, {
        connections: this.#connections,
        newListing: (context) => new ConnectionListing(this.registry, listed, context),
        onListsChanged: () => this.hooks.onListsChanged(name),
      }),
    );
    const entry: Entry = { server, upstream, log: this.hooks.logOf(server), inFlight: 0 };
    upstream.catch(() => this.#retire(entry));
    this.#current.set(name, entry);
    this.#open.add(entry);
    return entry;
  }

  #release(entry: Entry, limits: Limits): void {
    if (--entry.inFlight > 0) return;
    clearTimeout(entry.idleTimer);
    if (this.#current.get(entry.server.name) !== entry) this.#close(entry);
    // Each connection to an MCP server ends by itself, unless a subscription needs it.
    else if (entry.server.source.kind !== "mcp") {
      const retireIfIdle = () => entry.inFlight === 0 && this.#retire(entry);
      entry.idleTimer = setTimeout(retireIfIdle, limits.idle_seconds * 1000).unref();
    }
  }

  #retire(entry: Entry): void {
    if (this.#current.get(entry.server.name) === entry) this.#current.delete(entry.server.name);
    if (entry.inFlight === 0) this.#close(entry);
  }

  #close(entry: Entry): void {
    if (!this.#open.delete(entry)) return;
    clearTimeout(entry.idleTimer);
    const closing = entry.upstream
      .then((upstream) => upstream.close())
      .catch(() => {})
      .finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }
}

export function stopping(): UpstreamError {
  return new UpstreamError(
    "upstream_unavailable",
    "loregate is stopping.",
    "Nothing was sent. Call again once it runs.",
  );
}

async function send(upstream: Upstream, call: Call, context: RequestContext): Promise<ToolResult> {
  const { method } = call;
  if (!method) return upstream.call({ tool: call.tool.definition(), arguments: call.arguments, ...context });
  if (!upstream.request)
    throw new LoregateError("not_found", `${call.server.name} has only tools.`, "Call one of them.");
  return { content: [], structuredContent: await upstream.request(method, call.arguments, context) };
}
