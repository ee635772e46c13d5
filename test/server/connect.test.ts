import { execFileSync } from "node:child_process";
import { constants, copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, onTestFinished, test, vi } from "vitest";
import { contentHash } from "../../src/base/hash.ts";
import { CLIENTS } from "../../src/server/clients/clients.ts";
import { APPEND, removeAt, setAt, valueAt } from "../../src/server/clients/json-text.ts";
import { EXECUTABLE, loregate, run } from "../support/cli.ts";
import { INITIALIZE, post, serve } from "../support/serving.ts";
import { newUser } from "../support/user.ts";
import { makeRepo, tempFolder, writeFiles } from "../support/workspace.ts";

test.each([
  ["claude-code", "mcpServers"],
  ["claude-desktop", "mcpServers"],
  ["cursor", "mcpServers"],
  ["vscode", "servers"],
  ["codex", "mcp_servers"],
  ["gemini", "mcpServers"],
  ["opencode", "mcp"],
  ["zed", "context_servers"],
])("what is written for %s starts the server from any folder, with no PATH", async (client, section) => {
  const { folder, connect, read } = newUser(
    {},
    writeFiles(path.join(tempFolder(), "내 집's"), { "loregate.yaml": "" }),
  );
  const { file } = JSON.parse((await connect(client, "--write", "--json")).stdout);
  expect(file.startsWith(folder)).toBe(true);
  const entry = (client === "codex" ? parseToml : JSON.parse)(read(file))[section].loregate;
  const [command, ...args] = [entry.command, entry.args ?? []].flat();
  const input = JSON.stringify({ jsonrpc: "2.0", id: 1, ...INITIALIZE });
  const answer = execFileSync(command, args, { cwd: folder, env: { HOME: folder }, input });
  expect(JSON.parse(answer).result.serverInfo.name).toBe("loregate");
  expect(existsSync(path.join(folder, ".loregate"))).toBe(false);
});

test.each([
  ["cursor", "mcpServers", "workspaceFolder"],
  ["vscode", "servers", "cwd"],
])("the entry of %s tells the server which project is open", async (client, section, variable) => {
  const { home, connect } = newUser();
  const [[name, value]] = Object.entries(JSON.parse((await connect(client)).stdout)[section].loregate.env);
  const project = makeRepo("open", { "a.py": "" });
  const env = { [name]: value.replace(`\${${variable}}`, project) };
  expect((await run(home, ["call", "wiki_list_modules", "{}"], { env })).stdout).toContain(`loregate index ${project}`);
});

test("without --write it only prints", async () => {
  const { folder, connect } = newUser();
  expect((await connect("claude-code")).stdout).toMatch(/^claude mcp add --scope user loregate -- .* stdio --home /);
  expect(existsSync(path.join(folder, ".claude.json"))).toBe(false);
});

test("JSON keeps its comments, line ends, other servers and the user's own keys", async () => {
  const before =
    '\ufeff{\r\n\t// mine\r\n\t"mcpServers": {\r\n\t\t"other": { "command": "x" },\r\n\t\t"loregate": { "command": "old", "env": { "A": "1" } },\r\n\t},\r\n}\r\n';
  const { connect, read } = newUser({ ".cursor/mcp.json": before });
  await connect("cursor", "--write");
  const after = read(".cursor/mcp.json");
  expect(after).toContain("\t// mine\r\n");
  expect(after).not.toMatch(/[^\r]\n/);
  expect(parseJsonc(after).mcpServers).toMatchObject({
    other: { command: "x" },
    loregate: { command: expect.stringMatching(/node(.exe)?$/), env: { A: "1" } },
  });
  await connect("cursor", "--write");
  expect(read(".cursor/mcp.json")).toBe(after);
});

