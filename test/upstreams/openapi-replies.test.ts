import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { textOf } from "../gateway/harness.ts";
import { definitionOf, failureOf, openApi, recording, served } from "./support.ts";

const DOCUMENT = openApi({ "/x": { get: { operationId: "read" }, post: { operationId: "write" } } });
const JSON_TYPE = { "content-type": "application/json" };
const reply = (status, headers, body) => (_, response) => response.writeHead(status, headers).end(body);

async function answering(answer, limits = {}, sourceFor = (address) => ({ address })) {
  const { address, requests } = await recording(answer);
  const source = { kind: "openapi", definition: definitionOf({ "api.json": DOCUMENT }), ...sourceFor(address) };
  return { ...(await served(source, limits)), requests };
}

test.each([
  ["long integers", reply(200, JSON_TYPE, '{"id":18446744073709551615}'), { text: '{"id":18446744073709551615}' }],
  ["compressed JSON", reply(200, { ...JSON_TYPE, "content-encoding": "gzip" }, gzipSync("[1]")), { text: "[1]" }],
  ["Latin-1 text", reply(200, { "content-type": "text/plain; charset=iso-8859-1" }, Buffer.of(0xe9)), { text: "é" }],
  ["no content", reply(204), { text: '{"status":204}' }],
  ["an image", reply(200, { "content-type": "image/png" }, Buffer.of(0, 255)), { type: "image", data: "AP8=" }],
  ["other bytes", reply(200, { "content-type": "application/pdf" }, Buffer.of(0, 255)), { resource: { blob: "AP8=" } }],
])("a reply of %s is kept", async (_, answer, block) => {
  expect((await (await answering(answer)).result("read")).content).toMatchObject([block]);
});

test("_fields rounds no integer", async () => {
  const api = await answering(reply(200, JSON_TYPE, '[{"id":9007199254740993,"other":1}]'));
  expect(textOf(await api.result("read", { _fields: ["id"] }))).toBe('[{"id":9007199254740993}]');
});

const cut = (_, response) => response.writeHead(200, { "content-length": 99 }).write("{", () => response.destroy());
test.each([
  ["a failure", reply(422, JSON_TYPE, '{"detail":"no such size"}'), "upstream_error", /422.*no such size/],
  ["broken JSON", reply(200, JSON_TYPE, "<html>"), "upstream_error", /says that it is JSON/],
  ["a cut reply", cut, "upstream_unavailable", /cut off/],
  ["no HTTP", (request) => request.socket.end("nonsense\r\n\r\n"), "upstream_unavailable", /Parse Error/],
  ["a long reply", reply(200, {}, "a".repeat(5000)), "limit_exceeded", /1000 bytes/],
  [
    "one that unpacks to a long one",
    reply(200, { "content-encoding": "gzip" }, gzipSync("a".repeat(1e5))),
    "limit_exceeded",
    /1000 bytes/,
  ],
])("%s is a tool error, and the write is not sent again", async (_, answer, code, message) => {
  const api = await answering(answer, { reply_bytes: 1000 });
  expect(await failureOf(api.call("write"))).toMatchObject({ code, message: expect.stringMatching(message) });
  expect(api.requests).toHaveLength(1);
});

test("a server that never answers times out", async () => {
  const api = await answering(() => {}, { reply_seconds: 1 });
  expect(await failureOf(api.call("write"))).toMatchObject({ code: "upstream_timeout" });
});

test("tokens reach their upstream, and no listing, error or other host", async () => {
  vi.stubEnv("API_TOKEN", "header-secret-123").stubEnv("API_KEY", "query-secret-456");
  onTestFinished(() => void vi.unstubAllEnvs());
  const elsewhere = await recording();
  const answer = ({ method, url, headers }, response) =>
    method === "GET"
      ? response.writeHead(302, { location: elsewhere.address + url }).end()
      : response.writeHead(401).end(`refused ${headers.authorization} at ${url}`);
  const api = await answering(answer, {}, (address) => ({
    address: `${address}?key=\${API_KEY}`,
    headers: { Authorization: `Bearer \${API_TOKEN}` },
  }));
  const errors = [await failureOf(api.call("read")), await failureOf(api.call("write"))];
  expect(api.requests[0]).toMatchObject({
    url: "/x?key=query-secret-456",
    headers: { authorization: "Bearer header-secret-123" },
  });
  expect(errors.map(({ status }) => status)).toEqual([302, 401]);
  expect(JSON.stringify([errors, api.view])).not.toContain("-secret-");
  expect(elsewhere.requests).toEqual([]);
});

test("a description at a URL is read with its other files, and called where it came from", async () => {
  const files = {
    "/docs/api.json": openApi({ "/x": { $ref: "paths/x.json" } }, { servers: [{ url: "/v1" }] }),
    "/docs/paths/x.json": { get: { operationId: "read" } },
    "/v1/x": { ok: true },
  };
  const { address } = await recording(({ url }, response) =>
    response.writeHead(200, JSON_TYPE).end(JSON.stringify(files[url])),
  );
  const api = await served({ kind: "openapi", definition: `${address}/docs/api.json` });
  expect(await api.call("read")).toEqual({ ok: true });
});
