#!/usr/bin/env node
// Starts the bundled program from V8's code cache, which halves the time to a first answer.
// The build saves this file under each entry's name.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import type { start } from "./entries.ts";
import { traceToSource } from "./source-map.ts";

const filename = path.join(__dirname, "program.js");
const cacheFile = path.join(__dirname, `program-${process.version}-${process.arch}.cache`);
const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
if (process.env.LOREGATE_SAVE_CODE_CACHE) process.on("exit", () => writeFileSync(cacheFile, script.createCachedData()));

if (process.env.LOREGATE_DEBUG) traceToSource(filename);

const program = { exports: {} as { start: typeof start } };
script.runInThisContext()(require, program, pathToFileURL(path.join(__dirname, "../package.json")).href);
void program.exports.start(path.basename(__filename, ".js"));
