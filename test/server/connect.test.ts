import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { contentHash } from "../../src/base/hash.ts";
import { loregate, run } from "../support/cli.ts";
import { INITIALIZE, post, serve } from "../support/serving.ts";
import { makeHome, tempFolder, writeFiles } from "../support/workspace.ts";

/** A user whose files are all in a temporary folder. */
function newUser(files = {}, home = makeHome()) {
  const folder = writeFiles(tempFolder(), files);
  const env = {
    HOME: folder,
    USERPROFILE: folder,
    APPDATA: "",
    XDG_CONFIG_HOME: "",
    CLAUDE_CONFIG_DIR: "",
    CODEX_HOME: "",
  };
  const connect = (...args) => run(home, ["connect", ...args], { env });
  return { folder, home, connect, read: (file) => readFileSync(path.resolve(folder, file), "utf8") };
}

test.each([
  ["claude-code", "mcpServers"],
  ["claude-desktop", "mcpServers"],
  ["cursor", "mcpServers"],
  ["vscode", "servers"],
  ["codex", "mcp_servers"],
])("what is written for %s starts the server from any folder, with no PATH", async (client, section) => {
  const { folder, connect, read } = newUser(
    {},
    writeFiles(path.join(tempFolder(), "내 집's"), { "loregate.yaml": "" }),
  );
  const { file } = JSON.parse((await connect(client, "--write", "--json")).stdout);
  expect(file.startsWith(folder)).toBe(true);
  const { command, args } = (client === "codex" ? parseToml : JSON.parse)(read(file))[section].loregate;
  const input = JSON.stringify({ jsonrpc: "2.0", id: 1, ...INITIALIZE });
  const answer = execFileSync(command, args, { cwd: folder, env: { HOME: folder }, input });
  expect(JSON.parse(answer).result.serverInfo.name).toBe("loregate");
  expect(existsSync(path.join(folder, ".loregate"))).toBe(false);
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
    loregate: { command: process.execPath, env: { A: "1" } },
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
  const loregate = { command: process.execPath, tool_timeout_sec: 90, env: { A: "1" } };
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
