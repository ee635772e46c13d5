import * as z from "zod";
import type { AuditPage, WaitingRow } from "../../api/gateway.ts";
import { type Caller, manages } from "../../base/caller.ts";
import type { AuditFilter } from "../../gateway/guard/audit-filter.ts";
import { serversHiddenFrom } from "../hidden-servers.ts";
import type { App, Services } from "../http/context.ts";
import { bodyOf, parsed, refusal } from "./access.ts";

const PAGE_SIZE = 50;

/** A name between quotes is meant whole, and any other as a part, in any case. */
const name = z.string().transform((text) => {
  const [, whole] = /^"(.+)"$/.exec(text) ?? [];
  return whole === undefined ? { part: text } : { whole };
});

const auditQuery = z
  .strictObject({
    server: name,
    caller: name,
    tool: name,
    outcome: z.string(),
    kind: z.enum(["call", "change"]),
    hours: z.coerce.number().positive().max(1e6),
    since: z.coerce.date(),
    until: z.coerce.date(),
    before: z.coerce.number().int(),
  })
  .partial();

function filterOf({ server, tool, caller, hours, since, ...rest }: z.infer<typeof auditQuery>): AuditFilter {
  const recently = hours === undefined ? 0 : Date.now() - hours * 3_600_000;
  return {
    ...rest,
    since: new Date(Math.max(recently, since?.getTime() ?? 0)),
    servers: server?.whole ? [server.whole] : undefined,
    serverPart: server?.part,
    tool: tool?.whole,
    toolPart: tool?.part,
    caller: caller?.whole,
    callerPart: caller?.part,
  };
}

const withArgumentText = <Entry extends { arguments: object }>(entry: Entry) => ({
  ...entry,
  arguments: JSON.stringify(entry.arguments, null, 2),
});

/** The part of the log that this caller may read. */
export function readableBy(gateway: Services["gateway"], caller: Caller): AuditFilter {
  const { registry } = gateway;
  const exceptServers = [...serversHiddenFrom(gateway, caller)];
  if (caller.admin) return { exceptServers };
  const owned = registry.records().filter(({ state }) => manages(caller, state.owner));
  if (owned.length === 0) throw refusal(caller, "read the audit log", "an admin, or the human who owns the server");
  // What was logged before a server was added is about another of that name.
  return { exceptServers, serversSince: Object.fromEntries(owned.map(({ name }) => [name, registry.addedAt(name)])) };
}

/** The calls that wait for a person, and the record of those that were made. */
export function auditRoutes(app: App, services: Services): void {
  const { guard } = services.gateway;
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
    const readable = readableBy(services.gateway, c.get("caller"));
    const found = await guard.auditLog.newest(
      { ...filterOf(parsed(auditQuery, c.req.query())), ...readable },
      PAGE_SIZE + 1,
    );
    const entries = found.slice(0, PAGE_SIZE).map(withArgumentText);
    return c.json<AuditPage>({ entries, older: found.length > PAGE_SIZE ? entries.at(-1)?.id : undefined });
  });

  app.get("/api/audit/outcomes", async (c) =>
    c.json(await guard.auditLog.outcomes(readableBy(services.gateway, c.get("caller")))),
  );
}
