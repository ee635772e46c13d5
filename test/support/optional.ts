import { describe } from "vitest";

/**
 * A suite that needs a program beyond Node and git. Without the program it is skipped by name;
 * with LOREGATE_TEST_ALL set, as in CI, that is a failure.
 */
export function describeWith(program, available, name, suite) {
  if (!available && process.env.LOREGATE_TEST_ALL) throw new Error(`"${name}" needs ${program}, which is missing.`);
  if (!available) process.stderr.write(`skipped: ${name} (needs ${program})\n`);
  describe.runIf(available)(name, suite);
}
