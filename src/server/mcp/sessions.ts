import type { Transport } from "@modelcontextprotocol/server";
import { type Caller, subjectTokens } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import { finished } from "../../gateway/serve/requests.ts";
import { tooManyConnections } from "../http/open-responses.ts";
import { answerCallsDirectly } from "./direct-calls.ts";
import { type Access, type Endpoint, openConnection } from "./endpoint.ts";

const IDLE_MS = 24 * 3600 * 1000;

type Connection = Transport & { readonly sessionId?: string; readonly isInUse?: boolean };

interface Session<Kind> {
  readonly transport: Kind;
  readonly endpoint: Endpoint;
  readonly access: Access;
  usedAt: number;
}

/** The connections of one transport. Each is found only by the caller who opened it, at the address where it was opened. */
export class Sessions<Kind extends Connection> {
  readonly #byCaller = new Map<string, Map<string, Session<Kind>>>();

  constructor(private readonly settings: LiveSettings) {}

  async open(id: string, transport: Kind, endpoint: Endpoint, access: Access): Promise<void> {
    this.#makeRoomFor(access.caller);
    const own = this.#byCaller.get(access.caller.id) ?? new Map<string, Session<Kind>>();
    const server = openConnection(endpoint, access, () => own.delete(id));
    this.#byCaller.set(access.caller.id, own.set(id, { transport, endpoint, access, usedAt: Date.now() }));
    await server.connect(transport);
    const callTool = endpoint.direct?.callsOf(access);
    if (!callTool) return;
    answerCallsDirectly(transport, async (call, asker) =>
      finished(await callTool(call, asker), server.getNegotiatedProtocolVersion()),
    );
  }

  use(id: string | undefined, endpoint: Endpoint, { caller, readOnly }: Access): Kind {
    const session = this.#byCaller.get(caller.id)?.get(id ?? "");
    if (session?.endpoint !== endpoint || (readOnly && !session.access.readOnly)) {
      throw new LoregateError("not_found", "There is no such session.", "Connect and initialize again.");
    }
    session.usedAt = Date.now();
    // The client renews its JWT while the session lasts.
    const jwt = subjectTokens.get(caller);
    if (jwt) subjectTokens.set(session.access.caller, jwt);
    else subjectTokens.delete(session.access.caller);
    return session.transport;
  }

  async close(): Promise<void> {
    const sessions = [...this.#byCaller.values()].flatMap((own) => [...own.values()]);
    await Promise.all(sessions.map(({ transport }) => transport.close()));
  }

  /** Most clients never end their session, so the unused ones go: after a day, or when their caller needs the room. */
  #makeRoomFor(caller: Caller): void {
    const own = [...(this.#byCaller.get(caller.id)?.values() ?? [])];
    const excess = own.length + 1 - this.settings.current.limits.connections_per_caller;
    const unused = own.filter(({ transport }) => transport.isInUse === false).sort((a, b) => a.usedAt - b.usedAt);
    for (const [index, { transport, usedAt }] of unused.entries()) {
      if (index < excess || Date.now() - usedAt > IDLE_MS) void transport.close();
    }
    if (excess > unused.length) throw tooManyConnections(caller, own.length);
  }
}
