import { beforeAll, describe, expect, test, vi } from "vitest";
import { COMMAND_LINE } from "../../src/gateway/registry/state.ts";
import { Identities } from "../../src/server/identity/identities.ts";
import { loregate, run } from "../support/cli.ts";
import { bearer, httpClient, makeToken, post, serve } from "../support/serving.ts";
import { makeHome } from "../support/workspace.ts";
import { GATEWAY_AUDIENCE, startIssuer } from "./issuer.ts";
import { callerNamed, guarded } from "./upstream.ts";

describe("a team", () => {
  let home, url, upstream, gateway, issuer, dana, admin, elsewhere;
  const callAs = async (token, tool = "pay") =>
    (await post(`${url}/api/tools/bank/${tool}`, "{}", bearer(token))).status;
  const remotely = (token, ...args) => run(elsewhere, ["registry", ...args], { env: { LOREGATE_TOKEN: token } });
  const operate = async (token, name, body) =>
    (await post(`${url}/api/registry-operations/${name}`, JSON.stringify(body), bearer(token))).json();

  beforeAll(async () => {
    issuer = await startIssuer();
    const settings = {
      serve: {
        oidc: { issuer: issuer.url, audience: GATEWAY_AUDIENCE, groups_claim: "realm.roles", admins: ["group:ops"] },
      },
      toolsets: { money: ["bank/pay", "bank/balance"] },
      policy: { servers: { bank: { write: ["group:payments"] } } },
    };
    const headers = { "X-Caller": "${caller}", "X-Api-Key": "typed-in-key" };
    ({ home, upstream, gateway } = await guarded(settings, { owner: "group:payments", headers }));
    elsewhere = makeHome();
    dana = (
      await loregate(home, "token", "create", "dána", "--kind", "human", "--group", "payments", "--expires", "30d")
    ).trim();
    admin = makeToken(home, "ci", "service", true);
    ({ url } = await serve(home));
  });

  test("is named in the policy, by tokens and by JWTs, and the upstream learns who asks", async () => {
    const jwts = [{ realm: { roles: ["payments"] } }, { realm: { roles: ["sales"] }, groups: ["payments"] }];
    const [member, stranger] = await Promise.all(jwts.map((claims) => issuer.sign(claims)));
    expect([await callAs(dana), await callAs(member), await callAs(stranger), await callAs(admin)]).toEqual([
      200, 200, 403, 403,
    ]);
    expect(upstream.seen.map(({ headers }) => decodeURIComponent(headers["x-caller"]))).toEqual([
      "human:dána",
      "agent:ann",
    ]);
  });

  test("a toolset is an endpoint, and grants nothing", async () => {
    const [member, other] = await Promise.all([dana, admin].map((token) => httpClient(`${url}/money/mcp`, { token })));
    const names = async (client) => (await client.listTools()).tools.map(({ name }) => name);
    const fails = async (client, name) => (await client.callTool({ name, arguments: {} })).isError === true;
    expect([await names(member), await names(other)]).toEqual([["pay", "balance"], ["balance"]]);
    expect([await fails(member, "pay"), await fails(member, "refund"), await fails(other, "pay")]).toEqual([
      false,
      true,
      true,
    ]);
  });

  test("no JWT is the home's owner", async () => {
    const signed = (sub) => issuer.sign({ sub, loregate_kind: "human" });
    expect([await callAs(await signed("@owner"), "balance"), await callAs(await signed("@ann"), "balance")]).toEqual([
      401, 200,
    ]);
  });

  test("a token has its last use, and ends when it expires", async () => {
    const identities = new Identities(gateway.home, gateway.settings, true);
    const [lasting, used] = identities.tokens.list();
    expect([used.groups, Date.now() - Date.parse(used.last_used) < 600_000, lasting.expires]).toEqual([
      ["payments"],
      true,
      null,
    ]);
    const credential = await identities.ofToken(dana);
    const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 31 * 86_400_000);
    const late = [credential.holds(), await identities.ofToken(dana).catch(({ message }) => message)];
    clock.mockRestore();
    expect([...late, credential.holds()]).toEqual([false, expect.stringContaining("expired"), true]);
    identities.tokens.close();
  });

  test("its humans manage its server from another machine, and nobody else but an admin", async () => {
    expect((await remotely(dana, "disable", "bank", "refund", "--url", url)).stdout).toContain("disabled refund");
    expect(gateway.registry.history("bank")[0].by).toBe("human:dána");
    const jwt = (roles, more) => issuer.sign({ realm: { roles }, ...more });
    const enable = async (token) => (await operate(token, "enable", { name: "bank", choice: "all" })).error?.code;
    const callers = [jwt(["payments"]), jwt(["sales"], { loregate_kind: "human" }), undefined, jwt(["ops"])];
    expect(await Promise.all(callers.map(async (token) => enable(await token)))).toEqual([
      ...Array(3).fill("forbidden"),
      undefined,
    ]);
    expect((await operate(dana, "edit", { name: "bank", edit: { owner: "dána" } })).error.code).toBe("forbidden");
  });

  test("an admin adds, exports and applies from another machine", async () => {
    const description = {
      openapi: "3.0.3",
      info: { title: "T", version: "1" },
      paths: { "/t": { get: { responses: {} } } },
    };
    upstream.reply = () => [200, description];
    expect(
      (await remotely(admin, "add", "tiny", "--openapi", `${upstream.url}/t.json`, "--url", url)).stdout,
    ).toContain("1 tool");
    const file = await operate(admin, "export", { names: [] });
    expect(JSON.stringify(file)).not.toContain("typed-in-key");
    Object.assign(file.servers.tiny, { enabled: true, tools: { get_t: { enabled: true } } });
    expect((await operate(admin, "apply", { file })).changes).toMatchObject([{ server: "tiny" }]);
    expect([...gateway.directory.served("tiny").tools.keys()]).toEqual(["get_t"]);
  });

  test.each([
    ["a command", () => ({ kind: "mcp", command: { program: "true" } })],
    ["a variable", () => ({ kind: "mcp", address: upstream.url, headers: { A: "${HOME}" } })],
    [
      "a variable after a reference that is left open",
      () => ({ kind: "mcp", address: upstream.url, headers: { A: "${caller:-", B: "${HOME}" } }),
    ],
    ["a secret of the keyring", () => ({ kind: "mcp", address: upstream.url, headers: { A: "${keyring:crm}" } })],
    ["a file of the host", () => ({ kind: "openapi", definition: `${home}/bank.json` })],
  ])("but cannot name %s", async (_, source) => {
    upstream.seen.length = 0;
    const answers = [
      await operate(admin, "add", { name: "new", source: source() }),
      await operate(admin, "apply", { file: { servers: { new: { source: source() } } } }),
    ];
    expect(answers.map(({ error }) => error.code)).toEqual(["command_line_only", "command_line_only"]);
    expect([gateway.registry.find("new"), upstream.seen]).toEqual([undefined, []]);
  });

  test("a `--url` that is no loregate never gets the token", async () => {
    upstream.seen.length = 0;
    const { stderr } = await remotely(admin, "add", "api", "--openapi", `${home}/bank.json`, "--url", upstream.url);
    expect([stderr, JSON.stringify(upstream.seen).includes(admin)]).toEqual([
      expect.stringContaining("each name a source"),
      false,
    ]);
  });

  test("an admin cannot move a server with its credentials", async () => {
    const { error } = await operate(admin, "edit", { name: "bank", edit: { address: issuer.url } });
    expect([error.code, gateway.registry.record("bank").state.source.address]).toEqual([
      "command_line_only",
      upstream.url,
    ]);
  });
});

