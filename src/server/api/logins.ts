import type { LoginRow } from "../../api/logins.ts";
import type { Caller } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import {
  type Account,
  accountOf,
  forgetLogin,
  readInvitation,
  readLogin,
} from "../../gateway/guard/credentials/login-store.ts";
import { invite, linkFor } from "../../gateway/guard/credentials/logins.ts";
import type { ServerRecord } from "../../gateway/registry/state.ts";
import { managedBy } from "../hidden-servers.ts";
import type { App, Services } from "../http/context.ts";

/** A caller's own sign-ins to upstreams. */
export function loginRoutes(app: App, { home, settings, gateway }: Services): void {
  const { registry, directory } = gateway;

  function accountIn({ name, state }: ServerRecord, caller: Caller, manages = managedBy(gateway, caller)) {
    const served = directory.served(name);
    const isKnown = manages(name, state.owner) || (served && directory.callable({ caller }, served).length > 0);
    return isKnown && state.trusted
      ? accountOf(home, settings.current, { name, source: state.source }, caller)
      : undefined;
  }

  function ownAccount(server: string, caller: Caller): { account: Account; owner?: string } {
    const record = registry.find(server);
    const account = record && accountIn(record, caller);
    if (account && !account.settings?.shared) return { account, owner: record.state.owner };
    const hint = "A sign-in that all callers share is made with `loregate registry login`, where loregate runs.";
    throw new LoregateError("not_found", `${caller.id} can have no sign-in of their own to ${server}.`, hint);
  }

  function rowOf(record: ServerRecord, account: Account | undefined): LoginRow[] {
    const login = account && readLogin(account);
    const homes = account && accountOf(home, settings.current, { name: record.name, source: record.state.source });
    // Many MCP servers never ask for a sign-in.
    const isAsked =
      homes && (login ?? homes.settings ?? readLogin(homes) ?? readInvitation(homes) ?? readInvitation(account));
    if (!isAsked) return [];
    const own = login && (login.refreshToken || login.renewAt > Date.now()) ? "signed_in" : "signed_out";
    return [{ server: record.name, state: account.settings?.shared ? "shared" : own, scopes: login?.scopes ?? [] }];
  }

  app.get("/api/logins", (c) => {
    const caller = c.get("caller");
    const manages = managedBy(gateway, caller);
    return c.json({
      logins: registry.records().flatMap((record) => rowOf(record, accountIn(record, caller, manages))),
    });
  });
  app.post("/api/logins/:server", (c) => {
    const caller = c.get("caller");
    const { account, owner } = ownAccount(c.req.param("server"), caller);
    return c.json({ url: linkFor(account, caller, invite(account, { caller, owner })) });
  });
  app.delete("/api/logins/:server", (c) => {
    forgetLogin(ownAccount(c.req.param("server"), c.get("caller")).account);
    return c.json({});
  });
}
