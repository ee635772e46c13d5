// Prints the closing line of CI from Vitest's report. A skipped test, or a file that did not load, counts as failed.
import { readFileSync } from "node:fs";

const { testResults: files } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const tests = files.flatMap((file) => file.assertionResults);
const passed = tests.filter(({ status }) => status === "passed").length;
const brokenFiles = files.filter(
  ({ status, assertionResults }) => status === "failed" && assertionResults.every((test) => test.status === "passed"),
);
const failed = tests.length - passed + brokenFiles.length;

console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
