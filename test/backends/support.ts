import { readFileSync } from "node:fs";
import path from "node:path";
import { load as loadYaml } from "js-yaml";
import { run } from "../support/cli.ts";
import { writeFiles } from "../support/workspace.ts";

export function changeSettings(home, changes) {
  const settings = loadYaml(readFileSync(path.join(home, "loregate.yaml"), "utf8"));
  writeFiles(home, { "loregate.yaml": JSON.stringify({ ...settings, ...changes }) });
}

export async function doctorOn(home, name) {
  return JSON.parse((await run(home, ["doctor", "--json"])).stdout).checks.find((check) => check.name === name);
}
