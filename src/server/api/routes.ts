import { compress } from "hono/compress";
import type { Caller } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import type { Reading } from "../../graph/reading.ts";
import { listTools } from "../../tools/listing.ts";
import { readJson } from "../http/body.ts";
import type { App, Services } from "../http/context.ts";
import { auditRoutes } from "./audit.ts";
import { loginRoutes } from "./logins.ts";
import { operationRoutes } from "./operations.ts";
import { registryRoutes } from "./registry.ts";
import { statusRoutes } from "./status.ts";
import { usageRoutes } from "./usage.ts";

type Query = Record<string, string | undefined>;

/** What the web app reads from the index. Each loads on first use, so `serve` starts no slower for them. */
const READERS: Record<string, (reading: Reading, query: Query, caller: Caller) => Promise<object>> = {
  "wiki/tree": async (reading) => (await import("./wiki.ts")).treeOf(reading),
  "wiki/overview": async (reading) => (await import("./wiki.ts")).overviewOf(reading),
  "wiki/page": async (reading, { id = "" }) => (await import("./wiki.ts")).pageNamed(reading, id),
  decisions: async (reading) => (await import("./decisions.ts")).decisionRows(reading),
  decision: async (reading, { path = "" }) => (await import("./decisions.ts")).decisionAt(reading, path),
  source: async (reading, { path = "" }) => (await import("./source.ts")).sourceAt(reading, path),
  lines: async (reading, { path = "", first, last }) =>
    (await import("./source.ts")).excerptAt(reading, { path, first: Number(first), last: Number(last) }),
  symbol: async (reading, { target = "" }) => (await import("./symbol.ts")).symbolAt(reading, target),
  map: async (reading, { open = "", within }) => (await import("./map/map.ts")).mapOf(reading, open, within),
  impact: async (reading, { target = "" }) => (await import("./map/impact.ts")).impactView(reading, target),
  system: async (reading, { repo }) => (await import("./system/system.ts")).systemView(reading, repo),
  "system/link": async (reading, { repo, from = "", to = "" }) =>
    (await import("./system/lines.ts")).linkLines(reading, repo, from, to),
  flow: async (reading, { from = "", repo }) => (await import("./flow/flow.ts")).flowView(reading, from, repo),
  "flow/entrances": async (reading) => (await import("./flow/entrances.ts")).entrancesOf(reading),
  things: async (reading, { kind = "" }) => (await import("./things.ts")).thingRows(reading, kind),
  thing: async (reading, { target = "" }) => (await import("./things.ts")).thingView(reading, target),
  checkouts: async (reading) => (await import("./changes.ts")).checkoutsOf(reading),
  notes: async (reading, { on }, caller) => (await import("./notes.ts")).noteViews(reading, caller, on),
};

/** The web app's API. Every look at the index is the caller's own, as it is for the eight tools. */
export function apiRoutes(app: App, services: Services): void {
  const { knowledge, settings } = services;
  app.use("/api/*", (c, next) => {
    c.header("Cache-Control", "no-store");
    c.header("X-Content-Type-Options", "nosniff");
    return next();
  });
  for (const [name, read] of Object.entries(READERS)) {
    app.get(`/api/${name}`, compress(), async (c) =>
      c.json(
        await knowledge.reader.readCurrent(c.get("caller"), (reading) => read(reading, c.req.query(), c.get("caller"))),
      ),
    );
  }
  app.get("/api/search", async (c) =>
    c.json(await (await import("./search.ts")).search(services, c.get("caller"), c.req.query())),
  );
  app.get("/api/changes", compress(), async (c) =>
    c.json(await (await import("./changes.ts")).changeView(knowledge.reader, c.get("caller"), c.req.query())),
  );
  app.post("/api/notes", async (c) => {
    const { addNoteAs } = await import("./notes.ts");
    const body = await readJson(c, settings.current.limits);
    return c.json(
      await knowledge.reader.readCurrent(c.get("caller"), (reading) => addNoteAs(reading, c.get("caller"), body)),
    );
  });
  app.post("/api/notes/:id/retire", async (c) => {
    const { retireNoteAs } = await import("./notes.ts");
    const retire = (reading: Reading) => retireNoteAs(reading, c.get("caller"), c.req.param("id"));
    return c.json(await knowledge.reader.readCurrent(c.get("caller"), retire));
  });
  app.get("/api/playground", (c) => c.json<object>(listTools()));
  app.post("/api/playground/:tool", async (c) => {
    const args = await readJson(c, settings.current.limits);
    const options = { caller: c.get("caller"), signal: c.req.raw.signal };
    const { text } = await knowledge.call(c.req.param("tool"), args, options);
    return c.body(text, 200, { "Content-Type": "application/json" });
  });
  statusRoutes(app, services);
  loginRoutes(app, services);
  operationRoutes(app, services);
  registryRoutes(app, services);
  auditRoutes(app, services);
  usageRoutes(app, services);
  app.all("/api/*", (c) => {
    const hint = "If loregate was updated, reload the page.";
    throw new LoregateError("not_found", `There is no route ${c.req.method} ${c.req.path}.`, hint);
  });
}
