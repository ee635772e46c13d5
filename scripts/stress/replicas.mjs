// Three replicas on one PostgreSQL behind nginx's round-robin, all on loopback: a rolling restart and a kill under load,
// confirmations, a change's way to all replicas, the crawl, and what the shared store adds to a read.
// node scripts/stress/replicas.mjs [--servers 800] [--tools 5000] [--clients 100] [--parts load,cost,crawl]
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { CLIENTS } from "../bench/gateway/clients.mjs";
import { median, percentile, printTable, timed, until } from "../bench/support/measure.mjs";
import { startCluster } from "./support/cluster.mjs";
import { loregate, serve } from "./support/command.mjs";
import { fault, finish } from "./support/faults.mjs";
import { connectOver } from "./support/mcp.mjs";
import { randomFrom } from "./support/workspace.mjs";

const option = (value) => ({ type: "string", default: value });
const { values } = parseArgs({
  options: { servers: option("800"), tools: option("5000"), clients: option("100"), parts: option("load,cost,crawl") },
});
const MEAN_PAUSE_MS = 1000;
const SHARE_OF_WRITES = 0.3;
const CONFIRMED_CALLS = 20;
const TIMED_READS = 1000;

const cluster = await startCluster(3, Number(values.servers), Number(values.tools));
const { api, replicas, proxy } = cluster;
const random = randomFrom("replicas");
const results = [];
const check = (holds, measure, figure) => {
  results.push([measure, figure]);
  if (!holds) fault(measure, figure);
};

/** Official clients of both generations, which call through Omni until they are stopped. Each call has its own note. */
async function startLoad() {
  const calls = [];
  let isStopped = false;
  async function keepCalling(client) {
    while (!isStopped) {
      await sleep(random() * 2 * MEAN_PAUSE_MS);
      const tool = random() < SHARE_OF_WRITES ? "write" : "read1";
      const call = { tool, note: `call-${calls.length}`, began: performance.now() };
      calls.push(call);
      const args = { server: random.pick(cluster.servers), tool, arguments: { note: call.note } };
      const result = await client.callTool({ name: "invoke_tool", arguments: args }).catch((error) => ({ error }));
      const text = result.error?.message ?? result.content[0].text;
      call.failure = text === JSON.stringify({ note: call.note }) ? undefined : text;
      call.ended = performance.now();
    }
    await client.close();
  }
  const loops = [];
  for (let number = 0; number < Number(values.clients); number++) {
    const transport = number % 2 ? "HTTP 2025" : "HTTP 2026";
    loops.push(
      keepCalling(await connectOver(transport, `${proxy.url}/omni`, cluster.agents[number % cluster.agents.length])),
    );
  }
  const stop = () => {
    isStopped = true;
    return Promise.all(loops);
  };
  return { calls, stop };
}

async function restartAndKillUnderLoad() {
  const { calls, stop } = await startLoad();
  await sleep(3000);
  for (const replica of replicas) {
    const status = await replica.stop();
    if (status !== 0) fault("a replica stopped with", status);
    await replica.start();
    await sleep(3000);
  }
  // So that the kill meets calls in flight.
  api.delayMs = 300;
  await sleep(2000);
  const killedAt = performance.now();
  await replicas[0].kill();
  const goneAt = performance.now();
  await sleep(5000);
  await stop();
  api.delayMs = 0;
  await replicas[0].start();

  const failed = calls.filter(({ failure }) => failure !== undefined);
  const inFlight = calls.filter(({ began, ended }) => began <= goneAt && ended >= killedAt);
  const others = failed.filter((call) => !inFlight.includes(call));
  for (const { failure } of others) fault("a call failed", failure);
  const before = calls.filter(({ ended }) => ended < killedAt);
  const ofBefore = before.filter(({ failure }) => failure).length;
  check(ofBefore === 0, "calls that failed in the rolling restart", `${ofBefore} of ${before.length}`);
  const cutOff = proxy.cutOff(replicas[0].port);
  check(
    failed.length - ofBefore <= cutOff && others.length === 0,
    "calls that failed in the kill",
    `${failed.length - ofBefore}, of ${inFlight.length} in flight on all replicas; nginx lost ${cutOff} requests on the killed one`,
  );

  const onRecord = new Map();
  for (const line of (await loregate(replicas[1].home, "audit", "--tool", "write", "--json")).trim().split("\n")) {
    const { note } = JSON.parse(line).arguments;
    onRecord.set(note, (onRecord.get(note) ?? 0) + 1);
  }
  const made = [...api.writes];
  const twice = made.filter(([, count]) => count > 1).length;
  const amiss = made.filter(([note]) => onRecord.get(note) !== 1).length;
  check(made.length > 0 && twice === 0, "writes made twice", `${twice} of ${made.length}`);
  check(amiss === 0, "writes that are not in the audit log exactly once", `${amiss} of ${made.length}`);
}

