import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { InMemoryTransport } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { LOCAL_CALLER } from "../../src/base/caller.ts";
import { writeFileAtomically } from "../../src/base/files.ts";
import { openHome } from "../../src/base/home.ts";
import { LiveSettings } from "../../src/base/settings/load.ts";
import { Gateway } from "../../src/gateway/gateway.ts";
import { COMMAND_LINE } from "../../src/gateway/registry/state.ts";
import { gatewayEndpoints } from "../../src/server/mcp/gateway-endpoints.ts";
import { EXECUTABLE } from "../support/cli.ts";
import { makeHome, tempFolder } from "../support/workspace.ts";

export const SCRIPTED_SERVER = fileURLToPath(new URL("fixtures/scripted-server.mjs", import.meta.url));
export const by = COMMAND_LINE;
export const local = { caller: LOCAL_CALLER };
export const agent = (name) => ({ caller: { id: `agent:${name}`, kind: "agent", admin: false } });

export const writeTool = (name, more = {}) => ({
  name,
  description: `The ${name} tool.`,
  inputSchema: { type: "object" },
  ...more,
});
export const readTool = (name, more = {}) => writeTool(name, { annotations: { readOnlyHint: true }, ...more });

/** A stdio server that follows a script, and what it has seen. */
export function scripted(script) {
  const folder = tempFolder();
  const lines = (file) =>
    existsSync(path.join(folder, file)) ? readFileSync(path.join(folder, file), "utf8").split("\n").slice(0, -1) : [];
  const rewrite = (next) =>
    writeFileAtomically(path.join(folder, "script.json"), JSON.stringify(next), { flush: false });
  rewrite(script);
  const received = (method) =>
    lines("log.txt")
      .map((line) => JSON.parse(line))
      .filter((message) => message.method === method);
  return {
    words: [process.execPath, SCRIPTED_SERVER, folder],
    source: (more = {}) => ({
      kind: "mcp",
      command: { program: process.execPath, args: [SCRIPTED_SERVER, folder], ...more },
    }),
    rewrite,
    received,
    calls: () => received("tools/call").map(({ params }) => params.name),
    started: () => lines("pids.txt").length,
    running: () => lines("pids.txt").map(Number).filter(isRunning),
  };
}

/** The source of a server that has state and asks questions, in the generations "2025", "2026" or "both". */
export function talking(speaks, { command = {}, ...more } = {}, ...args) {
  const script = fileURLToPath(new URL("fixtures/talking-server.mjs", import.meta.url));
  return { kind: "mcp", command: { program: process.execPath, args: [script, speaks, ...args], ...command }, ...more };
}

/** Registers and enables sources by name, without a process for each command. */
export async function registerAll(folder, sources) {
  const home = openHome(folder);
  const gateway = new Gateway(home, new LiveSettings(home));
  for (const [name, source] of Object.entries(sources)) {
    await gateway.registry.add(name, source, { by });
    await gateway.registry.enable(name, "all", by);
  }
  await gateway.close();
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container nobody may collect an orphan that has ended.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** A gateway in this process, closed after the test. */
export function openGateway(settings = {}, folder = makeHome(settings)) {
  const home = openHome(folder);
  const gateway = new Gateway(home, new LiveSettings(home));
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= gateway.close());
  onTestFinished(close);
  const { registry } = gateway;
  return {
    home: folder,
    gateway,
    registry,
    close,
    async serve(name, source, options = {}) {
      await registry.add(name, source, { by, ...options });
      await registry.enable(name, "all", by);
    },
    call: (serverName, toolName, args = {}, more = {}) =>
      gateway.call({ ...local, serverName, toolName, arguments: args, ...more }),
    /** A real client of Omni or of one server. */
    async connect(name, viewer = local) {
      const [ours, theirs] = InMemoryTransport.createLinkedPair();
      const endpoint = gatewayEndpoints(gateway)(name, viewer);
      await endpoint.open(viewer).connect(theirs);
      endpoint.gateway.converse(theirs, { viewer, lasts: true });
      return connected(ours);
    },
  };
}

/** A real client of the built `loregate stdio --server`. */
export function connectOverStdio(home, server, ...flags) {
  const args = [EXECUTABLE, "--home", home, "stdio", "--server", server, ...flags];
  return connected(new StdioClientTransport({ command: process.execPath, args }));
}

export async function connected(transport, options = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

export const textOf = (result) => result.content[0].text;
export const jsonOf = (result) => JSON.parse(textOf(result));

/** A reading of an API with these operations, for tests that call nothing. */
export function reading(operations, more = {}) {
  const whole = (given) => ({
    operation: `GET /${given.name}`,
    description: "",
    access: "read",
    inputSchema: { type: "object" },
    annotations: {},
    binding: {},
    ...given,
  });
  return { description: "", skipped: [], operations: operations.map(whole), ...more };
}

export const API = { kind: "openapi", definition: "/nowhere/api.json", address: "http://127.0.0.1:9" };

/** A gateway that serves a scripted server as "up", with all of its tools. */
export async function served(script, settings = {}) {
  const upstream = scripted(script);
  const opened = openGateway(settings);
  await opened.serve("up", upstream.source());
  return { upstream, ...opened };
}

/** The example API, on a free port. Gives its address. */
export async function startShop() {
  const child = spawn(process.execPath, [fileURLToPath(new URL("../../examples/shop-api.mjs", import.meta.url)), "0"]);
  onTestFinished(() => child.kill());
  return String((await once(child.stdout, "data"))[0]).trim();
}
