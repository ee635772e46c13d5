import type http from "node:http";
import net from "node:net";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";

const QUIET_MS = 1000;
const LONGEST_WAIT_MS = 3000;
const SHORT_TURN_MS = 0.5;

/**
 * Lets a load balancer move on to the other replicas without losing a request. One that polls /readyz does so within
 * `unreadyMs`. Any other learns it from a refused connection, which it can safely try elsewhere. A request that it has
 * already written it cannot, so the connections that it holds are served until they fall quiet.
 */
export async function handOver(server: http.Server, unreadyMs: number): Promise<void> {
  await sleep(unreadyMs);
  await emptyBacklog(server);
  // The HTTP server's own `close` would also end the idle connections.
  net.Server.prototype.close.call(server);
  const deadline = performance.now() + LONGEST_WAIT_MS;
  let lastRequestAt = performance.now();
  server.prependListener("request", (_, response) => {
    lastRequestAt = performance.now();
    response.shouldKeepAlive = false;
  });
  while (performance.now() < Math.min(lastRequestAt + QUIET_MS, deadline)) await sleep(50);
}

/** Closing resets the connections that wait to be accepted. None does after a short turn that brought none. */
async function emptyBacklog(server: http.Server): Promise<void> {
  const deadline = performance.now() + LONGEST_WAIT_MS;
  let accepted = 0;
  server.on("connection", () => accepted++);
  await setImmediate();
  while (performance.now() < deadline) {
    const before = { accepted, time: performance.now() };
    await setImmediate();
    if (accepted === before.accepted && performance.now() - before.time < SHORT_TURN_MS) return;
  }
}
