import * as z from "zod";
import { httpUrl } from "./models.ts";

export const graphSettings = z.strictObject({
  backend: z.enum(["embedded", "neo4j"]).default("embedded").describe("Where the graph is traversed"),
  url: z
    .url({ protocol: /^(bolt|neo4j)(\+s|\+ssc)?$/, error: "Expected an address such as bolt://127.0.0.1:7687" })
    .default("bolt://127.0.0.1:7687")
    .describe("Neo4j's address"),
  user: z.string().default("neo4j").describe("Neo4j's user"),
  password: z.string().optional().describe("That user's password"),
  database: z.string().default("neo4j").describe("The database in Neo4j"),
  timeout_ms: z.int().positive().default(1100).describe("How long an answer waits for one query"),
});

export const stateSettings = z
  .strictObject({
    backend: z
      .enum(["embedded", "postgres"])
      .default("embedded")
      .describe("Where the state is kept: in the home, or in PostgreSQL for replicas. A change needs a restart"),
    url: z
      .url({ protocol: /^postgres(ql)?$/, error: "Expected an address such as postgres://loregate@db:5432/loregate" })
      .optional()
      .describe("The database's address"),
    password: z.string().optional().describe("Its user's password, unless the address holds it"),
    timeout_ms: z.int().positive().default(3000).describe("A database that is silent for this long counts as down"),
  })
  .refine(({ backend, url }) => backend === "embedded" || url, {
    path: ["backend"],
    error: "postgres needs state.url, such as postgres://loregate@db:5432/loregate",
  });

export type StateSettings = z.infer<typeof stateSettings>;

export const vectorSettings = z.strictObject({
  backend: z.enum(["embedded", "qdrant"]).default("embedded").describe("Where vectors are searched"),
  url: httpUrl.default("http://127.0.0.1:6333").describe("Qdrant's address"),
  api_key: z.string().optional().describe("Qdrant's key"),
  timeout_ms: z.int().positive().default(700).describe("How long an answer waits for one search"),
});
