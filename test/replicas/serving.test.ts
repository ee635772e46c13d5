import { existsSync, readFileSync } from "node:fs";
import http from "node:http";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DBOSClient } from "@dbos-inc/dbos-sdk";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { hasNginx, startNginx } from "../../scripts/backends/nginx.mjs";
import { describeApi } from "../../scripts/stress/support/workspace.mjs";
import { COMMAND_LINE as by } from "../../src/gateway/registry/state.ts";
import { Tokens } from "../../src/server/identity/tokens.ts";
import { guarded, listening } from "../guard/upstream.ts";
import { run } from "../support/cli.ts";
import { describeWith } from "../support/optional.ts";
import { bearer, httpClient, makeToken, request, serve } from "../support/serving.ts";
import { makeHome, tempFolder, writeFiles } from "../support/workspace.ts";
import { hasPostgres, inThisProcess, postgres } from "./postgres.ts";

/** So that no crawl which is scheduled for midnight comes between those of a test. */
const hoursPastNoon = new Date().getUTCHours() - 12;
const AT_NOON = { TZ: `Etc/GMT${hoursPastNoon < 0 ? "" : "+"}${hoursPastNoon}` };

describeWith("PostgreSQL and nginx", hasPostgres && hasNginx, "two replicas behind nginx", () => {
  const proxyFolder = tempFolder();
  let settings, homes, replicas, proxy, gateway, upstream, token;
  const json = { "content-type": "application/json" };
  const callAt = async ({ url }, tool, args = {}) => {
    const body = JSON.stringify({ arguments: args });
    const reply = await request(`${url}/api/tools/bank/${tool}`, {
      method: "POST",
      body,
      headers: { ...json, ...bearer(token) },
    });
    return reply.json().error?.code ?? "ok";
  };
  const readiness = () => Promise.all(replicas.map(async ({ url }) => (await request(`${url}/readyz`)).status));

  beforeAll(async () => {
    const policy = { servers: { bank: { rate: "1000/min" } } };
    settings = {
      state: await (await postgres()).newDatabase(),
      policy,
      serve: { crawl_minutes: 0, unready_seconds: 3 },
    };
    ({ gateway, upstream } = await guarded(settings));
    token = makeToken(inThisProcess(gateway.home).root, "ann", "human", true);
    homes = [makeHome(settings), makeHome(settings)];
    replicas = await Promise.all(homes.map((home) => serve(home, [], AT_NOON)));
    proxy = await startNginx(
      proxyFolder,
      replicas.map(({ url }) => new URL(url).port),
    );
  });
  afterAll(() => void proxy?.stop());

  test.each(["1.x", "2.x"])("a client of SDK %s is answered by both in turn", async (sdk) => {
    const client = await httpClient(`${proxy.url}/bank/mcp`, { sdk, token });
    for (const note of ["a", "b", "c", "d"]) {
      expect((await client.callTool({ name: "balance", arguments: { note } })).content[0].text).toBe('{"ok":true}');
    }
    await client.close();
    const log = readFileSync(path.join(proxyFolder, "access.log"), "utf8");
    for (const { url } of replicas) expect(log).toContain(`${new URL(url).host} 200`);
  });

  test("a token's last use is on record", async () => {
    await callAt(replicas[0], "balance");
    await expect.poll(() => new Tokens(gateway.home).list()[0].last_used).not.toBeNull();
  });

  test("one replica's sign-in link works once, at any, and so does signing out", async () => {
    const [one, two] = replicas;
    const link = one.signInUrl.replace(one.url, two.url);
    const cookie = (await request(link)).headers["set-cookie"][0].split(";")[0];
    expect((await request(one.signInUrl)).headers["set-cookie"]).toBeUndefined();
    const isSignedIn = async ({ url }) =>
      (await request(`${url}/api/session`, { headers: { cookie } })).json().signed_in;
    expect([await isSignedIn(one), await isSignedIn(two)]).toEqual([true, true]);
    await request(`${one.url}/api/session`, { method: "DELETE", headers: { cookie } });
    expect(await isSignedIn(two)).toBe(false);
  });

  test("a sign-in to the web app moves to an embedded home, and then ends with its server", async () => {
    const signIn = { method: "POST", body: JSON.stringify({ token }), headers: json };
    const cookie = (await request(`${replicas[0].url}/api/session`, signIn)).headers["set-cookie"][0].split(";")[0];
    const home = makeHome({ state: { url: settings.state.url }, serve: settings.serve });
    expect(await run(home, ["state", "move", "--to", "embedded"])).toMatchObject({ status: 0 });
    const { url, stop } = await serve(home);
    expect((await request(`${url}/api/session`, { headers: { cookie } })).json().caller.id).toBe("human:ann");
    await stop();
    expect(existsSync(path.join(home, "state/sign-ins.db"))).toBe(false);
  });

  test("while the database is down, reads go on and writes are refused; afterwards all are on record", async () => {
    const server = await postgres();
    const report = vi.spyOn(console, "error").mockImplementation(() => {});
    expect(await readiness()).toEqual([200, 200]);
    server.stop();
    await expect.poll(readiness).toEqual([503, 503]);
    const seen = upstream.seen.length;
    for (const replica of replicas) {
      expect([await callAt(replica, "statement"), await callAt(replica, "refund")]).toEqual(["ok", "audit_failed"]);
    }
    expect(upstream.seen.slice(seen).map(({ tool }) => tool)).toEqual(["statement", "statement"]);
    const disable = { method: "POST", body: '{"tools":[]}', headers: { ...json, ...bearer(token) } };
    expect((await request(`${replicas[0].url}/api/registry/bank/disable`, disable)).status).toBe(503);
    expect(await run(homes[0], ["registry", "list"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("cannot be reached"),
    });

    server.start();
    await expect.poll(readiness).toEqual([200, 200]);
    const outcomes = async (tool) => (await gateway.guard.auditLog.newest({ tool }, 9)).map(({ outcome }) => outcome);
    await expect.poll(() => outcomes("statement")).toEqual(["ok", "ok"]);
    await expect.poll(() => outcomes("refund")).toEqual(["audit_failed", "audit_failed"]);
    expect(await callAt(replicas[1], "refund")).toBe("ok");
    report.mockRestore();
  });

  test("a replica that stops says so, finishes its calls, and costs no call", async () => {
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    upstream.reply = async ({ note }) => [200, note === "slow" ? await held : {}];
    const slow = callAt(replicas[0], "balance", { note: "slow" });
    await expect.poll(() => upstream.seen.at(-1).note).toBe("slow");
    const seen = upstream.seen.length;
    const stopped = replicas[0].stop();
    await expect.poll(readiness, { interval: 10 }).toEqual([503, 200]);
    const outcomes = [];
    const isListening = () => readiness().then(Boolean, () => false);
    for (let callsAfter = 0; callsAfter < 10; await sleep(50)) {
      outcomes.push(await callAt(proxy, "pay"));
      if (!(await isListening())) callsAfter++;
    }
    release({});
    expect([await slow, await stopped, new Set(outcomes)]).toEqual(["ok", 0, new Set(["ok"])]);
    expect(upstream.seen.length - seen).toBe(outcomes.length);
    replicas[0] = await serve(homes[0], [], AT_NOON);
  });

  test("a crawl reads each source once, tries a failing one again, and outlives a killed replica", async () => {
    const names = Array.from({ length: 8 }, (_, number) => `api${number}`);
    const reads = [];
    const held = [];
    let isCrawling = false;
    const answer = (response) => response.end(describeApi(isCrawling ? ["echo", "added"] : ["echo"]));
    let isHolding = true;
    const site = await listening(
      http.createServer(({ url }, response) => {
        const name = url.split("/")[1];
        if (!isCrawling) return answer(response);
        reads.push(name);
        if (name === "flaky" && reads.filter((read) => read === name).length === 1) response.writeHead(503).end();
        else if (isHolding) held.push({ name, response });
        else answer(response);
      }),
    );
    for (const name of [...names, "flaky"]) {
      await gateway.registry.add(
        name,
        { kind: "openapi", definition: `${site}/${name}/openapi.json`, address: site },
        { by },
      );
    }
    isCrawling = true;
    const schedule = (home, crawl_minutes) =>
      writeFiles(home, {
        "loregate.yaml": JSON.stringify({
          ...settings,
          embedder: { provider: "none" },
          serve: { ...settings.serve, crawl_minutes },
        }),
      });
    for (const home of homes) schedule(home, 28 * 24 * 60);
    const engine = await DBOSClient.create({
      systemDatabaseUrl: settings.state.url,
      systemDatabaseSchemaName: "loregate_crawls",
    });
    onTestFinished(() => engine.destroy());
    await expect.poll(() => engine.getSchedule("round")).toMatchObject({ schedule: "0 0 */28 * *" });
    await engine.triggerSchedule("round");

    // Each replica reads four at a time, so eight show that both are at work.
    await expect.poll(() => held.length).toBe(8);
    await replicas[0].stop("SIGKILL");
    const cutOff = () => held.filter(({ response }) => response.closed).map(({ name }) => name);
    await expect.poll(() => cutOff().length).toBe(4);
    const expected = [...names, "flaky", "flaky", ...cutOff()].sort();
    isHolding = false;
    for (const { response } of held) answer(response);

    const toolsOf = (name) => gateway.registry.record(name).state.tools.length;
    await expect.poll(() => [...names, "flaky"].map(toolsOf)).toEqual(Array(9).fill(2));
    expect(reads.sort()).toEqual(expected);
  });
});
