import type { ErrorCode } from "../error-codes.ts";
import type { LoregateError } from "../errors.ts";
import { maskSecrets } from "../secrets.ts";

const LONGEST_VALUE = 200;
/** With these, loregate did try. */
const FAILURES = new Set<ErrorCode>([
  "upstream_error",
  "upstream_unavailable",
  "upstream_timeout",
  "input_required",
  "cancelled",
  "internal",
]);

/** A refusal of the guard may end an HTTP request too. */
const logged = new WeakSet<LoregateError>();
let isOn = false;

/** For a server. A command prints its one refusal as its error. */
export function logRefusalsFromNow(): void {
  isOn = true;
}

/** One line of JSON on standard error. It leaves out the message, which may quote arguments. */
export function logRefusal(error: LoregateError, about: Record<string, string | undefined>): void {
  if (!isOn || FAILURES.has(error.code) || logged.has(error)) return;
  logged.add(error);
  const line = JSON.stringify({ time: new Date(), refused: error.code, ...about }, (_, value: unknown) =>
    typeof value === "string" ? maskSecrets(value.slice(0, 10 * LONGEST_VALUE)).slice(0, LONGEST_VALUE) : value,
  );
  // Names are the caller's text, and must not steer a terminal.
  console.error(line.replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`));
}