test("TOML keeps its comments, other tables and the user's own keys", async () => {
  const before =
    '# mine\nmodel = "m"\n\n[mcp_servers.loregate]\ncommand = "old"\ntool_timeout_sec = 90\n\n[mcp_servers.loregate.env]\nA = "1"\n\n# theirs\n[mcp_servers.other]\ncommand = "x"\n';
  const { connect, read } = newUser({ ".codex/config.toml": before });
  await connect("codex", "--write");
  const after = read(".codex/config.toml");
  expect(after).toMatch(/^# mine\n[\s\S]*# theirs\n\[mcp_servers.other\]/);
  const loregate = { command: expect.stringMatching(/node(.exe)?$/), tool_timeout_sec: 90, env: { A: "1" } };
  expect(parseToml(after)).toMatchObject({ model: "m", mcp_servers: { other: { command: "x" }, loregate } });
  await connect("codex", "--write");
  expect(read(".codex/config.toml")).toBe(after);
});

test("a broken file is named with its line and left as it is, and no token stays behind", async () => {
  const { home, connect, read } = newUser({ ".claude.json": '{\n"a": 1\n"b": 2}' });
  const result = await connect("claude-code", "--write", "--url", "http://localhost:8190");
  expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/\.claude\.json.*line 3/) });
  expect(read(".claude.json")).toBe('{\n"a": 1\n"b": 2}');
  expect(JSON.parse(await loregate(home, "token", "list", "--json")).tokens).toEqual([]);
});

test("with --url, each set-up has a new agent token that the server takes", async () => {
  const { home, connect } = newUser();
  const { url } = await serve(home);
  for (const [address, flags, route, name] of [
    [url, [], "/mcp", "cursor"],
    [`${url}/mcp/`, ["--server", "omni", "--read-only"], "/omni/mcp?access=read", "cursor-2"],
  ]) {
    const [entry] = Object.values(JSON.parse((await connect("cursor", "--url", address, ...flags)).stdout).mcpServers);
    expect(entry.url).toBe(url + route);
    expect((await post(entry.url, INITIALIZE, entry.headers)).status).toBe(200);
    expect((await (await fetch(`${url}/api/session`, { headers: entry.headers })).json()).caller.id).toBe(
      `agent:${name}`,
    );
  }
});

test.each([
  ["cursor", ".cursor/mcp.json"],
  ["codex", ".codex/config.toml"],
])("a read-only entry of %s stays so until that is lifted by name", async (client, file) => {
  const { connect, read } = newUser();
  const write = (...flags) => connect(client, "--write", "--server", "omni", ...flags);
  await write("--read-only");
  await write("--url", "http://127.0.0.1:9", "--token", "lgt_x");
  expect(read(file)).toContain("/omni/mcp?access=read");
  expect((await write()).stderr).toContain("stays read-only");
  expect(read(file)).toContain("--read-only");
  await write("--no-read-only");
  expect(read(file)).not.toContain("--read-only");
});

test("an edited skill is kept, and one that is only old is updated", async () => {
  const file = ".cursor/skills/loregate-tools/SKILL.md";
  const { folder, connect, read } = newUser({
    [file]: "An older skill.",
    ".cursor/skills/loregate-tools/.installed": contentHash("An older skill."),
  });
  await connect("cursor", "--skill");
  expect(read(file)).toContain("loregate mcp");
  const edited = `${read(file)}Never call billing.\n`;
  writeFiles(folder, { [file]: edited });
  expect((await connect("cursor", "--skill")).stderr).toContain("Kept");
  expect(read(file)).toBe(edited);
});

const filesOf = ({ folder, read }) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(path.join(folder, name)).isFile())
      .map((name) => [name, read(name)]),
  );

test("with no client named, those that are installed are connected, and `disconnect` leaves their files as they were", async () => {
  const before = {
    ".claude.json": '{"mcpServers":{ },"numStartups":3}',
    ".claude/settings.json":
      '\ufeff{\r\n\t"hooks": {\r\n\t\t"Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] } // mine\r\n\t\t],\r\n\t\t"SessionStart": [],\r\n\t},\r\n}',
    ".codex/config.toml": '# mine\nmodel = "m"',
    ".cursor/argv.json": "{}",
    ".gemini/settings.json": "// Nothing yet\n\n",
    ".config/opencode/opencode.jsonc": '{ "mcp": { "servers": { "loregate-docs": { "command": ["x"] } } } }\n',
  };
  const user = newUser(before);
  const { connect, disconnect, read } = user;
  const { clients } = JSON.parse((await connect("--write", "--hooks", "--skill", "--json")).stdout);
  expect(clients.map(({ client }) => client)).toEqual(["claude-code", "cursor", "codex", "gemini", "opencode"]);
  const { hooks } = parseJsonc(read(".claude/settings.json"));
  expect(hooks.Stop.map((item) => item.hooks[0].command)).toEqual([
    "say done",
    expect.stringContaining("hook claude-code"),
  ]);
  expect(JSON.parse(read(".cursor/hooks.json"))).toMatchObject({ version: 1, hooks: { stop: [{}] } });
  expect(Object.keys(parseJsonc(read(".gemini/settings.json")))).toEqual(["mcpServers", "hooks"]);
  expect(JSON.parse(read(".config/opencode/opencode.jsonc")).mcp.servers.loregate.type).toBe("local");

  const connected = filesOf(user);
  await connect("--write", "--hooks");
  await connect("--write", "--server", "omni");
  await disconnect("--server", "omni");
  expect(filesOf(user)).toEqual(connected);
  expect(await disconnect()).toMatchObject({ status: 0 });
  expect(filesOf(user)).toEqual(before);
});

