import { manages } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import { listOf, objectOf } from "../../base/json-values.ts";
import { own } from "../../gateway/guard/policy.ts";
import { noSuchServer } from "../../gateway/registry/rules.ts";
import { serversHiddenFrom } from "../hidden-servers.ts";
import { readJson } from "../http/body.ts";
import type { App, Services } from "../http/context.ts";
import type { Operation } from "../registry-operations.ts";
import { parsed, refusal } from "./access.ts";

/** What the `registry` commands ask with `--url`. */
export function operationRoutes(app: App, { gateway, settings }: Services): void {
  app.post("/api/registry-operations/:operation", async (c) => {
    const caller = c.get("caller");
    const { OPERATIONS } = await import("../registry-operations.ts");
    const operation = own<Operation<unknown, unknown>>(OPERATIONS, c.req.param("operation"));
    if (!operation)
      throw new LoregateError(
        "not_found",
        "This loregate has no such command.",
        "Use the same release on both machines.",
      );
    const body = await readJson(c, settings.current.limits);
    const owner =
      operation.open === "owner" ? gateway.registry.find(String(objectOf(body).name))?.state.owner : undefined;
    if (operation.open !== "anyone" && !manages(caller, owner)) {
      const who =
        operation.open === "owner" ? "an admin's token, or that of a human who owns the server" : "an admin's token";
      throw refusal(caller, "run this registry command", who);
    }
    const hidden = serversHiddenFrom(gateway, caller);
    const { name, names, entries, file } = objectOf(body);
    const imported = listOf(entries).map((entry) => objectOf(entry).name);
    for (const named of [name, ...listOf(names), ...imported, ...Object.keys(objectOf(objectOf(file).servers))])
      if (hidden.has(String(named))) throw noSuchServer(String(named), []);
    const by = { id: caller.id, admin: caller.admin };
    return c.json<object>(objectOf(await operation.run({ gateway, caller, by }, parsed(operation.input, body))));
  });
}
