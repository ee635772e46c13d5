// What MCP servers write to standard error, in a file for each, since any process of the home may have started one.
import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { readText } from "../base/files.ts";
import type { Home } from "../base/home.ts";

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

/** `text` is masked already. */
export function appendLog(home: Home, server: string, text: string): void {
  const [older, newer] = filesOf(home, server);
  const time = new Date().toISOString();
  const lines = text.split(/\r?\n/).flatMap((line) => (line.trim() ? `${time} ${line}\n` : []));
  try {
    mkdirSync(path.dirname(newer), { recursive: true });
    if ((statSync(newer, { throwIfNoEntry: false })?.size ?? 0) > FILE_BYTES) renameSync(newer, older);
    appendFileSync(newer, lines.join(""), { mode: 0o600 });
  } catch {
    // A full disk must not stop the server whose words these are.
  }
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
