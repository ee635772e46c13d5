// The newer paths keep the older guarantees.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { invite } from "../../src/gateway/guard/credentials/logins.ts";
import { applyFile } from "../../src/gateway/registry/as-code/apply.ts";
import { asYaml, exportRegistry } from "../../src/gateway/registry/as-code/export.ts";
import { readRegistryFile } from "../../src/gateway/registry/as-code/file.ts";
import { callerNamed, startUpstream } from "../guard/upstream.ts";
import { tempFolder, writeFiles } from "../support/workspace.ts";
import { API, agent, by, openGateway, talking, textOf } from "./harness.ts";

const admin = { id: "human:root", admin: true };
const configure = async (home, settings) => {
  writeFiles(home, { "loregate.yaml": JSON.stringify(settings) });
  await new Promise(setImmediate);
};
const apply = ({ registry, gateway }, text) =>
  applyFile(registry, readRegistryFile(text, "/registry.yaml"), { by, auditLog: gateway.guard.auditLog });
const described = (url) => ({
  openapi: "3.0.3",
  info: { title: "Bot" },
  servers: [{ url }],
  paths: { "/me": { get: { operationId: "me", responses: {} } } },
});
function setVariable(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test("a key in a variable of the server's URL is neither shown nor exported, and cannot be moved from afar", async () => {
  const upstream = await startUpstream();
  const definition = path.join(tempFolder(), "api.json");
  writeFileSync(definition, JSON.stringify(described(`${upstream.url}/{stage}/{token}`)));
  const [staging, production] = [openGateway(), openGateway()];
  await staging.serve("bot", { kind: "openapi", definition, variables: { stage: "test", token: "typed-in" } });
  const file = asYaml(exportRegistry(staging.registry, []));
  const { source } = staging.registry.views.show("bot");
  expect(source.address).toBe(`${upstream.url}/test/[redacted:secret]`);
  expect(file + JSON.stringify(source)).not.toContain("typed-in");
  expect(() => staging.registry.edit("bot", { definition: upstream.url }, admin)).toThrow("another address");

  setVariable("BOT_TOKEN", "another-key");
  await apply(production, file);
  await production.call("bot", "me");
  expect(upstream.seen.map(({ tool }) => tool)).toEqual(["test/another-key/me"]);
  expect(JSON.stringify(production.registry.views.show("bot"))).not.toContain("another-key");
});

test("a key in one operation's own address is in no description, review or export", async () => {
  const definition = path.join(tempFolder(), "api.json");
  const write = (folder) => {
    const api = described("http://127.0.0.1:9/{token}");
    api.paths["/me"].get.servers = [{ url: `http://127.0.0.1:9/${folder}/{token}` }];
    writeFileSync(definition, JSON.stringify(api));
  };
  write("old");
  const { serve, registry } = openGateway();
  await serve("bot", { kind: "openapi", definition, variables: { token: "typed-in" } });
  write("new");
  await registry.refresh("bot", by);
  const review = JSON.stringify(registry.views.review("bot"));
  expect(review).toContain("/new/[redacted:secret]");
  expect(review + asYaml(exportRegistry(registry, []))).not.toContain("typed-in");
});

test("a definition may begin with a variable", async () => {
  const upstream = await startUpstream();
  upstream.reply = () => [200, described("/")];
  setVariable("BOT_URL", upstream.url);
  const opened = openGateway();
  const bot = { source: { kind: "openapi", definition: "${BOT_URL}/api.json" }, enabled: true };
  await apply(opened, asYaml({ servers: { bot: { ...bot, tools: { me: { enabled: true } } } } }));
  await opened.call("bot", "me");
  expect(upstream.seen.map(({ tool }) => tool)).toEqual(["api.json", "me"]);
});

test("a rollback from afar brings back no secret of the keyring, and moves no credentials of the settings", async () => {
  const { registry, home } = openGateway();
  const restore = (name) => () => registry.rollback(name, 1, admin, { yes: true });
  registry.addRead("keyed", { ...API, headers: { "X-Key": "${keyring:crm}" } }, null, { by });
  registry.edit("keyed", { headers: { "X-Key": "" } }, by);
  expect(restore("keyed")).toThrow("keyring");

  registry.addRead("moved", API, null, { by });
  registry.edit("moved", { address: "http://127.0.0.1:10" }, by);
  const moved = { grant: "client_credentials", token_url: "http://127.0.0.1:10/t", client_id: "a", client_secret: "b" };
  await configure(home, { credentials: { moved } });
  expect(restore("moved")).toThrow("another address");
  registry.remove("moved", admin);
  expect(restore("moved")).toThrow("another address");
  expect(registry.rollback("moved", undefined, admin).summary).toBe("to version 2");
});

test("the next server of a name gets no line of the last one's log, however late or wherever that was written", () => {
  const { registry, gateway } = openGateway();
  const source = talking("2025");
  registry.addRead("up", source, null, { by, owner: "ann" });
  const writeOld = gateway.logs.writerFor("up", source);
  registry.remove("up", by);
  registry.addRead("up", source, null, { by, owner: "bob" });
  writeOld("Ann's last words");
  gateway.logs.writerFor("up", source)("Bob's first words");
  return expect.poll(() => gateway.logs.read("up", 10).map(({ text }) => text)).toEqual(["Bob's first words"]);
});

test("with `confirm: true` a resource waits as a tool does, and a list does not", async () => {
  const { serve, connect, gateway } = openGateway({ policy: { servers: { up: { confirm: true } } } });
  await serve("up", talking("2025"));
  const client = await connect("up");
  await client.listResources();
  await expect(client.readResource({ uri: "note://1" })).rejects.toThrow("has to confirm");
  const person = callerNamed("human:root", true);
  gateway.guard.decide(gateway.guard.waitingCalls(person)[0].id, person, "confirm");
  expect((await client.readResource({ uri: "note://1" })).contents[0].text).toContain("A note");
});

test("a caller that has lost its right is asked nothing more", async () => {
  const { serve, call, home } = openGateway();
  await serve("up", talking("2025"));
  const ask = vi.fn(async () => {
    await configure(home, { policy: { servers: { up: { read: ["human"] } } } });
    return { question: { action: "decline" } };
  });
  const result = await call("up", "survey", {}, { ...agent("ann"), client: { capabilities: {}, tell() {}, ask } });
  expect([ask.mock.calls.length, textOf(result)]).toEqual([1, expect.stringContaining("no longer")]);
});

test("a toolset's refusal is on record", async () => {
  const { connect, gateway } = openGateway({ toolsets: { desk: ["up"] } });
  await (await connect("desk")).callTool({ name: "pay" });
  expect(await gateway.guard.auditLog.newest({}, 5)).toMatchObject([
    { server: "desk", tool: "pay", outcome: "unknown_tool" },
  ]);
});

test("a link to sign in names its caller, also where the gateway's own reading met the refusal", () => {
  const account = { home: openGateway().gateway.home, server: "up", holder: "a" };
  const { ticket } = invite(account, {});
  const danas = { ticket, caller: "human:dana", manages: true };
  expect(invite(account, { caller: callerNamed("human:dana"), owner: "dana" })).toMatchObject(danas);
  expect(invite(account, {}, "Bearer")).toMatchObject(danas);
});
