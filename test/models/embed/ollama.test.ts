import { beforeAll, beforeEach, expect, test } from "vitest";
import { call, loregate, run } from "../../support/cli.ts";
import { ollamaEmbedder, STORE } from "../../support/embedding.ts";
import { indexed } from "../../support/knowledge.ts";
import { writeFiles } from "../../support/workspace.ts";

const SECRET = `ghp_${"a1B2".repeat(9)}`;
const FILES = {
  ...STORE,
  "many.py": Array.from({ length: 80 }, (_, n) => `def step_${n}():\n    return ${n}\n`).join("\n"),
  "long.py": `def lengthy():\n    return "${"word ".repeat(900)}"\n`,
  "keys.py": `def sign_in():\n    return "${SECRET}"\n`,
};
const search = (query) => call(home, "rag_search", { query, sources: ["code"] });
const places = ({ hits }) => hits.map(({ at }) => at);

let ollama;
let home;
let roots;
let firstBatches;
beforeAll(async () => {
  ollama = Object.assign(await ollamaEmbedder(), { contextChars: 2000 });
  const embedder = { provider: "ollama", url: ollama.url, model: "nomic-embed-text", timeout_seconds: 5 };
  ({ home, roots } = await indexed({ store: FILES }, { embedder }));
  firstBatches = ollama.batches;
});
beforeEach(() => {
  Object.assign(ollama, { batches: [], state: "up", dimensions: 8 });
});

test("passages go in batches, with the model's prefix, shortened to fit and without secrets", () => {
  const texts = firstBatches.flat().filter((text) => text !== "dimensions");
  expect(Math.max(...firstBatches.map(({ length }) => length))).toBe(32);
  expect(texts.filter((text) => !text.startsWith("search_document: "))).toEqual([]);
  expect(texts.join()).toMatch(/def lengthy/);
  expect(texts.join()).toMatch(/def sign_in/);
  expect(texts.join()).not.toContain(SECRET);
});

test("a query has its own prefix, and finds by meaning", async () => {
  expect(places(await search("reimburse patron"))).toEqual(["store/money.py:1-2"]);
  expect(ollama.batches).toEqual([["search_query: reimburse patron"]]);
});

test("a rebuild sends only text that the model has not seen", async () => {
  writeFiles(roots.store, { "many.py": `${FILES["many.py"]}\ndef novel():\n    pass\n` });
  await loregate(home, "index", "--rebuild");
  const code = ollama.batches.flat().filter((text) => text.includes("def "));
  expect(code).toEqual([expect.stringContaining("def novel")]);
});

test.each([
  [{ state: "down" }, /Ollama's nomic-embed-text at 127\.0\.0\.1:\d+, failed/],
  [{ state: "silent" }, /gave no vector in 5 s/],
  [{ dimensions: 6 }, /answered with 6 dimensions, but the vectors have 8/],
])("with %o, keywords still answer and a note says why", async (trouble, note) => {
  Object.assign(ollama, trouble);
  const answer = await search("parcel");
  expect(places(answer)).toEqual(["store/post.py:1-2"]);
  expect(answer.meta).toMatchObject({ index: "degraded", notes: [expect.stringMatching(note)] });
});

test("what was indexed while Ollama was down gets its vectors later, in the model's new dimension", async () => {
  ollama.state = "down";
  writeFiles(roots.store, { "gate.py": "def admit(password, customer):\n    return True\n" });
  expect(await run(home, ["index"])).toMatchObject({ status: 0, stderr: expect.stringContaining("ollama pull") });
  Object.assign(ollama, { state: "up", dimensions: 12 });
  await loregate(home, "index");
  const answer = await search("shopper passphrase");
  expect(places(answer)[0]).toBe("store/gate.py:1-2");
  expect(answer.meta.index).toBe("ready");
});
