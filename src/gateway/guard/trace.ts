import type { Middleware } from "./call.ts";

const PRINTABLE = /^[\x20-\x7e]+$/;
const TRACEPARENT = /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/;
const LONGEST_VALUE = 8192;

/** Trace context is the caller's text and becomes headers, so only what has its W3C form is passed on. */
export const passTrace: Middleware = (next) => (call) => {
  if (!call.trace) return next(call);
  const isWellFormed = ([name, value]: [string, string]) =>
    name === "traceparent"
      ? TRACEPARENT.test(value)
      : (name === "tracestate" || name === "baggage") && value.length <= LONGEST_VALUE && PRINTABLE.test(value);
  return next({ ...call, trace: Object.fromEntries(Object.entries(call.trace).filter(isWellFormed)) });
};
