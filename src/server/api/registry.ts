import * as z from "zod";
import type { Effect, Restoration } from "../../api/gateway.ts";
import type { LogLine } from "../../api/usage.ts";
import type { Caller } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import type { Actor } from "../../gateway/registry/state.ts";
import { managedBy } from "../hidden-servers.ts";
import type { App, Services } from "../http/context.ts";
import { bodyOf, refusal } from "./access.ts";
import { serverDetail, serverRows, toolDetail } from "./servers.ts";

const LOG_LINES = 500;

const toolNames = z.array(z.string());
const review = z.strictObject({ seen: z.string(), tools: toolNames.optional() });
const newText = z.strictObject({
  tool: z.string().optional(),
  description: z.string(),
  replaces: z.string().optional(),
});
const version = z.int().min(1);

export function registryRoutes(app: App, services: Services): void {
  const { gateway, knowledge } = services;
  const { registry } = gateway;
  app.get("/api/registry", (c) => c.json(serverRows(gateway, c.get("caller"))));
  app.get("/api/registry/:server", (c) =>
    c.json<object>(serverDetail(gateway, c.get("caller"), c.req.param("server"))),
  );
  app.get("/api/registry/:server/tools/:tool", async (c) => {
    const caller = c.get("caller");
    return c.json<object>(
      await knowledge.reader.read(caller, (reading) => toolDetail(gateway, caller, reading, c.req.param())),
    );
  });

  app.get("/api/registry/:server/versions/:version", (c) => {
    const { server, version } = c.req.param();
    const { effects } = registry.planRollback(server, Number(version), managerOf(server, c.get("caller")));
    return c.json<Effect[]>(effects);
  });

  app.get("/api/registry/:server/versions/:version/changes", (c) => {
    const { server, version } = c.req.param();
    const seen = registry.find(server)?.version ?? 0;
    const { effects, state } = registry.planRollback(server, Number(version), managerOf(server, c.get("caller")));
    return c.json<Restoration>({ seen, effects, changes: registry.views.changesTo(server, state) });
  });

  app.get("/api/registry/:server/log", (c) => {
    const server = c.req.param("server");
    managerOf(server, c.get("caller"), `read the log of ${server}`);
    return c.json<LogLine[]>(gateway.logs.read(registry.record(server).name, LOG_LINES));
  });

  function managerOf(server: string, caller: Caller, wish = `change ${server}`): Actor {
    if (managedBy(gateway, caller)(server, registry.find(server)?.state.owner))
      return { id: caller.id, admin: caller.admin };
    throw refusal(caller, wish, "an admin, or the human who owns the server");
  }

  function change<Shape extends z.ZodType>(
    action: string,
    shape: Shape,
    make: (server: string, body: z.infer<Shape>, by: Actor) => unknown,
  ): void {
    app.post(`/api/registry/:server/${action}`, async (c) => {
      const server = c.req.param("server") ?? "";
      const body = await bodyOf(c, services, shape);
      return c.json({ change: (await make(server, body, managerOf(server, c.get("caller")))) ?? null });
    });
  }

  /** Enabling approves a tool's text, so it must be the text that was on the screen. */
  function checkVersion(server: string, seen: number): void {
    if (registry.record(server).version === seen) return;
    const message = `${server} has changed since you looked at it. Nothing was changed.`;
    throw new LoregateError("stale_review", message, "Look at it again.");
  }

  /** Nobody saves over a text that they have not seen. */
  function checkText(server: string, tool: string | undefined, seen: readonly string[]): void {
    const view = registry.views.show(server);
    const described = tool === undefined ? view : view.tools.find(({ name }) => name === tool);
    if (!described || seen.includes(described.description)) return;
    const message = "Someone changed this description while you were editing it. Nothing was saved.";
    throw new LoregateError("stale_review", message, "Compare it with yours first.");
  }

  change("enable", z.strictObject({ tools: toolNames, seen: version }), (server, { tools, seen }, by) => {
    checkVersion(server, seen);
    return registry.enable(server, tools, by);
  });
  change("disable", z.strictObject({ tools: toolNames }), (server, { tools }, by) =>
    registry.disable(server, tools, by),
  );
  change("describe", newText, (server, { tool, description, replaces }, by) => {
    if (replaces !== undefined) checkText(server, tool, [replaces, description]);
    return tool === undefined
      ? registry.edit(server, { description }, by)
      : registry.editTool(server, tool, { description }, by);
  });
  change("approve", review, (server, body, by) => registry.approve(server, { ...body, by }));
  change("reject", review, (server, body, by) => registry.reject(server, { ...body, by }));
  change("reopen", z.strictObject({ tools: toolNames.optional() }), (server, body, by) =>
    registry.reopen(server, { ...body, by }),
  );
  change("rollback", z.strictObject({ version, seen: version, yes: z.boolean().optional() }), (server, body, by) => {
    checkVersion(server, body.seen);
    return registry.rollback(server, body.version, by, body);
  });
  change("restart", z.strictObject({}), (server, _, by) => registry.restart(server, by));
  change("refresh", z.strictObject({}), (server, _, by) => registry.refresh(server, by));
}
