import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { beforeAll, expect, test } from "vitest";
import { COMMAND_LINE } from "../../src/gateway/registry/state.ts";
import { EXECUTABLE, loregate, run } from "../support/cli.ts";
import { bearer, httpClient, makeToken, post, request, serve } from "../support/serving.ts";
import { makeHome, writeFiles } from "../support/workspace.ts";
import { button, describeInBrowser, expectUsable, openPage, shows } from "../web/browser.ts";
import { signInAs, startIssuer } from "./issuer.ts";
import { listening, openGateway } from "./upstream.ts";

const TOOLS = [
  { name: "whoami", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
  { name: "pay", inputSchema: { type: "object" } },
];

let issuer, bank, home, url;
const tokens = {};

/** An MCP server that takes only the issuer's tokens for its own address. `pay` needs a further scope. */
async function startBank(metadata = {}) {
  const bank = { withdrawn: new Set(), seen: [] };
  const server = http.createServer(async (request, response) => {
    const json = (value) => response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value));
    const refuse = (status, reason) =>
      response.writeHead(status, { "www-authenticate": `Bearer ${reason}resource_metadata="${origin}/about"` }).end();
    if (request.url === "/about")
      return json({ resource: bank.url, authorization_servers: [issuer.url], scopes_supported: ["bank"], ...metadata });
    const { authorization = "" } = request.headers;
    bank.seen.push(authorization);
    const claims = await issuer.claimsOf(authorization, bank.url).catch(() => undefined);
    if (!claims || bank.withdrawn.has(authorization)) return refuse(401, "");
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    if (id === undefined) return response.writeHead(202).end();
    if (params?.name === "pay" && !claims.scope.includes("bank:pay"))
      return refuse(403, 'error="insufficient_scope", scope="bank:pay", ');
    const result = {
      initialize: {
        protocolVersion: "2025-11-25",
        capabilities: { tools: {} },
        serverInfo: { name: "bank", version: "1" },
      },
      "tools/list": { tools: TOOLS },
      "tools/call": { content: [{ type: "text", text: `${claims.sub}: ${claims.scope}` }] },
    }[method];
    return json({
      jsonrpc: "2.0",
      id,
      ...(result ? { result } : { error: { code: -32601, message: "No such method" } }),
    });
  });
  const origin = await listening(server);
  bank.url = `${origin}/mcp`;
  return bank;
}

async function login(person) {
  const child = spawn(process.execPath, [EXECUTABLE, "--home", home, "registry", "login", "bank"]);
  const output = child.stdout.toArray();
  const [said] = await once(child.stderr, "data");
  expect(await signInAs(person, /http\S+/.exec(said)[0]), String(said)).toContain("signed in to bank");
  return (await output).join("");
}

/** The tool's text, or the error. */
async function call(who, tool = "whoami") {
  const answer = (await post(`${url}/api/tools/bank/${tool}`, "{}", bearer(tokens[who]))).json();
  return answer.error ?? answer.content[0].text;
}

beforeAll(async () => {
  issuer = await startIssuer({ registration: true });
  bank = await startBank();
  home = makeHome({ policy: { default: { write: ["agent", "human"] } } });
  for (const name of ["bob", "cy"]) tokens[name] = makeToken(home, name, "agent");
  ({ url } = await serve(home));
});

test("`add` and `login` need nothing but the address", async () => {
  expect(await loregate(home, "registry", "add", "bank", "--url", bank.url)).toContain("registry login bank");
  expect(await login("ann")).toContain("2 tools");
  await loregate(home, "registry", "enable", "bank", "--all");
  expect([await call("the home's owner"), issuer.grants]).toEqual(["ann: bank", ["authorization_code"]]);
});

test("another caller borrows no sign-in, and gets a link to make their own", async () => {
  const client = await httpClient(`${url}/bank/mcp`, { token: tokens.bob, sdk: "1.x" });
  const { error } = JSON.parse((await client.callTool({ name: "whoami" })).content[0].text);
  expect(error).toMatchObject({ code: "login_required", hint: expect.stringContaining(error.url) });
  expect((await call("bob")).url).toBe(error.url);
  expect((await request(error.url)).text).toContain("agent:bob will use bank with your account");
  expect((await request(`${error.url}0`)).status).toBe(404);

  expect(await signInAs("robert", error.url)).toContain("agent:bob is signed in to bank");
  expect((await client.callTool({ name: "whoami" })).content[0].text).toBe("robert: bank");
  expect([(await call("cy")).code, await call("the home's owner")]).toEqual(["login_required", "ann: bank"]);
  expect((await request(error.url)).status).toBe(404);
});

