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
    const { owner, declared, key, session } = this.#ownerOf(context);
    const generation = this.#only ?? this.#wanted(context);
    for (const connection of this.#byOwner.get(owner) ?? []) {
      if (!connection.isUsable) connection.retire();
      // A stateful server hears once what its client can do, so clients that can do different things cannot share it.
      else if (connection.generation === generation && (generation === "stateless" || connection.asked.key === key))
        return connection;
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
    const connection = new Connection(this.source, this.events, { generation, declared, key, onClosed }, context);
    session?.on("end", retire);
    connections.add(connection);
    this.#byOwner.set(owner, [...(this.#byOwner.get(owner) ?? []), connection]);
    return connection;
  }

  /** For a connection that is open: whether it still is the one for this call, now that its generation is known. */
  confirms(connection: Connection, context: RequestContext): boolean {
    if (connection.generation === connection.asked.generation || !connection.isUsable) return true;
    this.#only = connection.generation;
    const right = this.for(context);
    if (right !== connection && right.asked.key === connection.asked.key) connection.retire();
    return right === connection;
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

  #ownerOf(context: RequestContext): { owner: string; declared: JsonObject; key: string; session?: ClientSession } {
    const { client, callerId = "", headers } = context;
    const { isolation = "shared" } = this.source;
    const { capabilities, key } = capabilitiesOf(client);
    if (isolation === "shared") {
      // Over stdio and on the command line there is only one client.
      const declared = callerId === LOCAL_CALLER.id ? { ...capabilities, roots: undefined } : FOR_ANY_CALLER;
      // A session belongs to the credentials that opened it.
      return { owner: JSON.stringify(headers), declared, key: "" };
    }
    const session = client?.session;
    if (session && (isolation === "session" || this.#apart.has(session)))
      return { owner: session.id, declared: capabilities, key, session };
    return { owner: callerId, declared: capabilities, key };
  }

  #forget(owner: string, connection: Connection): void {
    const others = this.#byOwner.get(owner)?.filter((other) => other !== connection) ?? [];
    if (others.length > 0) this.#byOwner.set(owner, others);
    else this.#byOwner.delete(owner);
    if (this.#byOwner.size === 0) this.#only = undefined;
  }
}
