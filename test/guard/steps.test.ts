import { mkdirSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { LOCAL_CALLER } from "../../src/base/caller.ts";
import { exactNumber } from "../../src/base/json.ts";
import { Database } from "../../src/base/sqlite.ts";
import { loregate, run } from "../support/cli.ts";
import { bearer, httpClient, makeToken, post, serve } from "../support/serving.ts";
import { callerNamed, guarded, openGateway } from "./upstream.ts";

const [ANN, BOB] = ["human:ann", "human:bob"].map((id) => ({ caller: callerNamed(id) }));
const bank = (rule) => ({ policy: { servers: { bank: rule } } });
const codesOf = (outcomes) => outcomes.map(({ code }) => code);

/** Moves both clocks on. Timers stay real. */
function advance(ms) {
  if (!vi.isFakeTimers()) {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => vi.useRealTimers().restoreAllMocks());
  }
  const later = performance.now() + ms;
  vi.spyOn(performance, "now").mockReturnValue(later);
  vi.setSystemTime(Date.now() + ms);
}

describe("rates", () => {
  test("hold for each caller, across processes, and say when to retry", async () => {
    const { home, call, upstream } = await guarded(bank({ rate: "2/hour", tools: { pay: { rate: "1/day" } } }));
    const outcomes = [
      await call("balance"),
      await call("statement"),
      await call("balance"),
      await call("balance", {}, ANN),
      await call("pay"),
      await call("pay"),
    ];
    expect(codesOf(outcomes)).toEqual(["ok", "ok", "rate_limited", "ok", "ok", "rate_limited"]);
    expect(Math.ceil(outcomes[2].retry_after_seconds / 600)).toBe(6);
    expect((await run(home, ["mcp", "call", "bank", "balance"])).stderr).toContain("2/hour");
    expect(upstream.seen).toHaveLength(4);
    advance(outcomes[2].retry_after_seconds * 1000);
    expect(codesOf([await call("balance"), await call("pay")])).toEqual(["ok", "rate_limited"]);
  });

  test("are not passed by busy processes, which count ahead", async () => {
    const { home, gateway } = await guarded(bank({ rate: "800/hour" }));
    // Wrong arguments count, and reach no upstream.
    const request = { ...ANN, serverName: "bank", toolName: "balance", arguments: { note: 1 } };
    const keepCalling = async (process) => {
      let counted = 0;
      while ((await process.call(request).catch(({ code }) => code)) === "invalid_arguments") counted++;
      return counted;
    };
    const [one, other] = await Promise.all([gateway, openGateway(home)].map(keepCalling));
    expect(one + other).toBe(800);
  });

  test("let exactly their number of simultaneous calls through, each with its own entry in the audit log", async () => {
    const { gateway, call, upstream } = await guarded(bank({ rate: "3/hour" }));
    upstream.reply = ({ note }) => [note === "2" ? 400 : 200, {}];
    const calls = [ANN, BOB, ANN, ANN, ANN, BOB].map((caller, note) => call("pay", { note: `${note}` }, caller));
    const codes = ["ok", "ok", "upstream_error", "ok", "rate_limited", "ok"];
    expect(codesOf(await Promise.all(calls))).toEqual(codes);
    const entries = (await gateway.guard.auditLog.newest({ kind: "call" }, 100)).reverse();
    expect(Object.fromEntries(entries.map((entry) => [entry.arguments.note, entry.outcome]))).toEqual({ ...codes });
  });
});

