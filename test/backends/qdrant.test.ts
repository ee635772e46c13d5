import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasQdrantEngine, startQdrant, startQdrantEngine } from "../../scripts/backends/qdrant.mjs";
import { openHome } from "../../src/base/home.ts";
import { readIndex } from "../../src/indexer/reader.ts";
import { openVectorStore } from "../../src/search/vectors/open.ts";
import { loregate, run } from "../support/cli.ts";
import { STORE, staticModel } from "../support/embedding.ts";
import { indexed } from "../support/knowledge.ts";
import { describeWith } from "../support/optional.ts";
import { makeHome, tempFolder, writeFiles } from "../support/workspace.ts";
import { relayTo } from "./relay.ts";
import { changeSettings, doctorOn } from "./support.ts";

const BY_MEANING = ["rag_search", { query: "reimburse patron", sources: ["code"] }];
const modelOf = (dimensions) => ({ provider: "static", model: writeFiles(tempFolder(), staticModel({ dimensions })) });
const places = ({ hits }) => hits.map(({ at }) => at);

function unitVectors(count, seed) {
  const components = fc.array(fc.noBias(fc.integer({ min: -1000, max: 1000 })), { minLength: 64, maxLength: 64 });
  return fc
    .sample(components, { numRuns: count, seed })
    .map((values) => Float32Array.from(values, (value) => value / Math.hypot(...values)));
}

