import { Hono } from "hono";
import { beforeAll, describe, expect, test } from "vitest";
import { LOCAL_CALLER } from "../../src/base/caller.ts";
import { metricsRoute } from "../../src/server/metrics.ts";
import { run } from "../support/cli.ts";
import { bearer, httpClient, makeToken, post, request, serve, stdioClient } from "../support/serving.ts";
import { writeFiles } from "../support/workspace.ts";
import { guarded } from "./upstream.ts";

const POLICY = {
  servers: {
    bank: {
      write: ["human", "local", "agent:release-bot"],
      tools: { statement: { allow: ["service", "human"] }, refund: { allow: ["human:ann"] } },
    },
    ledger: { block_writes: true, tools: { statement: { allow: [] }, refund: { allow: ["human", "local"] } } },
  },
};
const TOOLS = ["bank", "ledger"].flatMap((server) =>
  ["balance", "statement", "pay", "refund"].map((tool) => `${server}/${tool}`),
);
const READS = /balance|statement/;

/** Written out, so that it does not share a mistake with the code that decides. */
const MAY_CALL = {
  local: ["bank/balance", "bank/pay", "ledger/balance"],
  anonymous: ["bank/balance", "ledger/balance"],
  "agent:helper": ["bank/balance", "ledger/balance"],
  "agent:admin": ["bank/balance", "ledger/balance"],
  "agent:release-bot": ["bank/balance", "bank/pay", "ledger/balance"],
  "service:cron": ["bank/balance", "bank/statement", "ledger/balance"],
  "human:bob": ["bank/balance", "bank/statement", "bank/pay", "ledger/balance"],
  "human:ann": ["bank/balance", "bank/statement", "bank/pay", "bank/refund", "ledger/balance"],
};

let home, upstream, gateway, configure, url, log;
const tokens = {};
beforeAll(async () => {
  ({ home, upstream, gateway, configure } = await guarded({ policy: POLICY }, { servers: ["bank", "ledger"] }));
  for (const [kind, name] of Object.keys(MAY_CALL).map((id) => id.split(":"))) {
    if (name) tokens[`${kind}:${name}`] = makeToken(home, name, kind, name === "admin");
  }
  ({ url, log } = await serve(home));
});

const named = (tools) => tools.map(({ server, name }) => `${server}/${name}`);
const jsonOf = ({ content }) => JSON.parse(content[0].text);

// Each entry point gives `list()`, and `call(server, tool, args)`, which says whether the call went through.
const perServer = (connect) => async (caller) => {
  const [bank, ledger] = await Promise.all(["bank", "ledger"].map((server) => connect(server, caller)));
  const clients = { bank, ledger };
  const listOf = async (server) => (await clients[server].listTools()).tools.map(({ name }) => `${server}/${name}`);
  return {
    list: async () => [...(await listOf("bank")), ...(await listOf("ledger"))],
    call: async (server, name, args) => !(await clients[server].callTool({ name, arguments: args })).isError,
  };
};
const throughOmni = (connect) => async (caller) => {
  const client = await connect("omni", caller);
  const ask = (name, args) => client.callTool({ name, arguments: args });
  return {
    list: async () => named(jsonOf(await ask("discover_tools", { query: "balance statement pay refund" })).tools),
    call: async (server, tool, args) => !(await ask("invoke_tool", { server, tool, arguments: args })).isError,
  };
};
const overHttp = (route, sdk) => (server, caller) =>
  httpClient(`${url}/${server}/${route}`, { sdk, token: tokens[caller] });
const overStdio =
  (...flags) =>
  (server) =>
    stdioClient(home, ["--server", server, ...flags], { sdk: "1.x" });
const callOverHttp = (query, headers) => async (server, tool, args) =>
  (await post(`${url}/api/tools/${server}/${tool}${query}`, JSON.stringify({ arguments: args }), headers)).status ===
  200;
