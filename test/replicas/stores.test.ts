// One suite for both backends. `one` and `two` are two users of one state: two connections to a home, or two replicas.
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { LOCAL_CALLER } from "../../src/base/caller.ts";
import { openHome } from "../../src/base/home.ts";
import { replicasOf } from "../../src/base/replicas.ts";
import { Database } from "../../src/base/sqlite.ts";
import { openState, withStateLock } from "../../src/base/state.ts";
import { stateFiles } from "../../src/base/state-files.ts";
import { COMMAND_LINE as by } from "../../src/gateway/registry/state.ts";
import { ResultStore } from "../../src/gateway/results/result-store.ts";
import { hashOfSecret, Tokens } from "../../src/server/identity/tokens.ts";
import { callerNamed, guarded, openGateway } from "../guard/upstream.ts";
import { loregate } from "../support/cli.ts";
import { describeWith } from "../support/optional.ts";
import { makeHome } from "../support/workspace.ts";
import { hasPostgres, inThisProcess, postgres } from "./postgres.ts";

const policy = {
  servers: { bank: { tools: { refund: { confirm: true }, statement: { rate: "5/hour" } } } },
};

function suite(newState, more = (_pair) => {}) {
  const pair = {};
  let upstream;
  const call = (gateway, toolName, args = {}, caller = LOCAL_CALLER) =>
    gateway.call({ caller, serverName: "bank", toolName, arguments: args }).then(
      ({ content }) => ({ code: "ok", text: content[0].text }),
      (error) => error.toJSON(),
    );
  beforeAll(async () => {
    const state = await newState();
    const first = await guarded({ state, policy }, { servers: ["bank", "other"] });
    upstream = first.upstream;
    pair.one = first.gateway;
    pair.two = openGateway(state.url ? makeHome({ state, policy }) : first.home);
    pair.state = state;
    for (const { home } of [pair.one, pair.two]) inThisProcess(home);
  });

  test("any writes from either side leave both with what one database would hold", () => {
    const tables = `CREATE TABLE a (name TEXT PRIMARY KEY, tag TEXT UNIQUE, amount REAL);
                    CREATE TABLE b (key TEXT, n INTEGER, value TEXT, PRIMARY KEY (key, n)) WITHOUT ROWID`;
    const model = new Database(":memory:");
    model.exec(tables);
    const sides = [pair.one, pair.two].map(({ home }) => openState(home, "any", [tables]));
    const text = fc.constantFrom("x", "y", "it's", '"{\\', "행😀", "", "7", "[1]");
    const write = fc.oneof(
      fc.tuple(
        fc.constant("INSERT OR REPLACE INTO a VALUES (?, ?, ?)"),
        text,
        text,
        fc.constantFrom(0.5, 2 ** 50, null),
      ),
      fc.tuple(fc.constant("UPDATE OR REPLACE a SET name = ? WHERE tag = ?"), text, text),
      fc.tuple(fc.constant("DELETE FROM a WHERE name = ?"), text),
      fc.tuple(fc.constant("INSERT OR IGNORE INTO b VALUES (?, ?, ?)"), text, fc.nat(1), text),
      fc.tuple(fc.constant("UPDATE OR REPLACE b SET key = ?, value = value || '+' WHERE n = ?"), text, fc.nat(1)),
      fc.tuple(fc.constant("DELETE FROM b")),
    );
    const contentOf = (db) => [
      db.all("SELECT rowid, * FROM a ORDER BY rowid"),
      db.all("SELECT * FROM b ORDER BY 1, 2"),
    ];
    const step = fc.record({ side: fc.nat(1), writes: fc.array(write, { maxLength: 4 }), fails: fc.boolean() });
    for (const { side, writes, fails } of fc.sample(step, { seed: 23, numRuns: 150 })) {
      for (const db of [model, sides[side]]) {
        const work = () => {
          for (const [sql, ...values] of writes) db.run(sql, ...values);
          if (fails) throw new Error("undone");
        };
        if (fails) expect(() => db.transaction(work)).toThrow("undone");
        else db.transaction(work);
      }
      expect(contentOf(sides[side])).toEqual(contentOf(model));
    }
    for (const db of sides) db.refresh();
    expect(sides.map(contentOf)).toEqual([contentOf(model), contentOf(model)]);
  });

  test("a change to the registry reaches the other side, and a failed batch changes nothing", async () => {
    const { one, two } = pair;
    expect(two.has("other")).toBe(true);
    const failing = () => {
      one.registry.disable("bank", [], by);
      one.registry.disable("nobody", [], by);
    };
    expect(() => one.registry.batch(failing)).toThrow(/nobody/);
    one.registry.disable("other", [], by);
    await expect.poll(() => two.has("other")).toBe(false);
    expect([one.has("bank"), two.has("bank")]).toEqual([true, true]);
    two.registry.remove("other", by);
    one.registry.rollback("other", 2, by, { yes: true });
    expect(one.registry.history("other").map(({ action }) => action)).toEqual([
      "rollback",
      "remove",
      "disable",
      "enable",
      "add",
    ]);
  });

  test("a confirmed call goes through once", async () => {
    const { one, two } = pair;
    const { id } = await call(one, "refund", { amount: 1 });
    await expect.poll(() => two.guard.waitingCalls(LOCAL_CALLER)).toMatchObject([{ id }]);
    two.guard.decide(id, LOCAL_CALLER, "confirm");
    const outcomes = await Promise.all([one, two, one, two].map((side) => call(side, "refund", { amount: 1 })));
    expect(outcomes.filter(({ code }) => code === "ok")).toHaveLength(1);
    expect(upstream.seen.filter(({ tool }) => tool === "refund")).toHaveLength(1);
  });

  test("both sides count against one rate", async () => {
    const calls = Array.from({ length: 12 }, (_, turn) => call(turn % 2 ? pair.one : pair.two, "statement"));
    const codes = (await Promise.all(calls)).map(({ code }) => code).sort();
    expect(codes).toEqual([...Array(5).fill("ok"), ...Array(7).fill("rate_limited")]);
  });

  test("a mask from one side is restored by the other", async () => {
    upstream.reply = () => [200, { email: "ann@example.org" }];
    const { email } = JSON.parse((await call(pair.one, "balance")).text);
    expect(email).toMatch(/^\[redacted:email:\w+\]$/);
    expect(JSON.parse((await call(pair.two, "pay", { to: email })).text)).toEqual({ email });
    expect(upstream.seen.at(-1).body).toBe('{"to":"ann@example.org"}');
  });

  test("a stored result is read on the other side by its caller alone, until it has to make room", async () => {
    const [one, two] = [pair.one, pair.two].map(({ home }) => new ResultStore(home));
    const limits = { stored_bytes: 100, stored_hours: 1 };
    const result = { server: "bank", tool: "balance", text: `\0행😀\r\n${"x".repeat(50)}` };
    const id = await one.put(LOCAL_CALLER, result, limits);
    expect(await two.get(LOCAL_CALLER, id, limits)).toEqual(result);
    expect(await two.get(callerNamed("agent:bob"), id, limits)).toBeUndefined();
    await one.put(LOCAL_CALLER, result, limits);
    expect(await two.get(LOCAL_CALLER, id, limits)).toBeUndefined();
  });

  test("a revoked token is gone on the other side", async () => {
    const [one, two] = [pair.one, pair.two].map(({ home }) => new Tokens(home));
    const hash = hashOfSecret(one.create("bot", "agent"));
    expect(() => two.create("bot", "agent")).toThrow(/already/);
    expect(two.find(hash)).toMatchObject({ name: "bot" });
    one.revoke("bot");
    await expect.poll(() => two.find(hash)).toBeUndefined();
  });

  test("the holders of a lock take turns, and each sees the file as the last left it", async () => {
    const renew = ({ home }) =>
      withStateLock(home, "login", async () => {
        const used = stateFiles(home).read("logins/bank/bob.json") ?? 0;
        await sleep(5);
        stateFiles(home).write("logins/bank/bob.json", used + 1);
        return used;
      });
    expect((await Promise.all([pair.one, pair.two, pair.two, pair.one].map(renew))).sort()).toEqual([0, 1, 2, 3]);
    const files = stateFiles(pair.one.home);
    files.rename("logins/bank/bob.json", "logins/old.json");
    expect([files.list("logins"), files.list("log"), files.read("logins/old.json")]).toEqual([
      ["logins/old.json"],
      [],
      4,
    ]);
  });

  test("the audit log is one, with its filters and totals", async () => {
    const [zoe, odd] = [callerNamed("human:Zoë"), callerNamed("agent:a.b*[c]")];
    await call(pair.one, "pay", { amount: 1 }, zoe);
    await call(pair.two, "balance", { note: "\0'?" }, zoe);
    await call(pair.two, "pay", { amount: 2 }, odd);
    const log = pair.one.guard.auditLog;
    const found = async (filter) => (await log.newest(filter, 9)).map(({ tool, outcome }) => `${tool} ${outcome}`);
    expect(await found({ callerPart: "ZOË" })).toEqual(["balance ok", "pay ok"]);
    expect(await found({ callerPart: ".B*[", serverPart: "AN" })).toEqual(["pay tool_denied"]);
    expect([await found({ callerPart: "z.ë" }), await found({ callerPart: "z?ë\0" })]).toEqual([[], []]);
    expect(await found({ caller: zoe.id, serversSince: { bank: Date.now() + 1000 } })).toEqual([]);
    expect(await log.newest({ caller: zoe.id, servers: ["bank"] }, 1)).toMatchObject([{ arguments: { note: "\0'?" } }]);
    expect(await log.outcomes({ tool: "statement" })).toEqual(["ok", "rate_limited"]);
    const [{ day }] = await log.summary({ caller: odd.id }, ["day"]);
    expect(day).toBe(`${(await log.newest({ caller: odd.id }, 1))[0].time.slice(0, 10)}T00:00:00.000Z`);

    const totals = JSON.parse(
      await loregate(pair.two.home.root, "audit", "--summary", "--tool", "statement", "--json"),
    );
    expect(totals).toMatchObject({
      calls: 12,
      failed: 7,
      servers: [{ server: "bank", calls: 12, failed: 7 }],
      tools: [{ server: "bank", tool: "statement", calls: 12 }],
      callers: [{ caller: "local", calls: 12 }],
      outcomes: [
        { outcome: "rate_limited", calls: 7 },
        { outcome: "ok", calls: 5, failed: 0 },
      ],
    });
  });

  more(pair);

  // Last, since it leaves `one` outdated.
  test("a migration keeps the rows, and an older release then keeps out", () => {
    const first = "CREATE TABLE notes (text TEXT)";
    const newHome = () => (pair.state.url ? inThisProcess(openHome(makeHome({ state: pair.state }))) : pair.one.home);
    openState(newHome(), "notes", [first]).run("INSERT INTO notes VALUES ('kept')");
    const second = "ALTER TABLE notes ADD COLUMN seen INTEGER NOT NULL DEFAULT 1";
    openState(newHome(), "notes", [first, second]).run("INSERT INTO notes VALUES ('new', 2)");
    expect(openState(newHome(), "notes", [first, second]).tuples("text, seen", "notes")).toEqual([
      ["kept", 1],
      ["new", 2],
    ]);
    expect(() => openState(pair.one.home, "notes", [first])).toThrow(/newer release/);
  });
}

