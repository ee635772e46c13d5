import type { ErrorCode } from "../../base/error-codes.ts";
import { LoregateError } from "../../base/errors.ts";

/** A refusal that tells a program how to go on: when to call again, which confirmation to wait for, or where to sign in. */
export class Refusal extends LoregateError {
  constructor(
    code: ErrorCode,
    message: string,
    hint: string,
    readonly details: { retry_after_seconds: number } | { id: string } | { url?: string },
  ) {
    super(code, message, hint);
  }

  override toJSON() {
    return { ...super.toJSON(), ...this.details };
  }
}

export function refusedFor(waitMs: number, code: ErrorCode, message: string): Refusal {
  const seconds = Math.max(1, Math.ceil(Math.round(waitMs) / 1000));
  return new Refusal(code, message, `Nothing was sent. Retry in ${seconds} s.`, { retry_after_seconds: seconds });
}