const httpApi = (query) => async (caller) => ({
  list: async () =>
    named((await request(`${url}/api/tools${query}`, { headers: bearer(tokens[caller]) })).json().tools),
  call: callOverHttp(query, bearer(tokens[caller])),
});
/** As a browser comes: with the cookie of a sign-in, and from the server's own page. */
const webApp = async (caller) => {
  const signIn = tokens[caller] && (await post(`${url}/api/session`, JSON.stringify({ token: tokens[caller] })));
  const cookie = signIn ? { cookie: signIn.headers["set-cookie"][0].split(";")[0] } : {};
  const headers = { ...cookie, origin: url, "sec-fetch-site": "same-origin" };
  const offered = async (tool) =>
    (await request(`${url}/api/registry/${tool.replace("/", "/tools/")}`, { headers })).json().policy?.mayCall
      ? tool
      : [];
  return { list: async () => (await Promise.all(TOOLS.map(offered))).flat(), call: callOverHttp("", headers) };
};
const codeMode = async (caller) => {
  const mcp = (...args) =>
    run(home, ["mcp", ...args, ...(caller === "local" ? [] : ["--url", url])], {
      env: { LOREGATE_TOKEN: tokens[caller] },
    });
  return {
    list: async () => named(JSON.parse((await mcp("search", "balance statement pay refund", "--json")).stdout).tools),
    call: async (server, tool, args) => (await mcp("call", server, tool, JSON.stringify(args))).status === 0,
  };
};

const REMOTE = Object.keys(MAY_CALL).filter((id) => id !== "local");
const ENTRY_POINTS = [
  ["a server's route, 2026", perServer(overHttp("mcp", "2.x")), REMOTE],
  ["a server's route, 2025", perServer(overHttp("mcp", "1.x")), REMOTE],
  ["a server's route, read-only", perServer(overHttp("mcp?access=read", "1.x")), REMOTE],
  ["a server's SSE", perServer(overHttp("sse", "1.x")), REMOTE],
  ["a server's SSE, read-only", perServer(overHttp("sse?access=read", "1.x")), REMOTE],
  ["Omni", throughOmni(overHttp("mcp", "2.x")), REMOTE],
  ["Omni, read-only", throughOmni(overHttp("mcp?access=read", "2.x")), REMOTE],
  ["Omni's SSE", throughOmni(overHttp("sse", "1.x")), REMOTE],
  ["the HTTP API", httpApi(""), REMOTE],
  ["the HTTP API, read-only", httpApi("?access=read"), REMOTE],
  ["the web app", webApp, REMOTE],
  ["stdio", perServer(overStdio()), ["local"]],
  ["Omni on stdio", throughOmni(overStdio()), ["local"]],
  ["Omni on stdio, read-only", throughOmni(overStdio("--read-only")), ["local"]],
  ["Code Mode", codeMode, ["local", "anonymous", "service:cron", "agent:release-bot", "human:ann"]],
];

describe.each(ENTRY_POINTS)("%s", (door, enter, callers) => {
  test.each(callers)("lets %s list, and send upstream, exactly what the policy allows", async (caller) => {
    const allowed = MAY_CALL[caller].filter((tool) => !door.includes("read-only") || READS.test(tool));
    // Each of these calls is a process, so it tries the tools on which the callers differ.
    const tried = door === "Code Mode" ? ["bank/statement", "bank/pay", "ledger/refund"] : TOOLS;
    const sent = allowed.filter((tool) => tried.includes(tool)).sort();
    const { list, call } = await enter(caller);
    expect((await list()).sort()).toEqual(allowed.toSorted());

    upstream.seen.length = 0;
    const [{ id: lastBefore }] = await gateway.guard.auditLog.newest({}, 1);
    const wentThrough = await Promise.all(tried.map((tool) => call(...tool.split("/"), { note: tool })));
    expect(upstream.seen.map(({ note }) => note).sort()).toEqual(sent);
    expect(tried.filter((_, index) => wentThrough[index]).sort()).toEqual(sent);
    expect(upstream.seen.filter(({ headers }) => headers.authorization || headers.cookie)).toEqual([]);
    const onRecord = (await gateway.guard.auditLog.newest({}, 20)).filter(({ id }) => id > lastBefore);
    expect(onRecord.map((entry) => `${entry.caller} ${entry.server}/${entry.tool} ${entry.outcome}`).sort()).toEqual(
      tried.map((tool) => `${caller} ${tool} ${sent.includes(tool) ? "ok" : "tool_denied"}`).sort(),
    );
  });
});

test("a stored result is read by its caller alone, as a resource or through Omni", async () => {
  upstream.reply = () => [200, { rows: Array.from({ length: 12_000 }, (_, index) => `row ${index}`) }];
  const clients = { local: await overStdio()("omni") };
  for (const caller of REMOTE) clients[caller] = await overHttp("mcp", "2.x")("omni", caller);
  const invoke = (caller, server, tool, args) =>
    clients[caller].callTool({ name: "invoke_tool", arguments: { server, tool, arguments: args } });
  for (const owner of Object.keys(clients)) {
    const { id, uri } = jsonOf(await invoke(owner, "bank", "balance", {}));
    upstream.seen.length = 0;
    const readers = [];
    for (const reader of Object.keys(clients)) {
      if (!(await invoke(reader, "results", "read", { id, max_tokens: 100 })).isError) readers.push(reader);
      if (await clients[reader].readResource({ uri }).catch(() => false)) readers.push(reader);
    }
    expect([readers, upstream.seen]).toEqual([[owner, owner], []]);
  }
  expect(await gateway.guard.auditLog.newest({ servers: ["results"], outcome: "ok" }, 100)).toHaveLength(16);
  upstream.reply = () => [200, { ok: true }];
});