describe("an upstream's protection", () => {
  test("calls past the limit in flight are refused, and another server is not held up", async () => {
    const { call, upstream } = await guarded({ limits: { calls_in_flight: 2 } }, { servers: ["bank", "other"] });
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    upstream.reply = ({ note }) => (note === "slow" ? held : [200, {}]);
    const slow = [1, 2].map(() => call("balance", { note: "slow" }));
    await expect.poll(() => upstream.seen.length).toBe(2);
    expect(codesOf([await call("balance"), await call("balance", {}, { serverName: "other" })])).toEqual([
      "upstream_busy",
      "ok",
    ]);
    release([200, {}]);
    expect(codesOf([...(await Promise.all(slow)), await call("balance")])).toEqual(["ok", "ok", "ok"]);
  });

  test.each([
    ["a 503", 503],
    ["a broken connection", 0],
  ])("after %s a read is tried again, and a write never", async (_, status) => {
    const { call, upstream } = await guarded();
    upstream.reply = ({ tool }) => [upstream.seen.filter((seen) => seen.tool === tool).length === 1 ? status : 200, {}];
    expect([(await call("balance")).code, (await call("pay")).code]).toEqual([
      "ok",
      expect.stringMatching(/^upstream_/),
    ]);
    expect(upstream.seen.map(({ tool }) => tool)).toEqual(["balance", "balance", "pay"]);
  });

  test.each([
    ["a failing tool is paused alone", 500, "ok"],
    ["a server that breaks off is paused as a whole", 0, "circuit_open"],
  ])("%s, and resumes after one good call", async (_, status, othersOutcome) => {
    const { call, upstream } = await guarded();
    advance(0);
    upstream.reply = ({ tool }) => [tool === "pay" ? status : 200, {}];
    for (let failures = 0; failures < 5; failures++) await call("pay");
    expect(await call("pay")).toMatchObject({ code: "circuit_open", retry_after_seconds: 1 });
    expect(upstream.seen).toHaveLength(5);
    expect((await call("balance")).code).toBe(othersOutcome);
    upstream.reply = () => [200, {}];
    advance(1001);
    expect(codesOf([await call("pay"), await call("pay")])).toEqual(["ok", "ok"]);
  });

  test("a caller's own mistakes pause nothing", async () => {
    const { call, upstream } = await guarded();
    upstream.reply = () => [404, {}];
    for (let count = 0; count < 7; count++) expect((await call("balance")).code).toBe("upstream_error");
    expect(upstream.seen).toHaveLength(7);
  });
});

describe("confirmation", () => {
  const CONFIRM = bank({ tools: { refund: { confirm: true }, pay: { confirm: true } } });

  test("shows the exact arguments, and serves that one call of that one caller", async () => {
    const { home, call, upstream } = await guarded(CONFIRM);
    const args = { amount: exactNumber("90071992547409931"), to: "ann@example.org\u202e" };
    const { code, id } = await call("refund", args, ANN);
    expect([code, (await call("refund", args, ANN)).id]).toEqual(["confirmation_required", id]);
    const shown = await loregate(home, "registry", "confirm", id);
    expect(shown).toMatch(/human:ann.*bank\/refund[\s\S]*90071992547409931[\s\S]*ann@example\.org\\u202e/);

    const others = [
      await call("refund", { ...args, amount: exactNumber("90071992547409932") }, ANN),
      await call("refund", args, BOB),
      await call("pay", args, ANN),
    ];
    expect([new Set(codesOf(others)), upstream.seen]).toEqual([new Set(["confirmation_required"]), []]);
    const same = await Promise.all([1, 2, 3].map(() => call("refund", { to: args.to, amount: args.amount }, ANN)));
    expect(codesOf(same).sort()).toEqual(["confirmation_required", "confirmation_required", "ok"]);
    expect(upstream.seen.map(({ body }) => body)).toEqual([expect.stringContaining("90071992547409931")]);
    expect((await run(home, ["registry", "confirm", id])).status).toBe(1);
  });

  test("damaged arguments take neither the waiting calls nor the audit log down", async () => {
    const { home, call, gateway } = await guarded(CONFIRM);
    await call("refund", { amount: 1 });
    const { id } = await call("refund", { amount: 2 });
    for (const [file, table] of [
      ["audit", "entries"],
      ["confirmations", "confirmations"],
    ]) {
      const db = new Database(path.join(home, "state", `${file}.db`));
      // Neither JSON nor UTF-8, as Node 20's raw JSON wrote it.
      db.run(`UPDATE ${table} SET arguments = CAST(x'7b2261223aeda981007d' AS TEXT) WHERE arguments = '{"amount":1}'`);
      db.close();
    }
    expect(gateway.guard.waitingCalls(LOCAL_CALLER).map((waiting) => waiting.id)).toEqual([id]);
    expect(
      (await gateway.guard.auditLog.newest({ kind: "call" }, 100)).reverse().map((entry) => entry.arguments),
    ).toEqual([{ _unreadable: expect.any(String) }, { amount: 2 }]);
  });

  test("is given only by a human who manages the server, can be denied, and lapses", async () => {
    const { gateway, call } = await guarded(CONFIRM, { owner: "ann" });
    const { guard } = gateway;
    const { id } = await call("refund");
    for (const caller of [BOB.caller, callerNamed("agent:ann", true)]) {
      expect(guard.waitingCalls(caller)).toEqual([]);
      expect(() => guard.decide(id, caller, "confirm")).toThrow("may not");
    }
    guard.decide(id, ANN.caller, "deny");
    expect(await call("refund")).toMatchObject({ code: "call_denied", message: expect.stringContaining("human:ann") });
    guard.decide((await call("refund")).id, ANN.caller, "confirm");
    expect((await guard.auditLog.newest({ caller: "human:ann" }, 5)).map(({ tool }) => tool)).toEqual([
      "registry confirm",
      "registry deny",
    ]);
    advance(3_600_001);
    expect((await call("refund")).code).toBe("confirmation_required");
  });
});

