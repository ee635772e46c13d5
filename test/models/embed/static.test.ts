import { readdirSync, readFileSync, truncateSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { StaticEmbedder } from "../../../src/models/embed/static.ts";
import { call, loregate, run } from "../../support/cli.ts";
import { MEANINGS, STORE, serveHttp, staticModel } from "../../support/embedding.ts";
import { indexed } from "../../support/knowledge.ts";
import { makeHome, makeRepo, tempFolder, writeFiles } from "../../support/workspace.ts";

const folderWith = (options) => writeFiles(tempFolder(), staticModel(options));
const places = ({ hits }) => hits.map(({ at }) => at);
const BY_MEANING = { query: "reimburse patron", sources: ["code"] };
const BY_KEYWORD = { query: "parcel", sources: ["code"] };

test.each([{ dtype: "F32" }, { dtype: "F16" }, { dtype: "I8" }, { mapped: true }])(
  "a text's vector is the normalised sum of its words', in a model stored as %o",
  async (options) => {
    const embedder = new StaticEmbedder(folderWith(options));
    const [vector, unknown] = await embedder.embedDocuments([
      "Refund.parcel(repay_freight, reimburse) shipment parcel",
      "zebra",
    ]);
    expect([...vector.slice(0, 4)]).toEqual([0, expect.closeTo(0.6), expect.closeTo(0.8), 0]);
    expect([...unknown]).toEqual(Array(20).fill(0));
  },
);

test("a text is given as it is written, and cut at 512 tokens", async () => {
  const [joined, long] = await new StaticEmbedder(folderWith()).embedDocuments([
    "refundParcel",
    `${"refund ".repeat(512)}parcel`,
  ]);
  expect([...joined]).toEqual(Array(20).fill(0));
  expect([...long.slice(0, 3)]).toEqual([0, 1, 0]);
});

test("vectors follow edits and a change of model, and never mix two models", async () => {
  const { home, roots, ask } = await indexed({ store: STORE }, { embedder: { model: folderWith() } });
  expect(places(await ask("rag_search", BY_MEANING))).toEqual(["store/money.py:1-2"]);
  expect((await ask("rag_search", { query: "zebra quagga" })).hits).toEqual([]);

  writeFiles(roots.store, { "money.py": null, "till.py": `\n\n${STORE["money.py"]}` });
  await loregate(home, "index");
  expect(places(await ask("rag_search", BY_MEANING))).toEqual(["store/till.py:3-4"]);

  // In this model, the axis of refunds is that of parcels.
  const model = folderWith({ groups: [MEANINGS[1], MEANINGS[0], MEANINGS[3], MEANINGS[2]] });
  writeFiles(home, { "loregate.yaml": JSON.stringify({ repos: [roots.store], embedder: { model } }) });
  const between = await call(home, "rag_search", BY_MEANING);
  expect(between.hits).toEqual([]);
  expect(between.meta.notes.join()).toContain("`loregate index` builds them");
  await loregate(home, "index");
  expect(places(await call(home, "rag_search", BY_MEANING))).toEqual(["store/till.py:3-4"]);
});

describe("a model from a hub", () => {
  async function homeWithHub() {
    const hub = { requests: [], state: "up" };
    const files = staticModel();
    const url = await serveHttp((request, response) => {
      hub.requests.push(request.url);
      const file = files[request.url.replace("/acme/tiny/resolve/main/", "")];
      if (hub.state === "silent") return;
      if (!file || hub.state === "refusing") return response.writeHead(403).end();
      if (hub.state === "flaky") {
        const from = Number(/\d+/.exec(request.headers.range ?? "0"));
        const piece = file.subarray(from, from + Math.ceil(file.length / 5));
        response.writeHead(from ? 206 : 200, { "content-length": file.length - from });
        if (from + piece.length === file.length) return response.end(piece);
        return response.write(piece, () => setTimeout(() => response.destroy(), 100));
      }
      response.writeHead(200, { "content-length": file.length });
      if (hub.state !== "breaking" || !request.url.endsWith("safetensors")) return response.end(file);
      response.write(file.subarray(0, 200), () => response.destroy());
    });
    const home = makeHome({ repos: [makeRepo("store", STORE)], embedder: { model: "acme/tiny", url } });
    return { hub, url, home, models: path.join(home, "cache/models") };
  }

  test("is downloaded once, and again when it turns out to be cut short", async () => {
    const { hub, home, models } = await homeWithHub();
    await loregate(home, "index");
    await loregate(home, "index", "--rebuild");
    expect(places(await call(home, "rag_search", BY_MEANING))).toEqual(["store/money.py:1-2"]);
    expect(hub.requests).toHaveLength(2);

    truncateSync(path.join(models, "acme--tiny/model.safetensors"), 300);
    const answer = await call(home, "rag_search", BY_KEYWORD);
    expect(places(answer)).toEqual(["store/post.py:1-2"]);
    expect(answer.meta.notes.join()).toMatch(/damaged or incomplete: it has 300 of its \d+ bytes/);
    await loregate(home, "index");
    expect(places(await call(home, "rag_search", BY_MEANING))).toEqual(["store/money.py:1-2"]);
  });

  test.each([
    ["refusing", "HTTP 403"],
    ["breaking", "could not be downloaded"],
    ["silent", "no answer in"],
  ])("that is %s costs one attempt, leaves keyword search, and is explained", async (state, reason) => {
    const { hub, home, models } = await homeWithHub();
    hub.state = state;
    const env = state === "silent" ? { HF_HUB_DOWNLOAD_TIMEOUT: "1" } : {};
    expect(await run(home, ["index"], { env })).toMatchObject({ status: 0, stderr: expect.stringContaining(reason) });
    expect(readdirSync(models)).toEqual(["acme--tiny.failure"]);
    const attempts = hub.requests.length;
    await loregate(home, "index");
    const answer = await call(home, "rag_search", BY_KEYWORD);
    expect(hub.requests).toHaveLength(attempts);
    expect(places(answer)).toEqual(["store/post.py:1-2"]);
    expect(answer.meta).toMatchObject({ index: "ready", notes: [expect.stringContaining(reason)] });
  });

  test("arrives whole over a link that keeps breaking", async () => {
    const { hub, home, models } = await homeWithHub();
    hub.state = "flaky";
    await loregate(home, "index");
    const weights = readFileSync(path.join(models, "acme--tiny/model.safetensors"));
    expect(weights.equals(staticModel()["model.safetensors"])).toBe(true);
  });

  test("is asked for again by doctor, which says why it is missing", async () => {
    const { hub, home } = await homeWithHub();
    hub.state = "refusing";
    await loregate(home, "index");
    expect((await run(home, ["doctor"])).stdout).toMatch(/FAIL {2}embedder: .*HTTP 403.*keywords alone/);
    hub.state = "up";
    expect((await run(home, ["doctor"])).stdout).toContain("static: acme/tiny, 20 dimensions");
  });

  test("is the pinned revision, if it is the default", async () => {
    const { hub, url } = await homeWithHub();
    await run(makeHome({ embedder: { provider: "static", url } }), ["doctor"]);
    expect(hub.requests[0]).toMatch(/^\/minishlab\/potion-code-16M-v2\/resolve\/[0-9a-f]{40}\//);
  });

  test("comes from HF_ENDPOINT, unless HF_HUB_OFFLINE is set", async () => {
    const { hub, url } = await homeWithHub();
    const home = makeHome({ embedder: { model: "acme/tiny" } });
    const doctor = async (HF_HUB_OFFLINE) =>
      (await run(home, ["doctor"], { env: { HF_ENDPOINT: url, HF_HUB_OFFLINE } })).stdout;
    expect(await doctor("1")).toContain("HF_HUB_OFFLINE is set");
    expect(hub.requests).toEqual([]);
    expect(await doctor("")).toContain("20 dimensions");
  });
});
