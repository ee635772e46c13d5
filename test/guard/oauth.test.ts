import { spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Client, ClientCredentialsProvider, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { UnsecuredJWT } from "jose";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { EXECUTABLE, run } from "../support/cli.ts";
import { bearer, httpClient, INITIALIZE, makeToken, openSse, post, request, serve } from "../support/serving.ts";
import { BANK_AUDIENCE, GATEWAY_AUDIENCE, signInAs, startIssuer } from "./issuer.ts";
import { guarded } from "./upstream.ts";

let issuer;
beforeAll(async () => {
  issuer = await startIssuer();
});
beforeEach(() => {
  issuer.grants.length = 0;
});

const credentials = (bank) => ({
  credentials: { bank: { issuer: issuer.url, client_id: "gateway", client_secret: "gateway-secret", ...bank } },
});
const subjectsOf = ({ seen }) =>
  Promise.all(seen.map(async ({ headers }) => (await issuer.claimsOf(headers.authorization)).sub));
const now = () => Math.floor(Date.now() / 1000);

describe("callers with a JWT", () => {
  let home, upstream, configure, url, settings;
  beforeAll(async () => {
    const oidc = { issuer: issuer.url, audience: GATEWAY_AUDIENCE, admins: ["human:root"] };
    settings = {
      serve: { anonymous: false, oidc },
      ...credentials({ grant: "token_exchange", audience: BANK_AUDIENCE }),
    };
    ({ home, upstream, configure } = await guarded(settings));
    ({ url } = await serve(home));
  });
  const whoIs = (token) => request(`${url}/api/session`, { headers: bearer(token) });

  test("get their name and kind from its claims", async () => {
    const callers = [
      {},
      { loregate_kind: "human" },
      { sub: "root", loregate_kind: "human" },
      { sub: "cron", client_id: "cron" },
    ];
    const found = await Promise.all(
      callers.map(async (claims) => (await whoIs(await issuer.sign(claims))).json().caller),
    );
    expect(found.map(({ id, admin }) => [id, admin])).toEqual([
      ["agent:ann", false],
      ["human:ann", false],
      ["human:root", true],
      ["service:cron", false],
    ]);
  });

  test.each([
    ["expired", () => issuer.sign({ exp: now() - 60 })],
    ["without an expiry", () => issuer.sign({ exp: undefined })],
    ["for another audience", () => issuer.sign({ aud: BANK_AUDIENCE })],
    ["from another issuer", () => issuer.sign({ iss: `${issuer.url}/other` })],
    ["signed by another key", () => issuer.sign({}, generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey)],
    [
      "keyed with the public key",
      () => issuer.sign({}, Buffer.from(issuer.publicKey.export({ type: "spki", format: "pem" })), "HS256"),
    ],
    [
      "unsigned",
      () => new UnsecuredJWT({ iss: issuer.url, aud: GATEWAY_AUDIENCE, sub: "ann", exp: now() + 60 }).encode(),
    ],
    ["no JWT at all", () => "hello"],
  ])("are refused when it is %s", async (_, token) => {
    const { status, headers } = await whoIs(await token());
    expect([status, headers["www-authenticate"]]).toEqual([401, expect.stringContaining("invalid_token")]);
  });

  test("lose an open stream when it expires", async () => {
    // Five seconds are allowed for clocks that differ.
    const { stream } = await openSse(`${url}/sse`, bearer(await issuer.sign({ exp: now() })));
    await expect.poll(() => stream.resume().destroyed).toBe(true);
  });

  test("reach the upstream as themselves, by an exchange that is made once", async () => {
    const jwts = { ann: await issuer.sign({}), bob: await issuer.sign({ sub: "bob" }) };
    const [ann, bob] = await Promise.all([
      httpClient(`${url}/bank/mcp`, { token: jwts.ann }),
      httpClient(`${url}/bank/sse`, { sdk: "1.x", token: jwts.bob }),
    ]);
    await Promise.all(
      [1, 2, 3].flatMap(() =>
        Object.entries({ ann, bob }).map(([note, client]) => client.callTool({ name: "balance", arguments: { note } })),
      ),
    );
    expect(upstream.seen).toHaveLength(6);
    expect(await subjectsOf(upstream)).toEqual(upstream.seen.map(({ note }) => note));
    expect(issuer.grants).toHaveLength(2);
    for (const jwt of Object.values(jwts)) expect(JSON.stringify(upstream.seen)).not.toContain(jwt);

    const withoutJwt = await post(`${url}/api/tools/bank/balance`, "{}", bearer(makeToken(home, "cy", "human")));
    expect([withoutJwt.json().error.code, upstream.seen.length]).toEqual(["login_required", 6]);
  });

  test("a client that knows only the address finds the issuer, gets a token and connects", async () => {
    configure({ serve: { anonymous: false, oidc: { issuer: issuer.url, audience: url } } });
    const { headers } = await post(`${url}/omni/mcp`, INITIALIZE);
    const metadata = await request(/resource_metadata="(.*?)"/.exec(headers["www-authenticate"])[1]);
    expect(metadata.json()).toMatchObject({ resource: url, authorization_servers: [issuer.url] });
    const authProvider = new ClientCredentialsProvider({
      clientId: "gateway",
      clientSecret: "gateway-secret",
      expectedIssuer: issuer.url,
    });
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/omni/mcp`), { authProvider }));
    expect((await client.listTools()).tools).toHaveLength(4);
    await client.close();
    configure(settings);
  });
});

describe("client credentials", () => {
  const grant = { grant: "client_credentials", resource: BANK_AUDIENCE };

  test("concurrent calls share one token, and one renewal when the upstream refuses it", async () => {
    const { call, upstream } = await guarded(credentials(grant));
    const many = async () =>
      new Set((await Promise.all(Array.from({ length: 8 }, () => call("balance")))).map(({ code }) => code));
    expect([await many(), issuer.grants]).toEqual([new Set(["ok"]), ["client_credentials"]]);
    const withdrawn = upstream.seen[0].headers.authorization;
    upstream.reply = ({ headers }) => [headers.authorization === withdrawn ? 401 : 200, {}];
    expect([await many(), issuer.grants.length]).toEqual([new Set(["ok"]), 2]);
    expect(new Set(await subjectsOf(upstream))).toEqual(new Set(["gateway"]));

    upstream.reply = () => [401, {}];
    expect((await call("pay")).code).toBe("upstream_error");
    expect(upstream.seen.filter(({ tool }) => tool === "pay")).toHaveLength(1);
  });

  test("a wrong secret is named as the cause, and not shown", async () => {
    const { call, upstream, configure } = await guarded();
    configure(credentials({ ...grant, client_secret: "not-the-secret" }));
    const error = await call("balance");
    expect(error).toMatchObject({ code: "credentials_failed", message: expect.stringContaining("invalid_client") });
    expect([JSON.stringify(error).includes("not-the-secret"), upstream.seen]).toEqual([false, []]);
  });
});

test("`registry login` signs in with PKCE, and several processes refresh its token once", async () => {
  const { home, call, upstream, configure } = await guarded();
  const grant = { grant: "authorization_code", client_id: "desktop", client_secret: undefined };
  configure(credentials({ ...grant, scopes: ["offline_access", "bank"], resource: BANK_AUDIENCE }));
  expect((await call("balance")).code).toBe("login_required");

  const login = spawn(process.execPath, [EXECUTABLE, "--home", home, "registry", "login", "bank"]);
  const exited = once(login, "exit");
  const page = new URL(/http\S+/.exec(await once(login.stderr, "data"))[0]);
  expect(page.searchParams.get("code_challenge_method")).toBe("S256");
  expect((await fetch(`${page.searchParams.get("redirect_uri")}?code=stolen&state=guessed`)).status).toBe(404);
  expect(await signInAs("ann", page)).toContain("signed in to bank");
  expect([await exited, (await call("balance")).code]).toEqual([[0, null], "ok"]);

  const file = path.join(home, "state/logins/bank.json");
  const age = (more) =>
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), renewAt: 0, ...more }));
  const callInProcess = () => run(home, ["mcp", "call", "bank", "balance"]);
  age();
  expect((await Promise.all([1, 2, 3].map(callInProcess))).map(({ status }) => status)).toEqual([0, 0, 0]);
  expect([issuer.grants, await subjectsOf(upstream)]).toEqual([
    ["authorization_code", "refresh_token"],
    Array(4).fill("ann"),
  ]);
  age({ refreshToken: "revoked" });
  expect((await callInProcess()).stderr).toContain("registry login bank");
});
