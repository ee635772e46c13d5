// Starts the built command. Whatever is still running ends with the script.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { loregateCommand } from "../../bench/support/measure.mjs";

const running = new Set();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

export function start(home, args, env = {}) {
  const launch = loregateCommand(home, ...args);
  const options = { env: { ...process.env, HF_HUB_OFFLINE: "1", ...env }, stdio: ["ignore", "pipe", "pipe"] };
  const child = spawn(launch.command, launch.args, options);
  running.add(child);
  return child.on("exit", () => running.delete(child));
}

export async function outcomeOf(child) {
  const [stdout, stderr, [status, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  return { status, signal, stdout, stderr };
}

export const run = (home, ...args) => outcomeOf(start(home, args));

/** The standard output of a command that has to succeed. */
export async function loregate(home, ...args) {
  const { status, stdout, stderr } = await run(home, ...args);
  if (status !== 0) throw new Error(`${args.join(" ").slice(0, 200)} ended with ${status}: ${stderr || stdout}`);
  return stdout;
}

export const report = async (home, ...args) => JSON.parse(await loregate(home, ...args, "--json"));

/** `serve` on loopback, by default on a free port. `log` is what it has said since it was ready. */
export async function serve(home, env, port = 0) {
  const child = start(home, ["serve", "--port", String(port)], env);
  const exited = once(child, "exit");
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const [ready] = await Promise.race([once(child.stdout, "data"), exited]);
  const [url] = /http\S+/.exec(ready) ?? [];
  if (!url) throw new Error(`serve did not start: ${log}`);
  return {
    url,
    child,
    log: () => log.replace(/^ {2}(MCP clients|Web app):.*\n/gm, ""),
    async stop() {
      child.kill();
      return (await exited)[0];
    },
  };
}