describe("embedded", () => suite(() => ({})));

describeWith("PostgreSQL", hasPostgres, "postgres", () =>
  suite(
    async () => (await postgres()).newDatabase(),
    (pair) => {
      test("messages of any size reach the other replica, in order", async () => {
        const [one, two] = [pair.one, pair.two].map(({ home }) => replicasOf(home));
        const heard = { one: [], two: [] };
        one.subscribe("news", (text) => heard.one.push(text));
        two.subscribe("news", (text) => heard.two.push(text));
        const texts = ["same", "same", "😀\n".repeat(9000), ""];
        await Promise.all([one.publish("newsletter", "other"), ...texts.map((text) => one.publish("news", text))]);
        await expect.poll(() => heard).toEqual({ one: [], two: texts });
        expect([await two.isAlive(one.id), await two.isAlive("gone")]).toEqual([true, false]);
      });

      test("a replica that has missed deletions which are forgotten reads the store whole", async () => {
        const db = openState(pair.two.home, "late", ["CREATE TABLE t (n INTEGER)"]);
        db.run("INSERT INTO t VALUES (1), (2)");
        const forget = "DELETE FROM loregate.rows WHERE store = 'late' AND key = '[1]'";
        await (await postgres()).query(
          pair.state.url,
          `${forget}; UPDATE loregate.meta SET revision = revision + 20000`,
        );
        db.refresh();
        expect(db.column("SELECT n FROM t")).toEqual([2]);
      });
    },
  ),
);
