import { asLoregateError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { withLock } from "../base/lock.ts";
import type { Progress } from "../base/progress.ts";
import type { Settings } from "../base/settings/schema.ts";
import type { Reading } from "../graph/reading.ts";
import { isUnavailable } from "../models/chat/model.ts";

/** What writing and verifying need. They take hours, so they read the index anew for each step. */
export interface Run {
  home: Home;
  settings: Settings;
  read<Result>(work: (reading: Reading) => Result | Promise<Result>): Promise<Result>;
  progress: Progress;
  signal?: AbortSignal;
}

export interface Failure {
  /** The pages that it cost. */
  modules: string[];
  code: string;
  message: string;
  hint: string;
}

export function failureOf(modules: string[], error: unknown): Failure {
  return { modules, ...asLoregateError(error).toJSON() };
}

/**
 * Works on one page after another. A failure costs its page, unless it shows that no page can succeed.
 * Two runs on one home take turns, so that neither repeats what the other has done.
 */
export async function eachPage(
  run: Run,
  step: string,
  ids: readonly string[],
  work: (id: string) => Promise<void>,
): Promise<Failure[]> {
  const failures: Failure[] = [];
  for (const [done, id] of ids.entries()) {
    run.signal?.throwIfAborted();
    run.progress(step, done, ids.length);
    try {
      await withLock(run.home, "wiki", () => work(id));
    } catch (error) {
      run.signal?.throwIfAborted();
      if (process.env.LOREGATE_DEBUG) console.error(error);
      failures.push(failureOf(isUnavailable(error) ? ids.slice(done) : [id], error));
      if (isUnavailable(error)) break;
    }
  }
  return failures;
}
