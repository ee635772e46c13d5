import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { freePort } from "../../scripts/backends/server-process.mjs";
import { guarded } from "../guard/upstream.ts";
import { EXECUTABLE, loregate } from "../support/cli.ts";
import { bearer, httpClient, makeToken, post, request, serve, stdioClient } from "../support/serving.ts";
import { tempFolder } from "../support/workspace.ts";
import { openGateway, scripted, textOf, writeTool } from "./harness.ts";

/** An API whose writes end when `release` is called. */
async function slowBank(settings = {}) {
  const bank = await guarded(settings);
  let release;
  const held = new Promise((resolve) => {
    release = () => resolve([200, { paid: true }]);
  });
  bank.upstream.reply = ({ tool }) => (tool === "pay" ? held : [200, {}]);
  return { ...bank, release, arrivals: () => bank.upstream.seen.length };
}

const outcomes = async ({ guard }) =>
  (await guard.auditLog.newest({ tool: "pay" }, 100)).reverse().map(({ outcome }) => outcome);

test("on SIGTERM, serve answers the writes under way on every transport", async () => {
  const { home, gateway, release, arrivals } = await slowBank();
  const token = makeToken(home, "ann", "human");
  const { url, stop } = await serve(home, ["--port", await freePort()]);
  const clients = await Promise.all([
    httpClient(`${url}/bank/mcp`, { token }),
    httpClient(`${url}/bank/mcp`, { token, sdk: "1.x" }),
    httpClient(`${url}/bank/sse`, { token, sdk: "1.x" }),
  ]);
  const answers = clients.map((client) => client.callTool({ name: "pay", arguments: {} }));
  answers.push(post(`${url}/api/tools/bank/pay`, "{}", bearer(token)).then(({ json }) => json()));
  await expect.poll(arrivals).toBe(4);
  const stopped = stop();
  await expect.poll(() => request(url).catch(({ code }) => code)).toBe("ECONNREFUSED");
  release();
  expect((await Promise.all(answers)).map(textOf)).toEqual(Array(4).fill('{"paid":true}'));
  expect([await stopped, await outcomes(gateway)]).toEqual([0, Array(4).fill("ok")]);
});

test("past the limit, a write is said to be in doubt, and until then new calls are refused unsent", async () => {
  const { home, gateway, arrivals } = await slowBank({ limits: { drain_seconds: 2 } });
  const client = await stdioClient(home, ["--server", "bank"], { sdk: "1.x" });
  const answer = client.callTool({ name: "pay", arguments: {} });
  await expect.poll(arrivals).toBe(1);
  process.kill(client.transport.pid, "SIGTERM");
  const balance = async () => textOf(await client.callTool({ name: "balance", arguments: {} }));
  await expect.poll(balance).toMatch(/is stopping.*Nothing was sent/);
  expect(textOf(await answer)).toContain("A write may or may not have been made");
  expect(await outcomes(gateway)).toEqual(["cancelled"]);
});

test("an interrupted command says that its write is in doubt", async () => {
  const { home, arrivals } = await slowBank();
  const command = spawn(process.execPath, [EXECUTABLE, "--home", home, "mcp", "call", "bank", "pay"]);
  const [said, exited] = [command.stderr.toArray(), once(command, "exit")];
  await expect.poll(arrivals).toBe(1);
  command.kill("SIGINT");
  expect([String(await said), (await exited)[0]]).toEqual([expect.stringContaining("may or may not"), 1]);
});

test("a server that saves when its input ends gets the time", async () => {
  const tools = [writeTool("note")];
  const upstream = scripted({ tools });
  const { serve: register, home } = openGateway();
  await register("up", upstream.source());
  const saves = path.join(tempFolder(), "saved");
  upstream.rewrite({ tools, saves });
  await loregate(home, "mcp", "call", "up", "note");
  expect(existsSync(saves)).toBe(true);
});