test("/metrics counts by server and tool, and names to a caller only what it may call", async () => {
  const metrics = async (caller) => (await request(`${url}/metrics`, { headers: bearer(tokens[caller]) })).text;
  const total = (text) =>
    [...text.matchAll(/^loregate_calls_total\S+ (\d+)$/gm)].reduce((sum, [, calls]) => sum + Number(calls), 0);
  await post(`${url}/api/tools/bank/refund`, "{}");
  await post(`${url}/api/tools/bank/balance`, "{}");
  await post(`${url}/api/tools/bank/made-up`, "{}");
  const [all, own] = [await metrics("agent:admin"), await metrics("anonymous")];
  expect(all).toMatch(/^loregate_errors_total\{server="bank",tool="refund",code="tool_denied"\} [1-9]/m);
  expect(own).toMatch(/^loregate_call_duration_seconds_bucket\{server="bank",tool="balance",le="\+Inf"\} [1-9]/m);
  expect([own.includes("refund"), all.includes("made-up"), total(own)]).toEqual([false, false, total(all)]);
});

test("/metrics keeps a name that an upstream made up inside its label", async () => {
  const app = new Hono().use((c, next) => c.set("caller", LOCAL_CALLER) ?? next());
  metricsRoute(app, { gateway });
  gateway.guard.metrics.observe("bank", 'x"} 1\nforged\\', "ok", 1);
  expect(await (await app.request("/metrics")).text()).toContain(String.raw`tool="x\"} 1\nforged\\"} 1`);
});

test("the log line of a refused request leaves out a sign-in link's ticket", async () => {
  await request(`${url}/app/login/bank/home/a-ticket`, { headers: bearer("wrong") });
  await expect.poll(log).toContain('"path":"/app/login');
  expect(log()).not.toContain("a-ticket");
});

test("`policy explain` names the rule that decides, and `policy check` the rules that name nothing", async () => {
  const explain = async (...args) => JSON.parse((await run(home, ["policy", "explain", ...args, "--json"])).stdout);
  expect(
    await Promise.all([
      explain("anonymous", "bank", "balance"),
      explain("release-bot", "bank", "pay"),
      explain("human:bob", "bank", "refund"),
      explain("human", "ledger", "refund"),
    ]),
  ).toMatchObject([
    { allowed: true, rule: "policy.default.read" },
    { allowed: true, rule: "policy.servers.bank.write", caller: "agent:release-bot" },
    { allowed: false, rule: "policy.servers.bank.tools.refund.allow" },
    { allowed: false, rule: "policy.servers.ledger.block_writes" },
  ]);
  configure({ policy: { servers: { ...POLICY.servers, ledger: { tools: { refunds: { confirm: true } } } } } });
  expect(await run(home, ["policy", "check"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/tools\.refunds.*"refund"/),
  });
  configure({ policy: POLICY });
});

test.each(["1.x", "2.x"])(
  "a changed policy reaches a connected %s client, and an invalid one changes nothing",
  async (sdk) => {
    configure({ policy: POLICY });
    const client = await httpClient(`${url}/bank/mcp`, { sdk });
    let told = false;
    client.fallbackNotificationHandler = async ({ method }) => {
      told ||= method === "notifications/tools/list_changed";
    };
    if (sdk === "2.x") await client.listen({ toolsListChanged: true });
    const names = async () => (await client.listTools()).tools.map(({ name }) => name).sort();
    expect(await names()).toEqual(["balance"]);
    configure({ policy: { servers: { bank: { read: [`human:${sdk}`], write: ["anonymous"] } } } });
    expect(await names()).toEqual(["pay", "refund"]);
    await expect.poll(() => told).toBe(true);

    writeFiles(home, { "loregate.yaml": "policy:\n  servers:\n    bank: { block_write: true }\n" });
    expect(await names()).toEqual(["pay", "refund"]);
    await expect.poll(log).toMatch(/loregate\.yaml:3.*block_writes/);
  },
);
