import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import path from "node:path";
import { readText, writeFileAtomically } from "./files.ts";
import type { Home } from "./home.ts";

/** Names a home's data on a server that others share. The folder counts too, so a copy of a home is another home. */
export function homeId(home: Home): string {
  const seed = existsSync(seedFile(home)) ? readText(seedFile(home)).trim() : "";
  return createHash("sha256").update(`${seed} ${home.root}`).digest("hex").slice(0, 12);
}

/** Only for the holder of the index's lock, before it first writes to such a server. */
export function seedHomeId(home: Home): void {
  if (!existsSync(seedFile(home))) writeFileAtomically(seedFile(home), `${randomUUID()}\n`);
}

function seedFile(home: Home): string {
  return path.join(home.stateDir, "id");
}
