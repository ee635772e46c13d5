// Only the proxy knows the host `far.invalid`, so whatever reaches it went that way.
import http from "node:http";
import http2 from "node:http2";
import https from "node:https";
import net from "node:net";
import { generate } from "selfsigned";
import { afterEach, expect, test, vi } from "vitest";
import { proxyFor } from "../../src/base/network/proxy.ts";
import { run } from "../support/cli.ts";
import { staticModel } from "../support/embedding.ts";
import { makeHome } from "../support/workspace.ts";
import { definitionOf, failureOf, listening, openApi, served } from "./support.ts";

const { cert, private: key } = await generate([{ name: "commonName", value: "far.invalid" }], {
  algorithm: "sha256",
  extensions: [{ name: "subjectAltName", altNames: [{ type: 2, value: "far.invalid" }] }],
});
const caFile = definitionOf({ "ca.pem": cert });
const LOGIN = `Basic ${btoa("ann:p@ss")}`;
const NO_OTHERS = { http_proxy: "", https_proxy: "", no_proxy: "", NO_PROXY: "" };

afterEach(() => void vi.unstubAllEnvs());
const useEnv = (env) => Object.entries({ ...NO_OTHERS, ...env }).map(([name, value]) => vi.stubEnv(name, value));

/** A proxy that tunnels to this server, and answers plain requests itself. */
async function proxyTo(server, answer) {
  const [host, port] = (await listening(server)).split(":");
  const proxy = http.createServer((request, response) =>
    request.headers["proxy-authorization"] === LOGIN ? answer(request, response) : response.writeHead(407).end(),
  );
  proxy.on("connect", ({ url, headers }, client) => {
    if (headers["proxy-authorization"] !== LOGIN || !url.startsWith("far.invalid:"))
      return client.end("HTTP/1.1 407 No\r\n\r\n");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    const far = net.connect(port, host).on("error", () => {});
    client
      .on("close", () => far.destroy())
      .pipe(far)
      .pipe(client);
  });
  const address = `http://ann:p%40ss@${await listening(proxy)}`;
  return { ...NO_OTHERS, HTTP_PROXY: address, HTTPS_PROXY: address };
}

test.each([
  ["", "https://a.example", true],
  ["", "http://localhost:11434", false],
  ["", "http://[::1]:1", false],
  ["*", "https://a.example", false],
  ["b.example, .A.example", "https://x.a.example", false],
  ["a.example", "https://a.example", false],
  ["a.example", "https://data.example", true],
  ["a.example:8443", "https://a.example", true],
  ["*.example:443", "https://a.example", false],
  ["10.0.0.0/8", "http://10.1.2.3", false],
  ["10.0.0.0/8", "http://11.1.2.3", true],
  ["10.0.0.0/8", "http://a.example", true],
  ["fd00::/8", "http://[fd00::1]", false],
])("with NO_PROXY=%s, %s goes by the proxy: %s", (NO_PROXY, url, expected) => {
  useEnv({ HTTP_PROXY: "proxy.invalid:3128", HTTPS_PROXY: "proxy.invalid:3128", NO_PROXY });
  expect(proxyFor(new URL(url))?.host).toBe(expected ? "proxy.invalid:3128" : undefined);
});

test("an API is called through the proxy, which cannot stand in for it", async () => {
  const echo = ({ url, headers }, response) => response.end(JSON.stringify([url, headers.host]));
  const env = await proxyTo(https.createServer({ cert, key }, echo), echo);
  useEnv(env);
  const definition = definitionOf({ "api.json": openApi({ "/x": { get: { operationId: "read" } } }) });
  const read = async (address, more) => (await served({ kind: "openapi", definition, address, ...more })).call("read");
  expect(await read("http://far.invalid:81")).toEqual(["http://far.invalid:81/x", "far.invalid:81"]);
  expect(await read("https://far.invalid", { caFile })).toEqual(["/x", "far.invalid"]);
  expect((await failureOf(read("https://far.invalid"))).message).toContain("self-signed certificate");
  useEnv({ HTTPS_PROXY: env.HTTPS_PROXY.replace("p%40ss", "wrong") });
  expect((await failureOf(read("https://far.invalid"))).message).toMatch(/: the proxy [\d.:]+ answered 407$/);
});

test.each([false, true])("gRPC is tunnelled, with TLS: %s", async (tls) => {
  const server = (tls ? http2.createSecureServer({ cert, key }) : http2.createServer()).on("stream", (stream) => {
    stream.respond({ "content-type": "application/grpc" }, { waitForTrailers: true });
    stream.on("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" })).pipe(stream);
  });
  useEnv(await proxyTo(server));
  const proto = 'syntax = "proto3"; message M { string a = 1; } service S { rpc Echo(M) returns (M); }';
  const source = { definition: definitionOf({ "s.proto": proto }), address: "far.invalid:7", ...(tls && { caFile }) };
  const api = await served({ kind: "grpc", ...source });
  expect([await api.call("S_Echo", { a: "b" }), api.schema("S_Echo").returns]).toEqual([{ a: "b" }, "{a}"]);
});

test("the model's download, chat models and Qdrant heed the proxy and extra certificates", async () => {
  const files = staticModel();
  const asked = [];
  const answer = ({ url }, response) => {
    asked.push(url);
    if (url.startsWith("/acme")) return response.writeHead(302, { location: `/cdn/${url.split("/").at(-1)}` }).end();
    response.end(files[url.replace("/cdn/", "")] ?? '{"version":"1.16.0","result":{"aliases":[]}}');
  };
  const env = { ...(await proxyTo(https.createServer({ cert, key }, answer), answer)), NODE_EXTRA_CA_CERTS: caFile };
  const model = { provider: "openai", model: "m", url: "https://far.invalid/v1" };
  const home = makeHome({
    embedder: { provider: "static", model: "acme/tiny", url: "https://far.invalid" },
    vectors: { backend: "qdrant", url: "http://far.invalid:6333" },
    writer: model,
    verifiers: { local: model },
  });
  const { stdout } = await run(home, ["doctor"], { env });
  expect(stdout).toContain("static: acme/tiny, 20 dimensions");
  expect(asked).toEqual(expect.arrayContaining(["/v1/models", "http://far.invalid:6333/aliases"]));
});