test("what is added to JSON, however that is laid out, can be taken out to the byte", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " // a, b\n", " /* , */ ");
  const list = (open, close, members) =>
    fc
      .tuple(gap, fc.subarray(members), gap, gap, fc.boolean())
      .map(
        ([first, some, between, last, isTrailing]) =>
          open + first + some.join(`,${between}`) + (isTrailing && some.length > 0 ? "," : "") + last + close,
      );
  const settings = list("[", "]", ["1", '"//"'])
    .chain((stop) => list("{", "}", [`"Stop":${stop}`, '"b": 2']))
    .chain((hooks) => list("{", "}", ['"a": {}', `"hooks": ${hooks}`]));
  const property = fc.property(fc.oneof(settings, gap), (text) => {
    const empties = {};
    const added = setAt(text, ["hooks", "Stop", APPEND], { ours: true }, empties);
    const earlier = valueAt(text, ["hooks", "Stop"]) ?? [];
    expect(valueAt(added, ["hooks", "Stop"])).toEqual([...earlier, { ours: true }]);
    expect(removeAt(added, ["hooks", "Stop", earlier.length], empties)).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a broken file of hooks leaves the entry unwritten too, and holds up no other client", async () => {
  const { folder, connect } = newUser({ ".claude/settings.json": '{"hooks": {"Stop": {}}}', ".cursor/mcp.json": "" });
  expect(await connect("--write", "--hooks")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"Stop" is not a list'),
    stdout: expect.stringContaining("Cursor"),
  });
  expect(existsSync(path.join(folder, ".claude.json"))).toBe(false);
});

test("the entry survives Homebrew's upgrade of Node, and `doctor` finds one that is dead", async () => {
  const { folder, home, env, read, doctor, connect } = newUser();
  const [node, link] = ["Cellar/node/20.20.2/bin/node", "opt/node"].map((name) => path.join(folder, name));
  for (const file of [node, link]) mkdirSync(path.dirname(file), { recursive: true });
  copyFileSync(process.execPath, node, constants.COPYFILE_FICLONE);
  symlinkSync("../Cellar/node/20.20.2", link);
  const libraries = { LD_LIBRARY_PATH: path.join(process.execPath, "../../lib") };
  execFileSync(node, [EXECUTABLE, "--home", home, "connect", "cursor", "--write", "--hooks"], {
    env: { ...env, ...libraries },
  });
  expect(JSON.parse(read(".cursor/mcp.json")).mcpServers.loregate).toMatchObject({
    command: path.join(link, "bin/node"),
    env: { LOREGATE_PROJECT_DIR: `\${workspaceFolder}` },
  });

  rmSync(link);
  const { status, stdout } = await doctor();
  expect(status).toBe(1);
  expect(stdout.match(/FAIL {2}cursor: .*opt\/node\/bin\/node does not exist/g)).toHaveLength(2);
  await connect("cursor", "--write");
  expect(await doctor()).toMatchObject({ status: 0, stdout: expect.stringContaining("ok    cursor: the hooks") });
});

test("on Windows, the packaged Claude Desktop gets its own copy of the file", () => {
  const file = "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json";
  const local = writeFiles(tempFolder(), { [file]: "{}" });
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  vi.stubEnv("LOCALAPPDATA", local);
  onTestFinished(() => {
    platform.mockRestore();
    vi.unstubAllEnvs();
  });
  expect(CLIENTS["claude-desktop"].file()).toBe(path.join(local, file));
});
