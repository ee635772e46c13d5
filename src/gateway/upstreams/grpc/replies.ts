import { asLoregateError } from "../../../base/errors.ts";
import { NOTES } from "../../result-notes.ts";
import { type ToolResult, textResult } from "../adapter.ts";
import { unreadableReply } from "../failures.ts";
import type { Channel, GrpcCall } from "./channel.ts";
import type { Codec } from "./codec.ts";

const PROGRESS_EVERY_MS = 100;
/** A stream is left at this share of the time limit, so that its messages can still be handed over. */
const STREAM_TIME_SHARE = 0.9;

type Request = Omit<GrpcCall, "onMessage">;

export async function singleReply(channel: Channel, request: Request, codec: Codec): Promise<ToolResult> {
  const messages: Buffer[] = [];
  await channel.call({ ...request, onMessage: (message) => messages.push(message) });
  if (!messages[0] || messages.length > 1) throw unreadableReply(`it has ${messages.length} messages in place of one`);
  return textResult(JSON.stringify(codec.decode(messages[0])));
}

/** A server's stream as a list. One that outlasts a limit gives its beginning, and a second block that says so. */
export async function collectStream(channel: Channel, request: Request, codec: Codec): Promise<ToolResult> {
  const messages: unknown[] = [];
  let reportedAt = 0;
  const onMessage = (message: Buffer) => {
    const progress = messages.push(codec.decode(message));
    if (progress > 10 && Date.now() - reportedAt < PROGRESS_EVERY_MS) return;
    reportedAt = Date.now();
    request.onProgress?.({ progress, message: `Messages so far: ${progress}` });
  };
  const clock = new AbortController();
  const timeMs = request.limits.reply_seconds * 1000 * STREAM_TIME_SHARE;
  const timer = setTimeout(() => messages.length > 0 && clock.abort(), timeMs);
  try {
    await channel.call({ ...request, onMessage, signal: AbortSignal.any([request.signal, clock.signal]) });
    return textResult(JSON.stringify(messages));
  } catch (error) {
    const isFull = asLoregateError(error).code === "limit_exceeded" && messages.length > 0;
    if (!isFull && error !== clock.signal.reason) throw error;
    const limit = isFull ? "limits.reply_bytes" : "limits.reply_seconds";
    const note = `${NOTES.incomplete}these are the first ${messages.length} messages of a stream that went on past \`${limit}\`.`;
    return { content: [JSON.stringify(messages), note].map((text) => ({ type: "text", text })) };
  } finally {
    clearTimeout(timer);
  }
}
