import type { ErrorCode } from "./error-codes.ts";

/** A failure that the user can act on: the message gives the cause, the hint the next step. */
export class LoregateError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  toJSON(): { code: ErrorCode; message: string; hint: string } {
    return { code: this.code, message: this.message, hint: this.hint };
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code that Node and SQLite put on their errors, such as ENOENT or SQLITE_BUSY. */
export function systemCodeOf(error: unknown): string {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : "";
}

const STORAGE_FAILURES = /^(ENOSPC|EDQUOT|EROFS|EACCES|EPERM|SQLITE_(FULL|IOERR|CANTOPEN|READONLY|CORRUPT|NOTADB))/;

/** Whatever was thrown, as an error that can be shown. */
export function asLoregateError(error: unknown): LoregateError {
  if (error instanceof LoregateError) return error;
  if (STORAGE_FAILURES.test(systemCodeOf(error))) {
    const hint = "Check the free space on the disk and the files' permissions, then try again.";
    return new LoregateError("storage_failed", messageOf(error), hint, { cause: error });
  }
  const hint = "This is a fault in loregate. Repeat the command with LOREGATE_DEBUG=1 and report the output.";
  return new LoregateError("internal", messageOf(error), hint, { cause: error });
}
