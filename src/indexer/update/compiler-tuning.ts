import { setFlagsFromString } from "node:v8";

/**
 * Optimising with inlining takes a quarter of a first index's processor time, and never earns it back. Node 20 has no
 * quick optimiser between, and spends a sixth more on functions that are soon done with, unless it is told to wait.
 * V8 refuses a code cache once a flag has changed, so this must wait until every thread has loaded the program.
 */
export function optimiseLightly(): void {
  setFlagsFromString("--no-turbo-inlining");
  if (process.version.startsWith("v20.")) setFlagsFromString("--interrupt-budget=400000");
}
