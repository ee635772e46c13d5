import { LoregateError, messageOf } from "../base/errors.ts";
import { readText } from "../base/files.ts";

/** The text of a file that the user named on the command line. */
export function readNamedFile(file: string): string {
  try {
    return readText(file);
  } catch (cause) {
    throw new LoregateError("not_found", `Cannot read ${file}: ${messageOf(cause)}`, "Check the path.", { cause });
  }
}
