// The part of Qdrant's REST API that we use, with the makers' types. Their client cannot be given a proxy, and no one
// version of it runs on both Node 20 and Node 26.
import type { Schemas } from "@qdrant/js-client-rest";
import { jsonIn } from "../../../base/json.ts";
import { objectOf, textOf } from "../../../base/json-values.ts";

/** An answer that is no success. The message is Qdrant's own. */
export class QdrantRefusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export type QdrantClient = ReturnType<typeof qdrantClient>;

export function qdrantClient(root: string, apiKey: string | undefined, timeoutMs: number) {
  const send = async (method: string, route: string, body?: object) => {
    const response = await fetch(root + route, {
      method,
      headers: { "content-type": "application/json", ...(apiKey && { "api-key": apiKey }) },
      body: JSON.stringify(body),
      // A redirect would take the key along.
      redirect: "manual",
      signal: AbortSignal.timeout(timeoutMs),
    });
    const answer = jsonIn(await response.text());
    if (response.ok && answer !== undefined) return objectOf(answer);
    throw new QdrantRefusal(response.status, textOf(objectOf(objectOf(answer).status).error));
  };
  const ask = async <Result>(method: string, route: string, body?: object) =>
    (await send(method, `/${route}`, body)).result as Result;
  return {
    versionInfo: async () => (await send("GET", "/")) as Schemas["VersionInfo"],
    getAliases: () => ask<Schemas["CollectionsAliasesResponse"]>("GET", "aliases"),
    updateAliases: (change: Schemas["ChangeAliasesOperation"]) => ask("POST", "collections/aliases", change),
    getCollections: () => ask<Schemas["CollectionsResponse"]>("GET", "collections"),
    getCollection: (name: string) => ask<Schemas["CollectionInfo"]>("GET", `collections/${name}`),
    collectionExists: (name: string) => ask<Schemas["CollectionExistence"]>("GET", `collections/${name}/exists`),
    createCollection: (name: string, form: Schemas["CreateCollection"]) => ask("PUT", `collections/${name}`, form),
    deleteCollection: (name: string) => ask("DELETE", `collections/${name}`),
    createPayloadIndex: (name: string, index: Schemas["CreateFieldIndex"]) =>
      ask("PUT", `collections/${name}/index?wait=true`, index),
    upsert: (name: string, points: Schemas["PointsList"]) => ask("PUT", `collections/${name}/points?wait=true`, points),
    delete: (name: string, selector: Schemas["FilterSelector"]) =>
      ask("POST", `collections/${name}/points/delete?wait=true`, selector),
    query: (name: string, request: Schemas["QueryRequest"]) =>
      ask<Schemas["QueryResponse"]>("POST", `collections/${name}/points/query`, request),
  };
}
