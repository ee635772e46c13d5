// What the `registry` commands do. The command line runs these itself, or with --url asks a `serve` to.
import * as z from "zod";
import type { Caller } from "../base/caller.ts";
import { asLoregateError, LoregateError } from "../base/errors.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { accountOf } from "../gateway/guard/credentials/login-store.ts";
import { whoMayCall } from "../gateway/guard/policy.ts";
import { registryFileShape, sourceShape } from "../gateway/registry/as-code/file.ts";
import { credentialWarnings } from "../gateway/registry/missing-credentials.ts";
import type { AddOptions } from "../gateway/registry/new-server.ts";
import { refreshAll } from "../gateway/registry/refresh-all.ts";
import { toolsNamed } from "../gateway/registry/rules.ts";
import type { Actor } from "../gateway/registry/state.ts";
import { servedName } from "../gateway/registry/tool-names.ts";
import { ISOLATIONS, type Source } from "../gateway/upstreams/source.ts";
import type { Access } from "../idl/operation.ts";
import { isAmongFiles, managedBy, repositoriesHiddenFrom, serversHiddenFrom } from "./hidden-servers.ts";

export interface Operator {
  gateway: Gateway;
  caller: Caller;
  by: Actor;
}

export interface Operation<Input, Output> {
  input: z.ZodType<Input>;
  /** Over HTTP. `owner`: also the humans who own the server that `name` names. `anyone`: it looks at the caller itself. */
  open: "admin" | "owner" | "anyone";
  run(operator: Operator, input: Input): Output | Promise<Output>;
}

function operation<Fields extends z.ZodRawShape, Output>(
  open: Operation<unknown, unknown>["open"],
  fields: Fields,
  run: Operation<z.infer<z.ZodObject<Fields>>, Output>["run"],
): Operation<z.infer<z.ZodObject<Fields>>, Output> {
  return { open, input: z.strictObject(fields), run };
}

/** Tools that the same callers may use. */
export interface Grant {
  access: Access;
  callers: readonly string[];
  tools: string[];
}

const name = z.string();
const names = z.array(z.string());
const text = z.string().optional();
const flag = z.boolean().optional();
const texts = z.record(z.string(), z.string()).optional();
const decision = { name, tools: names, seen: text };
const serverEdit = z.strictObject({
  ...{ owner: text, description: text, address: text, definition: text, transport: text, caFile: text },
  ...{ tls: flag, multiplexed: flag, headers: texts, env: texts, command: names.optional(), cwd: text, envFile: text },
  protocol: z.enum(["binary", "compact"]).optional(),
  isolation: z.enum(ISOLATIONS).optional(),
  timeoutSeconds: z.int().min(0).max(99_999).optional(),
});
const toolEdit = z.strictObject({ name: text, description: text, access: z.enum(["read", "write", ""]).optional() });
const configured = { key: z.string(), name, line: z.int() };
const entries = z.array(
  z.union([
    z.strictObject({ ...configured, source: sourceShape }),
    z.strictObject({ ...configured, reason: z.string() }),
  ]),
);

