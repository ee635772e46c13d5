// The MCP conformance suite's sign-in scenarios, with the built command as the client. Needs .ci/install/mcp-peers.sh.
// usage: node scripts/bench/sign-in.mjs [SCENARIO…]
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const NODE = here("../../.cache/node24/bin/node");
const SUITE = here("../../.cache/mcp-peers/node_modules/.bin/conformance");
/** The suite has no flag for the address that its servers bind, and expects `listen` to bind at once. */
const LOOPBACK_ONLY = `import { Server } from "node:net";
  const bind = Server.prototype._listen2;
  Server.prototype._listen2 = function (_address, port, _family, ...rest) {
    return bind.call(this, "127.0.0.1", port, 4, ...rest);
  };`;
/** Those for the authorization code grant with bearer tokens. */
const SCENARIOS = `metadata-default metadata-var1 metadata-var2 metadata-var3 metadata-issuer-mismatch resource-mismatch
  scope-from-www-authenticate scope-from-scopes-supported scope-omitted-when-undefined scope-step-up scope-retry-limit
  token-endpoint-auth-basic token-endpoint-auth-post token-endpoint-auth-none pre-registration basic-cimd
  offline-access-scope offline-access-not-supported authorization-server-migration
  iss-supported iss-not-advertised iss-supported-missing iss-wrong-issuer iss-unexpected iss-normalized
  2025-03-26-oauth-metadata-backcompat 2025-03-26-oauth-endpoint-fallback`.split(/\s+/);
const MOST_SIGN_INS = 3;

/** What a user does: adds the server, and signs in whenever a command says so. */
async function actAsUser(url, home) {
  async function loregate(...args) {
    const child = spawn(process.execPath, [here("../../dist/loregate.js"), "--home", home, ...args]);
    let output = "";
    child.stdout.on("data", (text) => (output += text));
    child.stderr.on("data", (text) => {
      output += text;
      const [, page] = /^Sign in to \S+ at\n(\S+)/.exec(text) ?? [];
      if (page) fetch(page).catch(() => child.kill());
    });
    await once(child, "close");
    console.error(output);
    return output;
  }
  let signIns = 0;
  async function signedIn(...args) {
    const output = await loregate(...args);
    if (!output.includes("registry login up") || signIns++ === MOST_SIGN_INS) return output;
    if (!(await loregate("registry", "login", "up")).includes("Signed in")) return output;
    return args[1] === "add" ? output : signedIn(...args);
  }

  const { client_id, client_secret } = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
  if (client_id) {
    const about = await (await fetch(new URL("/.well-known/oauth-protected-resource/mcp", url))).json();
    const up = { grant: "authorization_code", issuer: about.authorization_servers[0], resource: url };
    writeFileSync(
      path.join(home, "loregate.yaml"),
      JSON.stringify({ credentials: { up: { ...up, client_id, client_secret } } }),
    );
  }
  await signedIn("registry", "add", "up", "--url", url);
  if ((await signedIn("registry", "enable", "up", "--all")).includes("is enabled"))
    await signedIn("mcp", "call", "up", "test-tool");
}

const folder = mkdtempSync(path.join(os.tmpdir(), "loregate-sign-in-"));
const given = process.argv.slice(2);
if (process.env.MCP_CONFORMANCE_SCENARIO) await actAsUser(given.at(-1), folder);
else {
  const chosen = given.length > 0 ? given : SCENARIOS;
  const passed = chosen.filter((scenario) => {
    const client = `${process.execPath} ${fileURLToPath(import.meta.url)}`;
    const args = ["client", "--command", client, "--scenario", `auth/${scenario}`, "--timeout", "120000"];
    const preload = `--import=data:text/javascript,${encodeURIComponent(LOOPBACK_ONLY)}`;
    const { status, stdout, stderr } = spawnSync(NODE, [preload, SUITE, ...args], { cwd: folder, encoding: "utf8" });
    console.log(`${status === 0 ? "pass" : "FAIL"}  ${scenario}`);
    if (status !== 0 && given.length > 0) console.log(stdout, stderr);
    return status === 0;
  });
  console.log(`${passed.length} of ${chosen.length} pass.`);
}
rmSync(folder, { recursive: true });
