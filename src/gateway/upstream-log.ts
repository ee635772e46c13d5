// What MCP servers write to standard error, in a file for each, since any process of the home may have started one.
import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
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

function filesOf(home: Home, server: string): [older: string, newer: string] {
  const file = path.join(home.cacheDir, "logs", `${encodeURIComponent(server)}.log`);
  return [`${file}.1`, file];
}

/** The log has other readers than the caller, so it is masked as the audit log is. */
export function logWriter(home: Home, policy: () => Policy, server: string, source: Source): (text: string) => void {
  const write = async (text: string) => {
    const { audit: masker } = await maskersFor(policy(), server);
    appendLog(home, server, masker.text(scrubber(source)(text)));
  };
  // What cannot be masked or written is left out: a full disk must not stop the server whose words these are.
  return (text) => void write(text).catch(() => {});
}

function appendLog(home: Home, server: string, text: string): void {
  const [older, newer] = filesOf(home, server);
  const time = new Date().toISOString();
  const lines = text.split(/\r?\n/).flatMap((line) => (line.trim() ? `${time} ${line}\n` : []));
  mkdirSync(path.dirname(newer), { recursive: true });
  if ((statSync(newer, { throwIfNoEntry: false })?.size ?? 0) > FILE_BYTES) renameSync(newer, older);
  appendFileSync(newer, lines.join(""), { mode: 0o600 });
}

/** The last lines, oldest first. */
export function readLog(home: Home, server: string, lines = 200): LogLine[] {
  const all = filesOf(home, server).flatMap((file) =>
    existsSync(file) ? readText(file).split("\n").slice(0, -1) : [],
  );
  return all.slice(-lines).map((line) => {
    const space = line.indexOf(" ");
    return { time: line.slice(0, space), text: line.slice(space + 1) };
  });
}

export function removeLog(home: Home, server: string): void {
  for (const file of filesOf(home, server)) rmSync(file, { force: true });
}
