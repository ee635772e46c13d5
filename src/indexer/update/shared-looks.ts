import { setImmediate as letOthersAsk } from "node:timers/promises";

/** Lets calls that come together share one look at the disk. None is given a look that began before it asked. */
export class SharedLooks<Result> {
  readonly #waiting = new Map<string, Promise<Result>>();
  #last: Promise<unknown> = Promise.resolve();

  take(key: string, look: () => Promise<Result>): Promise<Result> {
    const known = this.#waiting.get(key);
    if (known) return known;
    const next = this.#last.then(async () => {
      await letOthersAsk();
      this.#waiting.delete(key);
      return look();
    });
    this.#waiting.set(key, next);
    this.#last = next.catch(() => {});
    return next;
  }
}
