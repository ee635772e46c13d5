// What the benchmarks and stress scripts share. Memory is read from /proc, so they need Linux.
import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

export const PROJECT = fileURLToPath(new URL("../../..", import.meta.url));

/** A folder that is removed when the script ends. */
export function scratchFolder() {
  const folder = mkdtempSync(path.join(os.tmpdir(), "loregate-bench-"));
  process.setMaxListeners(0);
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export function loregateCommand(home, ...args) {
  return { command: process.execPath, args: [path.join(PROJECT, "dist/loregate.js"), "--home", home, ...args] };
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values) => percentile(values, 0.5);

export function printTable(heading, rows) {
  for (const row of [heading, heading.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
  console.log();
}

/** A process may end while it is looked at. */
function fromProc(read, absent) {
  try {
    return read();
  } catch {
    return absent;
  }
}

export function processTree(pid) {
  const childrenOf = (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").split(" ").filter(Boolean);
  const children = fromProc(() => readdirSync(`/proc/${pid}/task`).flatMap(childrenOf), []);
  return [pid, ...children.flatMap((child) => processTree(Number(child)))];
}

const sumOverTree = (pid, read) => processTree(pid).reduce((sum, one) => sum + fromProc(() => read(one), 0), 0);

/** The resident memory of a process and all its descendants. */
export function memoryMb(pid) {
  return (
    sumOverTree(pid, (one) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${one}/status`, "utf8"))[1])) / 1024
  );
}

/** The most that one process has had resident. */
export function peakMb(pid) {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}

export function cpuMs(pid) {
  return sumOverTree(pid, (one) => {
    const fields = readFileSync(`/proc/${one}/stat`, "utf8").split(") ")[1].split(" ");
    return (Number(fields[11]) + Number(fields[12])) * 10;
  });
}

export function descriptors(pid) {
  return sumOverTree(pid, (one) => readdirSync(`/proc/${one}/fd`).length);
}

/** Runs a command that has to succeed, and gives its time and its peak memory. */
export function timeCommand({ command, args, cwd, env }) {
  const started = performance.now();
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "ignore", "pipe"] });
  let [mostMb, errors] = [0, ""];
  child.stderr.on("data", (text) => {
    errors += text;
  });
  const sampler = setInterval(() => {
    mostMb = Math.max(mostMb, memoryMb(child.pid));
  }, 50);
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("exit", (status) => {
      clearInterval(sampler);
      if (status === 0) resolve({ ms: performance.now() - started, peakMb: mostMb, errors });
      else reject(new Error(`${args.join(" ")} ended with ${status}: ${errors}`));
    });
  });
}

/** An MCP client on a new stdio server. `call` gives the answer's text. */
export async function connectStdio({ command, args, cwd, env }) {
  const transport = new StdioClientTransport({ command, args, cwd, env: { ...process.env, ...env }, stderr: "ignore" });
  const client = new Client({ name: "loregate-bench", version: "1.0.0" });
  await client.connect(transport);
  return {
    pid: transport.pid,
    call: async (name, input) =>
      (await client.callTool({ name, arguments: input }, undefined, { timeout: 600_000 })).content[0].text,
    ping: () => client.ping({ timeout: 600_000 }),
    close: () => client.close(),
  };
}

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export async function until(holds, timeoutMs = 60_000) {
  const deadline = performance.now() + timeoutMs;
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`Not within ${timeoutMs} ms: ${holds}`);
    await sleep(10);
  }
}