export const OPERATIONS = {
  list: operation("anyone", {}, ({ gateway, caller }) => {
    const manages = managedBy(gateway, caller);
    const servers = gateway.registry.views.list().filter(({ name, owner }) => manages(name, owner));
    if (caller.admin || servers.length > 0) return { servers };
    const hint = "`loregate mcp list` names the servers that it may call.";
    throw new LoregateError("forbidden", `${caller.id} is no admin and owns no server.`, hint);
  }),
  show: operation("owner", { name, tools: names }, async ({ gateway, caller, by }, { name, tools }) => {
    const { withHandlers } = await import("../crawler/handlers.ts");
    const view = gateway.registry.views.show(name);
    const chosen = new Set(toolsNamed(gateway.registry.record(name), tools).map(servedName));
    const shown = view.tools.filter((tool) => tools.length === 0 || chosen.has(tool.name));
    return { ...view, tools: await withHandlers(gateway, by.commandLine ? undefined : caller, name, shown) };
  }),
  add: operation(
    "admin",
    { name, source: sourceShape, owner: text, keepCredentials: flag },
    async ({ gateway, by }, { name, source, ...options }) => {
      const needs_login = await add(gateway, name, source, { ...options, by });
      const record = gateway.registry.record(name);
      return {
        ...gateway.registry.views.summary(name),
        skipped: record.findings.reading?.skipped ?? [],
        warnings: credentialWarnings(record, gateway.settings.current),
        needs_login,
      };
    },
  ),
  import: operation("admin", { entries, owner: text }, async ({ gateway, by }, { entries, owner }) => {
    const { importServers } = await import("../gateway/registry/import.ts");
    return { servers: await importServers(gateway.registry, entries, { by, owner }) };
  }),
  crawl: operation("admin", { names, filesOnly: flag }, async ({ gateway, caller, by }, { names, filesOnly }) => {
    const { registry } = gateway;
    const named = names.map((name) => registry.record(name).name);
    if (named.length > 0) return { servers: await refreshAll(registry, named, by), problems: [], removed: [] };
    const { servers, problems, removed } = await (await import("../crawler/crawl.ts")).crawl(gateway, { filesOnly });
    const hidden = serversHiddenFrom(gateway, caller);
    const repositories = repositoriesHiddenFrom(gateway, caller);
    return {
      servers: servers.filter(({ name }) => !hidden.has(name)),
      problems: problems.filter(({ file }) => !isAmongFiles(file, repositories)),
      removed: removed.filter((name) => !hidden.has(name)),
    };
  }),
  enable: operation(
    "owner",
    { name, choice: z.union([names, z.enum(["reads", "all"])]) },
    async ({ gateway, by }, { name, choice }) => {
      await gateway.registry.enable(name, choice, by);
      return { ...gateway.registry.views.summary(name), grants: grantsOf(gateway, name) };
    },
  ),
  disable: operation(
    "owner",
    { name, choice: z.union([names, z.literal("all")]) },
    ({ gateway, by }, { name, choice }) => ({
      change: gateway.registry.disable(name, choice, by) ?? null,
    }),
  ),
  edit: operation("admin", { name, edit: serverEdit }, ({ gateway, by }, { name, edit }) => ({
    change: gateway.registry.edit(name, edit, by) ?? null,
  })),
  editTool: operation("admin", { name, tool: name, edit: toolEdit }, ({ gateway, by }, { name, tool, edit }) => ({
    change: gateway.registry.editTool(name, tool, edit, by) ?? null,
  })),
  remove: operation("admin", { name }, ({ gateway, by }, { name }) => ({ change: gateway.registry.remove(name, by) })),
  diff: operation("owner", { name }, ({ gateway }, { name }) => gateway.registry.views.review(name)),
  decide: operation(
    "owner",
    { ...decision, verdict: z.enum(["approve", "reject", "reopen"]) },
    ({ gateway, by }, { name, verdict, ...rest }) => ({
      change: gateway.registry[verdict](name, { ...rest, by }) ?? null,
    }),
  ),
  history: operation("owner", { name, all: flag }, ({ gateway, caller }, { name, all }) => ({
    versions: gateway.registry.history(name, { withEarlierServers: all && caller.admin }),
  })),
  rollback: operation(
    "owner",
    { name, version: z.int().optional(), dryRun: flag, yes: flag },
    ({ gateway: { registry }, by }, { name, version, dryRun, yes }) =>
      registry.batch(() => {
        const { version: restores, effects, needsConsent } = registry.planRollback(name, version, by);
        const change = dryRun ? null : registry.rollback(name, restores, by, { yes });
        return { change, restores, effects, needs_yes: needsConsent };
      }),
  ),
  export: operation("admin", { names }, async ({ gateway, caller }, { names }) => {
    const { exportRegistry } = await import("../gateway/registry/as-code/export.ts");
    return exportRegistry(gateway.registry, names, serversHiddenFrom(gateway, caller));
  }),
  apply: operation(
    "admin",
    { file: registryFileShape, check: flag },
    async ({ gateway, caller, by }, { file, check }) => {
      const { applyFile } = await import("../gateway/registry/as-code/apply.ts");
      const options = { by, check, auditLog: gateway.guard.auditLog, spared: serversHiddenFrom(gateway, caller) };
      return { changes: await applyFile(gateway.registry, file, options) };
    },
  ),
  logs: operation("owner", { name, lines: z.int().min(1) }, ({ gateway }, { name, lines }) => ({
    isCommand: gateway.registry.record(name).state.source.command !== undefined,
    lines: gateway.logs.read(name, lines),
  })),
  restart: operation("owner", { name }, ({ gateway, by }, { name }) => {
    gateway.registry.restart(name, by);
    return { restarted: name };
  }),
  openCalls: operation("anyone", {}, ({ gateway, caller }) => ({ calls: gateway.guard.openCalls(caller) })),
  confirm: operation(
    "anyone",
    { id: name, decision: z.enum(["confirm", "deny"]) },
    ({ gateway, caller }, { id, decision }) => gateway.guard.decide(id, caller, decision),
  ),
};

export type OperationName = keyof typeof OPERATIONS;
export type InputOf<Name extends OperationName> = z.infer<(typeof OPERATIONS)[Name]["input"]>;
export type OutputOf<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]["run"]>>;

/** True for a server that shows its tools only after a sign-in. It is registered without them. */
async function add(gateway: Gateway, name: string, source: Source, options: AddOptions): Promise<true | undefined> {
  try {
    await gateway.registry.add(name, source, options);
    return undefined;
  } catch (error) {
    const account = accountOf(gateway.home, gateway.settings.current, { name, source });
    if (!account || asLoregateError(error).code !== "login_required") throw error;
    await (await import("../gateway/guard/credentials/authorization.ts")).checkSignIn(account);
    gateway.registry.addRead(name, source, null, options);
    return true;
  }
}

function grantsOf(gateway: Gateway, server: string): Grant[] {
  const { policy } = gateway.rules().bound;
  const grants = new Map<string, Grant>();
  for (const tool of gateway.directory.served(server)?.tools.values() ?? []) {
    const callers = whoMayCall(policy, server, tool);
    const key = [tool.access, ...callers].join(" ");
    const grant = grants.get(key) ?? { access: tool.access, callers, tools: [] };
    grant.tools.push(tool.name);
    grants.set(key, grant);
  }
  return [...grants.values()].sort((a, b) => a.access.localeCompare(b.access));
}
