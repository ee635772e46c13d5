import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { selfSigned } from "../support/certificate.ts";
import { loregate, run } from "../support/cli.ts";
import { bearer, INITIALIZE, makeToken, open, openSse, post, request, serve } from "../support/serving.ts";
import { makeHome, writeFiles } from "../support/workspace.ts";

const PING = { method: "ping" };
const ROUTES = ["/", "/healthz", "/metrics", "/mcp", "/sse", "/omni/mcp", "/api/session", "/.well-known/mcp/tools"];
const closed = (stream) => new Promise((resolve) => stream.resume().once("close", resolve));

let home, server, url, port;
beforeAll(async () => {
  home = makeHome({ serve: { hosts: ["desk.example.org"] } });
  server = await serve(home);
  ({ url } = server);
  ({ port } = new URL(url));
});

describe("other sites", () => {
  test.each([
    { host: "evil.example" },
    { host: "127.0.0.1.evil.example" },
    { origin: "https://evil.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "http://127.0.0.1" },
    { origin: "null" },
    { "sec-fetch-site": "cross-site", "sec-fetch-mode": "no-cors" },
    { "sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate", "sec-fetch-dest": "iframe" },
  ])("are refused on every route: %o", async (headers) => {
    for (const route of ROUTES) expect([route, (await request(url + route, { headers })).status]).toEqual([route, 403]);
  });

  test("are told apart from this server's own names, and from a link that is opened", async () => {
    const own = [
      { host: `localhost:${port}`, origin: `http://localhost:${port}` },
      { host: `[::1]:${port}` },
      { host: os.hostname() },
      { host: "Desk.Example.org", origin: "https://desk.example.org" },
      { origin: url, "sec-fetch-site": "same-origin" },
      { "sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate", "sec-fetch-dest": "document" },
    ];
    for (const headers of own)
      expect([headers, (await request(`${url}/healthz`, { headers })).status]).toEqual([headers, 200]);
  });
});

describe("bad requests", () => {
  const nested = (depth) =>
    `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"a":${"[".repeat(depth - 2)}${"]".repeat(depth - 2)}}}`;
  const huge = JSON.stringify({ text: "x".repeat(9 * 1024 * 1024) });
  test.each([
    ["broken JSON", "{", {}, 400, "not JSON"],
    ["no JSON-RPC", "{}", {}, 400, "JSON-RPC"],
    ["a form", "a=1", { "content-type": "text/plain" }, 415, "application/json"],
    ["deep nesting", nested(201), {}, 413, "limits.json_depth"],
    ["a large body", huge, { connection: "keep-alive" }, 413, "limits.request_bytes"],
    [
      "a large body in chunks",
      huge,
      { connection: "keep-alive", "transfer-encoding": "chunked" },
      413,
      "limits.request_bytes",
    ],
    ["an unknown version", nested(3), { "mcp-protocol-version": "1999-01-01" }, 400, "2025-06-18"],
  ])("%s is refused with its cause", async (_, body, headers, status, cause) => {
    const response = await post(`${url}/mcp`, body, headers);
    expect([response.status, response.json().error.message]).toEqual([status, expect.stringContaining(cause)]);
  });

  test("nesting up to the limit, and brackets inside strings, are no fault", async () => {
    expect((await post(`${url}/mcp`, nested(200))).json().result).toEqual({});
    expect((await post(`${url}/mcp`, { ...PING, params: { a: `\\"${"[".repeat(500)}` } })).json().result).toEqual({});
  });

  test("an unknown server and a misspelt `access` are refused", async () => {
    expect((await post(`${url}/nobody/mcp`, INITIALIZE)).status).toBe(404);
    expect((await post(`${url}/omni/mcp?access=readonly`, INITIALIZE)).status).toBe(400);
  });
});

describe("tokens", () => {
  test("are printed once, stored hashed, and end with their streams when revoked", async () => {
    const printed = await loregate(home, "token", "create", "ci", "--kind", "service");
    expect(printed).toMatch(/^\S{40,}\n$/);
    const headers = bearer(printed.trim());
    expect(JSON.parse(await loregate(home, "token", "list", "--json")).tokens).toMatchObject([
      { name: "ci", kind: "service", admin: false },
    ]);
    for (const file of readdirSync(path.join(home, "state")).filter((name) => name.startsWith("tokens"))) {
      expect(readFileSync(path.join(home, "state", file), "latin1")).not.toContain(printed.trim());
    }
    expect((await run(home, ["token", "create", "ci", "--kind", "human"])).stderr).toContain("already");

    const sessionId = (await post(`${url}/mcp`, INITIALIZE, headers)).headers["mcp-session-id"];
    const streams = [
      await open(`${url}/mcp`, { headers: { ...headers, "mcp-session-id": sessionId } }),
      (await openSse(`${url}/sse`, headers)).stream,
    ];
    const ended = Promise.all(streams.map(closed));
    const other = await openSse(`${url}/sse`);
    await loregate(home, "token", "revoke", "ci");
    for (const route of ROUTES) expect([route, (await request(url + route, { headers })).status]).toEqual([route, 401]);
    await ended;
    expect((await post(other.messages, PING)).status).toBe(202);
    other.stream.destroy();
  });

  test("own their connections", async () => {
    const [ann, bob] = ["ann", "bob"].map((name) => bearer(makeToken(home, name, "human")));
    const session = { "mcp-session-id": (await post(`${url}/mcp`, INITIALIZE, ann)).headers["mcp-session-id"] };
    const { stream, messages } = await openSse(`${url}/sse`, ann);
    const statuses = async (caller) => [
      (await post(`${url}/mcp`, PING, { ...session, ...caller })).status,
      (await post(messages, PING, caller)).status,
    ];
    expect([await statuses(bob), await statuses({}), await statuses(ann)]).toEqual([
      [404, 404],
      [404, 404],
      [200, 202],
    ]);
    stream.destroy();
  });
});

describe("the web app's sign-in", () => {
  const cookieOf = ({ headers }) => ({ cookie: headers["set-cookie"][0].split(";")[0] });
  const whoIs = async (headers) => (await request(`${url}/api/session`, { headers })).json();

  test("the printed link signs the owner in, once", async () => {
    expect(await whoIs({})).toMatchObject({ caller: { id: "anonymous" }, signed_in: false });
    expect((await request(`${server.signInUrl}x`)).headers["set-cookie"]).toBeUndefined();
    const first = await request(server.signInUrl);
    expect(first.headers["set-cookie"][0]).toMatch(/HttpOnly.*SameSite=Strict/);
    expect(await whoIs(cookieOf(first))).toMatchObject({ caller: { kind: "human", admin: true }, signed_in: true });
    expect((await request(server.signInUrl)).headers["set-cookie"]).toBeUndefined();
    await request(`${url}/api/session`, { method: "DELETE", headers: cookieOf(first) });
    expect((await whoIs(cookieOf(first))).signed_in).toBe(false);
  });

  test("a token is exchanged for a cookie, which ends with it", async () => {
    expect((await post(`${url}/api/session`, '{"token":"wrong"}')).status).toBe(401);
    const cookie = cookieOf(
      await post(`${url}/api/session`, JSON.stringify({ token: makeToken(home, "cy", "human") })),
    );
    expect((await whoIs(cookie)).caller).toMatchObject({ id: "human:cy", kind: "human", admin: false });
    await loregate(home, "token", "revoke", "cy");
    expect((await whoIs(cookie)).signed_in).toBe(false);
  });
});

describe("one caller's excess", () => {
  test("too many streams, too many sessions and a stream that is never read cost nobody else anything", async () => {
    const home = makeHome({ limits: { connections_per_caller: 3, unread_seconds: 1 } });
    const [greedy, deaf] = ["greedy", "deaf"].map((name) => bearer(makeToken(home, name, "agent")));
    const { url } = await serve(home);
    const newSession = async (caller) => ({
      ...caller,
      "mcp-session-id": (await post(`${url}/mcp`, INITIALIZE, caller)).headers["mcp-session-id"],
    });
    const bystander = await newSession({});

    const oldest = await newSession(greedy);
    for (let count = 0; count < 3; count++) await newSession(greedy);
    expect((await post(`${url}/mcp`, PING, oldest)).status).toBe(404);
    for (let count = 0; count < 3; count++) await openSse(`${url}/sse`, greedy);
    expect((await post(`${url}/mcp`, PING, greedy)).status).toBe(429);

    const { stream, messages } = await openSse(`${url}/sse`, deaf);
    stream.pause();
    // An answer repeats its id, so this one is more than the system's buffers hold.
    await expect
      .poll(async () => (await post(messages, { ...PING, id: "x".repeat(4_000_000) }, deaf)).status)
      .toBe(404);
    expect((await post(`${url}/mcp`, PING, bystander)).status).toBe(200);
  });
});

describe("starting", () => {
  test.each([
    [() => ["--port", port], 1, "already in use"],
    [() => ["--port", "http"], 2, "0 to 65535"],
    [() => ["--port", "0", "--host", "0.0.0.0"], 1, "token create"],
    [() => ["--port", "0", "--tls-cert", "cert.pem"], 2, "--tls-key"],
    [() => ["--port", "0", "--tls-cert", "missing.pem", "--tls-key", "missing.pem"], 1, "missing.pem"],
  ])("fails with the next step: %#", async (args, status, step) => {
    expect(await run(makeHome(), ["serve", ...args()])).toMatchObject({
      status,
      stdout: "",
      stderr: expect.stringContaining(step),
    });
  });

  test("where a token is needed, over TLS, only health is public; and it stops with streams open", async () => {
    const home = makeHome({ serve: { anonymous: false } });
    const { cert, key } = await selfSigned();
    writeFiles(home, { "cert.pem": cert, "key.pem": key });
    const headers = bearer(makeToken(home, "laptop", "agent"));
    const tls = ["--tls-cert", path.join(home, "cert.pem"), "--tls-key", path.join(home, "key.pem")];
    const { url, stop } = await serve(home, tls);
    expect(url).toMatch(/^https:/);
    expect((await request(`${url}/healthz`, { ca: cert })).json()).toEqual({ status: "ok" });
    for (const route of ["/metrics", "/mcp", "/sse", "/omni/mcp", "/.well-known/mcp/tools"]) {
      const { status, headers } = await request(url + route, { ca: cert });
      expect([route, status, headers["www-authenticate"]]).toEqual([route, 401, 'Bearer realm="loregate"']);
    }
    const stream = await open(`${url}/sse`, { ca: cert, headers });
    expect(String((await once(stream, "data"))[0])).toContain("event: endpoint");
    expect(await stop()).toBe(0);
  });
});
