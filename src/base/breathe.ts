import { setImmediate } from "node:timers/promises";

const LONGEST_STRETCH_MS = 15;
const ITEMS_PER_LOOK = 256;

let lastBreath = 0;

/** Lets a server answer others. Long work awaits this between its steps; it costs nothing until a stretch has passed. */
export async function breathe(): Promise<void> {
  if (performance.now() - lastBreath < LONGEST_STRETCH_MS) return;
  // Only between two of these is the event loop sure to have looked for input.
  await setImmediate();
  await setImmediate();
  lastBreath = performance.now();
}

/** `map` for a list that may be long. */
export async function mapBreathing<Item, Result>(
  items: readonly Item[],
  map: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) if (results.push(map(item)) % ITEMS_PER_LOOK === 0) await breathe();
  return results;
}

/** Work that yields wherever it may pause. */
export type Steps<Result> = Generator<undefined, Result>;

export async function breathing<Result>(steps: Steps<Result>): Promise<Result> {
  for (;;) {
    await breathe();
    const step = steps.next();
    if (step.done) return step.value;
  }
}

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
