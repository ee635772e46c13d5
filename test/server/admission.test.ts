import { execFile } from "node:child_process";
import { chmodSync, existsSync, readdirSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { loregate } from "../support/cli.ts";
import { bearer, INITIALIZE, makeToken, post, request, serve } from "../support/serving.ts";
import { makeHome, makeRepo, writeFiles } from "../support/workspace.ts";

const STRANGER = 54321;
const hasIpv6 = Object.values(os.networkInterfaces()).some((list) => list.some(({ address }) => address === "::1"));
/** Where the server listens, and where the client connects. */
const ADDRESSES = [
  ["127.0.0.1", "127.0.0.1"],
  ...(hasIpv6
    ? [
        ["::1", "::1"],
        ["127.0.0.1", "::ffff:127.0.0.1"],
      ]
    : []),
];

/** The status that a process of this user gets. */
async function statusFor(user, host, url, headers = {}) {
  const options = { host, port: new URL(url).port, path: "/metrics", headers: { host: "localhost", ...headers } };
  const script = `const http = require("http"); process.setuid(${user});
    http.get(${JSON.stringify(options)}, (response) => { console.log(response.statusCode); process.exit(); });`;
  return Number((await promisify(execFile)(process.execPath, ["-e", script])).stdout);
}

describe.runIf(existsSync("/proc/net/tcp"))("without a token", () => {
  // Only root can start a process as another user.
  test.runIf(process.getuid?.() === 0).each(ADDRESSES)(
    "on %s, through %s, only the owner gets in",
    async (bound, host) => {
      const home = makeHome();
      const { url } = await serve(home, ["--host", bound]);
      expect([await statusFor(0, host, url), await statusFor(STRANGER, host, url)]).toEqual([200, 401]);
      expect(await statusFor(STRANGER, host, url, bearer(makeToken(home, "guest", "agent")))).toBe(200);
      writeFiles(home, { "loregate.yaml": "embedder: { provider: none }\nserve: { anonymous: true }" });
      expect(await statusFor(STRANGER, host, url)).toBe(200);
    },
  );

  test("the owner's proxy does not let its clients in", async () => {
    const { url } = await serve(makeHome({ serve: { hosts: ["tools.example.org"] } }));
    const status = async (headers) => (await request(`${url}/metrics`, { headers })).status;
    const asked = [{}, { "x-forwarded-for": "192.0.2.7" }, { host: "tools.example.org" }];
    expect(await Promise.all(asked.map(status))).toEqual([200, 401, 401]);
  });
});

test("where the system cannot tell users apart, the link and the printed command let the owner in", async () => {
  const withoutTables = `const fs = require("fs"), { existsSync } = fs;
    fs.existsSync = (file) => !/^\\/(proc\\/net|usr\\/sbin\\/lsof)/.test(file) && existsSync(file);`;
  const home = writeFiles(makeHome(), { "system.cjs": withoutTables });
  const preload = `--require ${JSON.stringify(path.join(home, "system.cjs"))}`;
  const { url, signInUrl, log } = await serve(home, [], { NODE_OPTIONS: preload });
  expect((await post(`${url}/mcp`, INITIALIZE)).status).toBe(401);
  const cookie = (await request(signInUrl)).headers["set-cookie"][0].split(";")[0];
  expect((await request(`${url}/api/registry`, { headers: { cookie } })).status).toBe(200);
  expect(log()).toContain(`loregate connect CLIENT --url ${url}`);
  const entry = JSON.parse(await loregate(home, "connect", "cursor", "--url", url)).mcpServers.loregate;
  expect((await post(entry.url, INITIALIZE, entry.headers)).status).toBe(200);
});

test.skipIf(process.platform === "win32")(
  "in a home that others may enter, what loregate writes is closed",
  async () => {
    const home = makeHome();
    chmodSync(home, 0o755);
    await loregate(home, "index", makeRepo("shop", { "a.ts": "export const a = 1;\n" }));
    const open = readdirSync(home).filter((name) => statSync(path.join(home, name)).mode & 0o077);
    expect(open).toEqual([]);
  },
);
