import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** Below the ports that the system hands out, so that it gives this one to nobody while it is unused. */
export async function freePort() {
  const port = randomInt(20_000, 32_768);
  const probe = createServer().listen(port, "127.0.0.1");
  if (!(await once(probe, "listening").catch(() => false))) return freePort();
  await once(probe.close(), "close");
  return port;
}

/** A server that can be stopped and started again on the same data. `isUp` rejects until it answers. */
export function serverProcess(command, args, { env, isUp }) {
  let child;
  const kill = () => child?.kill("SIGKILL");
  const answers = () => isUp().then(Boolean, () => false);
  return {
    async start() {
      let output = "";
      child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
      process.on("exit", kill);
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (text) => {
          output = (output + text).slice(-4000);
        });
      }
      while (!(await answers())) {
        if (child.exitCode !== null) throw new Error(`${command} did not start:\n${output}`);
        await sleep(250);
      }
    },
    async stop() {
      process.off("exit", kill);
      if (child?.exitCode === null && child.signalCode === null && kill()) await once(child, "exit");
    },
  };
}
