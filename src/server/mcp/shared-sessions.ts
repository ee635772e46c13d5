import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { JSONRPCMessage, RequestId } from "@modelcontextprotocol/server";
import { LoregateError } from "../../base/errors.ts";
import { type JsonObject, parseJson } from "../../base/json.ts";
import type { Replicas } from "../../base/replicas.ts";
import type { Access, Endpoint, FindEndpoint } from "./endpoint.ts";
import { isRequest, refusal } from "./messages.ts";
import { factsOf, newSessionId } from "./session-id.ts";
import { SessionTransport } from "./session-transport.ts";
import { noSuchSession, type Sessions } from "./sessions.ts";

const TOPIC = "sessions";
const CHECK_HOME_EVERY_MS = 1000;
const REMEMBERED_ENDS = 10_000;
/** Requests that change the session itself, and so hold on every replica. */
const FOR_ALL = new Set(["logging/setLevel", "resources/unsubscribe"]);

type Relayed = { id: string; access: Access } & (
  | { fromClient: JSONRPCMessage; endpoint?: string; to?: string }
  | { toClient: JSONRPCMessage; related?: RequestId }
  | { hasEnded: true }
);

/**
 * Sessions of Streamable HTTP among replicas. Each replica that meets a session takes it up, and answers its requests
 * itself. What may concern another goes to all: the client's answers and notifications, and messages for a stream that
 * is not here. Only a request for an upstream connection of the session's own goes to the replica that opened it.
 */
export class SharedSessions {
  readonly #ended = new Set<string>();

  constructor(
    private readonly replicas: Replicas,
    private readonly sessions: Sessions<SessionTransport>,
    private readonly findEndpoint: FindEndpoint,
  ) {
    replicas.subscribe(TOPIC, (text) => this.#hear(parseJson(text) as Relayed).catch(() => {}));
  }

  newTransport(capabilities: JsonObject, endpoint: Endpoint, access: Access): SessionTransport {
    const facts = { home: this.replicas.id, readOnly: access.readOnly, capabilities };
    return this.#transportOf(newSessionId(facts, endpoint, access), access);
  }

  async takeUp(id: string, endpoint: Endpoint, access: Access): Promise<void> {
    const facts = !this.sessions.find(id, access.caller) && !this.#ended.has(id) && factsOf(id, endpoint, access);
    if (!facts) return;
    const opened = { caller: access.caller, readOnly: facts.readOnly };
    await this.sessions.open(id, this.#transportOf(id, access), endpoint, opened, facts.capabilities);
  }

  async post(
    transport: SessionTransport,
    body: JSONRPCMessage | JSONRPCMessage[],
    response: ServerResponse,
    { endpoint, access }: { endpoint: Endpoint; access: Access },
  ): Promise<void> {
    const id = transport.sessionId ?? "";
    const messages = Array.isArray(body) ? body : [body];
    const bound = messages.filter((message) => endpoint.gateway?.isBoundToSession(message) && !isForAll(message));
    const home = bound.length > 0 ? factsOf(id, endpoint, access)?.home : undefined;
    const to = home === this.replicas.id ? undefined : home;
    if (to && !(await this.replicas.isAlive(to)))
      throw noSuchSession(": it ended with the replica that held its state");
    transport.post(body, response, to ? bound : []);
    const relayed = { id, access, endpoint: endpoint.name };
    for (const fromClient of messages) {
      if (to && bound.includes(fromClient)) void this.#forward(transport, { ...relayed, fromClient, to });
      // The other replicas' answers to such a request are for nobody.
      else if (isForAll(fromClient))
        this.#publish({ ...relayed, fromClient: isRequest(fromClient) ? { ...fromClient, id: "" } : fromClient });
    }
  }

  end(id: string, access: Access): void {
    this.#rememberEnd(id);
    this.#publish({ id, access, hasEnded: true });
  }

  #transportOf(id: string, access: Access): SessionTransport {
    return new SessionTransport(id, (toClient, related) => {
      // Each replica announces a changed list by itself.
      const isOwn = "method" in toClient ? toClient.method.endsWith("/list_changed") : toClient.id === "";
      if (!isOwn) this.#publish({ id, access, toClient, related });
    });
  }

  /** A request whose replica is killed would otherwise wait for ever. */
  async #forward(transport: SessionTransport, relayed: Relayed & { fromClient: JSONRPCMessage; to: string }) {
    const { id } = relayed.fromClient as { id: RequestId };
    try {
      await this.replicas.publish(TOPIC, JSON.stringify(relayed));
      do await sleep(CHECK_HOME_EVERY_MS, undefined, { ref: false });
      while (transport.waitsFor(id) && (await this.replicas.isAlive(relayed.to)));
    } catch {
      // Without the database no answer can come either.
    }
    const hint = "A write may or may not have been made. Connect and initialize again.";
    const error = new LoregateError("upstream_unavailable", "The replica that holds this session is gone.", hint);
    transport.deliver(refusal(error, id) as JSONRPCMessage);
  }

  #publish(relayed: Relayed): void {
    this.replicas.publish(TOPIC, JSON.stringify(relayed)).catch(() => {});
  }

  #rememberEnd(id: string): void {
    if (this.#ended.add(id).size > REMEMBERED_ENDS) this.#ended.delete(this.#ended.values().next().value ?? "");
  }

  async #hear(relayed: Relayed): Promise<void> {
    const { id, access } = relayed;
    const known = this.sessions.find(id, access.caller);
    if ("toClient" in relayed) known?.deliver(relayed.toClient, relayed.related);
    else if ("hasEnded" in relayed) {
      this.#rememberEnd(id);
      await known?.close();
    } else if ((relayed.to ?? this.replicas.id) === this.replicas.id && (known || isRequest(relayed.fromClient))) {
      const endpoint = this.findEndpoint(relayed.endpoint, access);
      if (!known) await this.takeUp(id, endpoint, access);
      this.sessions.use(id, endpoint, access, true).receive(relayed.fromClient);
    }
  }
}

function isForAll(message: JSONRPCMessage): boolean {
  if (!("method" in message)) return true;
  return isRequest(message) ? FOR_ALL.has(message.method) : message.method !== "notifications/initialized";
}
