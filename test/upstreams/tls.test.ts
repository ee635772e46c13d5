import https from "node:https";
import tls from "node:tls";
import { generate } from "selfsigned";
import { expect, test } from "vitest";
import { definitionOf, failureOf, listening, openApi, peerFile, served } from "./support.ts";

const altNames = [{ type: 7, ip: "127.0.0.1" }];
const { cert, private: key } = await generate([{ name: "commonName", value: "test" }], {
  algorithm: "sha256",
  extensions: [{ name: "subjectAltName", altNames }],
});
const caFile = definitionOf({ "ca.pem": cert });
const FRAMED_PONG = Buffer.from("0000001c800100020000000470696e67000000010b000000000004706f6e6700", "hex");

const SERVICES = {
  async openapi() {
    const server = https.createServer({ cert, key }, (_, response) => response.end('"pong"'));
    const definition = definitionOf({ "api.json": openApi({ "/": { post: { operationId: "Mirror_show" } } }) });
    return { definition, address: `https://${await listening(server)}` };
  },
  async thrift() {
    const server = tls.createServer({ cert, key }, (socket) =>
      socket.on("error", () => {}).on("data", () => socket.write(FRAMED_PONG)),
    );
    return { definition: peerFile("mirror.thrift"), address: await listening(server), tls: true };
  },
};

test.each(Object.keys(SERVICES))("%s over TLS needs a certificate that is trusted", async (kind) => {
  const source = { kind, ...(await SERVICES[kind]()) };
  expect(await (await served({ ...source, caFile })).call("Mirror_show")).toBe("pong");
  expect((await failureOf((await served(source)).call("Mirror_show"))).message).toContain("self-signed certificate");
});
