import type { Home } from "../../base/home.ts";
import { RATE } from "../../base/settings/policy.ts";
import type { Database } from "../../base/sqlite.ts";
import { inBatches } from "../../base/turn.ts";
import type { Middleware } from "./call.ts";
import { rateRule } from "./policy.ts";
import { refusedFor } from "./refusal.ts";
import { Store } from "./store.ts";

const WINDOW_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

const MIGRATIONS = ["CREATE TABLE windows (key TEXT PRIMARY KEY, started INTEGER, calls INTEGER) WITHOUT ROWID"];

/** ?1 is the key, ?2 now, ?3 the window's length, ?4 the most calls and ?5 the new ones. A window starts with its first call. */
const COUNT_CALLS = `
  INSERT INTO windows VALUES (?1, ?2, ?5) ON CONFLICT DO UPDATE SET
    calls = iif(abs(?2 - started) >= ?3, 0, min(calls, ?4)) + ?5,
    started = iif(abs(?2 - started) >= ?3, ?2, started)
  RETURNING started, calls`;

interface Window {
  started: number;
  calls: number;
}

/** On disk, because every `mcp call` is a process of its own and all of them count against one rate. */
export const rateStore = (home: Home) => new Store(home, "rates", MIGRATIONS);

export const limitRate =
  (store: Store): Middleware =>
  (next) => {
    const count = inBatches((calls: { key: string; rate: string }[]) => countCalls(store.db, calls));
    return (call) => {
      const { caller, server, tool } = call;
      const rule = rateRule(call.settings.policy, server.name, tool.name);
      if (!rule) return next(call);
      return count({ key: `${rule.key} ${server.name} ${caller.id}`, rate: rule.value }).then((waitMs) => {
        if (waitMs === 0) return next(call);
        const message = `${caller.id} has reached its rate limit of ${rule.value} on ${server.name} (${rule.key}).`;
        throw refusedFor(waitMs, "rate_limited", message);
      });
    };
  };

/** Gives 0 for each call that fits its window, and else the time until the next one. */
function countCalls(db: Database, calls: readonly { key: string; rate: string }[]): number[] {
  const now = Date.now();
  const windows = new Map<string, { room: number; waitMs: number }>();
  const open = (key: string, rate: string) => {
    const [, most, unit = ""] = RATE.exec(rate) ?? [];
    const windowMs = WINDOW_MS[unit.charAt(0)] ?? 0;
    const asking = calls.filter((call) => call.key === key).length;
    const [counted] = db.all<Window>(COUNT_CALLS, key, now, windowMs, Number(most), asking) as [Window];
    return { room: Number(most) - counted.calls + asking, waitMs: counted.started + windowMs - now };
  };
  return calls.map(({ key, rate }) => {
    const window = windows.get(key) ?? open(key, rate);
    windows.set(key, window);
    return window.room-- > 0 ? 0 : window.waitMs;
  });
}
