import { LOCAL_CALLER } from "../../../base/caller.ts";
import type { JsonObject } from "../../../base/json.ts";
import type { RequestContext, UpstreamEvents } from "../adapter.ts";
import type { ClientSession } from "../client-side.ts";
import type { Source } from "../source.ts";
import { capabilitiesOf, FOR_ANY_CALLER } from "./capabilities.ts";
import { Connection } from "./connection.ts";
import type { Generation } from "./session.ts";

/** One server's connections, and who shares which. */
export class Connections {
  /** An owner has at most one usable connection in each generation. */
  readonly #byOwner = new Map<string, Connection[]>();
  readonly #closing = new Set<Promise<void>>();
  /** Sessions that get a connection of their own although their caller has one. */
  readonly #apart = new WeakSet<ClientSession>();
  /** Set once the server has turned out to know one generation alone. */
  #only: Generation | undefined;

  constructor(
    private readonly source: Source,
    private readonly events: UpstreamEvents,
  ) {}

  for(context: RequestContext): Connection {
    const { owner, declared, session } = this.#ownerOf(context);
    const generation = this.#only ?? this.#wanted(context);
    for (const connection of this.#byOwner.get(owner) ?? []) {
      if (!connection.isUsable) connection.retire();
      else if (connection.generation === generation) return connection;
    }
    const { connections } = this.events;
    connections.makeRoom(context.limits.upstream_connections);
    const retire = () => connection.retire();
    const onClosed = (closing: Promise<void>) => {
      session?.off("end", retire);
      connections.delete(connection);
      this.#forget(owner, connection);
      this.#closing.add(closing);
      void closing.finally(() => this.#closing.delete(closing));
    };
    const connection = new Connection(this.source, this.events, { generation, declared, onClosed }, context);
    session?.on("end", retire);
    connections.add(connection);
    this.#byOwner.set(owner, [...(this.#byOwner.get(owner) ?? []), connection]);
    return connection;
  }

  /** For a connection that has just been opened: whether its owner turns out to have had one of that generation. */
  isRedundant(connection: Connection, context: RequestContext): boolean {
    if (!connection.hasFallenBack) return false;
    this.#only = connection.generation;
    return connection.isUsable && this.for(context) !== connection;
  }

  setApart(session: ClientSession): void {
    this.#apart.add(session);
  }

  async close(): Promise<void> {
    for (const connection of [...this.#byOwner.values()].flat()) void connection.close();
    await Promise.all(this.#closing);
  }

  /** A process keeps its state in either generation, so one that all share is not started twice. */
  #wanted({ client }: RequestContext): Generation {
    const { command, isolation = "shared" } = this.source;
    return client?.isStateless && !(command && isolation === "shared") ? "stateless" : "stateful";
  }

  #ownerOf(context: RequestContext): { owner: string; declared: JsonObject; session?: ClientSession } {
    const { client, callerId, headers } = context;
    const { isolation = "shared" } = this.source;
    const { capabilities, key } = capabilitiesOf(client);
    if (isolation === "shared") {
      // Over stdio and on the command line there is only one client.
      const declared = callerId === LOCAL_CALLER.id ? { ...capabilities, roots: undefined } : FOR_ANY_CALLER;
      // A session belongs to the credentials that opened it.
      return { owner: JSON.stringify(headers), declared };
    }
    const session = client?.session;
    const isOwn = session && (isolation === "session" || this.#apart.has(session));
    // A server hears once what its client can do, so clients that can do different things cannot share.
    return {
      owner: `${key} ${isOwn ? session.id : ""} ${callerId}`,
      declared: capabilities,
      ...(isOwn && { session }),
    };
  }

  #forget(owner: string, connection: Connection): void {
    const others = this.#byOwner.get(owner)?.filter((other) => other !== connection) ?? [];
    if (others.length > 0) this.#byOwner.set(owner, others);
    else this.#byOwner.delete(owner);
    if (this.#byOwner.size === 0) this.#only = undefined;
  }
}
