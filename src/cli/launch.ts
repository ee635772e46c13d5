#!/usr/bin/env node
// Runs the bundled program. Each of its chunks is read when it is first imported, and starts from V8's code cache.
// The build saves this file under each entry's name.
import { existsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import { Archive, archiveOf } from "./archive.ts";
import type { start } from "./entries.ts";
import { traceToSource } from "./source-map.ts";

const filename = path.join(__dirname, "program.js");
const cacheFile = path.join(__dirname, `program-${process.version}-${process.arch}.cache`);
const packageUrl = pathToFileURL(path.join(__dirname, "../package.json")).href;
const program = new Archive(filename);
const cache = existsSync(cacheFile) ? new Archive(cacheFile) : undefined;
const loaded = new Map<string, { script?: Script; exports: unknown }>();

// V8 takes only code that was saved under its present flags, and indexing changes some (indexer/update/compiler-tuning.ts).
let isTuned = () => false;
const cacheKey = (chunk: string) => (isTuned() ? `tuned ${chunk}` : chunk);

function compile(chunk: string): Script {
  const source = (program.read(chunk) as Buffer).toString("latin1");
  const lineOffset = program.contents[chunk]?.[2];
  return new Script(source, { filename, lineOffset, cachedData: cache?.read(cacheKey(chunk)) });
}

/** A chunk or an installed package. scripts/chunks.mjs says what a chunk is. */
function load(name: string): unknown {
  if (!loaded.has(name)) {
    const script = Object.hasOwn(program.contents, name) ? compile(name) : undefined;
    const exports = script ? script.runInThisContext()(load, loadLater, require, packageUrl) : asModule(require(name));
    loaded.set(name, { script, exports });
    if (name === "node:v8") watchFlags(exports);
  }
  return loaded.get(name)?.exports;
}

/** Only a run that has loaded this module can change flags, and others need not pay for it. */
function watchFlags({ cachedDataVersionTag }: typeof import("node:v8")): void {
  const atStart = cachedDataVersionTag();
  isTuned = () => cachedDataVersionTag() !== atStart;
}

/** To an import, a CommonJS module is its own default export. */
function asModule(exports: { [Symbol.toStringTag]?: string }): unknown {
  return exports[Symbol.toStringTag] === "Module" ? exports : { __proto__: exports, default: exports };
}

async function loadLater(name: string): Promise<unknown> {
  // As with any import, the importer first runs to its end.
  await undefined;
  return load(name);
}

/** Adds what this run has compiled. A chunk that no run uses is at least parsed. */
function saveCache(): void {
  const parts = new Map(Object.keys(cache?.contents ?? {}).map((key) => [key, cache?.read(key) as Buffer]));
  for (const chunk of Object.keys(program.contents)) {
    const script = loaded.get(chunk)?.script ?? (isTuned() || parts.has(chunk) ? undefined : compile(chunk));
    if (script) parts.set(cacheKey(chunk), script.createCachedData());
  }
  writeFileSync(cacheFile, archiveOf(parts));
}

if (process.env.LOREGATE_SAVE_CODE_CACHE) process.on("exit", saveCache);
if (process.env.LOREGATE_DEBUG) traceToSource(filename);

void (load("./entries.js") as { start: typeof start }).start(path.basename(__filename, ".js"));
