import type { Home } from "../../base/home.ts";
import { RATE } from "../../base/settings/policy.ts";
import type { Middleware } from "./call.ts";
import { rateRule } from "./policy.ts";
import { refusedFor } from "./refusal.ts";
import { Store } from "./store.ts";

const WINDOW_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

const MIGRATIONS = ["CREATE TABLE windows (key TEXT PRIMARY KEY, started INTEGER, calls INTEGER) WITHOUT ROWID"];

/** ?1 is the key, ?2 now, ?3 the window's length and ?4 the most calls. A window starts with its first call. */
const COUNT_CALL = `
  INSERT INTO windows VALUES (?1, ?2, 1) ON CONFLICT DO UPDATE SET
    calls = iif(abs(?2 - started) >= ?3, 1, calls + 1),
    started = iif(abs(?2 - started) >= ?3, ?2, started)
  WHERE abs(?2 - started) >= ?3 OR calls < ?4`;

/** On disk, because every `mcp call` is a process of its own and all of them count against one rate. */
export const rateStore = (home: Home) => new Store(home, "rates", MIGRATIONS);

export const limitRate =
  (store: Store): Middleware =>
  (next) =>
  (call) => {
    const { caller, server, tool } = call;
    const rule = rateRule(call.settings.policy, server.name, tool.name);
    if (!rule) return next(call);
    const [, count, unit = ""] = RATE.exec(rule.value) ?? [];
    const windowMs = WINDOW_MS[unit.charAt(0)] ?? 0;
    const key = JSON.stringify([caller.id, server.name, rule.key]);
    const now = Date.now();
    if (store.db.run(COUNT_CALL, key, now, windowMs, Number(count)).changes > 0) return next(call);
    const [started = now] = store.db.column<number>("SELECT started FROM windows WHERE key = ?", key);
    const message = `${caller.id} has reached its rate limit of ${rule.value} on ${server.name} (${rule.key}).`;
    throw refusedFor(started + windowMs - now, "rate_limited", message);
  };
