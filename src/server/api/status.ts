import { statSync } from "node:fs";
import type { Finding, Pulse, StatusView } from "../../api/knowledge.ts";
import { asLoregateError } from "../../base/errors.ts";
import { contentHash } from "../../base/hash.ts";
import { VERSION } from "../../base/installation.ts";
import type { Settings } from "../../base/settings/schema.ts";
import type { Reading } from "../../graph/reading.ts";
import { activities } from "../../indexer/update/activity.ts";
import { Ledger } from "../../wiki/claims/ledger.ts";
import type { App, Services } from "../http/context.ts";
import { refusal } from "./access.ts";
import { serverRows } from "./servers.ts";

export function statusRoutes(app: App, { knowledge, gateway, home, settings }: Services): void {
  app.get("/api/pulse", async (c) => {
    const caller = c.get("caller");
    const servers = serverRows(gateway, caller);
    const reviews = servers.flatMap(({ name, pending }) => (pending > 0 ? gateway.registry.views.review(name).id : []));
    const calls = gateway.guard.openCalls(caller).map(({ id, confirmed_by }) => ({ id, confirmed_by }));
    const saved = String(statSync(home.settingsFile, { throwIfNoEntry: false })?.mtimeMs);
    const verdicts = Ledger.ifPresent(home)?.revision();
    const pulse = await knowledge.reader.read(
      caller,
      ({ catalog, caveats }): Pulse => ({
        index: caveats.index,
        progress: activities(home).find(({ progress }) => progress)?.progress,
        settings: saved,
        knowledge: contentHash(JSON.stringify([saved, verdicts, catalog.identity, catalog.roots, caveats.index])),
        gateway: contentHash(JSON.stringify([saved, servers, reviews, calls])),
        pending: servers.reduce((sum, { pending }) => sum + pending, 0),
        waiting: calls.filter(({ confirmed_by }) => !confirmed_by).length,
      }),
    );
    return c.json(pulse);
  });

  app.get("/api/status", async (c) => {
    const caller = c.get("caller");
    const view = await knowledge.reader.read(caller, (reading) => statusView(reading, caller.admin));
    const { problem } = settings;
    const why = caller.admin ? `${problem?.message} ${problem?.hint}` : "`loregate doctor` says why.";
    if (problem) view.notes.unshift(`The settings file is invalid, so the last good settings stay in force. ${why}`);
    return c.json(view);
  });

  app.get("/api/status/checks", async (c) => {
    const caller = c.get("caller");
    if (!caller.admin) throw refusal(caller, "check the backends", "an admin");
    const { checkEverything } = await import("../doctor.ts");
    const findings = await checkEverything(home).catch((thrown): Finding[] => {
      const { code, message, hint } = asLoregateError(thrown);
      return [{ name: code === "invalid_settings" ? "settings" : "doctor", ok: false, detail: message, hint }];
    });
    return c.json(findings);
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
