// A release's record is a folder under fixtures/: a home with its repository, and what the release made of them.
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { loregate } from "../support/cli.ts";

export const RELEASES = fileURLToPath(new URL("fixtures", import.meta.url));
/** Stands for the record's own folder in the files that hold absolute paths. */
export const HERE = "{here}";

/** Added to its settings, since its audit log would lapse in time. */
export const KEEP_THE_LOG = "audit: { retention_days: 36500 }\n";

export function filesWithPaths(folder) {
  const state = path.join(folder, "home/state");
  return readdirSync(state).flatMap((name) => (name.endsWith(".json") ? path.join(state, name) : []));
}

/** Copies a release's record to a folder, and gives its home. */
export function unpack(version, folder) {
  cpSync(path.join(RELEASES, version), folder, { recursive: true });
  const place = (_, rest) => JSON.stringify(path.join(folder, rest));
  for (const file of filesWithPaths(folder))
    writeFileSync(file, readFileSync(file, "utf8").replace(/"\{here\}([^"]*)"/g, place));
  appendFileSync(path.join(folder, "home/loregate.yaml"), KEEP_THE_LOG);
  return path.join(folder, "home");
}

/** What a command prints with --json, as a list of its JSON values. */
export async function printed(home, command) {
  const text = await loregate(home, ...command.split(" "), "--json");
  return (command === "audit" ? text.trim().split("\n") : [text]).map((json) => JSON.parse(json));
}
