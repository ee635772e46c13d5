import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { GRAPH_SCHEMA } from "../../src/graph/schema.ts";

const root = path.resolve(import.meta.dirname, "../../src");
const sources = readdirSync(root, { recursive: true, encoding: "utf8" })
  .map((file) => file.replaceAll(path.sep, "/"))
  .filter((file) => /\.tsx?$/.test(file) && !file.includes("/fixtures/"))
  .map((file) => ({ file, text: readFileSync(path.join(root, file), "utf8") }));

const OWNERS = /^(graph|indexer\/(update|watch|worktrees))\//;
const holding = (pattern: RegExp, except: RegExp) =>
  sources.filter(({ file, text }) => !except.test(file) && pattern.test(text)).map(({ file }) => file);

test("only graph/ and the writers name the graph's tables in SQL", () => {
  const tables = [...GRAPH_SCHEMA.matchAll(/CREATE TABLE (\w+)/g)].map(([, name]) => name).join("|");
  const sql = new RegExp(`\\b(FROM|JOIN|INTO|UPDATE) (${tables})\\b|["\`](${tables}) (WHERE|INDEXED|CROSS|JOIN)`);
  expect(holding(sql, /^$/)).toContain("graph/catalog.ts");
  // These have databases of their own, and the layer check keeps them from this one.
  expect(holding(sql, OWNERS).filter((file) => !/^(gateway|base)\//.test(file))).toEqual([]);
});

test("only they take ids apart", () => {
  expect(holding(/\b(KEYS_PER_FILE|fileIdOf|isFileNode|inFile)\(?\b.*graph\/model|(<<|>>) 32\b(?!n)/, OWNERS)).toEqual(
    [],
  );
});

test("only those who keep tables in the index reach its connection", () => {
  expect(holding(/graph\/connection\.ts/, /^(graph|indexer|search|wiki)\//)).toEqual([]);
});
