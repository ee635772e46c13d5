import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as OlderClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OlderHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { EXECUTABLE, loregate, run } from "../support/cli.ts";
import { describeWith } from "../support/optional.ts";
import { bearer, httpClient, makeToken, post, serve } from "../support/serving.ts";
import { makeHome, tempFolder } from "../support/workspace.ts";
import { ADDRESS, answeringClient, MASK, stateless, TAKES_TASKS } from "./clients.ts";
import { isRunning, jsonOf, registerAll, talking, textOf } from "./harness.ts";

const home = makeHome({ policy: { servers: { careful: { tools: { ask: { confirm: true } } } } } });
const [granted, other] = [tempFolder(), tempFolder()];
const tokens = { ann: makeToken(home, "ann", "agent"), bob: makeToken(home, "bob", "agent") };
const SECRET = "tok-9f8e7d6c5b4a";
let url;
beforeAll(async () => {
  await registerAll(home, {
    s2025: talking("2025", {}, "Old", granted),
    s2026: talking("2026", {}, "New"),
    both: talking("both", { command: { env: { API_TOKEN: SECRET } } }),
    careful: talking("2026"),
    shared: talking("both", { isolation: "shared" }),
    apart: talking("both", { isolation: "session" }),
  });
  ({ url } = await serve(home));
});

async function connect(server, generation, { as = undefined, ...options } = {}) {
  const client = answeringClient(generation, options);
  const requestInit = { headers: bearer(tokens[as]) };
  const transport = new StreamableHTTPClientTransport(new URL(`${url}/${server}/mcp`), { requestInit });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = (name, args = {}, _meta = undefined) => client.callTool({ name, arguments: args, _meta });
  return Object.assign(client, {
    call,
    state: async () => jsonOf(await call("state")),
    end: () => transport.terminateSession(),
  });
}

const audited = async (...filter) => (await loregate(home, "audit", "--json", ...filter)).toString();

