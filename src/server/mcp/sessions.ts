import type { Transport } from "@modelcontextprotocol/server";
import { type Caller, holderOf } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import { tooManyConnections } from "../http/open-responses.ts";
import { type Access, type Endpoint, openConnection } from "./endpoint.ts";

const IDLE_MS = 24 * 3600 * 1000;

type Connection = Transport & { readonly sessionId?: string; readonly isInUse?: boolean };

interface Session<Kind> {
  readonly transport: Kind;
  readonly endpoint: Endpoint;
  readonly access: Access;
  usedAt: number;
}

export function noSuchSession(reason = ""): LoregateError {
  return new LoregateError("not_found", `There is no such session${reason}.`, "Connect and initialize again.");
}

/** The connections of one transport. Each is found only by the caller who opened it, at the address where it was opened. */
export class Sessions<Kind extends Connection> {
  readonly #byCaller = new Map<string, Map<string, Session<Kind>>>();

  constructor(private readonly settings: LiveSettings) {}

  /** `capabilities` are those of a client whose handshake was with another replica. */
  async open(id: string, transport: Kind, endpoint: Endpoint, given: Access, capabilities?: JsonObject): Promise<void> {
    const access = { ...given };
    this.#makeRoomFor(access.caller);
    const own = this.#byCaller.get(holderOf(access.caller)) ?? new Map<string, Session<Kind>>();
    const server = openConnection(endpoint, access, () => own.delete(id));
    this.#byCaller.set(holderOf(access.caller), own.set(id, { transport, endpoint, access, usedAt: Date.now() }));
    // The server takes over the transport at once, and another request of this session may come before it is started.
    const connecting = server.connect(transport);
    endpoint.gateway?.converse(transport, { viewer: access, lasts: true, capabilities });
    await connecting;
  }

  find(id: string | undefined, caller: Caller): Kind | undefined {
    return this.#byCaller.get(holderOf(caller))?.get(id ?? "")?.transport;
  }

  /** A caller that another replica names lacks what only a request gives it, such as its JWT, so the known one is kept. */
  use(id: string | undefined, endpoint: Endpoint, { caller, readOnly }: Access, isRelayed = false): Kind {
    const session = this.#byCaller.get(holderOf(caller))?.get(id ?? "");
    if (session?.endpoint !== endpoint || (readOnly && !session.access.readOnly)) throw noSuchSession();
    session.usedAt = Date.now();
    if (!isRelayed || JSON.stringify(caller) !== JSON.stringify(session.access.caller)) session.access.caller = caller;
    return session.transport;
  }

  async close(): Promise<void> {
    const sessions = [...this.#byCaller.values()].flatMap((own) => [...own.values()]);
    await Promise.all(sessions.map(({ transport }) => transport.close()));
  }

  /** Most clients never end their session, so the unused ones go: after a day, or when their caller needs the room. */
  #makeRoomFor(caller: Caller): void {
    const own = [...(this.#byCaller.get(holderOf(caller))?.values() ?? [])];
    const excess = own.length + 1 - this.settings.current.limits.connections_per_caller;
    const unused = own.filter(({ transport }) => transport.isInUse === false).sort((a, b) => a.usedAt - b.usedAt);
    for (const [index, { transport, usedAt }] of unused.entries()) {
      if (index < excess || Date.now() - usedAt > IDLE_MS) void transport.close();
    }
    if (excess > unused.length) throw tooManyConnections(caller, own.length);
  }
}
