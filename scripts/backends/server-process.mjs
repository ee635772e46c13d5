import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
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
