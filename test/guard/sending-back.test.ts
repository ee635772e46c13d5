import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openGateway, readTool, scripted, textOf } from "../gateway/harness.ts";
import { loregate, run } from "../support/cli.ts";
import { callerNamed, guarded } from "./upstream.ts";

const BOB = { caller: callerNamed("human:bob") };
const PEOPLE = { ann: "ann@example.org", bob: "bob@example.org", again: "ann@example.org", password: "hunter2" };

describe("a tagged mask", () => {
  test("keeps values apart, and is replaced for its caller at its server alone, in any process", async () => {
    const { call, upstream, home, gateway } = await guarded({}, { servers: ["bank", "other"] });
    upstream.reply = () => [200, PEOPLE];
    const read = async (more) => JSON.parse((await call("balance", {}, more)).text);
    const { ann, bob, again, password } = await read();
    expect([ann, again, password]).toEqual([
      expect.stringMatching(/^\[redacted:email:\w+\]$/),
      ann,
      "[redacted:password]",
    ]);
    expect(new Set([ann, bob, (await read(BOB)).ann, (await read({ serverName: "other" })).ann]).size).toBe(4);

    upstream.seen.length = 0;
    const refused = [
      await call("pay", { to: ann }, BOB),
      await call("balance", { note: ann }, { serverName: "other" }),
      await call("pay", { to: password }),
    ];
    expect([refused.map(({ code }) => code), upstream.seen]).toEqual([Array(3).fill("masked_argument"), []]);
    const printed = await loregate(home, "mcp", "call", "bank", "pay", JSON.stringify({ to: `${ann}, ${bob}` }));
    expect([upstream.seen[0].body, JSON.parse(printed).ann]).toEqual([
      '{"to":"ann@example.org, bob@example.org"}',
      ann,
    ]);
    expect(JSON.stringify((await gateway.guard.auditLog.newest({}, 100)).reverse())).not.toContain("@example.org");
  });

  test("of a long reply comes back too, and its value is in no file of the state", async () => {
    const { call, upstream, home } = await guarded();
    const people = Array.from({ length: 12_000 }, (_, id) => `person${id}@example.org`);
    upstream.reply = () => [200, { people, again: people.join("\n") }];
    const masked = JSON.parse((await call("balance")).text);
    expect([new Set(masked.people).size, masked.again]).toEqual([people.length, masked.people.join("\n")]);
    const some = (all) => all.filter((_, id) => id % 500 === 0).join();
    await call("pay", { to: some(masked.people) });
    expect(JSON.parse(upstream.seen.at(-1).body).to).toBe(some(people));
    const files = readdirSync(path.join(home, "state")).filter((name) => name.includes(".db"));
    const stored = (name) => readFileSync(path.join(home, "state", name), "latin1");
    expect(files.filter((name) => stored(name).includes("@example.org"))).toEqual([]);
    const tag = masked.people[1].slice(-13, -1);
    expect(files.filter((name) => stored(name).includes(tag))).toEqual([]);
  });

  test("is not replaced for another address under the same name", async () => {
    const { call, upstream, home } = await guarded();
    upstream.reply = () => [200, PEOPLE];
    const { ann } = JSON.parse((await call("balance")).text);
    await loregate(home, "registry", "edit", "bank", "--base-url", `${upstream.url}/elsewhere`);
    expect((await call("balance", { note: ann })).code).toBe("masked_argument");
  });

  test("of a number comes back as that number, and a reply that repeats it does not give it away", async () => {
    const { call, upstream } = await guarded();
    upstream.reply = ({ body }) =>
      body ? [400, { error: `Nobody has ${JSON.parse(body).amount}` }] : [200, { phone: 4155552671 }];
    const { phone } = JSON.parse((await call("balance")).text);
    const { message } = await call("pay", { amount: phone });
    expect([upstream.seen[1].body, message]).toEqual([
      '{"amount":4155552671}',
      expect.stringContaining(`Nobody has ${phone}`),
    ]);
  });

  test("lets any text that was read be written back unchanged", async () => {
    const { call, upstream } = await guarded({
      policy: { default: { redact: { fields: ["street"], patterns: { staff: "EMP-\\d+" } } } },
    });
    const piece = fc.constantFrom(
      "o'neil@example.org",
      "ann%40example.org",
      "415-555-2671",
      "EMP-7",
      "😀",
      '"street": "a b"',
      '"',
      "\\",
      "\n",
      " ",
      ", ",
    );
    const prose = fc.array(piece).map((pieces) => pieces.join(""));
    const file = fc.oneof(
      prose,
      prose.map((street) => JSON.stringify({ street, note: street, ssn: 78051120 }, null, 2)),
    );
    const survives = fc.asyncProperty(file, async (text) => {
      upstream.reply = () => [200, { text }];
      await call("pay", { to: JSON.parse((await call("balance")).text).text });
      expect(upstream.seen.at(-1).body).toBe(JSON.stringify({ to: text }));
    });
    await fc.assert(survives, { seed: 3, numRuns: 100 });
  });
});