describe("confirmation", () => {
  const waiting = async (bank, prepare = (_) => {}) => {
    const { call, gateway } = await guarded({ policy: { servers: { bank } } });
    prepare(gateway.registry);
    const names = [...gateway.directory.served("bank").tools.keys()];
    const results = await Promise.all(names.map((name) => call(name)));
    return names.filter((_, index) => results[index].code === "confirmation_required");
  };

  test.each([
    [{ confirm: true }, ["balance", "statement", "pay", "refund"]],
    [{ confirm: "writes", tools: { pay: { confirm: false } } }, ["refund"]],
    [{ confirm: "writes", tools: { pay: { rate: "5/s" } } }, ["pay", "refund"]],
    [{ tools: { "*A*e*": { confirm: true } } }, ["balance", "statement"]],
    [
      { tools: { "*": { confirm: true }, "POST *": { confirm: false }, refund: { confirm: true } } },
      ["balance", "statement", "refund"],
    ],
  ])("%j holds %j", async (rule, tools) => {
    expect(await waiting(rule)).toEqual(tools);
  });

  test("a rule follows a tool through its names", async () => {
    const rename = (registry) => {
      for (const name of ["send", "wire"]) registry.editTool("bank", "pay", { name }, COMMAND_LINE);
      registry.editTool("bank", "refund", { name: "undo" }, COMMAND_LINE);
    };
    expect(await waiting({ tools: { send: { confirm: true }, "ref*": { confirm: true } } }, rename)).toEqual([
      "wire",
      "undo",
    ]);
  });
});

test("a toolset has what its caller may call, and tells namesakes apart", async () => {
  const toolsets = { money: ["bank/pay", "bank/bal*", "shop/balance", "shop/statment"] };
  const { gateway } = await guarded({ toolsets }, { servers: ["bank", "shop"] });
  const names = (id) => gateway.directory.toolsets({ caller: callerNamed(id) })[0].tools.map(({ name }) => name);
  expect([names("human:ann"), names("agent:bot")]).toEqual([
    ["pay", "bank_balance", "shop_balance"],
    ["bank_balance", "shop_balance"],
  ]);
  gateway.registry.disable("shop", [], COMMAND_LINE);
  expect(names("agent:bot")).toEqual(["bank_balance"]);
  expect(gateway.rules().idle).toEqual([expect.stringContaining('The nearest is "shop/statement"')]);
});

test("a token cannot end on a day that does not exist", async () => {
  const { stderr } = await run(makeHome(), ["token", "create", "bot", "--kind", "agent", "--expires", "2999-02-31"]);
  expect(stderr).toContain("Expected a time such as");
});
