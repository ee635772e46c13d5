import { LoregateError } from "../../base/errors.ts";
import { homeId } from "../../base/home-id.ts";
import type { Progress } from "../../base/progress.ts";
import type { Catalog } from "../catalog.ts";
import { connectionOf } from "../connection.ts";
import { fileIdOf, type NodeId } from "../model.ts";
import type { Reading } from "../reading.ts";
import { connectNeo4j, type Neo4jConnection, type Statement } from "./connection.ts";
import { CONSTRAINTS, INDEXES, repositoryKey, versionOf } from "./layout.ts";
import { Statements } from "./statements.ts";

/** Bounds a transaction, and so the memory of both sides. */
const ROWS_PER_BATCH = 20_000;
const REMOVALS_PER_BATCH = 100;

interface Marker {
  /** Null while an update is unfinished. */
  version: string | null;
  /** Of the last update that was finished. Null while the nodes of another index may be among ours. */
  identity: string | null;
  generation: number | null;
}

/** Brings Neo4j in step with the published index, from wherever an earlier run left it. */
export async function updateNeo4j({ home, settings, catalog, caveats }: Reading, progress: Progress): Promise<void> {
  try {
    await new Neo4jUpdate(connectNeo4j(settings.graph), homeId(home), catalog).run(progress);
  } catch (error) {
    if (!(error instanceof LoregateError)) throw error;
    caveats.degrade(`${error.message} The embedded graph answers until it has caught up. ${error.hint}`);
  }
}

export async function readMarker(connection: Neo4jConnection, home: string): Promise<Marker | undefined> {
  const cypher = `MATCH (index:LoregateIndex {home: $home})
    RETURN index.version AS version, index.identity AS identity, index.generation AS generation`;
  return (await connection.run<Marker>({ cypher, parameters: { home } }))[0];
}

/** The names of the constraints and indexes that the server lacks. */
export async function missingSchema(connection: Neo4jConnection): Promise<string[]> {
  const present = await connection.run<{ name: string }>({ cypher: "SHOW INDEXES YIELD name" });
  return Object.keys({ ...CONSTRAINTS, ...INDEXES }).filter((wanted) => !present.some(({ name }) => name === wanted));
}

class Neo4jUpdate {
  readonly #statements: Statements;

  constructor(
    private readonly connection: Neo4jConnection,
    private readonly home: string,
    private readonly catalog: Catalog,
  ) {
    this.#statements = new Statements(connectionOf(catalog), home, versionOf(catalog));
  }

  async run(progress: Progress): Promise<void> {
    const { identity, generation, repos } = this.catalog;
    await this.connection.version();
    if ((await missingSchema(this.connection)).length > 0) await this.#makeSchema();
    const marker = await readMarker(this.connection, this.home);
    if (marker?.version === versionOf(this.catalog)) return;

    const continues = marker?.identity === identity && (marker.generation ?? Infinity) <= generation;
    const batches = this.#batchesSince(continues ? (marker.generation ?? -1) : -1);
    const names = repos.map(({ name }) => name);
    await this.#write([this.#statements.repositories(names)], continues ? {} : { identity: null });
    for (const [pass, part] of (["nodes", "edges"] as const).entries()) {
      for (const [index, files] of batches.entries()) {
        if (batches.length > 1) progress("writing to Neo4j", pass * batches.length + index, 2 * batches.length);
        await this.#write(this.#statements[part](files));
      }
    }
    await this.#removeFiles(marker !== undefined && marker.version === null);
    await this.#write([this.#statements.removeOtherRepositories(names)], {
      version: versionOf(this.catalog),
      identity,
      generation: BigInt(generation),
    });
  }

  /** Each transaction sets the marker first. That tells readers, and waits for what a killed process left running. */
  #write(statements: Statement[], marker: Record<string, unknown> = {}): Promise<void> {
    const cypher = "MERGE (index:LoregateIndex {home: $home}) SET index += $marker, index.written = datetime()";
    const parameters = { home: this.home, marker: { version: null, ...marker } };
    return this.connection.write([{ cypher, parameters }, ...statements]);
  }

  async #makeSchema(): Promise<void> {
    const schema = [
      ...Object.entries(CONSTRAINTS).map(([name, rule]) => `CREATE CONSTRAINT ${name} IF NOT EXISTS ${rule}`),
      ...Object.entries(INDEXES).map(([name, rule]) => `CREATE INDEX ${name} IF NOT EXISTS ${rule}`),
    ];
    for (const cypher of schema) await this.connection.run({ cypher });
  }

  #batchesSince(generation: number): number[][] {
    const files = connectionOf(this.catalog).all<{ id: number; size: number }>(
      `SELECT id, 1 + (SELECT count(*) FROM edges WHERE source >= files.id << 32 AND source < (files.id + 1) << 32)
         + (SELECT count(*) FROM symbols WHERE symbols.id > files.id << 32 AND symbols.id < (files.id + 1) << 32) AS size
       FROM files WHERE generation > ?`,
      generation,
    );
    const batches: number[][] = [];
    let room = 0;
    for (const { id, size } of files) {
      if (room < size) {
        batches.push([]);
        room = ROWS_PER_BATCH;
      }
      batches.at(-1)?.push(id);
      room -= size;
    }
    return batches;
  }

  /** After a run that was cut short, files may lack the edge to their repository, by which they are counted. */
  async #removeFiles(wasCutShort: boolean): Promise<void> {
    const db = connectionOf(this.catalog);
    const nodesUnder = "MATCH (node:Loregate) USING INDEX node:Loregate(key) WHERE node.key STARTS WITH $prefix";
    if (!wasCutShort) {
      const cypher = `${nodesUnder} RETURN sum(COUNT { (node)<-[:PART_OF]-() }) AS files`;
      const parameters = { prefix: repositoryKey(this.home) };
      const [stored] = await this.connection.run<{ files: number }>({ cypher, parameters });
      if (stored?.files === db.column<number>("SELECT count(*) FROM files")[0]) return;
    }
    const cypher = `${nodesUnder} AND node.key ENDS WITH '/0' AND node:File RETURN collect(node.id) AS ids`;
    const [stored] = await this.connection.run<{ ids: NodeId[] }>({ cypher, parameters: { prefix: `${this.home}/` } });
    const present = new Set(db.column<number>("SELECT id FROM files"));
    const gone = stored?.ids.filter((id) => !present.has(fileIdOf(id))) ?? [];
    while (gone.length > 0) await this.#write([this.#statements.removeFiles(gone.splice(0, REMOVALS_PER_BATCH))]);
  }
}
