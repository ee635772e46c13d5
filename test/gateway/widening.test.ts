import { readdirSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { guarded } from "../guard/upstream.ts";
import { loregate, run } from "../support/cli.ts";
import { bearer, makeToken, post, request, serve } from "../support/serving.ts";
import { writeFiles } from "../support/workspace.ts";
import { by, local } from "./harness.ts";

async function bank(settings = {}) {
  const opened = await guarded(settings, { owner: "ann", headers: { "X-Key": "annsownkeyvalue" } });
  const { registry, directory } = opened.gateway;
  const listed = () => directory.tools(local).map(({ name }) => name);
  return { ...opened, registry, listed, source: registry.record("bank").state.source };
}

test("enabling some tools of a disabled server serves those alone, and enabling the server its whole choice", async () => {
  const { registry, listed } = await bank();
  for (const [choice, served] of [
    [[], ["balance", "statement", "pay", "refund"]],
    ["reads", ["balance", "statement"]],
    [["balance"], ["balance"]],
  ]) {
    registry.disable("bank", [], by);
    await registry.enable("bank", choice, by);
    expect(listed()).toEqual(served);
  }
});

describe("a rollback that widens access", () => {
  async function handedOver() {
    const opened = await bank();
    opened.registry.disable("bank", ["pay"], by);
    opened.registry.edit("bank", { owner: "bob", headers: { "X-Key": "bobsownkeyvalue" } }, by);
    return opened;
  }

  test("is shown, without the key, and made only with --yes", async () => {
    const { home, registry, listed } = await handedOver();
    const shown = /makes ann its owner.*headers.*enables the write tool pay/s;
    const dry = await loregate(home, "registry", "rollback", "bank", "2", "--dry-run");
    const refused = await run(home, ["registry", "rollback", "bank", "2"]);
    expect([dry, refused.status, refused.stderr]).toEqual([
      expect.stringMatching(shown),
      1,
      expect.stringMatching(shown),
    ]);
    expect(dry + refused.stderr).not.toContain("keyvalue");
    expect(registry.record("bank").version).toBe(4);
    expect(await loregate(home, "registry", "rollback", "bank", "2", "--yes")).toMatch(shown);
    expect(listed()).toContain("pay");
  });

  test("needs a yes over HTTP too, and an admin where it restores an owner or a key", async () => {
    const { home, registry } = await handedOver();
    const { url } = await serve(home);
    const [bob, admin] = [makeToken(home, "bob", "human"), makeToken(home, "root", "human", true)].map(bearer);
    const send = async (headers, yes) =>
      (await post(`${url}/api/registry/bank/rollback`, JSON.stringify({ version: 2, seen: 4, yes }), headers)).json();
    expect((await send(bob, true)).error.code).toBe("forbidden");
    expect((await send(admin)).error.code).toBe("widens_access");
    const effects = (await request(`${url}/api/registry/bank/versions/2`, { headers: admin })).json();
    expect(effects).toContainEqual({ text: "enables the write tool pay", widens: true });
    await send(admin, true);
    expect(registry.record("bank").state.owner).toBe("ann");
  });
});

describe("a removed server's name, used again", () => {
  test("gives the new owner no log, history, key or waiting call, and all is still there for the admin", async () => {
    const { home, registry, call, source } = await bank({
      policy: { servers: { bank: { tools: { pay: { confirm: true } } } } },
    });
    await call("balance", { note: "annsbusiness" });
    expect((await call("pay", { note: "annsbusiness" })).code).toBe("confirmation_required");
    registry.remove("bank", by);
    await registry.add("bank", { ...source, headers: {} }, { by, owner: "bob" });
    await registry.enable("bank", "all", by);
    await call("balance", { note: "bobsbusiness" });

    const { url } = await serve(home);
    const headers = bearer(makeToken(home, "bob", "human"));
    const get = (route) => request(`${url}/api/${route}`, { headers });
    for (const route of ["audit", "audit?server=bank"]) {
      expect((await get(route)).text.match(/\w+business/g)).toEqual(["bobsbusiness"]);
    }
    expect((await get("waiting")).json()).toEqual([]);
    expect((await get("registry/bank")).json().managed.history.map(({ version }) => version)).toEqual([5, 4]);
    const restoring = JSON.stringify({ version: 2, seen: 5, yes: true });
    expect((await post(`${url}/api/registry/bank/rollback`, restoring, headers)).status).toBe(404);

    expect(await loregate(home, "audit", "--json")).toContain("annsbusiness");
    expect(JSON.parse(await loregate(home, "registry", "history", "bank", "--all", "--json")).versions).toHaveLength(5);
    registry.remove("bank", by);
    registry.rollback("bank", 2, by, { yes: true });
    expect(registry.record("bank").state).toMatchObject({ owner: "ann", source });
    expect(
      (await request(`${url}/api/audit`, { headers: bearer(makeToken(home, "ann", "human")) })).text,
    ).not.toContain("bobs");
  });

  test("does not get its OAuth credentials or its sign-in unasked", async () => {
    const { home, registry, configure, source, upstream } = await bank();
    configure({ credentials: { bank: { grant: "authorization_code", issuer: upstream.url, client_id: "ann" } } });
    writeFiles(home, { "state/logins/bank.json": "{}" });
    const logins = () => readdirSync(path.join(home, "state/logins"));
    const add = async (options) => {
      await new Promise(setImmediate);
      return registry.add("bank", source, { by, reading: null, ...options });
    };
    registry.remove("bank", by);
    await expect(add({ owner: "bob" })).rejects.toThrow("credentials.bank");
    await add({ owner: "bob", keepCredentials: true });
    expect(logins()).toEqual(["bank.json"]);
    registry.remove("bank", by);
    configure({});
    await add({ owner: "cleo" });
    expect(logins()).toEqual(["bank.v5.json"]);
  });
});
