import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { afterEach, beforeAll, expect, test } from "vitest";
import { countTokens } from "../../src/base/tokens.ts";
import { DIALECTS } from "../../src/server/hooks/dialects.ts";
import { EXECUTABLE, run } from "../support/cli.ts";
import { commitAll, git, makeHome, makeRepo, tempFolder, writeFiles } from "../support/workspace.ts";
import { indexedPair, TAX } from "./workspace.ts";

const RENAMED = TAX.replace("grossPrice", "withTax");
const env = { TMPDIR: tempFolder() };
let home;
let pricing;
let shop;
let first;

beforeAll(async () => {
  ({ home, pricing, shop } = await indexedPair());
  first = git(pricing, "rev-parse", "HEAD");
});
afterEach(() => git(pricing, "reset", "--hard", first));

/** Sends one conversation's events with no limit of time, so that an error shows. */
function conversation(cwd = pricing, client = "claude-code", common = { session_id: randomUUID(), cwd }) {
  return async (hook_event_name, more = {}) => {
    const input = JSON.stringify({ ...common, hook_event_name, ...more });
    const { status, stdout, stderr } = await run(home, ["hook", client, "--timeout", "0"], { input, env });
    expect([status, stderr]).toEqual([0, ""]);
    return stdout ? JSON.parse(stdout) : undefined;
  };
}

test("the opening names the repository, its neighbours and as many notes as fit in 300 tokens", async () => {
  const note = (number) =>
    `---\nabout: total\n---\n\nFact ${number}: ${"the total is never rounded here. ".repeat(number)}`;
  const notes = [1, 2, 3, 4, 5, 6, 40].map((number) => [`wiki-output/private/shop/_notes/${number}.md`, note(number)]);
  writeFiles(home, Object.fromEntries(notes));
  const context = (await conversation(shop)("SessionStart")).hookSpecificOutput.additionalContext;
  expect(context).toMatch(
    /as shop\. Uses: pricing\.\n.*context_pack.*\n.*note add.*\n.* of 7.*\n- shop\/cart.js#total: Fact 1/,
  );
  expect(countTokens(context)).toBeLessThanOrEqual(300);
  expect(await conversation(makeRepo("other", { "a.py": "" }))("SessionStart")).toBeUndefined();
});

test("the agent hears once of what it broke, committed or not, and not of what was broken before", async () => {
  const send = conversation();
  writeFiles(pricing, { "tax.js": RENAMED, "draft.js": "export const draft = 1;\n" });
  const objects = git(pricing, "count-objects");
  await send("SessionStart");
  expect(await send("Stop")).toBeUndefined();
  expect(git(pricing, "count-objects")).toBe(objects);
  commitAll(writeFiles(pricing, { "tax.js": RENAMED.replace("roundCents", "toCents") }));
  expect(await send("Stop", { stop_hook_active: true })).toBeUndefined();
  const { decision, reason } = await send("Stop");
  expect(decision).toBe("block");
  expect(reason).toMatch(/\nshop\/cart.js:4: `roundCents`/);
  expect(reason).toContain(`shop is ${shop}`);
  expect(reason).not.toContain("grossPrice");
  expect(await send("Stop")).toBeUndefined();
});

test("edits between turns, those of another conversation and a switch of branch are not the agent's", async () => {
  const send = conversation();
  await send("UserPromptSubmit");
  writeFiles(pricing, { "tax.js": RENAMED });
  await send("UserPromptSubmit");
  expect(await send("Stop")).toBeUndefined();

  await conversation()("PreToolUse", { tool_input: { file_path: path.join(pricing, "tax.js") } });
  commitAll(writeFiles(pricing, { "tax.js": RENAMED.replace("roundCents", "toCents") }));
  expect(await send("Stop")).toBeUndefined();

  const theirs = git(pricing, "rev-parse", "HEAD");
  git(pricing, "reset", "--hard", first);
  await send("UserPromptSubmit");
  git(pricing, "merge", theirs);
  expect(await send("Stop")).toBeUndefined();
});

test("an edit in another repository is checked, also after the user has cut the turn short", async () => {
  const send = conversation(shop);
  expect(await send("PreToolUse", { tool_input: { file_path: path.join(pricing, "tax.js") } })).toBeUndefined();
  writeFiles(pricing, { "tax.js": null });
  await send("UserPromptSubmit");
  expect((await send("Stop")).reason).toContain("shop/cart.js:");
});

test("a worktree that is made during the turn is checked from its start", async () => {
  const send = conversation();
  await send("UserPromptSubmit");
  const tree = path.join(tempFolder(), "tree");
  git(pricing, "worktree", "add", "--detach", tree);
  commitAll(writeFiles(tree, { "tax.js": RENAMED }));
  expect((await send("Stop", { cwd: tree })).reason).toContain("shop/cart.js:3");
});

const opening = expect.stringContaining("as pricing. Used by: shop.");
const told = { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: opening } };
const reason = expect.stringContaining("shop/cart.js:3");

test.each([
  ["codex", "SessionStart", told, "Stop", { decision: "block", reason }],
  ["gemini", "SessionStart", told, "AfterAgent", { decision: "deny", reason }],
  [
    "vscode",
    "SessionStart",
    told,
    "Stop",
    { hookSpecificOutput: { hookEventName: "Stop", decision: "block", reason } },
  ],
  ["cursor", "sessionStart", { additional_context: opening }, "stop", { followup_message: reason }],
])("%s is answered in its own format", async (client, start, started, stop, stopped) => {
  const cursor = { conversation_id: "c", workspace_roots: [pricing], status: "completed", loop_count: 0 };
  const send = conversation(pricing, client, client === "cursor" ? cursor : undefined);
  expect(await send(start)).toEqual(started);
  writeFiles(pricing, { "tax.js": RENAMED });
  expect(await send(stop)).toEqual(stopped);
});

test("bad input, broken settings and a lack of time all end in silence", async () => {
  const silence = { status: 0, stdout: "", stderr: "" };
  const input = JSON.stringify({ hook_event_name: "SessionStart", cwd: pricing });
  const patient = ["hook", "claude-code", "--timeout", "100"];
  expect((await run(home, patient, { input, env })).stdout).toContain("pricing");
  expect(await run(home, patient, { input: "{" })).toEqual(silence);
  expect(await run(makeHome({ repos: 3 }), patient, { input })).toEqual(silence);
  // Its input is never closed, so only the limit can end it.
  const child = spawn(process.execPath, [EXECUTABLE, "--home", home, "hook", "claude-code"]);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  expect({ status, stdout, stderr }).toEqual(silence);
});

test("the plugin has the hooks that `connect` installs", () => {
  const { hooks } = JSON.parse(
    readFileSync(new URL("../../skills/.claude-plugin/plugin.json", import.meta.url), "utf8"),
  );
  const { events, item } = DIALECTS["claude-code"];
  const expected = Object.entries(events).map(([event, { matcher }]) => [
    event,
    [item("loregate hook claude-code || true", matcher)],
  ]);
  expect(hooks).toEqual(Object.fromEntries(expected));
});
