import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Home } from "./home.ts";
import { Database, isBusy } from "./sqlite.ts";

const RETRY_MS = 20;

/** A lock between the processes of one home. It is SQLite's file lock, so the system frees it when its holder dies. */
export class Lock {
  readonly #db: Database;

  constructor(home: Home, name: string) {
    // Outside cache/, which a user may delete while the lock is held.
    this.#db = new Database(path.join(home.stateDir, "locks", name), { waitMs: 0 });
  }

  tryAcquire(): boolean {
    try {
      this.#db.exec("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE");
      return true;
    } catch (error) {
      if (isBusy(error)) return false;
      throw error;
    }
  }

  async acquire(onWait?: () => void, signal?: AbortSignal): Promise<void> {
    if (this.tryAcquire()) return;
    onWait?.();
    while (!this.tryAcquire()) {
      signal?.throwIfAborted();
      await sleep(RETRY_MS);
    }
  }

  release(): void {
    this.#db.rollBack();
    this.#db.close();
  }
}

export async function withLock<Result>(
  home: Home,
  name: string,
  work: () => Result | Promise<Result>,
  onWait?: () => void,
  signal?: AbortSignal,
): Promise<Result> {
  const lock = new Lock(home, name);
  try {
    await lock.acquire(onWait, signal);
    return await work();
  } finally {
    lock.release();
  }
}
