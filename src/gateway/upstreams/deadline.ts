import { LoregateError } from "../../base/errors.ts";
import type { Limits } from "../../base/settings/limits.ts";
import { UpstreamError } from "./adapter.ts";

export type Stop = (error: LoregateError) => void;

/** Ends when the caller cancels or the time is up, whether or not `work` heeds its signal. Until then, `stops` holds a third way. */
export function withDeadline<Result>(
  server: string,
  { reply_seconds }: Limits,
  callerSignal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
  stops?: Set<Stop>,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const controller = new AbortController();
    const settle = () => {
      clearTimeout(timer);
      stops?.delete(stop);
      callerSignal?.removeEventListener("abort", cancel);
    };
    const stop = (error: LoregateError) => {
      settle();
      reject(error);
      controller.abort(error);
    };
    const cancel = () =>
      stop(new LoregateError("cancelled", "The call was cancelled.", "A write may or may not have been made."));
    const timer = setTimeout(() => {
      const hint = "A write may or may not have been made. `limits.reply_seconds` in the settings allows more time.";
      stop(new UpstreamError("upstream_timeout", `${server} did not answer within ${reply_seconds} s.`, hint));
    }, reply_seconds * 1000);
    if (callerSignal?.aborted) return cancel();
    callerSignal?.addEventListener("abort", cancel);
    stops?.add(stop);
    work(controller.signal).then(resolve, reject).finally(settle);
  });
}
