import * as z from "zod";
import type { ToolsetListing, UsageView } from "../../api/usage.ts";
import type { App, Services } from "../http/context.ts";
import { parsed } from "./access.ts";
import { readableBy } from "./audit.ts";

const STEP_MS = { hour: 3_600_000, day: 86_400_000 };
const GROUPS = { server: ["server"], tool: ["server", "tool"], caller: ["caller"], outcome: ["outcome"] } as const;

const usageQuery = z.strictObject({
  by: z.enum(["server", "tool", "caller", "outcome"]).default("server"),
  days: z.coerce.number().int().min(1).max(366).default(7),
});

/** The totals of the audit log, and the toolsets. */
export function usageRoutes(app: App, { gateway }: Services): void {
  const { guard, directory } = gateway;
  app.get("/api/usage", async (c) => {
    const { by, days } = parsed(usageQuery, c.req.query());
    const step = days === 1 ? "hour" : "day";
    const count = days === 1 ? 24 : days;
    const first = (Math.floor(Date.now() / STEP_MS[step]) - count + 1) * STEP_MS[step];
    const filter = { ...readableBy(gateway, c.get("caller")), since: new Date(first) };
    const timed = new Map((await guard.auditLog.summary(filter, [step])).map((total) => [total[step], total]));
    const periods = Array.from({ length: count }, (_, index) => {
      const start = new Date(first + index * STEP_MS[step]).toISOString();
      const { calls = 0, failed = 0 } = timed.get(start) ?? {};
      return { start, calls, failed };
    });
    const rows = (await guard.auditLog.summary(filter, GROUPS[by])).map((total) => {
      const names = GROUPS[by].map((group) => [group, total[group]]);
      const exactly = names.map(([group, name]) => [group, group === "outcome" ? name : `"${name}"`]);
      const { calls, failed, mean_ms, max_ms, last } = total;
      return {
        name: names.map(([, name]) => name).join("/"),
        filter: Object.fromEntries(exactly),
        calls,
        failed,
        mean_ms,
        max_ms,
        last,
      };
    });
    return c.json<UsageView>({ periods, step, rows });
  });

  app.get("/api/toolsets", (c) => c.json<ToolsetListing[]>(directory.toolsets({ caller: c.get("caller") })));
}
