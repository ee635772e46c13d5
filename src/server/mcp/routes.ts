import { asLoregateError, LoregateError } from "../../base/errors.ts";
import { replicasOf } from "../../base/replicas.ts";
import { KNOWLEDGE_LABEL } from "../../base/telemetry/calls.ts";
import type { App, RequestContext, Services } from "../http/context.ts";
import { logRefusedRequest, statusOf } from "../http/errors.ts";
import type { Access, Endpoint, FindEndpoint } from "./endpoint.ts";
import { gatewayEndpoints } from "./gateway-endpoints.ts";
import type { HttpSse } from "./http-sse.ts";
import { knowledgeEndpoint } from "./knowledge-endpoint.ts";
import { refusal } from "./messages.ts";
import { StreamableHttp } from "./streamable-http.ts";

type Handle = (c: RequestContext, endpoint: Endpoint, access: Access) => Promise<Response>;

/** `/mcp`, `/sse` and `/messages`: at the root for the eight tools, and under each of the gateway's servers. */
export function mcpRoutes(app: App, { home, settings, knowledge, gateway, onStop }: Services): void {
  const eightTools = knowledgeEndpoint(knowledge, {
    local: false,
    onCall: (tool, outcome, ms) =>
      gateway.guard.metrics.observe(KNOWLEDGE_LABEL, outcome === "unknown_tool" ? "" : tool, outcome, ms),
  });
  const endpointOf = gatewayEndpoints(gateway);
  const findEndpoint: FindEndpoint = (name, access) => (name === undefined ? eightTools : endpointOf(name, access));
  const replicas = replicasOf(home);
  const streamable = new StreamableHttp(settings, replicas, findEndpoint);
  let loadedSse: Promise<HttpSse> | undefined;
  const sse = () => {
    loadedSse ??= import("./http-sse.ts").then(({ HttpSse }) => new HttpSse(settings, replicas, findEndpoint));
    return loadedSse;
  };
  onStop(() => Promise.all([streamable.close(), loadedSse?.then((transport) => transport.close())]));

  const route = (handle: Handle) => async (c: RequestContext) => {
    try {
      const access = accessOf(c);
      return await handle(c, findEndpoint(c.req.param("server"), access), access);
    } catch (thrown) {
      const error = asLoregateError(thrown);
      if (statusOf(error) === 500) throw thrown;
      logRefusedRequest(error, c);
      return c.json(refusal(error), statusOf(error));
    }
  };

  for (const prefix of ["", "/:server"]) {
    app.all(
      `${prefix}/mcp`,
      route((...request) => streamable.handle(...request)),
    );
    app.get(
      `${prefix}/sse`,
      route(async (...request) => (await sse()).connect(...request)),
    );
    app.post(
      `${prefix}/messages`,
      route(async (...request) => (await sse()).post(...request)),
    );
  }
}

export function accessOf(c: RequestContext): Access {
  const asked = (/access|%/.test(c.env.incoming.url ?? "") && c.req.queries("access")) || [];
  // A misspelt value must not leave writes open.
  if (asked.some((value) => value !== "read")) {
    throw new LoregateError("invalid_arguments", "`access` can only be `read`.", "Use ?access=read, or leave it out.");
  }
  return { caller: c.get("caller"), readOnly: asked.length > 0 };
}
