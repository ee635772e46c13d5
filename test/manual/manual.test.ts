import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { parseSettings } from "../../src/base/settings/load.ts";
import { buildProgram } from "../../src/cli/program.ts";
import { call, loregate, run } from "../support/cli.ts";
import { makeHome, makeRepo, tempFolder } from "../support/workspace.ts";
import { blocksOf, commandsIn, PAGES, PROJECT, textOf } from "./pages.ts";

async function parseWithoutRunning(args) {
  const program = await buildProgram();
  const disarm = (command) => {
    command.configureOutput({ writeErr: () => {} });
    if (command.commands.length === 0) command.action(() => {});
    command.commands.forEach(disarm);
  };
  disarm(program);
  await program.parseAsync(args, { from: "user" });
}

const anchorsOf = (page) =>
  [...textOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every command in the manual is one that the program accepts", async () => {
  const commands = PAGES.flatMap((page) => blocksOf(page, "sh")).flatMap(commandsIn);
  expect(commands.length).toBeGreaterThan(20);
  for (const args of commands) await expect(parseWithoutRunning(args), args.join(" ")).resolves.toBeUndefined();
  await expect(parseWithoutRunning(["index", "--no-such-flag"])).rejects.toThrow();
});

test("every example of settings is valid", () => {
  const blocks = PAGES.flatMap((page) => blocksOf(page, "yaml").map((block) => [page, block]));
  expect(blocks.length).toBeGreaterThan(3);
  onTestFinished(() => vi.unstubAllEnvs());
  for (const [page, block] of blocks) {
    for (const [, name] of block.matchAll(/\$\{(\w+)\}/g)) vi.stubEnv(name, "value");
    expect(() => parseSettings(block, page)).not.toThrow();
  }
});

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const prose = textOf(page).replace(/```.*?```|`[^`\n]*`/gs, "");
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const target = path.resolve(PROJECT, path.dirname(page), file || path.basename(page));
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

describe("run as written", () => {
  test("the README's first commands index a folder and connect Claude Code", async () => {
    const [home, user] = [makeHome(), tempFolder()];
    makeRepo("shop", { "cart.py": "def total():\n    pass\n" }, path.join(user, "projects"));
    const env = { HOME: user, USERPROFILE: user, CLAUDE_CONFIG_DIR: user };
    for (const args of commandsIn(blocksOf("README.md", "sh")[0].replaceAll("&&", "\n"))) {
      const expanded = args.map((word) => word.replace(/^~/, user));
      expect(await run(home, expanded, { env })).toMatchObject({ status: 0 });
    }
    expect(JSON.parse(readFileSync(path.join(user, ".claude.json"), "utf8")).mcpServers.loregate.args).toContain(home);
    expect((await call(home, "graph_get_symbol", { target: "total" })).symbols[0].at).toBe("shop/cart.py:1-2");
  });

  test("the walk from an API to a call prints what the manual shows", async () => {
    const api = spawn(process.execPath, [path.join(PROJECT, "examples/shop-api.mjs"), "0"]);
    onTestFinished(() => api.kill());
    const url = String((await once(api.stdout, "data"))[0]).trim();
    const home = makeHome();
    const steps = blocksOf("docs/gateway.md", "console").flatMap((block) => block.split(/^\$ /m).slice(1));
    expect(steps.length).toBeGreaterThan(3);
    const anyTag = (text) => text.replace(/:[a-z]{12}\]/g, ":TAG]");
    for (const step of steps) {
      const [line, ...shown] = step.replace("http://127.0.0.1:8191", url).split("\n");
      expect(anyTag(await loregate(home, ...commandsIn(line)[0]))).toContain(anyTag(shown.join("\n").trim()));
    }
  });
});

test("the project's own page and decision records are served, and name what exists", async () => {
  const home = makeHome({
    repos: [{ path: PROJECT, name: "loregate" }],
    exclude: ["/test/", "/scripts/", "/src/web/", "package-lock.json"],
  });
  await loregate(home, "index");
  const page = await call(home, "wiki_get_module", { module_id: "loregate", depth: "full" });
  expect(page.content).toContain("## Pitfalls");
  expect(page.adr_refs).toContain("001-one-sqlite-index.md");
  const { decisions } = await call(home, "wiki_get_decisions", { target: "loregate/src/base/tokens.ts" });
  expect(decisions[0]).toMatchObject({
    title: "Tokens are counted from a table made at build time",
    status: "accepted",
  });
  expect(await run(home, ["wiki", "verify", "--check"])).toMatchObject({ status: 0 });
});
