import { LoregateError } from "../base/errors.ts";
import { isJsonObject } from "../base/json.ts";
import { schemaWithHandler } from "../crawler/handlers.ts";
import { readJson } from "./http/body.ts";
import type { App, Services } from "./http/context.ts";
import { traceOf } from "./mcp/http-message.ts";
import { accessOf } from "./mcp/routes.ts";

const DEFAULT_LIMIT = 10;

/** What the `mcp` commands ask with `--url`. Results come whole: they go to a file or a pipe, not into a context. */
export function codeModeRoutes(app: App, { gateway, settings }: Services): void {
  const { directory } = gateway;
  app.get("/api/tools/servers", (c) => c.json({ servers: directory.servers(accessOf(c)) }));
  app.get("/api/tools", async (c) => {
    const { query, server, limit, terms } = c.req.query();
    if (query === undefined) return c.json({ tools: directory.tools(accessOf(c), server) });
    const most = Number(limit) >= 1 ? Math.floor(Number(limit)) : DEFAULT_LIMIT;
    return c.json({
      tools: await directory.search(accessOf(c), query, { server, limit: most, terms: terms?.split(",") }),
    });
  });
  app.get("/api/tools/:server/:tool", async (c) =>
    c.json<object>(await schemaWithHandler(gateway, accessOf(c), c.req.param("server"), c.req.param("tool"))),
  );
  app.post("/api/tools/:server/:tool", async (c) => {
    const body = await readJson(c, settings.current.limits);
    const args =
      isJsonObject(body) &&
      Object.keys(body).every((key) => key === "arguments" || key === "_fields") &&
      (body.arguments ?? {});
    if (!isJsonObject(args) || !isJsonObject(body)) {
      throw new LoregateError(
        "invalid_arguments",
        "The body is not a call.",
        'Send {"arguments": {…}}, with "_fields" if you like.',
      );
    }
    const { server: serverName, tool: toolName } = c.req.param();
    const request = {
      ...accessOf(c),
      serverName,
      toolName,
      arguments: args,
      fields: body._fields,
      signal: c.req.raw.signal,
      trace: traceOf(c),
    };
    return c.json<object>(await gateway.call(request));
  });
}
