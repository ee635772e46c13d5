import type http from "node:http";
import net from "node:net";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";

const QUIET_MS = 1000;
const LONGEST_LINGER_MS = 10_000;
const SHORT_TURN_MS = 0.5;
const LONGEST_HOLD_MS = 5000;

/**
 * Lets a load balancer move on to the other replicas without losing a request. One that polls /readyz does so within
 * `unreadyMs`. Any other learns it from a refused connection, which it can safely try elsewhere. A request that it has
 * already written it cannot, so each connection that it holds is served once more, until they fall quiet.
 */
export class HandOver {
  readonly #open = new Set<http.ServerResponse>();
  #isListening = true;
  #lastRequestAt = 0;

  constructor(private readonly server: http.Server) {
    server.prependListener("request", (_, response) => {
      this.#lastRequestAt = performance.now();
      if (!this.#isListening) endConnectionAfter(response);
      this.#open.add(response.once("close", () => this.#open.delete(response)));
    });
  }

  async run(unreadyMs: number): Promise<void> {
    await sleep(unreadyMs);
    await this.#stopListening();
    const deadline = performance.now() + LONGEST_LINGER_MS;
    this.#lastRequestAt = performance.now();
    while (performance.now() < Math.min(this.#lastRequestAt + QUIET_MS, deadline)) {
      await sleep(50);
      // A timer fires before the sockets are read.
      await setImmediate();
    }
  }

  /** Requests are held meanwhile, since a busy process would never have a short turn. */
  async #stopListening(): Promise<void> {
    const { server } = this;
    const handlers = server.listeners("request") as http.RequestListener[];
    const held: Parameters<http.RequestListener>[] = [];
    server.removeAllListeners("request").on("request", (...request) => held.push(request));
    await emptyBacklog(server);
    // The HTTP server's own `close` would also end the idle connections.
    net.Server.prototype.close.call(server);
    this.#isListening = false;
    for (const response of this.#open) endConnectionAfter(response);
    server.removeAllListeners("request");
    for (const handler of handlers) server.on("request", handler);
    for (const request of held) server.emit("request", ...request);
  }
}

function endConnectionAfter(response: http.ServerResponse): void {
  const { socket } = response;
  if (response.headersSent) response.once("finish", () => socket?.end());
  else response.shouldKeepAlive = false;
}

/** Closing resets the connections that wait to be accepted. None does after a short turn that brought none. */
async function emptyBacklog(server: http.Server): Promise<void> {
  const deadline = performance.now() + LONGEST_HOLD_MS;
  let accepted = 0;
  server.on("connection", () => accepted++);
  await setImmediate();
  while (performance.now() < deadline) {
    const before = { accepted, time: performance.now() };
    await setImmediate();
    if (accepted === before.accepted && performance.now() - before.time < SHORT_TURN_MS) return;
  }
}