describe("masking", () => {
  const untagged = (text) => text.replace(/:[a-z]{12}\]/g, "]");
  const REPLY =
    '{"id":4111111111111111,"big":12345678901234567890,"password":"hunter2","mail":"ann@example.org","ticket":"T-1234","salary":{"net":"lots"}}';

  test("is on for results and errors, before projection, and a mask without a tag cannot be written back", async () => {
    const { call, upstream } = await guarded();
    upstream.reply = ({ tool }) => [tool === "balance" ? 200 : 400, REPLY];
    const masked = REPLY.replace("hunter2", "[redacted:password]").replace("ann@example.org", "[redacted:email]");
    expect(untagged((await call("balance")).text)).toBe(masked);
    expect((await call("balance", { _fields: ["password"] })).text).toBe('{"password":"[redacted:password]"}');
    expect(untagged((await call("statement")).message)).toContain(masked);
    expect((await call("pay", { to: "to [redacted:email]" })).code).toBe("masked_argument");
    expect(upstream.seen.map(({ tool }) => tool)).not.toContain("pay");
  });

  test("follows the settings, but never lets the gateway's own credentials out", async () => {
    const { call, upstream, configure } = await guarded(
      {},
      { headers: { "X-Api-Key": "plain-words-only", "X-Tenant": "acme-holdings" } },
    );
    upstream.reply = () => [200, REPLY];
    configure({
      policy: {
        default: { redact: { fields: ["salary"] } },
        servers: { bank: { redact: { keep: ["email"], patterns: { ticket: "T-\\d+" } } } },
      },
    });
    expect(JSON.parse(untagged((await call("balance")).text))).toMatchObject({
      password: "[redacted:password]",
      mail: "ann@example.org",
      ticket: "[redacted:ticket]",
      salary: { net: "[redacted:field]" },
    });
    configure(bank({ redact: false }));
    expect((await call("balance")).text).toBe(REPLY);
    upstream.reply = ({ headers }) => [200, [headers["x-api-key"], headers["x-tenant"]]];
    expect((await call("balance")).text).toBe('["[redacted:secret]","acme-holdings"]');
  });
});

