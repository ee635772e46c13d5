import type { ServerResponse } from "node:http";

const KEEP_ALIVE_MS = 15_000;
const MOST_UNREAD_BYTES = 32 * 1024 * 1024;

export function startEvents(response: ServerResponse): void {
  response.writeHead(200, { "Content-Type": "text/event-stream", "Cache-Control": "no-cache, no-transform" });
  response.flushHeaders();
  keepAlive(response);
}

/** Proxies and clients drop a connection that stays silent. */
export function keepAlive(response: ServerResponse): void {
  if (response.closed) return;
  const timer = setInterval(() => response.writableEnded || response.write(":\n\n"), KEEP_ALIVE_MS).unref();
  response.once("close", () => clearInterval(timer));
}

/** A client that asks without reading would fill the memory that all callers share, so it is cut off. */
export function keepsUp(response: ServerResponse): boolean {
  if (response.writableLength > MOST_UNREAD_BYTES) response.destroy();
  return !response.destroyed;
}

export function writeEvent(response: ServerResponse, message: unknown): void {
  if (keepsUp(response)) response.write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
}