describe.each([
  [2025, "s2025"],
  [2025, "s2026"],
  [2026, "s2025"],
  [2026, "s2026"],
])("a client of %i and the server %s", (generation, server) => {
  test("questions arrive masked, and a mask in an answer is the value again", async () => {
    const client = await connect(server, generation);
    expect(jsonOf(await client.call("survey"))).toEqual({ action: "accept", isAnn: true, reply: "yes" });
    const [form, sampling] = client.heard.asked;
    expect([form.message, sampling.messages[0].content.text]).toEqual([
      expect.stringMatching(MASK),
      expect.stringMatching(MASK),
    ]);
    expect(form.requestedSchema.properties.password).toEqual({ type: "string" });
    expect(JSON.stringify(client.heard)).not.toContain(ADDRESS);
    expect(jsonOf(await client.call("roots"))).toEqual({ roots: [{ uri: "file:///project" }] });
  });

  test("a page that the user has to visit is named", async () => {
    const client = await connect(server, generation);
    const result = await client.call("page").catch((error) => error);
    if (generation === 2025 && server === "s2025") expect(result.data.elicitations).toMatchObject([{ mode: "url" }]);
    else expect([textOf(result), client.heard.asked[0].url]).toEqual(["Signed in.", "https://example.org/in"]);
    if (result.code) await client.call("page");
  });

  test("log messages arrive masked, from the level that was asked for", async () => {
    const client = await connect(server, generation);
    if (generation === 2025) await client.setLoggingLevel("info");
    await client.call("chatty", {}, generation === 2026 ? { "io.modelcontextprotocol/logLevel": "info" } : undefined);
    await expect.poll(() => client.heard.logs).toEqual([expect.stringMatching(/^Mailing \[redacted:email:/)]);
  });

  test("a subscription reaches its subscriber alone, and ends at the server too", async () => {
    const [client, bystander] = [await connect(server, generation), await connect(server, generation)];
    const uri = "note://1";
    const listening = await (generation === 2025
      ? client.subscribeResource({ uri })
      : client.listen({ resourceSubscriptions: [uri] }));
    await expect.poll(async () => (await bystander.call("touch", { uri })) && client.heard.updates).toContain(uri);
    expect(bystander.heard.updates).toEqual([]);
    await (generation === 2025 ? client.unsubscribeResource({ uri }) : listening.close());
    await expect.poll(async () => (await client.state()).subscriptions).toEqual([]);
  });

  test("a tool that runs only as a task works for a client that knows none", async () => {
    const client = await connect(server, generation);
    expect(jsonOf(await client.call("job"))).toEqual({ isAnn: true, from: expect.stringMatching(MASK) });
  });

  test("an error keeps its code and its data, and an empty cursor is one", async () => {
    const client = await connect(server, generation);
    const data = { owner: expect.stringMatching(MASK), limit: 3 };
    await expect(client.call("fails")).rejects.toMatchObject({ code: -32050, message: "Over the quota.", data });
    const list = (params) => client.request({ method: "resources/list", params });
    expect([(await list({})).nextCursor, (await list({ cursor: "" })).resources.length]).toEqual(["", 1]);
  });
});

describe.each(["s2025", "s2026"])("a task of the server %s", (server) => {
  const ask = async (as, method, params) => {
    const [message, headers] = stateless(method, params, TAKES_TASKS);
    return (await post(`${url}/${server}/mcp`, message, { ...headers, ...bearer(tokens[as]) })).json();
  };

  test("is one for a client of 2025, with its question and its masked result", async () => {
    const client = new OlderClient({ name: "test", version: "1" }, { capabilities: { elicitation: {} } });
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => ({
      action: "accept",
      content: { to: params.requestedSchema.properties.to.default },
    }));
    await client.connect(new OlderHttp(new URL(`${url}/${server}/mcp`)));
    onTestFinished(() => client.close());
    expect((await client.listTools()).tools.find(({ name }) => name === "job").execution).toEqual({
      taskSupport: "required",
    });
    const steps = [];
    for await (const step of client.experimental.tasks.callToolStream({ name: "job", arguments: {} })) steps.push(step);
    expect(steps[0].type).toBe("taskCreated");
    expect(jsonOf(steps.at(-1).result)).toEqual({ isAnn: true, from: expect.stringMatching(MASK) });
    expect((await client.experimental.tasks.listTasks()).tasks).toMatchObject([{ status: "completed" }]);
  });

  test("is one for a client of 2026, and no other caller's", async () => {
    const { resultType, taskId } = (await ask("ann", "tools/call", { name: "job" })).result;
    expect(resultType).toBe("task");
    const task = async () => (await ask("ann", "tasks/get", { taskId })).result;
    await expect.poll(async () => (await task()).status).toBe("input_required");
    expect((await ask("bob", "tasks/get", { taskId })).error.code).toBe(-32602);
    const [[key, { params }]] = Object.entries((await task()).inputRequests);
    const answer = { action: "accept", content: { to: params.requestedSchema.properties.to.default } };
    await ask("ann", "tasks/update", { taskId, inputResponses: { [key]: answer } });
    await expect.poll(async () => (await task()).status).toBe("completed");
    expect(jsonOf((await task()).result)).toEqual({ isAnn: true, from: expect.stringMatching(MASK) });
  });

  test("is cancelled at the server", async () => {
    const { taskId } = (await ask("ann", "tools/call", { name: "endless" })).result;
    await ask("ann", "tasks/cancel", { taskId });
    expect((await ask("ann", "tasks/get", { taskId })).result.status).toBe("cancelled");
    await expect
      .poll(async () => jsonOf((await ask("ann", "tools/call", { name: "state" })).result).tasks)
      .toContain("cancelled");
  });
});