describe("the audit log", () => {
  const entries = async (home, ...flags) =>
    (await loregate(home, "audit", "--json", ...flags))
      .split(/[\n\u2028]/)
      .filter(Boolean)
      .map((line) => JSON.parse(line));

  test("has a line for each change, call and refusal, with masked arguments, whatever they hold", async () => {
    const { home, call } = await guarded(bank({ redact: false }), { servers: ["bank", "other"] });
    const forged = 'a\r\n{"caller":"forged"}\u2028';
    await call("pay", { to: "ann@example.org", note: forged });
    await call(`no\0such\n${"x".repeat(5000)}`, { text: "y".repeat(100_000) });
    await call("balance", { wrong: 1 });
    expect(await entries(home, "--server", "bank", "--since", "1h")).toMatchObject([
      { caller: "local", tool: "registry add" },
      { caller: "local", tool: "registry enable" },
      {
        caller: "local",
        server: "bank",
        tool: "pay",
        outcome: "ok",
        ms: expect.any(Number),
        arguments: { to: "[redacted:email]", note: forged },
      },
      { outcome: "unknown_tool", arguments: { text: expect.stringMatching(/^y{2000}… \(100000 characters\)$/) } },
      { outcome: "invalid_arguments" },
    ]);
    expect((await loregate(home, "audit", "--outcome", "failed")).trim().split("\n")).toHaveLength(2);
    expect(await entries(home, "--since", "2999-01-01")).toEqual([]);
    expect((await run(home, ["audit", "--since", "soon"])).status).toBe(2);
  });

  test("holds a write during which the process was killed", async () => {
    const { home, upstream } = await guarded();
    const { url, stop } = await serve(home);
    upstream.reply = () => stop("SIGKILL").then(() => [200, {}]);
    await expect(
      post(`${url}/api/tools/bank/pay`, '{"arguments":{"amount":5}}', bearer(makeToken(home, "ann", "human"))),
    ).rejects.toThrow();
    expect((await entries(home)).at(-1)).toMatchObject({
      caller: "human:ann",
      tool: "pay",
      arguments: { amount: 5 },
      outcome: "unfinished",
    });
  });

  test("must be writable for a write to be made", async () => {
    const { home, gateway, call, upstream } = await guarded();
    gateway.guard.auditLog.close();
    rmSync(path.join(home, "state/audit.db"));
    mkdirSync(path.join(home, "state/audit.db"));
    const report = vi.spyOn(console, "error").mockImplementation(() => {});
    expect(codesOf([await call("pay"), await call("balance")])).toEqual(["audit_failed", "ok"]);
    expect(upstream.seen.map(({ tool }) => tool)).toEqual(["balance"]);
    expect(report).toHaveBeenCalledWith(expect.stringContaining("audit log"));
    report.mockRestore();
  });

  test("deletes what is older than the retention", async () => {
    const { home, call, configure } = await guarded({ audit: { retention_days: 2 } });
    await call("balance");
    advance(3 * 86_400_000);
    await call("statement");
    configure({ audit: { retention_days: 90 } });
    expect((await openGateway(home).guard.auditLog.newest({}, 100)).reverse().map(({ tool }) => tool)).toEqual([
      "statement",
    ]);
  });
});

test("trace context and long integers reach the upstream from every transport, and line breaks do not become headers", async () => {
  const { home, upstream, call } = await guarded(bank({ write: ["agent"] }));
  const { url } = await serve(home);
  const traceparent = `00-${"a".repeat(32)}-${"b".repeat(16)}-01`;
  const params = { name: "pay", arguments: { to: "it’s fine", amount: exactNumber("123456789012345678901") } };
  for (const [route, sdk] of [
    ["mcp", "2.x"],
    ["mcp", "1.x"],
    ["sse", "1.x"],
  ]) {
    await (await httpClient(`${url}/bank/${route}`, { sdk })).callTool({ ...params, _meta: { traceparent } });
  }
  await post(`${url}/bank/mcp`, { method: "tools/call", params }, { traceparent });
  await post(`${url}/api/tools/bank/pay`, JSON.stringify({ arguments: params.arguments }), { traceparent });
  await call("pay", params.arguments, { trace: { traceparent, tracestate: "a=1\r\nX-Forged: 1" } });
  expect(upstream.seen.map(({ headers, body }) => [headers.traceparent, headers["x-forged"], body])).toEqual(
    Array(6).fill([traceparent, undefined, '{"to":"it’s fine","amount":123456789012345678901}']),
  );
});
