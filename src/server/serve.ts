import type http from "node:http";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { breathe } from "../base/breathe.ts";
import { LoregateError } from "../base/errors.ts";
import type { Home } from "../base/home.ts";
import { LiveSettings } from "../base/settings/load.ts";
import { reachSharedState, sharedStateOf } from "../base/state.ts";
import { stateFiles } from "../base/state-files.ts";
import { beginTurn } from "../base/turn.ts";
import { Gateway } from "../gateway/gateway.ts";
import { Knowledge } from "../tools/knowledge.ts";
import { Ledger } from "../wiki/claims/ledger.ts";
import type { App, Services } from "./http/context.ts";
import { errorResponse } from "./http/errors.ts";
import { HandOver } from "./http/hand-over.ts";
import { type Binding, createServer, listen, resolveHost } from "./http/listen.ts";
import { OpenResponses } from "./http/open-responses.ts";
import { isLoopback, ownSiteOnly } from "./http/own-site.ts";
import { RememberingRouter } from "./http/router.ts";
import { identify, requireCaller, SIGN_IN_PATH } from "./http/sign-in.ts";
import { Identities } from "./identity/identities.ts";
import { JOBS } from "./jobs.ts";
import { toolsFor } from "./operation-tools.ts";
import { catchUpFirst, whileStarting } from "./readiness.ts";
import { PUBLIC_ROUTES, ROUTES } from "./routes.ts";

/** For clients to read their last answers when the server stops. */
const TIME_TO_READ_MS = 1000;
const CLOSE_IDLE_EVERY_MS = 10;

export interface Serving {
  readonly url: string;
  /** Signs the owner in to the web app, once. */
  readonly signInUrl: string;
  readonly onLoopback: boolean;
  readonly needsToken: boolean;
  stop(): Promise<void>;
}

export async function startServing(home: Home, binding: Binding): Promise<Serving> {
  const settings = new LiveSettings(home);
  const address = await resolveHost(binding.host);
  const server = createServer(binding.tls);
  return whileStarting(server, async () => {
    const url = await listen(server, address, binding);
    await reachSharedState(home);
    return load(server, home, settings, { url, host: binding.host, onLoopback: isLoopback(address) });
  });
}

/** Opens the state, with pauses for the probes, and then takes the server's requests. */
async function load(
  server: http.Server,
  home: Home,
  settings: LiveSettings,
  { url, host, onLoopback }: { url: string; host: string; onLoopback: boolean },
): Promise<Serving> {
  const identities = new Identities(home, settings, onLoopback);
  // By default the printed link and tokens made later still let the owner in, on a system that cannot tell users apart.
  const isDefault = onLoopback && settings.current.serve.anonymous === undefined;
  if (!isDefault && !identities.admitsAnyone) {
    const hint = "Make a token with `loregate token create NAME --kind agent`, or set serve.oidc, and start again.";
    throw new LoregateError("no_sign_in", `On ${host} every request needs a token, and there is none.`, hint);
  }
  await breathe();
  const gateway = new Gateway(home, settings);
  await breathe();
  const knowledge = new Knowledge(home, settings, { toolsFor: (...asked) => toolsFor(gateway, ...asked) });
  const isReplica = sharedStateOf(home) !== undefined;
  if (isReplica) {
    // Loaded now, so that reads can go on while the database is down.
    stateFiles(home);
    Ledger.open(home);
  }
  const ownerCode = identities.browserSessions.newOwnerCode();
  await breathe();

  let isStopping = false;
  const cleanUps: (() => unknown)[] = [];
  const services: Services = {
    home,
    settings,
    identities,
    knowledge,
    gateway,
    openResponses: new OpenResponses(settings),
    isStopping: () => isStopping,
    onStop: (cleanUp) => cleanUps.push(cleanUp),
  };
  server.on("request", beginTurn);
  // Hono's own Response class would fail `instanceof` in the libraries that call upstreams.
  server.on("request", getRequestListener(createApp(services, host).fetch, { overrideGlobalObjects: false }));
  const handOver = isReplica ? new HandOver(server) : undefined;
  const jobs = JOBS.map((start) => start(services));

  return {
    url,
    signInUrl: `${url}${SIGN_IN_PATH}?code=${ownerCode}`,
    onLoopback,
    needsToken: identities.anonymous.admits === "nobody",
    async stop() {
      isStopping = true;
      const closed = new Promise((resolve) => server.once("close", resolve));
      await handOver?.run(settings.current.serve.unready_seconds * 1000);
      server.close();
      await gateway.drain();
      // The last answers are written within this turn.
      await setImmediate();
      await Promise.allSettled([...jobs.map(async (job) => job.stop()), ...cleanUps.map(async (cleanUp) => cleanUp())]);
      const closing = setInterval(() => server.closeIdleConnections(), CLOSE_IDLE_EVERY_MS);
      await Promise.race([closed, sleep(TIME_TO_READ_MS, undefined, { ref: false })]);
      clearInterval(closing);
      server.closeAllConnections();
      await Promise.all([gateway.close(), knowledge.close()]);
      identities.tokens.close();
    },
  };
}

function createApp(services: Services, host: string): App {
  const app: App = new Hono({ strict: false, router: new RememberingRouter() });
  app.use(ownSiteOnly(services.settings, host), ...catchUpFirst(services), identify(services));
  for (const mount of PUBLIC_ROUTES) mount(app, services);
  app.use(requireCaller(services));
  for (const mount of ROUTES) mount(app, services);
  app.onError((error, c) => errorResponse(error, c, services.settings));
  return app.notFound((c) => {
    const hint = "MCP clients connect to /mcp, or to /sse if they have only the older transport.";
    const error = new LoregateError("not_found", `There is no route ${c.req.method} ${c.req.path}.`, hint);
    return errorResponse(error, c, services.settings);
  });
}
