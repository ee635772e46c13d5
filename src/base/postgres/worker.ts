// The thread that talks to PostgreSQL. It is a bundle of its own, so a home on SQLite never loads the driver.
import { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import pg from "pg";
import { messageOf, systemCodeOf } from "../errors.ts";
import { type Answer, CHANNELS, type Failure, type News, type Request, type WorkerSetup } from "./messages.ts";

const PING_EVERY_MS = 500;
const RECONNECT_MS = 250;
/** Repeated wrong passwords fill the server's log, and may lock the account. */
const RECONNECT_REFUSED_MS = 5000;
const ROUND_TRIPS_TO_CONNECT = 3;
const LONGEST_QUERY_MS = 60_000;
/**
 * The keep-alives let PostgreSQL free the locks of a replica whose machine has vanished. Its compiler would spend
 * tenths of a second on queries that take microseconds, until the tables have statistics.
 */
const SESSION_SETTINGS = `
  SET search_path = loregate; SET jit = off; SET lock_timeout = '10s'; SET idle_in_transaction_session_timeout = '30s';
  SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3`;

const { url, timeoutMs, applicationName, port, answered }: WorkerSetup = workerData;
const sockets = new Set<Socket>();
const sessions = new Map<number, pg.PoolClient>();
const statementNames = new Map<string, string>();
const ignore = () => {};
const tell = (news: News) => parentPort?.postMessage(news);

pg.types.setTypeParser(pg.types.builtins.INT8, Number);
pg.types.setTypeParser(pg.types.builtins.NUMERIC, Number);

const config: pg.ClientConfig = {
  connectionString: url,
  application_name: applicationName,
  connectionTimeoutMillis: ROUND_TRIPS_TO_CONNECT * timeoutMs,
  keepAlive: true,
  stream() {
    const socket = new Socket();
    sockets.add(socket.once("close", () => sockets.delete(socket)));
    return socket;
  },
};

function poolWith(max: number, settings: string): pg.Pool {
  const onConnect = (client: pg.ClientBase) => client.on("error", ignore).query(settings);
  const waits = { connectionTimeoutMillis: LONGEST_QUERY_MS, query_timeout: LONGEST_QUERY_MS };
  return new pg.Pool({ ...config, ...waits, max, onConnect }).on("error", ignore);
}

const hasty = poolWith(4, `${SESSION_SETTINGS}; SET synchronous_commit = off`);
const careful = poolWith(4, SESSION_SETTINGS);
/** Apart, so that no query waits for a connection that the asker itself holds. */
const locks = poolWith(16, SESSION_SETTINGS);
const transactions = poolWith(2, SESSION_SETTINGS);

let outage: Failure | undefined;
/** Each fails one request that is under way. */
const underWay = new Set<(failure: Failure) => void>();
const firstAttempt = new Promise<void>((resolve) => void watch(resolve));

/** One connection listens, and shows by its pings that the server is there. Without it, requests fail at once. */
async function watch(onAttempt: () => void): Promise<never> {
  for (;;) {
    try {
      const client = new pg.Client(config).on("error", ignore);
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
      for (const fail of underWay) fail(outage);
      for (const socket of sockets) socket.destroy();
      onAttempt();
      await sleep(outage.code.startsWith("28") ? RECONNECT_REFUSED_MS : RECONNECT_MS);
    }
  }
}

/** Looks at the socket once more before it gives up, since it may be this process that was held up. */
function inTime(work: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => setImmediate(reject, new Error("no answer within state.timeout_ms")), timeoutMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

async function rowsFor({ sql, values, isHasty, session, blocks }: Request): Promise<unknown[]> {
  if (values && !statementNames.has(sql)) statementNames.set(sql, `s${statementNames.size}`);
  const query = { text: sql, name: statementNames.get(sql), values: values && [...values] };
  if (!session) return lastRows(await (isHasty ? hasty : careful).query(query));
  if (session.opens) sessions.set(session.id, await (blocks ? transactions : locks).connect());
  const client = sessions.get(session.id);
  if (!client) throw new Error("the connection was lost");
  try {
    const rows = lastRows(await client.query(query));
    if (session.closes) endSession(session.id, false);
    return rows;
  } catch (error) {
    endSession(session.id, true);
    throw error;
  }
}

function endSession(id: number, isBroken: boolean): void {
  sessions.get(id)?.release(isBroken);
  sessions.delete(id);
}

const lastRows = (result: pg.QueryResult | pg.QueryResult[]) => [result].flat().at(-1)?.rows ?? [];

/** Connecting to a name with two addresses fails with a code and no message. */
const failureOf = (error: unknown): Failure => ({
  message: messageOf(error) || systemCodeOf(error),
  code: systemCodeOf(error),
});

async function answerTo(request: Request): Promise<Omit<Answer, "id">> {
  await firstAttempt;
  if (outage && request.session) endSession(request.session.id, true);
  if (outage) return { failure: outage };
  return new Promise((resolve) => {
    const fail = (failure: Failure) => underWay.delete(fail) && resolve({ failure });
    underWay.add(fail);
    rowsFor(request).then(
      (rows) => {
        const wasGivenUp = !underWay.delete(fail);
        // Nobody would end its session.
        if (wasGivenUp && request.session) endSession(request.session.id, true);
        resolve({ rows });
      },
      (error) => fail(failureOf(error)),
    );
  });
}

parentPort?.on("message", async (request: Request) => {
  const answer = { id: request.id, ...(await answerTo(request)) };
  if (!request.blocks) return tell({ kind: "answer", answer });
  port.postMessage(answer);
  Atomics.add(answered, 0, 1);
  Atomics.notify(answered, 0);
});
