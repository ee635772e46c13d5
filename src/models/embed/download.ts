import { createWriteStream, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../base/errors.ts";

const SILENCE_SECONDS = 20;
const FRUITLESS_ATTEMPTS = 3;
const PAUSE_MS = 500;
const PARTIAL_CONTENT = 206;

interface Transfer {
  url: string;
  draft: string;
  onBytes(done: number, total: number): void;
  /** Names the version that the draft is the beginning of. */
  etag?: string | null;
  wasAnswered?: boolean;
}

/**
 * Fetches a file, however long that takes. A transfer that breaks off goes on from there, for as long as it gets
 * further. The file has its name only once it is whole.
 */
export async function download(url: string, file: string, onBytes: Transfer["onBytes"]): Promise<void> {
  const transfer: Transfer = { url, draft: `${file}.${process.pid}.part`, onBytes };
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  let furthest = 0;
  let fruitless = 0;
  try {
    for (;;) {
      try {
        await receive(transfer);
        return renameSync(transfer.draft, file);
      } catch (error) {
        fruitless = sizeOf(transfer.draft) > furthest ? 0 : fruitless + 1;
        furthest = Math.max(furthest, sizeOf(transfer.draft));
        // With no answer at all there is no network, and an index is waiting.
        if (!transfer.wasAnswered || fruitless === FRUITLESS_ATTEMPTS) {
          throw new Error(`${new URL(url).host}: ${reasonOf(error)}`, { cause: error });
        }
        await sleep(PAUSE_MS * fruitless);
      }
    }
  } finally {
    rmSync(transfer.draft, { force: true });
  }
}

async function receive(transfer: Transfer): Promise<void> {
  const { url, draft, etag, onBytes } = transfer;
  const seconds = Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) || SILENCE_SECONDS;
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(new Error(`no answer in ${seconds} s`)), seconds * 1000);
  const had = sizeOf(draft);
  const rest = had > 0 && { range: `bytes=${had}-`, ...(etag && { "if-range": etag }) };
  try {
    // A range counts the bytes as they are sent, so they must not be compressed.
    const request = { headers: { "accept-encoding": "identity", ...rest }, signal: stalled.signal };
    const { ok, status, headers, body } = await fetch(url, request);
    timer.refresh();
    if (!ok || !body) throw new Error(`HTTP ${status}`);
    transfer.wasAnswered = true;
    transfer.etag = headers.get("etag");
    let done = status === PARTIAL_CONTENT ? had : 0;
    const total = done + Number(headers.get("content-length"));
    const output = createWriteStream(draft, { flags: done > 0 ? "a" : "w" });
    // Thrown only once all that arrived is written.
    let failure: unknown;
    await pipeline(async function* () {
      try {
        for await (const chunk of body as unknown as AsyncIterable<Uint8Array>) {
          timer.refresh();
          done += chunk.length;
          onBytes(done, total);
          yield chunk;
        }
      } catch (error) {
        failure = error;
      }
    }, output);
    if (failure) throw failure;
  } finally {
    clearTimeout(timer);
    stalled.abort();
  }
}

function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

/** fetch says only "fetch failed", and keeps the reason as its cause. */
export function reasonOf(error: unknown): string {
  return (error instanceof Error && error.cause !== undefined && reasonOf(error.cause)) || messageOf(error);
}
