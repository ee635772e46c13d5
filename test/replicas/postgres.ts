import { afterAll } from "vitest";
import { startPostgres } from "../../scripts/backends/postgres.mjs";
import { sharedStateOf } from "../../src/base/state.ts";

export { hasPostgres } from "../../scripts/backends/postgres.mjs";

let started: ReturnType<typeof startPostgres> | undefined;
const homes = [];
afterAll(async () => {
  for (const home of homes) sharedStateOf(home)?.connection.close();
  (await started)?.remove();
});

/** The test file's one server. */
export function postgres() {
  started ??= startPostgres({ flushes: false });
  return started;
}

/** For a home that this process opens: its connections are closed before the server goes. */
export function inThisProcess(home) {
  homes.push(home);
  return home;
}
