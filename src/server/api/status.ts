import type { Pulse, StatusView } from "../../api/knowledge.ts";
import { contentHash } from "../../base/hash.ts";
import { VERSION } from "../../base/installation.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Reading } from "../../graph/reading.ts";
import { activities } from "../../indexer/update/activity.ts";
import type { App, Services } from "../http/context.ts";
import { refusal } from "./access.ts";
import { serverRows } from "./servers.ts";

export function statusRoutes(app: App, { knowledge, gateway, home }: Services): void {
  app.get("/api/pulse", async (c) => {
    const caller = c.get("caller");
    const servers = serverRows(gateway, caller);
    const reviews = servers.flatMap(({ name, pending }) => (pending > 0 ? gateway.registry.views.review(name).id : []));
    const waiting = gateway.guard.waitingCalls(caller).map(({ id }) => id);
    const pulse = await knowledge.reader.read(
      caller,
      ({ catalog, caveats }): Pulse => ({
        index: caveats.index,
        progress: activities(home).find(({ progress }) => progress)?.progress,
        knowledge: contentHash(JSON.stringify([catalog.identity, catalog.roots, caveats.index])),
        gateway: contentHash(JSON.stringify([servers, reviews, waiting])),
        pending: servers.reduce((sum, { pending }) => sum + pending, 0),
        waiting: waiting.length,
      }),
    );
    return c.json(pulse);
  });

  app.get("/api/status", async (c) =>
    c.json(await knowledge.reader.read(c.get("caller"), (reading) => statusView(reading, c.get("caller").admin))),
  );

  app.get("/api/status/checks", async (c) => {
    const caller = c.get("caller");
    if (!caller.admin) throw refusal(caller, "check the backends", "an admin");
    const { checkHealth } = await import("../../indexer/health/health.ts");
    return c.json(await knowledge.reader.read(caller, checkHealth));
  });
}

/** Like the tools over HTTP, it names no folder on this machine, unless an admin asks. */
async function statusView(reading: Reading, isAdmin: boolean): Promise<StatusView> {
  const [{ indexStatus }, { CLIENTS, CLIENT_NAMES }, { clientSetup }] = await Promise.all([
    import("../../indexer/health/status.ts"),
    import("../clients/clients.ts"),
    import("../clients/setup.ts"),
  ]);
  const status = await indexStatus(reading, { compare: false });
  return {
    ...status,
    repos: status.repos.map((repo) => (isAdmin ? repo : { ...repo, path: "" })),
    version: VERSION,
    backends: backendsOf(reading.settings),
    clients: CLIENT_NAMES.map((client) =>
      isAdmin ? clientSetup(reading.home, client) : { client, title: CLIENTS[client].title },
    ),
  };
}

function backendsOf({ graph, vectors, embedder, writer, verifiers }: Settings): StatusView["backends"] {
  const nameOf = (model?: { provider: string; model?: string }) =>
    model ? [model.provider, model.model].filter(Boolean).join(" · ") : "none";
  return [
    { role: "Graph", name: graph.backend },
    { role: "Vectors", name: vectors.backend },
    { role: "Embedder", name: nameOf(embedder) },
    { role: "Writer", name: nameOf(writer) },
    ...Object.entries(verifiers).map(([tier, model]) => ({ role: `Verifier (${tier})`, name: nameOf(model) })),
  ];
}
