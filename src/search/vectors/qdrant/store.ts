import { createHash } from "node:crypto";
import type { Schemas } from "@qdrant/js-client-rest";
import { LoregateError } from "../../../base/errors.ts";
import { compareText, repoNameOf } from "../../../graph/model.ts";
import type { FileVectors, Space, VectorFilter, VectorHit, VectorStore } from "../store.ts";
import { type QdrantConnection, statusOf } from "./connection.ts";

/** Keeps a request far below Qdrant's 32 MB. */
const NUMBERS_PER_REQUEST = 500_000;
const PATHS_PER_REQUEST = 1000;
const PRECISION = 1e5;
export const FILTERED_FIELDS = ["path", "repository", "scopes", "source"];

/** One collection for each home and space. The home's alias names the one that is complete. */
export class QdrantVectors implements VectorStore {
  readonly identity: string;
  readonly alias: string;
  readonly collection: string;

  constructor(
    private readonly connection: QdrantConnection,
    home: string,
    private readonly space: Space,
  ) {
    this.alias = `loregate_${home}`;
    this.collection = `${this.alias}_${digest(`${space.model} ${space.dimensions}`).slice(0, 8)}`;
    this.identity = `${connection.name} ${this.alias}`;
  }

  async isIntact(): Promise<boolean> {
    return (await this.connection.contact((client) => client.collectionExists(this.collection))).exists;
  }

  async clear(): Promise<void> {
    const exists = await this.isIntact();
    await this.connection.write(async (client) => {
      if (exists) await client.deleteCollection(this.collection);
      // The vectors have length 1 or 0, so the dot product is their cosine and is defined for both.
      await client.createCollection(this.collection, { vectors: { size: this.space.dimensions, distance: "Dot" } });
      for (const field_name of FILTERED_FIELDS) {
        await client.createPayloadIndex(this.collection, { field_name, field_schema: "keyword" });
      }
    });
  }

  async put(files: readonly FileVectors[]): Promise<void> {
    await this.remove(files.map(({ path }) => path));
    const points = files.flatMap(pointsOf);
    const size = Math.ceil(NUMBERS_PER_REQUEST / this.space.dimensions);
    while (points.length > 0) {
      const batch = { points: points.splice(0, size) };
      await this.connection.write((client) => client.upsert(this.collection, batch));
    }
  }

  async remove(paths: readonly string[]): Promise<void> {
    for (let start = 0; start < paths.length; start += PATHS_PER_REQUEST) {
      const filter = { must: [anyOf("path", paths.slice(start, start + PATHS_PER_REQUEST))] };
      await this.connection.write((client) => client.delete(this.collection, { filter }));
    }
  }

  publish(): Promise<void> {
    return this.connection.write(async (client) => {
      const { alias: alias_name, collection: collection_name } = this;
      const named = (await client.getAliases()).aliases.find((alias) => alias.alias_name === alias_name);
      if (named?.collection_name !== collection_name) {
        const drop = named ? [{ delete_alias: { alias_name } }] : [];
        await client.updateAliases({ actions: [...drop, { create_alias: { alias_name, collection_name } }] });
      }
      const isOurs = new RegExp(`^${alias_name}_[0-9a-f]{8}$`);
      for (const { name } of (await client.getCollections()).collections) {
        if (isOurs.test(name) && name !== collection_name) await client.deleteCollection(name);
      }
    });
  }

  /** It asks the collection, not the alias, which names the former space while a new one is being filled. */
  async nearest(vector: Float32Array, filter: VectorFilter, limit: number): Promise<VectorHit[]> {
    const request = {
      query: rounded(vector),
      filter: filterOf(filter),
      limit,
      params: { hnsw_ef: 4 * limit },
      with_payload: ["path", "hash", "passage"],
    };
    const found = await this.connection.read((client) =>
      client
        .query(this.collection, request)
        .catch((error) => (statusOf(error) === 404 ? undefined : Promise.reject(error))),
    );
    if (!found) {
      const message = `${this.connection.name} has lost the vectors; \`loregate index\` writes them again.`;
      throw new LoregateError("backend_unavailable", message, "Run `loregate index`.");
    }
    return found.points
      .map(({ payload, score }) => ({ ...(payload as Omit<VectorHit, "similarity">), similarity: score }))
      .sort((a, b) => b.similarity - a.similarity || compareText(a.path, b.path) || a.passage - b.passage);
  }
}

function pointsOf({ path, hash, source, vectors }: FileVectors): Schemas["PointStruct"][] {
  const scopes = path.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"));
  const repository = repoNameOf(path).toLowerCase();
  return vectors.map((vector, passage) => ({
    id: digest(`${path}\n${passage}`).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5"),
    vector: rounded(vector),
    payload: { path, hash, passage, source, repository, scopes },
  }));
}

function filterOf({ scope, sources, hidden }: VectorFilter): Schemas["Filter"] {
  return {
    must: [...(scope ? [anyOf("scopes", [scope].flat())] : []), ...(sources ? [anyOf("source", sources)] : [])],
    must_not: hidden.size > 0 ? [anyOf("repository", [...hidden])] : undefined,
  };
}

function anyOf(key: string, values: readonly string[]): Schemas["FieldCondition"] {
  return { key, match: { any: [...values] } };
}

/** Five decimals take less than half the JSON. */
function rounded(vector: Float32Array): number[] {
  return Array.from(vector, (value) => Math.round(value * PRECISION) / PRECISION);
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
