// nginx on loopback, with the configuration that deploy/ ships, in front of the given ports.
import { spawn } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "./server-process.mjs";

const PROGRAM = [...(process.env.PATH ?? "").split(path.delimiter), "/usr/sbin"]
  .map((folder) => path.join(folder, "nginx"))
  .find((file) => existsSync(file));

export const hasNginx = PROGRAM !== undefined;

/** `access.log` in the folder has each request's replica and status. */
export async function startNginx(folder, ports) {
  const port = await freePort();
  const shipped = readFileSync(new URL("../../deploy/nginx.conf", import.meta.url), "utf8")
    .replace(/(?: {2}server \w+:8190(.*)\n)+/, (_, rest) =>
      ports.map((one) => `server 127.0.0.1:${one}${rest}\n`).join(""),
    )
    .replace("listen 8080", `listen 127.0.0.1:${port}`);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  writeFileSync(
    path.join(folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events { worker_connections 4096; }
     http { ${temporary.join(" ")} log_format replica '$upstream_addr $status'; access_log access.log replica; ${shipped} }`,
  );
  const child = spawn(PROGRAM, ["-p", folder, "-c", "nginx.conf", "-e", "error.log"], { stdio: "ignore" });
  const stop = () => child.kill();
  process.on("exit", stop);
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/healthz`).catch(() => false))) {
    if (child.exitCode !== null) throw new Error(readFileSync(path.join(folder, "error.log"), "utf8"));
    await sleep(50);
  }
  return { url, stop };
}