describe("isolation", () => {
  const pids = (...clients) => Promise.all(clients.map(async (client) => (await client.state()).pid));

  test.each([
    ["shared", 1],
    ["both", 2],
    ["apart", 3],
  ])("on %s, two sessions of one caller and another caller get %i processes", async (server, count) => {
    const clients = await Promise.all(["ann", "ann", "bob"].map((as) => connect(server, 2025, { as })));
    const first = await pids(...clients);
    expect([new Set(first).size, await pids(...clients)]).toEqual([count, first]);
    if (server !== "apart") return;
    await clients[0].end();
    await expect.poll(() => first.map((pid) => isRunning(pid))).toEqual([false, true, true]);
  });

  test("a server hears the client's own generation and capabilities", async () => {
    const plain = await httpClient(`${url}/both/mcp`, { sdk: "1.x" });
    expect(jsonOf(await plain.callTool({ name: "state" }))).toMatchObject({ isStateless: false, can: [] });
    expect(await (await connect("both", 2026)).state()).toMatchObject({
      isStateless: true,
      can: ["elicitation", "sampling", "roots"],
    });
    // It lists this tool only to clients with roots, which withholds it from nobody.
    expect(jsonOf(await plain.callTool({ name: "roots" })).error.message).toContain(
      "does not offer both/roots to this client",
    );
    expect(jsonOf(await (await connect("both", 2025)).call("roots")).roots).toHaveLength(1);
  });

  test("a server that knows one generation is one process for a caller's clients of both", async () => {
    const [old, current] = [await connect("s2025", 2025, { as: "bob" }), await connect("s2025", 2026, { as: "bob" })];
    expect(new Set(await pids(old, current)).size).toBe(1);
  });

  test("on a shared connection a question goes to its caller, and to nobody while that is in doubt", async () => {
    const [ann, bob] = [await connect("shared", 2025, { as: "ann" }), await connect("shared", 2025, { as: "bob" })];
    expect(jsonOf(await ann.call("ask", { message: "For Ann" })).content).toEqual({ word: "yes" });
    const holding = bob.call("hold");
    await expect
      .poll(async () => textOf(await ann.call("ask", { message: "For Ann" })))
      .toContain("--isolation caller");
    await ann.call("release");
    await holding;
    expect(bob.heard.asked).toEqual([]);
  });

  test("a question is answered although a newer call beside it ends meanwhile", async () => {
    const client = await connect("s2025", 2026);
    const [answer] = await Promise.all([client.call("ask"), client.call("slow", { steps: 1 })]);
    expect(jsonOf(answer).isAnn).toBe(true);
  });

  test("two windows of one caller do not work in each other's roots", async () => {
    const [one, same, two] = await Promise.all(
      ["a", "a", "b"].map((name) => connect("both", 2025, { as: "bob", roots: [`file:///${name}`] })),
    );
    await one.call("roots");
    const [first, second, third] = await pids(one, same, two);
    expect([first === second, first === third]).toEqual([true, false]);
  });

  test("a caller with a token gets no folder of this machine as a root, beyond those that the command names", async () => {
    const roots = [granted, other, "/"].map((folder) => pathToFileURL(folder).href).concat(other, "file:///elsewhere");
    const given = async (as) =>
      jsonOf(await (await connect("s2025", 2026, { as, roots })).call("roots")).roots.map(({ uri }) => uri);
    expect(await given("ann")).toEqual([roots[0], roots[4]]);
    expect(await given(undefined)).toEqual(roots);
  });
});