describeWith("Qdrant: .ci/install/qdrant.sh", hasQdrantEngine, "vectors in Qdrant", () => {
  let server;
  let vectors;
  const folder = tempFolder();
  beforeAll(async () => {
    server = await startQdrant(folder);
    vectors = { ...server.settings, timeout_ms: 30_000 };
  });
  afterAll(() => server.stop());

  const rest = async (route, init) => {
    const headers = { "api-key": vectors.api_key ?? "", "content-type": "application/json" };
    return (await (await fetch(vectors.url + route, { headers, ...init })).json()).result;
  };
  const aliasOf = async (home) => (await doctorOn(home, "qdrant")).detail.split(" ").at(-1);
  const collectionsOf = async (alias) =>
    (await rest("/collections")).collections.map(({ name }) => name).filter((name) => name.startsWith(alias));

  test("finds the neighbours that the embedded store finds, under every filter", async () => {
    const all = unitVectors(600, 1);
    const files = Array.from({ length: 60 }, (_, index) => ({
      path: `${index % 2 ? "Shop" : "api"}/${index % 3 ? "src" : "docs"}/${index}`,
      hash: "first",
      source: index % 3 ? "code" : "docs",
      vectors: all.slice(index * 10, index * 10 + 10),
    }));
    const filters = [
      [{}, () => true],
      [{ scope: "Shop/src" }, (file) => file.startsWith("Shop/src/")],
      [{ sources: ["docs"] }, (file) => file.includes("/docs/")],
      [{ hidden: new Set(["shop"]) }, (file) => file.startsWith("api/")],
    ];
    const topTens = (settings) =>
      readIndex(openHome(makeHome(settings)), async (reading) => {
        const store = await openVectorStore(reading, { model: "random", dimensions: 64 });
        await store.clear();
        await store.put(files);
        await store.put([{ ...files[0], hash: "second", vectors: files[0].vectors.slice(0, 2) }]);
        await store.remove([files[1].path]);
        await store.publish();
        const asked = unitVectors(10, 2).flatMap((query) =>
          filters.map(([filter, accepts]) => store.nearest(query, { hidden: new Set(), ...filter, accepts }, 10)),
        );
        return (await Promise.all(asked)).flatMap((hits, ask) =>
          hits.map((h) => [ask, h.path, h.hash, h.passage].join()),
        );
      });
    const [embedded, remote] = [await topTens({}), await topTens({ vectors })];
    expect(remote).toHaveLength(400);
    expect(remote.filter((hit) => embedded.includes(hit)).length / remote.length).toBeGreaterThanOrEqual(0.95);
  });

  test("follows edits, a change of model and a switch of backend, and leaves other collections alone", async () => {
    const theirs = await indexed({ store: STORE }, { vectors, embedder: modelOf(20) });
    const { home, ask, roots } = await indexed({ store: STORE }, { embedder: modelOf(20) });
    const embedded = await ask(...BY_MEANING);
    changeSettings(home, { vectors });
    await loregate(home, "index");
    expect(await ask(...BY_MEANING)).toEqual(embedded);
    expect(places(embedded)).toEqual(["store/money.py:1-2"]);

    writeFiles(roots.store, { "money.py": null, "till.py": "def repay(shopper):\n    pass\n" });
    await loregate(home, "index");
    expect(places(await ask(...BY_MEANING))).toEqual(["store/till.py:1-2"]);

    const alias = await aliasOf(home);
    const before = await collectionsOf(alias);
    const foreign = `${alias}_notes`;
    await rest(`/collections/${foreign}`, { method: "PUT", body: '{"vectors": {"size": 2, "distance": "Dot"}}' });
    changeSettings(home, { embedder: modelOf(24) });
    await loregate(home, "index", "--rebuild");
    const { collection_name } = (await rest("/aliases")).aliases.find(({ alias_name }) => alias_name === alias);
    expect(before).not.toContain(collection_name);
    expect((await collectionsOf(alias)).sort()).toEqual([collection_name, foreign]);
    expect(places(await ask(...BY_MEANING))).toEqual(["store/till.py:1-2"]);

    await rest(`/collections/${collection_name}`, { method: "DELETE" });
    expect((await ask(...BY_MEANING)).meta.notes.join()).toMatch(/Qdrant at .* has lost the vectors/);
    await loregate(home, "index");
    expect(await doctorOn(home, "qdrant")).toMatchObject({ ok: true });

    changeSettings(home, { vectors: {} });
    await loregate(home, "index");
    expect(places(await ask(...BY_MEANING))).toEqual(["store/till.py:1-2"]);
    expect(places(await theirs.ask(...BY_MEANING))).toEqual(["store/money.py:1-2"]);
  });

  describe("in trouble", () => {
    let engine;
    beforeAll(async () => {
      engine = await startQdrantEngine(tempFolder());
    });
    afterAll(() => engine.stop());

    test.each(["down", "silent"])("keywords answer while it is %s, and vectors once it is back", async (state) => {
      const relay = await relayTo(engine.port);
      const relayed = { ...engine.settings, url: `http://${relay.address}` };
      const settings = { vectors: { ...relayed, timeout_ms: 30_000 }, embedder: modelOf(20) };
      const { home, ask } = await indexed({ store: STORE }, settings);
      changeSettings(home, { vectors: relayed });
      relay.set(state);
      const { hits, meta } = await ask("rag_search", { query: "refund", sources: ["code"] });
      expect([hits.length, meta.index]).toEqual([1, "degraded"]);
      expect(meta.notes.join()).toContain(`Qdrant at ${relay.address}`);
      relay.set("up");
      await expect.poll(() => ask(...BY_MEANING)).toMatchObject({ hits: { length: 1 }, meta: { index: "ready" } });
    });

    test("says that a key is refused, and never which", async () => {
      const settings = { vectors: { ...engine.settings, api_key: "not-the-key", timeout_ms: 30_000 } };
      const { home, ask } = await indexed({ store: STORE }, { ...settings, embedder: modelOf(20) });
      const said = JSON.stringify([await run(home, ["index"]), await run(home, ["doctor"]), await ask(...BY_MEANING)]);
      expect(said.match(/Qdrant at [\d.:]+ refuses the key/g)).toHaveLength(2);
      expect(said).toContain("not in Qdrant yet");
      expect(said).not.toContain("not-the-key");
    });
  });

  // A real server checks its requests itself.
  if (process.env.QDRANT_URL) return;
  test("every request so far fits the client's published API types", () => {
    const requests = readFileSync(path.join(folder, "requests.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
    const schema = path.resolve("node_modules/@qdrant/js-client-rest/dist/types/openapi/generated_schema.js");
    const checks = requests.map(({ method, route, body }, index) => {
      const operation = `paths["${route}"]["${method}"]`;
      if (Object.keys(body).length === 0) return `export type Route${index} = ${operation};`;
      return `(${JSON.stringify(body)}) satisfies NonNullable<${operation}["requestBody"]>["content"]["application/json"];`;
    });
    const source = [`import type { paths } from ${JSON.stringify(schema)};`, ...checks].join("\n");
    const cwd = writeFiles(tempFolder(), { "requests.ts": source });
    expect(new Set(requests.map(({ route, method }) => method + route)).size).toBe(11);
    const args = [path.resolve("node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "requests.ts"];
    expect(execFileSync(process.execPath, args, { cwd, encoding: "utf8" })).toBe("");
  });
});
