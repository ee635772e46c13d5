import { createWriteStream, mkdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../base/errors.ts";

const ANSWER_MS = 3000;
const STALL_MS = 15_000;

/** Fetches a file. It gets its name only once it is whole. */
export async function download(url: string, file: string, onBytes: (done: number, total: number) => void) {
  const stalled = new AbortController();
  const giveUpIn = (ms: number) => setTimeout(() => stalled.abort(new Error(`no answer in ${ms / 1000} s`)), ms);
  const draft = `${file}.${process.pid}.part`;
  let timer = giveUpIn(ANSWER_MS);
  try {
    const { ok, status, headers, body } = await fetch(url, { signal: stalled.signal });
    clearTimeout(timer);
    timer = giveUpIn(STALL_MS);
    if (!ok || !body) throw new Error(`HTTP ${status}`);
    const total = headers.has("content-encoding") ? 0 : Number(headers.get("content-length"));
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    await pipeline(async function* () {
      let done = 0;
      for await (const chunk of body as unknown as AsyncIterable<Uint8Array>) {
        timer.refresh();
        done += chunk.length;
        onBytes(done, total);
        yield chunk;
      }
    }, createWriteStream(draft));
    renameSync(draft, file);
  } catch (error) {
    throw new Error(`${new URL(url).host}: ${reasonOf(error)}`, { cause: error });
  } finally {
    clearTimeout(timer);
    stalled.abort();
    rmSync(draft, { force: true });
  }
}

/** fetch says only "fetch failed", and keeps the reason as its cause. */
export function reasonOf(error: unknown): string {
  return (error instanceof Error && error.cause !== undefined && messageOf(error.cause)) || messageOf(error);
}
