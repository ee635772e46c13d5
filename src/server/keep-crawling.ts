import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/errors.ts";
import { contentHash } from "../base/hash.ts";
import { builtFile } from "../base/installation.ts";
import { sharedStateOf } from "../base/state.ts";
import { isReadFromDisk } from "../gateway/upstreams/source.ts";
import type { Catalog } from "../graph/catalog.ts";
import { markOfFiles } from "../graph/figures.ts";
import type { Services } from "./http/context.ts";

const CHECK_EVERY_MS = 1000;
/** Reading the whole registry takes a moment when it has hundreds of servers. */
const RELIST_EVERY_MS = 5000;
const CRAWLED_ENDINGS = [".proto", ".thrift", ".json", ".yaml", ".yml", "CODEOWNERS"];

/**
 * Runs `registry crawl` for the files alone whenever a definition changes, and whole on the schedule. Replicas leave
 * the schedule to their durable crawl.
 */
export function keepCrawling({ home, settings, knowledge, gateway }: Services): { stop(): Promise<void> } {
  const stopping = new AbortController();
  const { signal } = stopping;
  let indexed = { version: "", mark: "" };
  let added = { listedAt: 0, files: [] as string[] };
  let crawled = { mark: "", wholeAt: Date.now() };

  const markOfIndex = (catalog: Catalog) => {
    const version = `${catalog.identity} ${catalog.generation}`;
    if (version !== indexed.version) {
      const rows = markOfFiles(catalog, CRAWLED_ENDINGS);
      indexed = { version, mark: rows ? contentHash(rows) : "" };
    }
    return indexed.mark;
  };
  const markOfAddedFiles = () => {
    if (Date.now() - added.listedAt > RELIST_EVERY_MS) {
      const sources = gateway.registry.records().map(({ state }) => state.source);
      const files = sources
        .filter((source) => isReadFromDisk(source) && !source.crawled)
        .map(({ definition = "" }) => definition);
      added = { listedAt: Date.now(), files };
    }
    return added.files.map((file) => statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0).join();
  };

  const check = async () => {
    const { crawl_minutes } = settings.current.serve;
    if (crawl_minutes === 0) return;
    const isDue = !sharedStateOf(home) && Date.now() - crawled.wholeAt >= crawl_minutes * 60_000;
    const mark = (await knowledge.reader.read(undefined, ({ catalog }) => markOfIndex(catalog))) + markOfAddedFiles();
    if (signal.aborted || (!isDue && mark === crawled.mark)) return;
    crawled = { mark, wholeAt: isDue ? Date.now() : crawled.wholeAt };
    // A process of its own, so that reading a large description holds up no call.
    const args = [
      builtFile("loregate.js"),
      "--home",
      home.root,
      "registry",
      "crawl",
      "--quiet",
      ...(isDue ? [] : ["--files"]),
    ];
    await once(
      spawn(process.execPath, args, { stdio: ["ignore", process.stderr, "inherit"], windowsHide: true, signal }),
      "exit",
    );
  };
  const loop = async () => {
    while (await sleep(CHECK_EVERY_MS, true, { signal, ref: false }).catch(() => false)) {
      await check().catch((error) => signal.aborted || console.error(`The crawl failed: ${messageOf(error)}`));
    }
  };
  const ended = loop();
  return {
    stop() {
      stopping.abort();
      return ended;
    },
  };
}
