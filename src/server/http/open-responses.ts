import type { ServerResponse } from "node:http";
import type { Caller } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import type { LiveSettings } from "../../base/settings/load.ts";
import type { Credential } from "../identity/credential.ts";

const CHECK_MS = 500;

interface Watched {
  readonly credential: Credential;
  /** The bytes that had reached the client when it last read, and when that was. */
  delivered: number;
  readAt: number;
}

/** Responses that have not ended. Each is cut when its credential lapses or its client stops reading. */
export class OpenResponses {
  readonly #settings: LiveSettings;
  readonly #byCaller = new Map<string, Map<ServerResponse, Watched>>();
  #timer: NodeJS.Timeout | undefined;

  constructor(settings: LiveSettings) {
    this.#settings = settings;
  }

  add(response: ServerResponse, credential: Credential): void {
    const { id } = credential.caller;
    const own = this.#byCaller.get(id) ?? new Map<ServerResponse, Watched>();
    const limit = this.#settings.current.limits.connections_per_caller;
    if (own.size >= limit) throw tooManyConnections(credential.caller, limit);
    if (response.closed) return;
    this.#byCaller.set(id, own.set(response, { credential, delivered: 0, readAt: performance.now() }));
    response.once("close", () => own.delete(response));
    this.#timer ??= setInterval(() => this.#check(), CHECK_MS).unref();
  }

  #check(): void {
    const now = performance.now();
    const patienceMs = this.#settings.current.limits.unread_seconds * 1000;
    for (const [id, own] of this.#byCaller) {
      if (own.size === 0) this.#byCaller.delete(id);
      for (const [response, watched] of own) {
        const delivered = (response.socket?.bytesWritten ?? 0) - response.writableLength;
        if (response.writableLength === 0 || delivered > watched.delivered) watched.readAt = now;
        watched.delivered = delivered;
        if (now - watched.readAt > patienceMs || !stillHolds(watched.credential)) response.destroy();
      }
    }
    if (this.#byCaller.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}

/** A credential that cannot be checked does not hold. */
function stillHolds(credential: Credential): boolean {
  try {
    return credential.holds();
  } catch {
    return false;
  }
}

export function tooManyConnections(caller: Caller, count: number): LoregateError {
  const hint = "Close some of them, or raise limits.connections_per_caller in the settings.";
  return new LoregateError("too_many_connections", `${caller.id} has ${count} requests and streams open.`, hint);
}
