import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { verifyWiki } from "../../src/wiki/verifying/verify.ts";
import { writeWiki } from "../../src/wiki/writing/write.ts";
import { loregate, run } from "../support/cli.ts";
import { indexed } from "../support/knowledge.ts";
import { agreeable, STAND_IN_KEY, startModels } from "../support/model-stand-in.mjs";
import { writeFiles } from "../support/workspace.ts";
import { pageFile, pagesOf, runOn, STORE } from "./workspace.ts";

const models = await startModels(agreeable);
afterAll(() => models.close());
beforeEach(() => void Object.assign(models, { answer: agreeable, calls: [] }));

const MONEY = "store/store/money";
const ROUNDING = "store/money/rounding.py";
const ollama = (model) => ({ url: models.url, model });
const claude = (model) => ({ provider: "anthropic", url: models.url, api_key: STAND_IN_KEY, model });
const ALL = { local: ollama("qwen3"), haiku: claude("claude-haiku-5-5"), sonnet: claude("claude-sonnet-5-6") };
const claimOf = ({ prompt }) => JSON.parse(/^Claim: (.*)$/m.exec(prompt)?.[1] ?? '""');
const verdict = (finding) => ({ reason: "The code says so.", spans: [1], finding });

/** A home in which the page of MONEY is written, with a claim on each of its two functions. */
async function written(verifiers) {
  const { home, roots, ask } = await indexed({ store: STORE }, { writer: ollama("gemma4"), verifiers });
  await writeWiki(runOn(home), { modules: [MONEY] });
  models.calls.length = 0;
  const page = (depth = "full") => ask("wiki_get_module", { module_id: MONEY, depth });
  const tier = async (depth) => (await page(depth)).meta.verification_tier;
  return { home, root: roots.store, page, tier, verify: () => verifyWiki(runOn(home)) };
}

test("light verifiers see every claim, the strong one the lead, and nobody sees one twice", async () => {
  const { home, page, tier, verify } = await written(ALL);
  await verify();
  expect(models.calls.map(({ model }) => model).join(" ")).toBe(
    "qwen3 qwen3 claude-haiku-5-5 claude-haiku-5-5 claude-sonnet-5-6",
  );
  expect(models.calls[0].spans).toEqual([
    { number: 1, file: `store/${ROUNDING}`, text: STORE[ROUNDING].split("\n\n")[0] },
  ]);
  expect([await tier("summary"), await tier(), (await page()).meta.claude_verified]).toEqual(["sonnet", "haiku", true]);

  rmSync(path.join(home, "cache"), { recursive: true });
  expect(await loregate(home, "wiki", "verify")).toContain("2 claims on 1 page: 1 sonnet, 1 haiku, 0 local, 0 none.");
  expect(models.calls).toHaveLength(5);
  expect(JSON.parse(await loregate(home, "status", "--json")).claims.tiers).toEqual({
    none: 0,
    local: 0,
    haiku: 1,
    sonnet: 1,
  });
});

test("a verdict holds when its lines move, and lapses on the next answer when they change", async () => {
  const { home, root, page, tier, verify } = await written({ local: ALL.local });
  await verify();
  writeFiles(root, { [ROUNDING]: `# A comment.\n\n${STORE[ROUNDING]}`.replaceAll("\n", "\r\n") });
  expect(await page()).toMatchObject({
    content: expect.stringContaining("rounding.py:3-5`"),
    meta: { verification_tier: "local" },
  });
  writeFiles(root, { [ROUNDING]: null, "store/money/cents.py": STORE[ROUNDING] });
  await loregate(home, "wiki", "verify", "--check");
  expect(await page()).toMatchObject({
    content: expect.stringContaining("cents.py:1-3`"),
    meta: { verification_tier: "local" },
  });

  writeFiles(root, { "store/money/cents.py": STORE[ROUNDING].replace("str(amount)", "repr(amount)") });
  expect([await tier("summary"), await tier()]).toEqual(["local", "none"]);
  expect((await page()).meta.notes).toEqual([expect.stringContaining("older than its code")]);
  const { status, stdout } = await run(home, ["wiki", "verify", "--check"]);
  expect([status, models.calls.length]).toEqual([1, 2]);
  expect(stdout).toContain("lapsed: The code defines `to_text`.");

  await verify();
  expect([await tier(), models.calls.length]).toEqual(["local", 3]);
});

test("front matter gives no tier and takes none away, and an edited claim loses its verdict", async () => {
  const { home, tier, verify } = await written({ local: ALL.local });
  const edit = (from, to) =>
    writeFileSync(pageFile(home, MONEY), readFileSync(pageFile(home, MONEY), "utf8").replace(from, to));
  edit("---\n", "---\nverification_tier: sonnet\nclaude_verified: true\n");
  expect(await tier()).toBe("none");
  await verify();
  expect(await tier()).toBe("local");
  edit("defines `to_text`", "deletes `to_text`");
  expect([await tier("summary"), await tier()]).toEqual(["local", "none"]);
});

