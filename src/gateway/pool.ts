import { LoregateError } from "../base/errors.ts";
import type { Limits } from "../base/settings/limits.ts";
import type { Call } from "./guard/call.ts";
import { toolChanged } from "./guard/find-tool.ts";
import { filterOf, filterResult } from "./guard/mask.ts";
import type { Registry } from "./registry/registry.ts";
import type { ServedServer } from "./registry/served.ts";
import {
  type Reading,
  type ToolResult,
  type Upstream,
  UpstreamError,
  type UpstreamEvents,
} from "./upstreams/adapter.ts";
import { adapterFor } from "./upstreams/adapters.ts";
import { scrubber } from "./upstreams/credentials.ts";
import { type Stop, withDeadline } from "./upstreams/deadline.ts";
import { scrubbedError } from "./upstreams/secrets.ts";
import { resolveSource } from "./upstreams/source.ts";

interface Connection {
  server: ServedServer;
  upstream: Promise<Upstream>;
  inFlight: number;
  idleTimer?: NodeJS.Timeout;
  /** For an upstream that describes itself: the hash of each tool as this very connection last listed it. */
  listed?: ReadonlyMap<string, string>;
}

/** The open upstreams. Each starts with its first call; one that is replaced or idle finishes its calls and closes. */
export class UpstreamPool {
  readonly #current = new Map<string, Connection>();
  readonly #open = new Set<Connection>();
  readonly #closing = new Set<Promise<void>>();
  readonly #stops = new Set<Stop>();
  #closed = false;

  constructor(
    private readonly registry: Registry,
    private readonly onListsChanged: (server: string) => void,
  ) {}

  /** The last step of the chain. */
  async call(call: Call): Promise<ToolResult> {
    const { server, headers, settings } = call;
    let connection: Connection | undefined;
    try {
      connection = this.#acquire(server);
      const { upstream } = connection;
      const result = await withDeadline(
        server.name,
        settings.limits,
        call.signal,
        async (signal) => send(await upstream, call, signal),
        this.#stops,
      );
      this.registry.health.report(server.name, "ok");
      return result.isError ? filterResult(filterOf(scrubber(server.source, headers)), result) : result;
    } catch (thrown) {
      const error = scrubbedError(thrown, scrubber(server.source, headers));
      if (error.code === "upstream_unavailable" || error.code === "upstream_timeout") {
        this.registry.health.report(server.name, "failing", error.message);
      }
      throw error;
    } finally {
      if (connection) this.#release(connection, settings.limits);
    }
  }

  /** Lets go of a connection that no longer fits the server as it is served, or that is no longer served. */
  reconcile(name: string, server: ServedServer | undefined): void {
    const connection = this.#current.get(name);
    if (!connection || connection.server === server) return;
    if (server && stillFits(connection, server)) connection.server = server;
    else this.#retire(connection);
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
    for (const connection of this.#open) this.#close(connection);
    await Promise.all(this.#closing);
  }

  #acquire(server: ServedServer): Connection {
    if (this.#closed) throw stopping();
    this.reconcile(server.name, server);
    const connection = this.#current.get(server.name) ?? this.#connect(server);
    connection.inFlight++;
    return connection;
  }

  #connect(server: ServedServer): Connection {
    const { name } = server;
    const source = resolveSource(server.source, name);
    const events: UpstreamEvents = {
      onReading: (reading: Reading) => {
        // What a replaced connection lists says nothing of the source in force.
        const isCurrent = this.#current.get(name) === connection;
        connection.listed = this.registry.hashesOf(name, reading);
        if (isCurrent) this.registry.recordReading(name, reading, { id: "gateway" });
      },
      checkApproved: (tool) => {
        const approved = connection.server.tools.get(tool.name) ?? connection.server.withheld.get(tool.name);
        if (approved && connection.listed?.get(tool.name) === approved.pin) return;
        throw approved
          ? toolChanged(name, tool.name)
          : new LoregateError("unknown_tool", `${name}/${tool.name} has just been disabled.`, "Nothing was sent.");
      },
      onListsChanged: () => this.onListsChanged(name),
    };
    const upstream = adapterFor(source.kind).then((adapter) => adapter.connect(source, events));
    const connection: Connection = { server, upstream, inFlight: 0 };
    upstream.catch(() => this.#retire(connection));
    this.#current.set(name, connection);
    this.#open.add(connection);
    return connection;
  }

  #release(connection: Connection, limits: Limits): void {
    if (--connection.inFlight > 0) return;
    clearTimeout(connection.idleTimer);
    if (this.#current.get(connection.server.name) !== connection) this.#close(connection);
    else {
      const retireIfIdle = () => connection.inFlight === 0 && this.#retire(connection);
      connection.idleTimer = setTimeout(retireIfIdle, limits.idle_seconds * 1000).unref();
    }
  }

  #retire(connection: Connection): void {
    if (this.#current.get(connection.server.name) === connection) this.#current.delete(connection.server.name);
    if (connection.inFlight === 0) this.#close(connection);
  }

  #close(connection: Connection): void {
    if (!this.#open.delete(connection)) return;
    clearTimeout(connection.idleTimer);
    const closing = connection.upstream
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

/** A process that was started before a newer reading was approved has to make way for one that matches it. */
function stillFits({ server: before, listed }: Connection, server: ServedServer): boolean {
  if (JSON.stringify(before.source) !== JSON.stringify(server.source)) return false;
  return !listed || [...server.tools.values()].every(({ name, pin }) => listed.get(name) === pin);
}

async function send(upstream: Upstream, call: Call, signal: AbortSignal): Promise<ToolResult> {
  const { headers, trace, onProgress, method } = call;
  const context = { headers, trace, onProgress, signal, limits: call.settings.limits };
  if (!method) return upstream.call({ tool: call.tool.definition(), arguments: call.arguments, ...context });
  if (!upstream.request)
    throw new LoregateError("not_found", `${call.server.name} has only tools.`, "Call one of them.");
  return { content: [], structuredContent: await upstream.request(method, call.arguments, context) };
}
