import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished } from "vitest";
import { openHome } from "../../src/base/home.ts";
import { activities } from "../../src/indexer/update/activity.ts";
import { EXECUTABLE } from "../support/cli.ts";

/** A stdio server, as an editor's window starts it. */
export async function server(home, { add = [], cwd = home } = {}) {
  const args = [EXECUTABLE, "--home", home, "stdio", ...add];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const ask = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
  const symbol = (target) => ask("graph_get_symbol", { target });
  return {
    ask,
    pid: transport.pid,
    placeOf: (target) =>
      expect.poll(async () => (await symbol(target)).symbols[0]?.at.replace(/-\d+$/, "") ?? "nowhere"),
    metaOf: (target) => expect.poll(async () => (await symbol(target)).meta),
  };
}

/** The processes that follow the working tree and have nothing left to do. */
export const followersOf = (home) =>
  expect.poll(() =>
    activities(openHome(home)).flatMap((one) => (one.following === "in step" && !one.since ? one.pid : [])),
  );
