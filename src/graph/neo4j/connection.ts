import neo4j, { type Driver } from "neo4j-driver";
import { type LoregateError, messageOf, systemCodeOf } from "../../base/errors.ts";
import { type Diagnosis, RemoteBackend } from "../../base/remote-backend.ts";
import { scrubberOf } from "../../base/scrub.ts";
import type { Settings } from "../../base/settings/schema.ts";

export interface Statement {
  cypher: string;
  parameters?: Record<string, unknown>;
}

type GraphSettings = Settings["graph"];

const WRITE_TIMEOUT_MS = 120_000;
/** A process that writes has just started, and nobody waits for its answer. */
const FIRST_CONTACT_FACTOR = 3;

let current: { key: string; connection: Neo4jConnection } | undefined;

/** The process's one connection. It is replaced when the settings change. */
export function connectNeo4j(settings: GraphSettings): Neo4jConnection {
  const key = JSON.stringify(settings);
  if (current?.key !== key) {
    current?.connection.close();
    current = { key, connection: new Neo4jConnection(settings) };
  }
  return current.connection;
}

export class Neo4jConnection {
  readonly name: string;
  readonly #driver: Driver;
  readonly #backend: RemoteBackend;
  #isClosed = false;

  constructor(private readonly settings: GraphSettings) {
    const { protocol, host, search } = new URL(settings.url);
    const auth = settings.password === undefined ? undefined : neo4j.auth.basic(settings.user, settings.password);
    this.name = `Neo4j at ${host}`;
    this.#driver = neo4j.driver(`${protocol}//${host}${search}`, auth, {
      disableLosslessIntegers: true,
      telemetryDisabled: true,
      notificationFilter: { minimumSeverityLevel: "OFF" },
      connectionTimeout: 5000,
      connectionAcquisitionTimeout: 5000,
      // A server that was restarted has dropped the idle connections.
      connectionLivenessCheckTimeout: 1000,
    });
    this.#backend = new RemoteBackend({
      name: this.name,
      timeoutSetting: "graph.timeout_ms",
      probe: async () => this.#isClosed || this.#run({ cypher: "RETURN 1" }, settings.timeout_ms),
      diagnose: (error) => diagnose(error, settings),
    });
  }

  get outage(): LoregateError | undefined {
    return this.#backend.outage;
  }

  /** Such as "Neo4j/5.26.0". */
  async version(): Promise<string> {
    const { database, timeout_ms } = this.settings;
    const ask = () => this.#driver.getServerInfo({ database });
    return (await this.#backend.call(FIRST_CONTACT_FACTOR * timeout_ms, ask)).agent ?? "Neo4j";
  }

  /** For an answer that somebody waits for. */
  read<Row>(statement: Statement): Promise<Row[]> {
    // The server goes on a little longer, so that a query that was slow to plan is quick the next time.
    return this.#backend.call(this.settings.timeout_ms, () => this.#run(statement, 10 * this.settings.timeout_ms));
  }

  /** One statement, with time to spare. */
  run<Row>(statement: Statement): Promise<Row[]> {
    return this.#backend.call(WRITE_TIMEOUT_MS, () => this.#run(statement, WRITE_TIMEOUT_MS));
  }

  /** All of the statements or none. It is never retried: the next update starts over. */
  write(statements: readonly Statement[]): Promise<void> {
    return this.#backend.call(WRITE_TIMEOUT_MS, async () => {
      const session = this.#driver.session({ database: this.settings.database });
      try {
        const transaction = await session.beginTransaction({ timeout: WRITE_TIMEOUT_MS });
        for (const { cypher, parameters } of statements) await transaction.run(cypher, parameters);
        await transaction.commit();
      } finally {
        await session.close();
      }
    });
  }

  close(): void {
    this.#isClosed = true;
    this.#driver.close().catch(() => {});
  }

  async #run<Row>({ cypher, parameters }: Statement, timeout: number): Promise<Row[]> {
    const session = this.#driver.session({ database: this.settings.database });
    try {
      return (await session.run(cypher, parameters, { timeout })).records.map((record) => record.toObject() as Row);
    } finally {
      await session.close();
    }
  }
}

function diagnose(error: unknown, { password, database }: GraphSettings): Diagnosis {
  const code = systemCodeOf(error);
  if (code.includes(".Security.")) {
    const hint = "Correct graph.user and graph.password in loregate.yaml; the user has to be allowed to write.";
    return { fault: "refuses the user or the password", hint, isRefusal: true };
  }
  if (code.endsWith(".DatabaseNotFound")) {
    return { fault: `has no database "${database}"`, hint: "Correct graph.database in loregate.yaml." };
  }
  if (!code.startsWith("Neo.") || code.endsWith(".DatabaseUnavailable")) {
    return { fault: "cannot be reached", hint: "Start it, or correct graph.url (its Bolt port) in loregate.yaml." };
  }
  const message = messageOf(error).split("\n", 1)[0]?.replace(/\.$/, "") ?? "";
  return {
    fault: `failed: ${scrubberOf([password], 1)(message)}`,
    hint: "It has to be version 5.26 or later. See its log, then run `loregate index`.",
  };
}
