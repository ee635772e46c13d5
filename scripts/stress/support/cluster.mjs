// Replicas with a filled registry, their database, their proxy, and the one API that all servers stand for.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tsImport } from "tsx/esm/api";
import { startNginx } from "../../backends/nginx.mjs";
import { startPostgres } from "../../backends/postgres.mjs";
import { freePort } from "../../backends/server-process.mjs";
import { scratchFolder } from "../../bench/support/measure.mjs";
import { loregate, serve } from "./command.mjs";
import { saveSettings } from "./workspace.mjs";

const AGENTS = 10;

/** Each server has two writes, and reads for the rest of its share of the tools. */
function descriptionOf(server, tools) {
  const parameters = [{ name: "note", in: "query", schema: { type: "string" } }];
  const names = ["write", "guarded", ...Array.from({ length: tools - 2 }, (_, number) => `read${number + 1}`)];
  const paths = names.map((name) => [
    `/${name}`,
    { [name.startsWith("read") ? "get" : "post"]: { operationId: name, summary: `${name} of ${server}`, parameters } },
  ]);
  return JSON.stringify({ openapi: "3.0.3", info: { title: server, version: "1" }, paths: Object.fromEntries(paths) });
}

/** Counts each write by its note, and each reading of a description by its server. */
async function startApi(toolsOf) {
  const api = { writes: new Map(), readings: new Map(), delayMs: 0 };
  const count = (counts, key) => counts.set(key, (counts.get(key) ?? 0) + 1);
  const server = createServer({ keepAliveTimeout: 600_000 }, async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, api.url);
    const [, described] = /^\/(.+)\/openapi.json$/.exec(pathname) ?? [];
    const note = searchParams.get("note");
    if (described) count(api.readings, described);
    if (request.method === "POST") count(api.writes, note);
    if (api.delayMs > 0) await sleep(api.delayMs);
    const body = described ? descriptionOf(described, toolsOf.get(described)) : JSON.stringify({ note });
    response.writeHead(200, { "content-type": "application/json" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  api.url = `http://127.0.0.1:${server.address().port}`;
  return api;
}

export async function startCluster(size, serverCount, toolCount) {
  const servers = Array.from({ length: serverCount }, (_, number) => `service-${number}`);
  const toolsBefore = (number) => Math.floor((number * toolCount) / serverCount);
  const api = await startApi(new Map(servers.map((name, at) => [name, toolsBefore(at + 1) - toolsBefore(at)])));
  const postgres = await startPostgres();
  const state = await postgres.newDatabase();
  const [first, rated] = servers;
  const policy = {
    default: { write: ["agent", "human"] },
    servers: { [first]: { tools: { guarded: { confirm: true } } }, [rated]: { rate: "100000/min" } },
  };
  const withSettings = (home, changed, serving) =>
    saveSettings(home, { state: { ...state, ...changed }, policy, serve: { crawl_minutes: 0, ...serving } });

  const single = withSettings(scratchFolder(), { backend: "embedded" });
  const { fillHome } = await tsImport("./fill-home.mjs", import.meta.url);
  const { agents, admin } = await fillHome(single, servers, api.url, AGENTS);
  api.readings.clear();
  await loregate(single, "state", "move", "--to", "postgres");

  const replicas = [];
  for (let number = 0; number < size; number++) {
    let running;
    const replica = {
      home: withSettings(scratchFolder()),
      port: await freePort(),
      async start() {
        running = await serve(replica.home, {}, replica.port);
        replica.url = running.url;
      },
      stop: () => running.stop(),
      kill: () => running.child.kill("SIGKILL") && once(running.child, "exit"),
    };
    await replica.start();
    replicas.push(replica);
  }
  const folder = scratchFolder();
  const ports = replicas.map(({ port }) => port);
  const { url } = await startNginx(folder, ports);
  const cutOff = (port) =>
    readFileSync(path.join(folder, "access.log"), "utf8")
      .split("\n")
      .filter((line) => line.endsWith(`:${port} 502`)).length;

  return {
    api,
    servers,
    rated,
    agents,
    replicas,
    proxy: { url, cutOff },
    /** The home that the state was moved from. */
    single,
    query: (sql) => postgres.query(state.url, sql),
    configure(serving) {
      for (const { home } of replicas) withSettings(home, {}, serving);
    },
    /** As an admin. */
    async post(base, route, body) {
      const headers = { authorization: `Bearer ${admin}`, "content-type": "application/json" };
      return (await fetch(base + route, { method: "POST", headers, body: JSON.stringify(body) })).json();
    },
  };
}
