import { readFileSync } from "node:fs";
import path from "node:path";
import { writeFileAtomically } from "../base/files.ts";
import { contentHash } from "../base/hash.ts";
import type { Home } from "../base/home.ts";
import { VERSION } from "../base/installation.ts";
import type { Declared } from "./declared.ts";

/** What spares a crawl the work of the last one. Without it, a crawl is slower and has the same result. */
export interface CrawlMemory {
  files: Map<string, Declared & { stamp: string }>;
  /** By server: the mark of the files and the record as they were when it was last read. */
  readings: Map<string, string>;
}

const fileOf = (home: Home) => path.join(home.cacheDir, "crawl.json");

export function loadMemory(home: Home): CrawlMemory {
  try {
    const { check, content } = JSON.parse(readFileSync(fileOf(home), "utf8"));
    if (check === checkOf(content)) return { files: new Map(content.files), readings: new Map(content.readings) };
  } catch {
    // It is absent or damaged.
  }
  return { files: new Map(), readings: new Map() };
}

export function saveMemory(home: Home, { files, readings }: CrawlMemory): void {
  const content = { files: [...files], readings: [...readings] };
  writeFileAtomically(fileOf(home), JSON.stringify({ check: checkOf(content), content }), { flush: false });
}

function checkOf(content: unknown): string {
  return contentHash(VERSION + JSON.stringify(content));
}
