import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import http from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { afterAll, onTestFinished } from "vitest";
import { parseJson } from "../../src/base/json.ts";
import { local, openGateway, textOf } from "../gateway/harness.ts";
import { tempFolder, writeFiles } from "../support/workspace.ts";

export const peerFile = (name) => fileURLToPath(new URL(`peers/${name}`, import.meta.url));
const installed = (name) => fileURLToPath(new URL(`../../.cache/python-peers/${name}`, import.meta.url));
export const PYTHON = installed("bin/python");
export const THRIFT_COMPILER = installed("thrift/bin/thrift");
export const hasPeers = existsSync(installed("installed"));

const children = [];
afterAll(() => {
  for (const child of children) child.kill("SIGKILL");
});

/** Starts a server of `peers/`, which prints its ports as JSON and ends with its standard input. */
export async function startPeer(script, ...args) {
  const env = { ...process.env, PYTHONDONTWRITEBYTECODE: "1" };
  const child = spawn(PYTHON, [peerFile(script), ...args], { env });
  children.push(child);
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  for await (const line of createInterface(child.stdout)) return JSON.parse(line);
  throw new Error(`${script} ended: ${log}`);
}

/** Puts a server on a free loopback port for one test, and gives its HOST:PORT. */
export async function listening(server, port = 0) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(port, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `127.0.0.1:${server.address().port}`;
}

/** An HTTP server that keeps the requests that it gets. */
export async function recording(answer = (_request, response) => response.writeHead(204).end()) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: Buffer.concat(await request.toArray()) });
    answer(request, response);
  });
  return { address: `http://${await listening(server)}`, requests };
}

/** Writes the files, objects as JSON, and gives the path of the first. */
export function definitionOf(files) {
  const texts = Object.entries(files).map(([name, content]) => [
    name,
    typeof content === "string" ? content : JSON.stringify(content, null, 2),
  ]);
  return path.join(writeFiles(tempFolder(), Object.fromEntries(texts)), texts[0][0]);
}

export const openApi = (paths, more = {}) => ({
  openapi: "3.0.3",
  info: { title: "Test", version: "1" },
  paths,
  ...more,
});

/** A gateway that serves all tools of this source, with nothing masked. */
export async function served(source, limits = {}) {
  const opened = openGateway({ limits, policy: { servers: { subject: { redact: false } } } });
  await opened.serve("subject", source);
  const result = (tool, args, more) => opened.call("subject", tool, args, more);
  const view = opened.registry.views.show("subject");
  return {
    view,
    connect: opened.connect,
    schema: (tool) => opened.gateway.directory.schema(local, "subject", tool),
    tool: (name) => view.tools.find((tool) => tool.name === name),
    result,
    call: async (tool, args, more) => parseJson(textOf(await result(tool, args, more))),
  };
}

/** The error of a call that has to fail. */
export const failureOf = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`It succeeded with ${JSON.stringify(value)}`)),
    (error) => error,
  );

/** An API of this description, before a server that keeps what it is sent. */
export async function apiOf(document, sourceFor = (address) => ({ address }), answer = undefined) {
  const { address, requests } = await recording(answer);
  const api = await served({
    kind: "openapi",
    definition: definitionOf({ "api.json": document }),
    ...sourceFor(address),
  });
  const sent = async (tool, args) => {
    await api.call(tool, args);
    return requests.at(-1);
  };
  return { ...api, requests, sent };
}

export const body = (mediaType, schema, more = {}) => ({
  required: true,
  content: { [mediaType]: { schema, ...more } },
});
export const object = (properties) => ({ type: "object", properties });
export const text = { type: "string" };
export const formOf = ({ body, headers }) =>
  new Response(body, { headers: { "content-type": headers["content-type"] } }).formData();