describe("the guard", () => {
  test("has questions on record, masked", async () => {
    await (await connect("both", 2025, { as: "ann" })).call("survey");
    const entries = await audited("--server", "both", "--caller", "agent:ann");
    expect(entries).toMatch(/elicitation\/create[\s\S]*Write to \[redacted:email/);
    expect([entries.includes("sampling/createMessage"), entries.includes(ADDRESS)]).toEqual([true, false]);
  });

  test("a confirmed call takes its questions with it, and goes through once", async () => {
    const ask = async (more) =>
      (
        await post(`${url}/careful/mcp`, ...stateless("tools/call", { name: "ask", ...more }, { elicitation: {} }))
      ).json();
    await loregate(home, "registry", "confirm", jsonOf((await ask()).result).error.id);
    const { requestState, inputRequests } = (await ask()).result;
    const retry = { requestState, inputResponses: { [Object.keys(inputRequests)[0]]: { action: "decline" } } };
    expect(jsonOf((await ask(retry)).result).action).toBe("decline");
    expect((await ask(retry)).error.message).toContain("has ended");
  });
});

describe("Omni", () => {
  const invoke = (client, server, tool) => client.call("invoke_tool", { server, tool });

  test.each([2025, 2026])("passes questions on to a client of %i, and keeps an error's data", async (generation) => {
    const client = await connect("omni", generation);
    expect(jsonOf(await invoke(client, "s2025", "survey")).isAnn).toBe(true);
    expect(jsonOf(await invoke(client, "s2025", "fails")).error).toMatchObject({ status: -32050, data: { limit: 3 } });
    expect(client.getInstructions()).toMatch(/^Servers: apart both careful /);
  });

  test("reads a link from the server that gave it, also where two give the same", async () => {
    const client = await connect("omni", 2025);
    const links = [await invoke(client, "s2025", "link"), await invoke(client, "s2026", "link")].map(
      ({ content }) => content[0].uri,
    );
    expect(links).toEqual(["note://1", "loregate://servers/s2026/note://1"]);
    const texts = await Promise.all(links.map(async (uri) => (await client.readResource({ uri })).contents[0].text));
    expect(texts.map((text) => text.replace(MASK, "her"))).toEqual(["Old for her", "New for her"]);
  });
});

describe("Code Mode", () => {
  test.each([
    ["s2025", false],
    ["s2026", true],
  ])("says what %s asked, and takes the answer when it is called again", async (server, isRemote) => {
    const call = ["mcp", "call", server, "ask", ...(isRemote ? ["--url", url] : [])];
    const { status, stderr } = await run(home, call);
    const [mask] = stderr.match(MASK);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/The server asks: Write to \[.*"password".*--answer/s)]);
    expect(JSON.parse(await loregate(home, ...call, "--answer", JSON.stringify({ to: mask }))).isAnn).toBe(true);
  });

  test("reads a resource, and prints an error's data", async () => {
    expect(
      await loregate(home, "mcp", "call", "s2025", "resources/read", '{"uri": "note://1"}', "--url", url),
    ).toContain("Old for [redacted");
    expect((await run(home, ["mcp", "call", "s2025", "fails", "--url", url])).stderr).toContain('"limit":3');
  });

  describeWith("script", process.platform === "linux" && existsSync("/usr/bin/script"), "on a terminal", () => {
    test("asks for each field until it fits", async () => {
      const command = [process.execPath, EXECUTABLE, "--home", home, "mcp", "call", "s2025", "ask"]
        .map((word) => `'${word}'`)
        .join(" ");
      const typed = [
        ["Answer?", "y"],
        ["to (default", ""],
        ["password:", ""],
        ["copies:", "many"],
        ["Expected", "2"],
      ];
      let screen = "";
      await new Promise((resolve) => {
        const terminal = execFile("script", ["-qec", command, "/dev/null"], resolve);
        terminal.stdout.on("data", (text) => {
          screen += text;
          if (typed.length > 0 && screen.includes(typed[0][0])) terminal.stdin.write(`${typed.shift()[1]}\r`);
        });
      });
      expect(screen).toMatch(/s2025 asks: Write to \[redacted.*"copies":2\},"isAnn":true/s);
    });
  });
});

test("beside a running server, `registry logs` has a process's errors masked, and `restart` replaces it", async () => {
  const client = await connect("both", 2025);
  await client.subscribeResource({ uri: "note://2" });
  await client.call("grumbles");
  const logged = /^\S+Z mail to \[redacted:email\] failed with \[redacted:secret\]$/m;
  await expect.poll(() => loregate(home, "registry", "logs", "both"), { interval: 300 }).toMatch(logged);
  const before = await client.state();
  await loregate(home, "registry", "restart", "both");
  expect(await audited("--server", "both")).toContain("registry restart");
  expect((await client.state()).pid).not.toBe(before.pid);
  await expect.poll(() => isRunning(before.pid)).toBe(false);
  await expect.poll(async () => (await client.state()).subscriptions).toEqual(["note://2"]);
});
