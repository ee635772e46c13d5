// What MCP servers write to standard error, in a file for each, since any process of the home may have started one.
import { appendFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { readText } from "../base/files.ts";
import type { Home } from "../base/home.ts";
import type { Policy } from "../base/settings/policy.ts";
import { maskersFor } from "./guard/masking/maskers.ts";
import { scrubber } from "./upstreams/credentials.ts";
import type { Source } from "./upstreams/source.ts";

/** A full file is set aside, in place of the one before it. */
const FILE_BYTES = 256 * 1024;

export interface LogLine {
  time: string;
  text: string;
}

type Files = [older: string, newer: string];

interface Known {
  policyFor(server: string): Policy;
  /** The version that last removed a server of this name, or 0. */
  lastRemoval(server: string): number;
}

export class UpstreamLogs {
  readonly #folder: string;

  constructor(
    home: Home,
    private readonly known: Known,
  ) {
    this.#folder = path.join(home.cacheDir, "logs");
  }

  /** The log has other readers than the caller, so it is masked as the audit log is. */
  writerFor(server: string, source: Source): (text: string) => void {
    const files = this.#filesOf(server);
    const write = async (text: string) => {
      const { audit: masker } = await maskersFor(this.known.policyFor(server), server);
      append(files, masker.text(scrubber(source)(text)));
    };
    // What cannot be masked or written is left out: a full disk must not stop the server whose words these are.
    return (text) => void write(text).catch(() => {});
  }

  /** The last lines, oldest first. */
  read(server: string, lines: number): LogLine[] {
    const all = this.#filesOf(server).flatMap((file) =>
      existsSync(file) ? readText(file).split("\n").slice(0, -1) : [],
    );
    return all.slice(-lines).map((line) => {
      const space = line.indexOf(" ");
      return { time: line.slice(0, space), text: line.slice(space + 1) };
    });
  }

  remove(server: string): void {
    for (const name of existsSync(this.#folder) ? readdirSync(this.#folder) : [])
      if (name.startsWith(`${server}.`)) rmSync(path.join(this.#folder, name), { force: true });
  }

  /** The next server of a name gets other files: the last one's process may still write, and other replicas keep theirs. */
  #filesOf(server: string): Files {
    const file = path.join(this.#folder, `${encodeURIComponent(server)}.${this.known.lastRemoval(server)}.log`);
    return [`${file}.1`, file];
  }
}

function append([older, newer]: Files, text: string): void {
  const time = new Date().toISOString();
  const lines = text.split(/\r?\n/).flatMap((line) => (line.trim() ? `${time} ${line}\n` : []));
  mkdirSync(path.dirname(newer), { recursive: true });
  if ((statSync(newer, { throwIfNoEntry: false })?.size ?? 0) > FILE_BYTES) renameSync(newer, older);
  appendFileSync(newer, lines.join(""), { mode: 0o600 });
}