test("a sign-in ends only in the browser that agreed to it", async () => {
  const { headers } = await request((await call("cy")).url, { method: "POST" });
  expect(await signInAs("ann", headers.location)).toContain("This link does not work");
  expect((await call("cy")).code).toBe("login_required");
});

test("a withdrawn token is refreshed, once", async () => {
  await call("bob");
  bank.withdrawn.add(bank.seen.at(-1));
  issuer.grants.length = 0;
  expect(await Promise.all([call("bob"), call("bob"), call("bob")])).toEqual(Array(3).fill("robert: bank"));
  expect(issuer.grants).toEqual(["refresh_token"]);
});

test("more scope is asked for when a tool needs it, by a link and by `login`", async () => {
  const refusal = await call("bob", "pay");
  expect(refusal).toMatchObject({ code: "login_required", message: expect.stringContaining("more rights") });
  await signInAs("robert", refusal.url);
  expect(await call("bob", "pay")).toBe("robert: bank bank:pay");

  expect((await run(home, ["mcp", "call", "bank", "pay"])).stderr).toContain("registry login bank");
  await login("ann");
  expect(await call("the home's owner", "pay")).toBe("ann: bank bank:pay");
});

test("a caller sees and ends their own sign-ins, and so does revoking their token", async () => {
  const logins = async (who) => (await request(`${url}/api/logins`, { headers: bearer(tokens[who]) })).json().logins;
  expect([await logins("bob"), await logins("cy")]).toMatchObject([
    [{ state: "signed_in" }],
    [{ state: "signed_out" }],
  ]);
  await signInAs("cyril", (await post(`${url}/api/logins/bank`, "{}", bearer(tokens.cy))).json().url);
  expect(await call("cy")).toBe("cyril: bank");
  await request(`${url}/api/logins/bank`, { method: "DELETE", headers: bearer(tokens.cy) });
  await loregate(home, "token", "revoke", "bob");
  tokens.bob = makeToken(home, "bob", "agent");
  expect([(await call("cy")).code, (await call("bob")).code]).toEqual(["login_required", "login_required"]);
});

describeInBrowser("the web app", () => {
  test("begins and ends a person's own sign-in", async () => {
    tokens.dee = makeToken(home, "dee", "human");
    const page = await openPage(`${url}/app/sign-ins`, { extraHTTPHeaders: bearer(tokens.dee) });
    const row = page.getByRole("listitem", { name: "bank" });
    await button(row, "Sign in").click();
    await shows(page.locator("body"), "human:dee will use bank with your account");
    await signInAs("deirdre", page.url());
    expect(await call("dee")).toBe("deirdre: bank");
    await page.goBack();
    await shows(row, /Signed in\s+bank/);
    await expectUsable(page);
    await button(row, "Sign out").click();
    await shows(row, "Not signed in");
    expect((await call("dee")).code).toBe("login_required");
  });
});

test("a sign-in is not sent to another address", async () => {
  const other = await startBank();
  const { registry } = openGateway(home);
  registry.edit("bank", { address: other.url }, COMMAND_LINE);
  expect([(await call("the home's owner")).code, new Set(other.seen)]).toEqual(["login_required", new Set([""])]);
  registry.edit("bank", { address: bank.url }, COMMAND_LINE);
});

test("with `credentials`, one sign-in serves everyone, and no caller can replace it", async () => {
  writeFiles(home, { "loregate.yaml": "credentials: { bank: { grant: authorization_code } }" });
  expect(await call("cy")).toBe("ann: bank bank:pay");
  expect((await post(`${url}/api/logins/bank`, "{}", bearer(tokens.cy))).status).toBe(404);
});

test("a server that asks for another's token is not registered", async () => {
  const other = await startBank({ resource: bank.url });
  const { status, stderr } = await run(home, ["registry", "add", "other", "--url", other.url]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("not its own address")]);
  expect(openGateway(home).registry.find("other")).toBeUndefined();
});
