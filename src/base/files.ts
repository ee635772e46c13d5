import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { systemCodeOf } from "./errors.ts";

const utf8 = new TextDecoder();

/** A file's text as UTF-8, without a byte-order mark and with \n for every line end. */
export function readText(file: string): string {
  return toText(readFileSync(file));
}

/** A stray CR among other line ends is text, as it is to git and grep, so that line numbers agree with theirs. */
export function toText(bytes: Uint8Array): string {
  const text = utf8.decode(bytes).replaceAll("\r\n", "\n");
  const endsLinesWithCr = text.includes("\r") && text.split("\r").length > text.split("\n").length;
  return endsLinesWithCr ? text.replaceAll("\r", "\n") : text;
}

/** Readers, and the disk after a crash, see the old content or the new, never a part. */
export function writeFileAtomically(file: string, content: string | Uint8Array, { flush = true } = {}): void {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const draft = path.join(path.dirname(file), `.${randomUUID()}.tmp`);
  try {
    writeFileSync(draft, content, { mode: 0o600, flush });
    replace(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Windows refuses for as long as another process, such as a server or a virus scanner, is reading the file. */
function replace(draft: string, file: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      renameSync(draft, file);
      return;
    } catch (error) {
      const isHeld = process.platform === "win32" && /^(EPERM|EACCES|EBUSY)$/.test(systemCodeOf(error));
      if (!isHeld || attempt === 100) throw error;
      pause(10);
    }
  }
}

/** For code that cannot await. */
export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Whether a path on disk is the folder or lies under it. Links are not followed. */
export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative !== ".." && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** With its links followed. One that does not exist stays as it is written. */
export function realFolder(folder: string): string {
  return existsSync(folder) ? realpathSync.native(folder) : folder;
}
