import { execFile } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { EXECUTABLE, run } from "../support/cli.ts";
import { describeWith } from "../support/optional.ts";
import { git, tempFolder } from "../support/workspace.ts";
import { scriptedModel } from "./scripted-model.ts";
import { indexedPair } from "./workspace.ts";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
const CLAUDE = path.join(PROJECT, ".cache/claude-code/node_modules/.bin/claude");
const NOTE = "Rounding follows the tax office, not the bank";

/** Inherits nothing but the PATH, and can reach only the stand-in. */
function newAccount(home) {
  const [folder, bin] = [tempFolder(), tempFolder()];
  symlinkSync(EXECUTABLE, path.join(bin, "loregate"));
  const env = {
    PATH: [bin, path.dirname(process.execPath), process.env.PATH].join(path.delimiter),
    HOME: folder,
    TMPDIR: tempFolder(),
    CLAUDE_CONFIG_DIR: path.join(folder, ".claude"),
    ANTHROPIC_API_KEY: "made-up",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
    HF_HUB_OFFLINE: "1",
    LOREGATE_HOME: home,
    // The outcome must not depend on the machine's speed.
    LOREGATE_HOOK_TIMEOUT: "300",
    MCP_TIMEOUT: "300000",
  };
  const claude = async (cwd, args, turns = []) => {
    const { url, heard } = await scriptedModel(turns);
    const toStandIn = { ANTHROPIC_BASE_URL: url, HTTPS_PROXY: url, NO_PROXY: "127.0.0.1" };
    const running = promisify(execFile)(CLAUDE, args, { cwd, env: { ...env, ...toStandIn } });
    running.child.stdin.end();
    await running;
    return heard;
  };
  const allowed = "Read,Edit,EnterWorktree,Bash(loregate *),mcp__loregate,mcp__plugin_loregate_loregate";
  const converse = (cwd, turns, ...flags) =>
    claude(cwd, ["--print", "Go on.", "--permission-mode", "default", "--allowedTools", allowed, ...flags], turns);
  return { env, claude, converse };
}

const renaming = (tree) => [
  ["Read", { file_path: path.join(tree, "tax.js") }],
  ["Edit", { file_path: path.join(tree, "tax.js"), old_string: "grossPrice", new_string: "withTax" }],
  "Renamed.",
];

describeWith("Claude Code", existsSync(CLAUDE), "the real claude command", () => {
  test("is briefed in a worktree, hears of a caller elsewhere, and leaves a note for the next", async () => {
    const { home, pricing } = await indexedPair();
    const { env, converse } = newAccount(home);
    expect(await run(home, ["connect", "claude-code", "--write", "--hooks"], { env })).toMatchObject({ status: 0 });
    const tree = path.join(tempFolder(), "tree");
    git(pricing, "worktree", "add", "--detach", tree);

    const heard = await converse(tree, [
      ...renaming(tree),
      ["Bash", { command: `loregate note add "${NOTE}" --about roundCents` }],
      ["mcp__loregate__context_pack", { intent: "explain", target: "withTax" }],
      "The shop is for its own team to mend.",
    ]);
    expect(heard[0]).toContain("this repository as pricing. Used by: shop.");
    expect(heard[2]).not.toContain("shop/cart.js");
    expect(heard[3]).toContain("shop/cart.js:3: `grossPrice`");
    expect(heard[5]).toContain("function withTax");
    expect(heard).toHaveLength(6);
    expect(git(pricing, "status", "--short")).toBe("");

    const asking = ["mcp__loregate__context_pack", { intent: "explain", target: "grossPrice" }];
    const next = await converse(pricing, [asking, "Nothing to do."], "--worktree", "next");
    expect(next).toHaveLength(2);
    expect(next[0]).toContain(`pricing/tax.js#roundCents: ${NOTE}`);
    // The server answers from the worktree that Claude Code made for itself.
    expect(next[1]).toMatch(/roots\W+pricing[^}]*\.claude\/worktrees\/next/);
  });

  test("installs the plugin, whose hooks follow it into a worktree", async () => {
    const { home, pricing } = await indexedPair();
    const { claude, converse } = newAccount(home);
    await claude(pricing, ["plugin", "marketplace", "add", PROJECT]);
    await claude(pricing, ["plugin", "install", "loregate@loregate"]);
    const tree = path.join(pricing, ".claude/worktrees/tax");
    const heard = await converse(pricing, [
      ["EnterWorktree", { name: "tax" }],
      ...renaming(tree),
      ["mcp__plugin_loregate_loregate__context_pack", { intent: "explain", target: `${tree}/tax.js#withTax` }],
      "Done.",
    ]);
    expect(heard[0]).toContain("this repository as pricing");
    expect(heard[0]).toContain("loregate:loregate-tools");
    expect(heard[1]).toContain(`absolute path in ${tree}`);
    expect(heard[4]).toContain("shop/cart.js:3: `grossPrice`");
    expect(heard[5]).toContain("function withTax");
  });
});
