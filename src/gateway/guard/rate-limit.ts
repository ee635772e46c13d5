import type { Home } from "../../base/home.ts";
import { RATE } from "../../base/settings/policy.ts";
import { inBatches } from "../../base/turn.ts";
import type { Middleware } from "./call.ts";
import { CallStore } from "./call-store.ts";
import { rateRule } from "./policy.ts";
import { refusedFor } from "./refusal.ts";

const WINDOW_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export const RATES_STORE = {
  name: "rates",
  migrations: ["CREATE TABLE windows (key TEXT PRIMARY KEY, started INTEGER, calls INTEGER) WITHOUT ROWID"],
};

/** ?1 is the key, ?2 now, ?3 the window's length, ?4 the most calls and ?5 the new ones. A window starts with its first call. */
const COUNT_CALLS = `
  INSERT INTO windows VALUES (?1, ?2, ?5) ON CONFLICT (key) DO UPDATE SET
    calls = CASE WHEN abs(?2 - windows.started) >= ?3 THEN 0 WHEN windows.calls > ?4 THEN ?4 ELSE windows.calls END + ?5,
    started = CASE WHEN abs(?2 - windows.started) >= ?3 THEN ?2 ELSE windows.started END
  RETURNING started, calls`;

interface Window {
  started: number;
  calls: number;
}

/**
 * A busy process counts some calls before they come, and then needs no write for those. They are at most a hundredth of
 * the calls that it has made in the window and of those that are left, so a limit is never passed, and hardly missed.
 */
interface Share {
  endsAt: number;
  made: number;
  room: number;
  countedAhead: number;
}

const AHEAD_ONE_IN = 100;

/** On disk, because every `mcp call` is a process of its own and all of them count against one rate. */
export const rateStore = (home: Home) => new CallStore(home, RATES_STORE);

export const limitRate =
  (store: CallStore): Middleware =>
  (next) => {
    const shares = new Map<string, Share>();
    const count = inBatches((calls: { key: string; rate: string }[]) => countCalls(store, shares, calls));
    return (call) => {
      const { caller, server, tool } = call;
      const rule = rateRule(call.settings.policy, server.name, tool.name);
      if (!rule) return next(call);
      const key = `${rule.key} ${server.name} ${caller.id}`;
      const share = shares.get(`${key} ${rule.value}`);
      if (share && share.countedAhead > 0 && Date.now() < share.endsAt) {
        share.countedAhead--;
        return next(call);
      }
      return count({ key, rate: rule.value }).then((waitMs) => {
        if (waitMs === 0) return next(call);
        const message = `${caller.id} has reached its rate limit of ${rule.value} on ${server.name} (${rule.key}).`;
        throw refusedFor(waitMs, "rate_limited", message);
      });
    };
  };

/** Gives 0 for each call that fits its window, and else the time until the next one. */
async function countCalls(
  store: CallStore,
  shares: Map<string, Share>,
  calls: readonly { key: string; rate: string }[],
): Promise<number[]> {
  const now = Date.now();
  const open = async (key: string, rate: string) => {
    const [, most, unit = ""] = RATE.exec(rate) ?? [];
    const windowMs = WINDOW_MS[unit.charAt(0)] ?? 0;
    const asking = calls.filter((call) => call.key === key).length;
    const known = shares.get(`${key} ${rate}`);
    const { made = 0, room: left = 0 } = known && now < known.endsAt ? known : {};
    const ahead = Math.floor(Math.max(0, Math.min(made, left)) / AHEAD_ONE_IN);
    const values = [key, now, windowMs, Number(most), asking + ahead];
    // While the shared state is out of reach, each replica counts by itself.
    const rows = await store.query(COUNT_CALLS, ...values).catch(() => store.local.all(COUNT_CALLS, ...values));
    const [counted] = rows as [Window];
    const room = Number(most) - counted.calls;
    const endsAt = counted.started + windowMs;
    // Another batch may have been answered meanwhile.
    const latest = shares.get(`${key} ${rate}`);
    const unused = latest?.endsAt === endsAt ? latest.countedAhead : 0;
    const countedAhead = unused + Math.max(0, ahead + Math.min(0, room));
    shares.set(`${key} ${rate}`, { endsAt, made: made + asking + ahead, room, countedAhead });
    return { room: room + asking + ahead, waitMs: endsAt - now };
  };
  const windows = new Map<string, ReturnType<typeof open>>();
  return Promise.all(
    calls.map(async ({ key, rate }) => {
      const opening = windows.get(key) ?? open(key, rate);
      windows.set(key, opening);
      const window = await opening;
      return window.room-- > 0 ? 0 : window.waitMs;
    }),
  );
}
