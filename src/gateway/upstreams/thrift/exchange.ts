import { LoregateError, messageOf } from "../../../base/errors.ts";
import type { RequestContext } from "../adapter.ts";
import { unreadableReply } from "../failures.ts";

/** One call, as a transport sees it. */
export interface Exchange<Reply> extends RequestContext {
  service: string;
  method: string;
  oneway: boolean;
  request: Buffer;
  /** Throws `CutShort` while the reply is incomplete. */
  decode(bytes: Buffer): Reply;
}

export interface Transport {
  /** Undefined for a call that has no reply. */
  send<Reply>(exchange: Exchange<Reply>): Promise<Reply | undefined>;
  close(): void;
}

/** Runs `read` on the bytes of a reply. Whatever it throws is the reply's fault. */
export function readingReply<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof LoregateError ? error : unreadableReply(messageOf(error));
  }
}
