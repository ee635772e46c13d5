// A release's record is a folder under fixtures/: a home with its repository, and what the release made of them.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { loregate } from "../support/cli.ts";

export const RELEASES = fileURLToPath(new URL("fixtures", import.meta.url));
/** Stands for the record's own folder in the one file that holds absolute paths. */
export const HERE = "{here}";
export const NAMES_FILE = "home/state/repositories.json";

/** Copies a release's record to a folder, and gives its home. */
export function unpack(version, folder) {
  cpSync(path.join(RELEASES, version), folder, { recursive: true });
  const names = Object.entries(JSON.parse(readFileSync(path.join(folder, NAMES_FILE), "utf8")));
  const placed = names.map(([root, name]) => [path.join(folder, root.replace(HERE, "")), name]);
  writeFileSync(path.join(folder, NAMES_FILE), JSON.stringify(Object.fromEntries(placed)));
  return path.join(folder, "home");
}

/** What a command prints with --json, as a list of its JSON values. */
export async function printed(home, command) {
  const text = await loregate(home, ...command.split(" "), "--json");
  return (command === "audit" ? text.trim().split("\n") : [text]).map((json) => JSON.parse(json));
}
