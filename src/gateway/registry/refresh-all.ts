import { asLoregateError, type LoregateError } from "../../base/errors.ts";
import { inTurns } from "../../base/in-turns.ts";
import type { Registry } from "./registry.ts";
import { pendingOf } from "./review.ts";
import type { Actor } from "./state.ts";

const READ_AT_ONCE = 8;

export interface Refreshed {
  name: string;
  /** What was taken over without review. */
  changed?: string;
  pending: number;
  error?: LoregateError;
}

/** Reads these servers' sources anew. One that is broken or slow stops no other, and keeps its tools. */
export function refreshAll(registry: Registry, names: readonly string[], by: Actor): Promise<Refreshed[]> {
  return inTurns(names, READ_AT_ONCE, async (name) => {
    const outcome = await registry.refresh(name, by).then(
      (change) => ({ changed: change?.summary }),
      (error) => ({ error: asLoregateError(error) }),
    );
    const record = registry.find(name);
    return { name, ...outcome, pending: record ? pendingOf(record).length : 0 };
  });
}
