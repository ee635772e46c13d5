import * as z from "zod";
import type { AuditPage, WaitingRow } from "../../api/gateway.ts";
import { manages } from "../../base/caller.ts";
import type { App, Services } from "../http/context.ts";
import { bodyOf, parsed, refusal } from "./access.ts";

const PAGE_SIZE = 50;

const auditQuery = z
  .strictObject({
    server: z.string(),
    caller: z.string(),
    tool: z.string(),
    outcome: z.string(),
    kind: z.enum(["call", "change"]),
    hours: z.coerce.number().positive().max(1e6),
    before: z.coerce.number().int(),
  })
  .partial();

const withArgumentText = <Entry extends { arguments: object }>(entry: Entry) => ({
  ...entry,
  arguments: JSON.stringify(entry.arguments, null, 2),
});

/** The calls that wait for a person, and the record of those that were made. */
export function auditRoutes(app: App, services: Services): void {
  const { guard, registry } = services.gateway;
  app.get("/api/waiting", (c) => {
    const calls = c.req.query("confirmed") ? guard.openCalls(c.get("caller")) : guard.waitingCalls(c.get("caller"));
    return c.json<WaitingRow[]>(calls.map(withArgumentText));
  });

  app.post("/api/waiting/:id", async (c) => {
    const { decision } = await bodyOf(c, services, z.strictObject({ decision: z.enum(["confirm", "deny"]) }));
    const caller = c.get("caller");
    if (caller.kind !== "human") throw refusal(caller, "decide a waiting call", "a human");
    return c.json<WaitingRow>(withArgumentText(guard.decide(c.req.param("id"), caller, decision)));
  });

  app.get("/api/audit", async (c) => {
    const caller = c.get("caller");
    const { server, hours, ...filter } = parsed(auditQuery, c.req.query());
    const owned = caller.admin
      ? undefined
      : registry.records().flatMap(({ name, state }) => (manages(caller, state.owner) ? name : []));
    if (owned && !(server === undefined ? owned.length > 0 : owned.includes(server))) {
      throw refusal(caller, "read the audit log", "an admin, or the human who owns the server");
    }
    const since = hours === undefined ? undefined : new Date(Date.now() - hours * 3_600_000);
    // What was logged before a server was added is about another of that name.
    const serversSince = owned && Object.fromEntries(owned.map((name) => [name, registry.addedAt(name)]));
    const found = await guard.auditLog.newest(
      { ...filter, since, servers: server ? [server] : undefined, serversSince },
      PAGE_SIZE + 1,
    );
    const entries = found.slice(0, PAGE_SIZE).map(withArgumentText);
    return c.json<AuditPage>({ entries, older: found.length > PAGE_SIZE ? entries.at(-1)?.id : undefined });
  });
}
