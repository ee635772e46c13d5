import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { loregateCommand, PROJECT } from "../support/measure.mjs";

export const UPSTREAM = { command: process.execPath, args: [fileURLToPath(new URL("upstream.mjs", import.meta.url))] };

/** Installs an npm package under .cache/ unless it is there, and gives the path of one of its files. */
export function peerFile(name, version, file) {
  const prefix = path.join(PROJECT, ".cache", path.basename(name));
  const found = path.join(prefix, "node_modules", name, file);
  if (!existsSync(found))
    execFileSync("npm", ["install", "--prefix", prefix, "--ignore-scripts", "--silent", `${name}@${version}`]);
  return found;
}

/** A process that ends with this script. */
export function start({ command, args }, options) {
  const child = spawn(command, args, options);
  // Before its folder is removed.
  process.prependListener("exit", () => child.kill("SIGKILL"));
  return child;
}

export function loregate(home, ...words) {
  return execFileSync(process.execPath, loregateCommand(home, ...words).args, { encoding: "utf8" });
}

export function registerUpstream(home) {
  loregate(home, "registry", "add", "shop", "--", UPSTREAM.command, ...UPSTREAM.args);
  loregate(home, "registry", "enable", "shop", "--all");
}

export async function serve(home) {
  const child = start(loregateCommand(home, "serve", "--port", "0"), { stdio: ["ignore", "pipe", "ignore"] });
  const [url] = /http\S+/.exec(await once(child.stdout, "data"));
  return { pid: child.pid, url };
}
