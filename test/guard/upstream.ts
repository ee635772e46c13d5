import { once } from "node:events";
import http from "node:http";
import path from "node:path";
import { afterAll } from "vitest";
import { LOCAL_CALLER } from "../../src/base/caller.ts";
import { openHome } from "../../src/base/home.ts";
import { LiveSettings } from "../../src/base/settings/load.ts";
import { Gateway } from "../../src/gateway/gateway.ts";
import { COMMAND_LINE } from "../../src/gateway/registry/state.ts";
import { makeHome, writeFiles } from "../support/workspace.ts";

const opened = [];
afterAll(() => Promise.all(opened.map((close) => close())));

export const callerNamed = (id, admin = false) => ({ id, kind: id.split(":")[0], admin });

export async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  opened.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

const note = { name: "note", in: "query", schema: { type: "string" } };
const operation = (operationId, more) => ({
  operationId,
  parameters: [note],
  responses: { 200: { description: "" } },
  ...more,
});
const reads = (name) => [`/${name}`, { get: operation(name) }];
const requestBody = {
  content: {
    "application/json": {
      schema: { type: "object", properties: { amount: { type: "integer" }, to: { type: "string" } } },
    },
  },
};
const writes = (name) => [`/${name}`, { post: operation(name, { requestBody }) }];
const DESCRIPTION = {
  openapi: "3.0.3",
  info: { title: "Bank", version: "1" },
  paths: Object.fromEntries([reads("balance"), reads("statement"), writes("pay"), writes("refund")]),
};

/** A real HTTP API that notes all that reaches it. A test sets `reply` to a function that gives [status, body]. */
export async function startUpstream() {
  const upstream = { seen: [], reply: () => [200, { ok: true }] };
  const server = http.createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, upstream.url);
    const body = Buffer.concat(await request.toArray()).toString();
    const arrival = { tool: pathname.slice(1), note: searchParams.get("note"), headers: request.headers, body };
    upstream.seen.push(arrival);
    const [status, reply] = await upstream.reply(arrival);
    if (status === 0) response.destroy();
    else
      response
        .writeHead(status, { "content-type": "application/json" })
        .end(typeof reply === "string" ? reply : JSON.stringify(reply));
  });
  upstream.url = await listening(server);
  return upstream;
}

export function openGateway(folder) {
  const home = openHome(folder);
  const gateway = new Gateway(home, new LiveSettings(home));
  opened.push(() => gateway.close());
  return gateway;
}

/** A home in which each of `servers` is that API, with all of its tools enabled. */
export async function guarded(settings = {}, { servers = ["bank"], headers = {}, owner = undefined } = {}) {
  const upstream = await startUpstream();
  const home = writeFiles(makeHome(settings), { "bank.json": JSON.stringify(DESCRIPTION) });
  const gateway = openGateway(home);
  for (const name of servers) {
    const source = { kind: "openapi", definition: path.join(home, "bank.json"), address: upstream.url, headers };
    await gateway.registry.add(name, source, { by: COMMAND_LINE, owner });
    await gateway.registry.enable(name, "all", COMMAND_LINE);
  }
  /** The reply's text as `text`, or the error. */
  const call = (toolName, args = {}, more = {}) =>
    gateway.call({ caller: LOCAL_CALLER, serverName: servers[0], toolName, arguments: args, ...more }).then(
      ({ content }) => ({ code: "ok", text: content[0].text }),
      (error) => error.toJSON(),
    );
  const configure = (changed) =>
    writeFiles(home, { "loregate.yaml": JSON.stringify({ embedder: { provider: "none" }, ...changed }) });
  return { home, gateway, upstream, call, configure };
}
