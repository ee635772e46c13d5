import { setFlagsFromString } from "node:v8";

/**
 * Optimising with inlining takes a quarter of a first index's processor time, and never earns it back.
 * V8 refuses a code cache once a flag has changed, so this must wait until every thread has loaded the program.
 */
export function optimiseLightly(): void {
  setFlagsFromString("--no-turbo-inlining");
}
