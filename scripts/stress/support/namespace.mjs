import { spawnSync } from "node:child_process";
import { readlinkSync } from "node:fs";

/** Runs the script again in user and mount namespaces of its own, so that its mounts and limits touch nothing else. */
export function enterOwnNamespace() {
  const [outer, current] = [process.env.LOREGATE_STRESS_OUTER_NAMESPACE, readlinkSync("/proc/self/ns/user")];
  if (outer !== undefined && outer !== current) return;
  const env = { ...process.env, LOREGATE_STRESS_OUTER_NAMESPACE: current };
  const args = ["--user", "--map-root-user", "--mount", ...process.argv];
  const { status, error } = spawnSync("unshare", args, { env, stdio: "inherit" });
  if (error) console.error(`This needs \`unshare\` from util-linux: ${error.message}`);
  process.exit(status ?? 1);
}
