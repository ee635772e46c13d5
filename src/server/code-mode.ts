import { asLoregateError, LoregateError, messageOf } from "../base/errors.ts";
import { isJsonObject, type JsonObject } from "../base/json.ts";
import { objectOf, textOf } from "../base/json-values.ts";
import { schemaWithHandler } from "../crawler/handlers.ts";
import { codeModeClient, namedCall } from "../gateway/code-mode-client.ts";
import { heldCallsOf } from "../gateway/serve/held-calls.ts";
import { answerOrHold, ownerOf } from "../gateway/serve/holding.ts";
import type { Incoming } from "../gateway/serve/requests.ts";
import { type ClientSide, withoutResumption } from "../gateway/upstreams/client-side.ts";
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
    const { arguments: args, _fields: fields, ...retry } = callIn(await readJson(c, settings.current.limits));
    const { server: serverName, tool } = c.req.param();
    const viewer = accessOf(c);
    const request = { ...viewer, ...namedCall(tool), serverName, arguments: args, fields, trace: traceOf(c) };
    const { signal } = c.req.raw;
    if (c.req.query("questions") === undefined)
      return c.json<object>(await gateway.call({ ...request, signal, client: codeModeClient() }));

    // The command can ask its user, so questions come back as in the stateless protocol.
    const ending = new AbortController();
    const abort = () => ending.abort();
    const client = { ...codeModeClient(), retry };
    const incoming = { viewer, method: "tools/call", params: {}, signal: ending.signal, client };
    const holding = { calls: heldCallsOf(gateway), owner: ownerOf("code mode", incoming), inRounds: true, abort };
    const work = ({ client }: Incoming) =>
      gateway.call({ ...request, signal: ending.signal, client: withoutResumption(client) }).catch((error) => ({
        resultType: "failed",
        error: asLoregateError(error).toJSON(),
      }));
    signal.addEventListener("abort", abort);
    try {
      return c.json<object>(await answerOrHold(incoming, holding, work));
    } catch (error) {
      throw new LoregateError("cancelled", messageOf(error), "A write may or may not have been made.");
    } finally {
      signal.removeEventListener("abort", abort);
    }
  });
}

function callIn(body: unknown): { arguments: JsonObject; _fields?: unknown } & ClientSide["retry"] {
  const { arguments: given, _fields, inputResponses = {}, requestState, ...stray } = objectOf(body);
  const args = given ?? {};
  if (isJsonObject(body) && isJsonObject(args) && isJsonObject(inputResponses) && Object.keys(stray).length === 0)
    return { arguments: args, _fields, inputResponses, requestState: textOf(requestState) };
  const hint = 'Send {"arguments": {…}}, with "_fields" if you like.';
  throw new LoregateError("invalid_arguments", "The body is not a call.", hint);
}
