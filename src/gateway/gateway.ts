import { LoregateError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import type { LiveSettings } from "../base/settings/load.ts";
import type { Settings } from "../base/settings/schema.ts";
import { Directory } from "./directory.ts";
import { bindSettings } from "./guard/bind-policy.ts";
import type { CallRequest, GuardContext } from "./guard/call.ts";
import { setLoginsAside } from "./guard/credentials/login-store.ts";
import { Guard } from "./guard/guard.ts";
import { stopping, UpstreamPool } from "./pool.ts";
import { readSource } from "./read-source.ts";
import { Catalog } from "./registry/catalog.ts";
import { Registry } from "./registry/registry.ts";
import { SecondLooks } from "./registry/second-look.ts";
import { RegistryStore } from "./registry/store.ts";
import { type RegisteredNames, toolNamesOf } from "./registry/tool-names.ts";
import { bindToolsets } from "./registry/toolsets.ts";
import { UnderWay } from "./under-way.ts";
import { UpstreamLogs } from "./upstream-log.ts";
import type { ToolResult } from "./upstreams/adapter.ts";

const WATCH_EVERY_MS = 200;
/** For a call that was cut off to be recorded and answered. */
const TIME_TO_FAIL_MS = 1000;

/** Called with the server whose lists may have changed, or with none when the policy or a toolset changed. */
export type ChangeListener = (server: string | undefined) => void;

/** The tool gateway of one home, as every entry point uses it. `serve/` puts it behind MCP. */
export class Gateway {
  readonly registry: Registry;
  /** What a viewer may list, find and read the schema of. */
  readonly directory: Directory;
  readonly guard: Guard;
  readonly logs: UpstreamLogs;
  /** Calls, and what an entry point still does with their results. */
  readonly underWay = new UnderWay();
  readonly #store: RegistryStore;
  readonly #catalog: Catalog;
  readonly #pool: UpstreamPool;
  readonly #secondLooks: SecondLooks;
  readonly #listeners = new Set<ChangeListener>();
  readonly #changed = new Set<string | undefined>();
  readonly #watcher: NodeJS.Timeout;
  #announced: Settings;
  #rules: { settings: Settings; stamps: object; rules: ReturnType<typeof rulesOf> } | undefined;
  #draining: Promise<void> | undefined;

  constructor(
    readonly home: Home,
    readonly settings: LiveSettings,
  ) {
    this.#store = new RegistryStore(home);
    this.#catalog = new Catalog(this.#store, (server) => this.#changed.add(server));
    this.logs = new UpstreamLogs(home, {
      // The bound policy has no rule yet for a server that is being added.
      policyFor: (server) => (this.#catalog.stamps().has(server) ? this.rules().bound : settings.current).policy,
      lastRemoval: (server) => this.#store.lastRemoval(server),
    });
    this.registry = new Registry(this.#store, {
      read: (server, source) => readSource(home, settings.current, server, source, this.logs.writerFor(server, source)),
      hasCredentials: (server) => Object.hasOwn(settings.current.credentials, server),
      isToolset: (name) => Object.hasOwn(settings.current.toolsets, name),
      onReused: (server, removal) => setLoginsAside(home, server, removal),
      onChange: (change) => {
        this.guard.recordChange(change);
        if (change.action === "remove") this.logs.remove(change.server);
      },
      onWritten: () => this.#catalog.sync(true),
    });
    this.#secondLooks = new SecondLooks(this.registry);
    this.#pool = new UpstreamPool(this.registry, {
      onListsChanged: (server) => this.#changed.add(server),
      lookAgain: (server) => this.#secondLooks.take(server).then(() => this.#catalog.served(server)),
      logOf: ({ name, source }) => this.logs.writerFor(name, source),
    });
    const context: GuardContext = {
      home,
      settings: () => this.rules().bound,
      served: (server) => this.#catalog.served(server),
      serverNames: (viewer) => this.directory.servers(viewer).map(({ name }) => name),
    };
    this.directory = new Directory(context, this.#catalog, () => this.rules().toolsets);
    this.guard = new Guard(context, (call) => this.#pool.call(call));
    this.#announced = settings.current;
    this.#watcher = setInterval(() => this.#announceChanges(), WATCH_EVERY_MS).unref();
  }

  /** The settings with the policy matched to the registry's names, and the keys that match none. */
  rules(): ReturnType<typeof rulesOf> {
    const settings = this.settings.current;
    const stamps = this.#catalog.stamps();
    if (this.#rules?.settings !== settings || this.#rules.stamps !== stamps) {
      const toolsOf = (server: string) => toolNamesOf(this.registry.record(server));
      this.#rules = { settings, stamps, rules: rulesOf(settings, { servers: [...stamps.keys()], toolsOf }) };
    }
    return this.#rules.rules;
  }

  /** Whether there is an MCP server of this name to connect to: Omni, a toolset, or one that is enabled. */
  has(name: string): boolean {
    return name === "omni" || this.#catalog.served(name) !== undefined || this.rules().toolsets.has(name);
  }

  /** Passes the whole chain. `_fields` may stand among the arguments. A refusal or a failure is thrown. */
  call(request: CallRequest): Promise<ToolResult> {
    if (this.#draining) return this.guard.audited(request, () => Promise.reject(stopping()));
    if (!("_fields" in request.arguments)) return this.underWay.run(() => this.#callCurrentTool(request));
    const { _fields, ...args } = request.arguments;
    return this.call({ ...request, arguments: args, fields: request.fields ?? _fields });
  }

  /** Changes by any process arrive within a fraction of a second. Returns the function that ends the calls. */
  onChange(listener: ChangeListener): () => void {
    this.#catalog.sync();
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Refuses new calls, and gives those under way `limits.drain_seconds`. The rest fail, and say so. */
  drain(): Promise<void> {
    this.#draining ??= (async () => {
      await this.underWay.finished(this.settings.current.limits.drain_seconds * 1000);
      this.#pool.cutOff();
      await this.underWay.finished(TIME_TO_FAIL_MS);
    })();
    return this.#draining;
  }

  /** Drains, and ends every process that the gateway started. */
  async close(): Promise<void> {
    await this.drain();
    clearInterval(this.#watcher);
    await this.#pool.close();
    await this.guard.close();
    this.#store.db.close();
  }

  /** A pin can move between the guard and the upstream. Nothing was sent then, and the guard judges the tool anew. */
  async #callCurrentTool(request: CallRequest): Promise<ToolResult> {
    const withheld = this.#catalog.served(request.serverName)?.withheld.get(request.toolName);
    if (withheld && this.directory.mayCall(request, request.serverName, withheld))
      await this.#secondLooks.take(request.serverName);
    try {
      return await this.guard.call(request);
    } catch (error) {
      const hasChanged = error instanceof LoregateError && error.code === "tool_changed";
      if (!hasChanged || !this.#catalog.served(request.serverName)?.tools.has(request.toolName)) throw error;
      return this.guard.call(request);
    }
  }

  #announceChanges(): void {
    try {
      this.#catalog.sync();
      const settings = this.settings.current;
      const listed = ({ policy, toolsets }: Settings) => JSON.stringify([policy, toolsets]);
      if (settings !== this.#announced && listed(settings) !== listed(this.#announced)) this.#changed.add(undefined);
      this.#announced = settings;
      for (const [name, entries] of this.#changed.size > 0 ? Object.entries(settings.toolsets) : []) {
        if (entries.some((entry) => this.#changed.has(entry.split("/")[0]?.toLowerCase()))) this.#changed.add(name);
      }
      for (const server of [...this.#changed]) {
        this.#changed.delete(server);
        if (server !== undefined) this.#pool.reconcile(server, this.#catalog.served(server));
        for (const listener of this.#listeners) listener(server);
      }
    } catch {
      // The registry cannot be read just now. Calls report that, and the next round tries again.
    }
  }
}

function rulesOf(settings: Settings, names: RegisteredNames) {
  const { bound, idle } = bindSettings(settings, names);
  const { toolsets, idle: idleMembers } = bindToolsets(settings.toolsets, names);
  return { bound, toolsets, idle: [...idle, ...idleMembers] };
}
