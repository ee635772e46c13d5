// The thread that watches PostgreSQL, and runs the queries for which its process may block.
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { Driver, failureOf, SESSION_SETTINGS } from "./driver.ts";
import { CHANNELS, type Failure, type News, type Request, type WorkerSetup } from "./messages.ts";

const PING_EVERY_MS = 500;
const RECONNECT_MS = 250;
/** Repeated wrong passwords fill the server's log, and may lock the account. */
const RECONNECT_REFUSED_MS = 5000;

const { address, port, answered }: WorkerSetup = workerData;
const driver = new Driver(address);
const tell = (news: News) => parentPort?.postMessage(news);

let outage: Failure | undefined;
const firstAttempt = new Promise<void>((resolve) => void watch(resolve));

/** One connection listens, and shows by its pings that the server is there. Without it, requests fail at once. */
async function watch(onAttempt: () => void): Promise<never> {
  for (;;) {
    try {
      const client = driver.newClient();
      client.on("notification", ({ channel, payload = "" }) => tell({ kind: "notification", channel, payload }));
      await client.connect();
      await inTime(client.query(`${SESSION_SETTINGS}; LISTEN ${CHANNELS.changes}; LISTEN ${CHANNELS.messages}`));
      outage = undefined;
      tell({ kind: "reachable" });
      onAttempt();
      for (;;) await Promise.all([inTime(client.query("SELECT 1")), sleep(PING_EVERY_MS)]);
    } catch (error) {
      outage = failureOf(error);
      tell({ kind: "unreachable", failure: outage });
      driver.giveUp(outage);
      onAttempt();
      await sleep(outage.code.startsWith("28") ? RECONNECT_REFUSED_MS : RECONNECT_MS);
    }
  }
}

/** Looks at the socket once more before it gives up, since it may be this process that was held up. */
function inTime(work: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const giveUp = () => setImmediate(reject, new Error("no answer within state.timeout_ms"));
    const timer = setTimeout(giveUp, address.timeoutMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

parentPort?.on("message", async (request: Request) => {
  await firstAttempt;
  const answer = { id: request.id, ...(outage ? { failure: outage } : await driver.run(request)) };
  if (!request.blocks) return tell({ kind: "answer", answer });
  port.postMessage(answer);
  Atomics.add(answered, 0, 1);
  Atomics.notify(answered, 0);
});