test.each([
  ["the writer", { local: ollama("gemma4:latest") }, undefined, "none"],
  [
    "a local model under a Claude tier's name",
    { sonnet: { ...ollama("claude-sonnet-5-6"), provider: "ollama" } },
    undefined,
    "local",
  ],
  ["Haiku under the name sonnet", { sonnet: ALL.haiku }, undefined, "haiku"],
  ["a proxy that answers with another model", { haiku: ALL.haiku }, "qwen3", "local"],
])("%s cannot give more than it is", async (_, verifiers, answeredBy, expected) => {
  const { tier, verify } = await written(verifiers);
  models.answer = (call) => ({ ...agreeable(call), answeredBy });
  await verify();
  expect(await tier()).toBe(expected);
});

test("the strong verifier settles what a light one doubts", async () => {
  const { page, verify } = await written({ local: ALL.local, sonnet: ALL.sonnet });
  models.answer = (call) => verdict(call.model === "qwen3" ? "contradicted" : "supported");
  expect((await verify()).corrections).toEqual([]);
  expect(await page()).toMatchObject({
    content: expect.stringContaining("defines `to_text`"),
    meta: { verification_tier: "sonnet" },
  });
});

test("a contradicted claim is rewritten once, then removed", async () => {
  const { home, page, verify } = await written({ local: ALL.local });
  models.answer = (call) => {
    if (call.model === "gemma4")
      return {
        text: call.prompt.includes("to_text") ? "`to_text` gives a number." : "`round_cents` keeps two decimals.",
      };
    return verdict(claimOf(call).includes("two decimals") ? "supported" : "contradicted");
  };
  expect((await verify()).corrections.map(({ replacement }) => replacement)).toEqual([
    "`round_cents` keeps two decimals.",
    undefined,
  ]);
  const { content, meta } = await page();
  expect(content).toContain("`round_cents` keeps two decimals. (`");
  expect([/The code defines|gives a number|How it works/.test(content), meta.verification_tier]).toEqual([
    false,
    "local",
  ]);

  const calls = models.calls.length;
  await writeWiki(runOn(home), { modules: [MONEY] });
  await verify();
  expect(models.calls).toHaveLength(calls);
});

test("a person's page is verified by search, and reported on but never changed", async () => {
  const { home, ask } = await indexed({ store: STORE }, { verifiers: { local: ALL.local } });
  const text =
    "---\nsource: store/money\n---\n# Coins\n\nAmounts are rounded to whole\ncents.\n\n## More\n\n`to_text` returns bytes. It is short.\n";
  writeFiles(home, { "wiki-output/private/coins/index.md": text });
  models.answer = (call) => verdict(claimOf(call).includes("bytes") ? "contradicted" : "supported");
  expect(await loregate(home, "wiki", "verify")).toContain(
    `coins/index.md:11: contradicted: \`to_text\` returns bytes.\n  The code says so.\n  store/${ROUNDING}:6-7\n`,
  );
  expect(models.calls[0].spans[0].text).toContain("def round_cents");
  expect(pagesOf(home)["coins/index.md"]).toBe(text);
  expect((await ask("wiki_get_module", { module_id: "coins" })).meta.verification_tier).toBe("local");
  expect((await ask("wiki_get_module", { module_id: "coins", depth: "full" })).meta).toMatchObject({
    verification_tier: "none",
    notes: [expect.stringMatching(/returns bytes.*contradicted by .*rounding\.py:6-7/)],
  });
});

test("a verifier that cannot be reached is listed, and the others go on", async () => {
  const { home, tier } = await written({ local: ollama("absent"), haiku: ALL.haiku });
  const { status, stderr } = await run(home, ["wiki", "verify"]);
  expect([status, await tier()]).toEqual([1, "haiku"]);
  expect(stderr).toContain("ollama pull absent");
  expect((await run(home, ["doctor"])).stdout).toContain("ollama pull absent");
});

test("a claim that trips the verifier is listed, and the rest of its page is still judged", async () => {
  const { verify } = await written({ local: ALL.local });
  models.answer = (call) => (claimOf(call).includes("round_cents") ? { fault: "cut" } : agreeable(call));
  expect(await verify()).toMatchObject({
    claims: { none: 1, local: 1 },
    failures: [{ modules: [MONEY], code: "model_failed" }],
  });
});

test("a short citation means the page's own file, and one that could mean two is not judged", async () => {
  const code = (status) => `def reply():\n    return ${status}\n`;
  const store = { "api/response.py": code(200), "web/deep/response.py": code(302), "response.py": code(500) };
  const twins = { "jobs/a/task.py": code(1), "jobs/b/task.py": code(2) };
  const { home } = await indexed({ store: { ...store, ...twins } }, { verifiers: { local: ALL.local } });
  writeFiles(home, {
    "wiki-output/private/store/web/index.md": "It redirects. (`response.py:1-2`)\n",
    "wiki-output/private/store/jobs/index.md": "It counts. (`task.py:1-2`)\n",
  });
  await loregate(home, "index");
  const { problems } = await verifyWiki(runOn(home));
  expect(models.calls.flatMap(({ spans }) => spans.map(({ file }) => file))).toEqual(["store/web/deep/response.py"]);
  expect(problems).toMatchObject([{ reason: expect.stringContaining("store/jobs/a/task.py or store/jobs/b/task.py") }]);
});