test("a result says how much of it is masked", async () => {
  const { upstream, home } = await guarded();
  upstream.reply = () => [200, PEOPLE];
  const call = ["mcp", "call", "bank", "balance"];
  expect(JSON.parse(await loregate(home, ...call, "--out", path.join(home, "out.json"))).masked).toEqual({
    email: 3,
    password: 1,
  });
  expect((await run(home, [...call, "--fields", "bob"])).stderr).toBe("Masked: 1 email.\n");
  const client = await openGateway({}, home).connect("bank");
  expect((await client.callTool({ name: "balance" }))._meta).toEqual({ "loregate/masked": { email: 3, password: 1 } });
});

test("with masking off, a server's credentials are cut out of its results, and its other settings are not", async () => {
  const upstream = scripted({ tools: [readTool("returns")] });
  const { serve, call } = openGateway({ policy: { default: { redact: false } } });
  const { command } = upstream.source();
  const flags = [
    "--api-key",
    "plain-words-only",
    "--token=123456789012",
    "--header",
    "Authorization: Bearer open-sesame-now",
  ];
  const env = {
    GIT_AUTHOR_NAME: "release-bot",
    POSTGRES_PASSWORD: "postgres",
    AUTH_URL: "https://id.example.org",
    JIRA_PROJECT_KEY: "PLATFORM-TEAM",
    STORE: "redis://app:w0rd-of-pass@cache",
  };
  await serve("up", upstream.source({ args: [...command.args, ...flags], env }));
  for (const marked of [
    "with «plain-words-only», «123456789012», «open-sesame-now» and «w0rd-of-pass»",
    "release-bot at https://id.example.org in PLATFORM-TEAM: postgresql://db, postgres://postgres:«postgres»@db, image postgres:16",
    '{"user":"postgres","POSTGRES_PASSWORD":"«postgres»"}',
    '{"id":123456789012,"said":"«123456789012»"}',
  ]) {
    const result = { content: [{ type: "text", text: marked.replace(/[«»]/g, "") }] };
    expect(textOf(await call("up", "returns", { result }))).toBe(marked.replace(/«.*?»/g, "[redacted:secret]"));
  }
});

test("a credential inside another value is in no result and no listing", async () => {
  const upstream = scripted({ tools: [readTool("returns")] });
  const { serve, call, registry } = openGateway({ policy: { default: { redact: false } } });
  const flags = [
    ["--config", '{"db":{"password":"plum-frog-1"}}'],
    ["--user", "admin:plum-frog-2"],
    ["--env=DB_PASS=plum-frog-3"],
    ["app:plum-frog-4@tcp(db:3306)/main"],
    ["--cache", "cache:6379,password=plum-frog-5,ssl=true"],
    ["-c", "API_KEY=plum-frog-8 serve --token 'plum-frog-9' --verbose"],
    ["https://fn.example.org/run?code=plum-frog-10"],
    ["--no-auth", "/srv/data"],
  ].flat();
  const env = {
    CONNECTION: "host=db password='plum-frog-6' port=5432",
    CHAT_WEBHOOK_URL: "https://chat.example.org/hooks/plum-frog-7-up",
    USE_AUTH: "true",
  };
  await serve("up", upstream.source({ args: [...upstream.source().command.args, ...flags], env }));
  for (const marked of [
    "«plum-frog-1» «plum-frog-2» «plum-frog-3» «plum-frog-4» «plum-frog-5» «plum-frog-6» «plum-frog-7-up»",
    "«plum-frog-8» «plum-frog-9» «plum-frog-10»",
    '{"has_password":true,"folder":"/srv/data"}',
  ]) {
    const result = { content: [{ type: "text", text: marked.replace(/[«»]/g, "") }] };
    expect(textOf(await call("up", "returns", { result }))).toBe(marked.replace(/«.*?»/g, "[redacted:secret]"));
  }
  expect(JSON.stringify(registry.views.show("up"))).not.toContain("plum-frog");
  expect(JSON.stringify(registry.views.show("up"))).toContain("API_KEY=[redacted:secret] serve --token");
});
