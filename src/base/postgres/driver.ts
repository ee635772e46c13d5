// The only file that knows PostgreSQL's driver. It is bundled apart, so a home on SQLite never loads it.
import { Socket } from "node:net";
import pg from "pg";
import { messageOf, systemCodeOf } from "../errors.ts";
import type { Address, Failure, Outcome, Query } from "./messages.ts";

const ROUND_TRIPS_TO_CONNECT = 3;
const LONGEST_QUERY_MS = 60_000;
/**
 * The keep-alives let PostgreSQL free the locks of a replica whose machine has vanished. Its compiler would spend
 * tenths of a second on queries that take microseconds, until the tables have statistics.
 */
export const SESSION_SETTINGS = `
  SET search_path = loregate; SET jit = off; SET lock_timeout = '10s'; SET idle_in_transaction_session_timeout = '30s';
  SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3`;

const ignore = () => {};

pg.types.setTypeParser(pg.types.builtins.INT8, Number);
pg.types.setTypeParser(pg.types.builtins.NUMERIC, Number);

/** Connecting to a name with two addresses fails with a code and no message. */
export const failureOf = (error: unknown): Failure => ({
  message: messageOf(error) || systemCodeOf(error),
  code: systemCodeOf(error),
});

/** The connections of one thread. Each is made when it is first needed. */
export class Driver {
  readonly #config: pg.ClientConfig;
  /** Sessions have pools of their own, so that no query waits for a connection that the asker itself holds. */
  readonly #pools: Record<"hasty" | "careful" | "locks" | "transactions", pg.Pool>;
  readonly #sockets = new Set<Socket>();
  readonly #sessions = new Map<number, pg.PoolClient>();
  readonly #statementNames = new Map<string, string>();
  /** Each fails one query that is under way. */
  readonly #underWay = new Set<(failure: Failure) => void>();

  constructor({ url, timeoutMs, applicationName }: Address) {
    this.#config = {
      connectionString: url,
      application_name: applicationName,
      connectionTimeoutMillis: ROUND_TRIPS_TO_CONNECT * timeoutMs,
      keepAlive: true,
      stream: () => {
        const socket = new Socket();
        this.#sockets.add(socket.once("close", () => this.#sockets.delete(socket)));
        return socket;
      },
    };
    this.#pools = {
      hasty: this.#newPool(4, `${SESSION_SETTINGS}; SET synchronous_commit = off`),
      careful: this.#newPool(4, SESSION_SETTINGS),
      locks: this.#newPool(16, SESSION_SETTINGS),
      transactions: this.#newPool(2, SESSION_SETTINGS),
    };
  }

  newClient(): pg.Client {
    return new pg.Client(this.#config).on("error", ignore);
  }

  run(query: Query): Promise<Outcome> {
    return new Promise((resolve) => {
      const fail = (failure: Failure) => this.#underWay.delete(fail) && resolve({ failure });
      this.#underWay.add(fail);
      this.#rowsFor(query).then(
        (rows) => {
          const wasGivenUp = !this.#underWay.delete(fail);
          // Nobody would end its session.
          if (wasGivenUp && query.session) this.#endSession(query.session.id, true);
          resolve({ rows });
        },
        (error) => fail(failureOf(error)),
      );
    });
  }

  /** Fails all that is under way, and drops every connection. Later queries connect anew. */
  giveUp(failure: Failure): void {
    for (const fail of this.#underWay) fail(failure);
    for (const socket of this.#sockets) socket.destroy();
    for (const id of this.#sessions.keys()) this.#endSession(id, true);
  }

  #newPool(max: number, settings: string): pg.Pool {
    const onConnect = (client: pg.ClientBase) => client.on("error", ignore).query(settings);
    const waits = { connectionTimeoutMillis: LONGEST_QUERY_MS, query_timeout: LONGEST_QUERY_MS };
    return new pg.Pool({ ...this.#config, ...waits, max, onConnect, allowExitOnIdle: true }).on("error", ignore);
  }

  async #rowsFor({ sql, values, isHasty, session }: Query): Promise<unknown[]> {
    const names = this.#statementNames;
    if (values && !names.has(sql)) names.set(sql, `s${names.size}`);
    const query = { text: sql, name: names.get(sql), values: values && [...values] };
    if (!session) return lastRows(await this.#pools[isHasty ? "hasty" : "careful"].query(query));
    if (session.opensIn) this.#sessions.set(session.id, await this.#pools[session.opensIn].connect());
    const client = this.#sessions.get(session.id);
    if (!client) throw new Error("the connection was lost");
    try {
      const rows = lastRows(await client.query(query));
      if (session.closes) this.#endSession(session.id, false);
      return rows;
    } catch (error) {
      this.#endSession(session.id, true);
      throw error;
    }
  }

  #endSession(id: number, isBroken: boolean): void {
    this.#sessions.get(id)?.release(isBroken);
    this.#sessions.delete(id);
  }
}

const lastRows = (result: pg.QueryResult | pg.QueryResult[]) => [result].flat().at(-1)?.rows ?? [];