async function confirmAcrossReplicas() {
  const [server] = cluster.servers;
  let once = 0;
  for (let round = 0; round < CONFIRMED_CALLS; round++) {
    const note = `confirmed-${round}`;
    const call = ({ url }) => cluster.post(url, `/api/tools/${server}/guarded`, { arguments: { note } });
    const { error } = await call(random.pick(replicas));
    await cluster.post(random.pick(replicas).url, `/api/waiting/${error.id}`, { decision: "confirm" });
    await Promise.all([...replicas, ...replicas].map(call));
    if (api.writes.get(note) === 1) once++;
  }
  check(
    once === CONFIRMED_CALLS,
    "confirmed calls, sent twice to each replica at once, that went through once",
    `${once} of ${CONFIRMED_CALLS}`,
  );
}

async function spreadChanges() {
  const delays = [];
  for (const server of cluster.servers.slice(-10)) {
    const isRefused = async ({ url }) => "error" in (await cluster.post(url, `/api/tools/${server}/read1`, {}));
    if ((await Promise.all(replicas.map(isRefused))).includes(true)) fault("before the change", server);
    const disableEverywhere = async () => {
      await cluster.post(random.pick(replicas).url, `/api/registry/${server}/disable`, { tools: [] });
      await Promise.all(replicas.map((replica) => until(() => isRefused(replica))));
    };
    delays.push(await timed(disableEverywhere));
  }
  const longest = Math.max(...delays);
  check(
    longest < 1000,
    "from asking to disable a server until all refuse it, longest of 10",
    `${Math.round(longest)} ms`,
  );
}

async function crawlOnSchedule() {
  const everyMinutes = 2;
  cluster.configure({ crawl_minutes: everyMinutes });
  await until(() => api.readings.size > 0, (everyMinutes + 1) * 60_000);
  const ms = await timed(() => until(() => api.readings.size === cluster.servers.length, everyMinutes * 60_000));
  cluster.configure({ crawl_minutes: 0 });
  await sleep(3000);
  const once = [...api.readings.values()].filter((count) => count === 1).length;
  const sql = "SELECT count(*) FROM loregate_crawls.workflow_status WHERE name = 'read' GROUP BY executor_id";
  const shares = (await cluster.query(sql)).map(({ count }) => count);
  check(
    once === cluster.servers.length && shares.length === replicas.length,
    "sources that a scheduled crawl read once",
    `${once} of ${cluster.servers.length} in ${Math.round(ms / 1000)} s, shared as ${shares.join(" + ")}`,
  );
}

/** The same read from a replica and from a server with the same state embedded, in turns. */
async function costOfSharing() {
  const embedded = await serve(cluster.single);
  const headers = { authorization: `Bearer ${cluster.agents[0]}` };
  for (const [what, server] of [
    ["a read", cluster.servers[0]],
    ["a read under a rate limit", cluster.rated],
  ]) {
    const sides = await Promise.all(
      [embedded, replicas[1]].map(async ({ url }) => ({
        call: await CLIENTS["Streamable HTTP, 2026"](`${url}/${server}/mcp`, headers),
        times: [],
      })),
    );
    for (let id = 0; id < 2 * TIMED_READS; id++) {
      for (const { call, times } of sides) {
        const read = async () =>
          (await call(id, { name: "read1", arguments: {} })).result.isError && fault(what, "failed");
        times.push(await timed(read));
      }
    }
    const [own, shared] = sides.map(({ times }) => times.slice(TIMED_READS));
    const figures = (times) => `${median(times).toFixed(2)} ms (95th percentile ${percentile(times, 0.95).toFixed(2)})`;
    const added = median(shared) - median(own);
    check(
      added <= 1,
      `what the shared store adds to ${what}`,
      `${added.toFixed(2)} ms: ${figures(shared)} against ${figures(own)}`,
    );
  }
  await embedded.stop();
}

const PARTS = {
  load: [restartAndKillUnderLoad, confirmAcrossReplicas, spreadChanges],
  cost: [costOfSharing],
  crawl: [crawlOnSchedule],
};
for (const part of values.parts.split(",").flatMap((name) => PARTS[name])) await part();
await Promise.all(replicas.map((replica) => replica.stop()));
console.log(`${values.servers} servers, ${values.tools} tools, ${values.clients} clients.\n`);
printTable(["measure", "result"], results);
finish();
