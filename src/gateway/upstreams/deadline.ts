import { LoregateError } from "../../base/errors.ts";
import type { Limits } from "../../base/settings/limits.ts";
import { type Deadline, UpstreamError } from "./adapter.ts";
import type { Source } from "./source.ts";

export type Stop = Deadline["stop"];

/** The limits as they hold for one server. */
export function limitsOf({ timeoutSeconds }: Source, limits: Limits): Limits {
  return timeoutSeconds ? { ...limits, reply_seconds: timeoutSeconds } : limits;
}

/** Ends when the caller cancels or the time is up, whether or not `work` heeds its signal. Until then, `stops` holds a third way. */
export function withDeadline<Result>(
  server: string,
  { reply_seconds, call_seconds }: Limits,
  callerSignal: AbortSignal | undefined,
  work: (signal: AbortSignal, deadline: Deadline) => Promise<Result>,
  stops?: Set<Stop>,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const controller = new AbortController();
    const endsAt = performance.now() + call_seconds * 1000;
    let isSettled = false;
    let pauses = 0;
    const settle = () => {
      isSettled = true;
      clearTimeout(timer);
      stops?.delete(stop);
      callerSignal?.removeEventListener("abort", cancel);
    };
    const stop = (error: LoregateError) => {
      if (isSettled) return;
      settle();
      reject(error);
      controller.abort(error);
    };
    const cancel = () =>
      stop(new LoregateError("cancelled", "The call was cancelled.", "A write may or may not have been made."));
    const timeOut = (failing: string, setting: string) => {
      const hint = `A write may or may not have been made. ${setting} allows more time.`;
      stop(new UpstreamError("upstream_timeout", `${server} ${failing} s.`, hint));
    };
    const timer = setTimeout(() => {
      const setting = "`limits.reply_seconds` in the settings, or `loregate registry edit NAME --timeout SECONDS`,";
      if (pauses === 0) timeOut(`did not answer within ${reply_seconds}`, setting);
    }, reply_seconds * 1000);
    const extend = () => {
      if (performance.now() > endsAt) timeOut(`did not finish within ${call_seconds}`, "`limits.call_seconds`");
      if (!isSettled) timer.refresh();
    };
    const pause = () => {
      pauses++;
      return () => {
        pauses--;
        extend();
      };
    };
    if (callerSignal?.aborted) return cancel();
    callerSignal?.addEventListener("abort", cancel);
    stops?.add(stop);
    work(controller.signal, { extend, pause, stop }).then(resolve, reject).finally(settle);
  });
}
