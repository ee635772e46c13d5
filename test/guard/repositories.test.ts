import { cpSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { loregate } from "../support/cli.ts";
import { bearer, httpClient, makeToken, post, request, serve } from "../support/serving.ts";
import { git, makeHome, makeRepo, tempFolder, writeFiles } from "../support/workspace.ts";

const manifest = (name, ...needs) =>
  JSON.stringify({ name, main: "index.ts", dependencies: Object.fromEntries(needs.map((need) => [need, "1"])) });
/** Only the hidden repository has these words. */
const HIDDEN = /payroll|salar/i;

const clients = {};
const admins = {};
let url;
beforeAll(async () => {
  const repos = [
    makeRepo("money", {
      "package.json": manifest("money"),
      "index.ts": "/** Rounds an amount to cents. */\nexport function round(amount: number) {\n  return amount;\n}\n",
    }),
    makeRepo("payroll", {
      "package.json": manifest("payroll", "money"),
      "index.ts":
        'import { round } from "money";\n/** Rounds an amount of wages. */\nexport function roundSalary() {\n  return round(1);\n}\n',
      "openapi.json": JSON.stringify({
        openapi: "3.0.3",
        info: { title: "Payroll" },
        paths: { "/salaries": { get: {} } },
      }),
      "index.test.ts": 'import { roundSalary } from "./index";\nroundSalary();\n',
      "docs/adr/0001-salaries.md":
        "# Round salaries down\n\nStatus: accepted\n\n`roundSalary` calls `round` in `money/index.ts`.\n",
    }),
  ];
  const home = makeHome({ policy: { repos: { payroll: { allow: ["human"] } } } });
  await loregate(home, "index", ...repos);
  await loregate(home, "registry", "crawl");
  ({ url } = await serve(home));
  for (const kind of ["human", "agent"]) {
    admins[kind] = makeToken(home, kind, kind, true);
    clients[kind] = await httpClient(`${url}/mcp`, { token: admins[kind] });
  }
});

test.each([
  ["registry"],
  ["registry/payroll"],
  ["registry/payroll/versions/1/changes"],
  ["audit"],
  ["registry-operations/list", {}],
  ["registry-operations/crawl", { names: [] }],
  ["registry-operations/show", { name: "payroll", tools: [] }],
  ["registry-operations/export", { names: ["payroll"] }],
])("/api/%s shows an admin no server that was crawled from a repository hidden from them", async (route, body) => {
  const shows = async (kind) => {
    const [address, headers] = [`${url}/api/${route}`, bearer(admins[kind])];
    const { status, text } = await (body
      ? post(address, JSON.stringify(body), headers)
      : request(address, { headers }));
    return status === 200 && (route.includes("payroll") || HIDDEN.test(text));
  };
  expect([await shows("human"), await shows("agent")]).toEqual([true, false]);
});

const ask = async (kind, name, args) => (await clients[kind].callTool({ name, arguments: args })).content[0].text;

test.each([
  ["wiki_list_modules", {}],
  ["wiki_get_module", { module_id: "money", depth: "full" }],
  ["wiki_get_decisions", {}],
  ["graph_get_symbol", { target: "roundSal" }],
  ["graph_get_symbol", { target: "index.ts" }],
  ["graph_neighbors", { target: "round", depth: 2 }],
  ["graph_neighbors", { target: "money", direction: "both" }],
  ["graph_impact", { target: "round" }],
  ["rag_search", { query: "round an amount" }],
  ["rag_search", { query: "money used by", sources: ["wiki"] }],
  ["context_pack", { intent: "overview" }],
  ["context_pack", { intent: "explain", target: "round" }],
  ["context_pack", { intent: "impact", target: "round" }],
  ["context_pack", { intent: "task", target: "An amount is rounded wrongly" }],
])("%s %j shows a hidden repository only to those who may see it", async (tool, args) => {
  expect(await ask("human", tool, args)).toMatch(HIDDEN);
  expect(await ask("agent", tool, args)).not.toMatch(HIDDEN);
});

test.each([
  ["wiki_list_modules", (repo) => ({ parent: repo })],
  ["wiki_get_module", (repo) => ({ module_id: repo })],
  ["graph_get_symbol", (repo) => ({ target: `${repo}/index.ts:1-5` })],
  ["graph_impact", (repo) => ({ diff: `${repo}@HEAD` })],
  ["rag_search", (repo) => ({ query: "round", scope: repo })],
  ["context_pack", (repo) => ({ intent: "review", target: repo })],
])("%s answers for a hidden repository as for one that does not exist", async (tool, argsFor) => {
  const answerFor = async (repo) =>
    (await ask("agent", tool, argsFor(repo))).replaceAll(repo, "").replace(/"tokens_estimate":\d+/, "");
  expect(await answerFor("payroll")).toBe(await answerFor("paywall"));
});

test("a repository stays hidden under a misspelt rule, and when its folder is renamed or copied away", async () => {
  const code = tempFolder();
  const at = (name) => path.join(code, name);
  renameSync(makeRepo("payroll", { "a.ts": "export const salary = 1;\n" }), at("payroll"));
  renameSync(makeRepo("shop", { "a.ts": "export const cart = 1;\n" }), at("shop"));
  const settings = (name) => ({ repos: [code], policy: { repos: { [name]: { allow: ["human"] } } } });
  const seenIn = async (home) => {
    await loregate(home, "index");
    return (await loregate(home, "call", "rag_search", '{"query": "salary cart"}')).match(/const \w+/g);
  };
  expect(await seenIn(makeHome(settings("payrol")))).toEqual(["const cart"]);
  const home = makeHome(settings("Payroll"));
  expect(await seenIn(home)).toEqual(["const cart"]);
  renameSync(at("payroll"), at("wages"));
  expect(await seenIn(home)).toEqual(["const cart"]);
  cpSync(at("wages"), at("hr"), { recursive: true });
  rmSync(at("wages"), { recursive: true });
  expect(await seenIn(home)).toEqual(["const cart"]);
  writeFiles(home, { "loregate.yaml": JSON.stringify({ repos: [code], embedder: { provider: "none" } }) });
  expect(await seenIn(home)).toContain("const salary");
});

test("a second clone of a hidden repository is hidden too, also a shallow one, unless it has a rule of its own", async () => {
  const code = tempFolder();
  const payroll = makeRepo("payroll", { "a.ts": "export const salary = 1;\n" }, code);
  cpSync(payroll, path.join(code, "copy"), { recursive: true });
  git(payroll, "commit", "--quiet", "--allow-empty", "--message", "More");
  git(code, "clone", "--quiet", "--depth=1", `file://${payroll}`, "shallow");
  const home = makeHome({ repos: [code] });
  await loregate(home, "index");
  const seenWith = async (repos) => {
    const settings = { repos: [code], embedder: { provider: "none" }, policy: { repos } };
    writeFiles(home, { "loregate.yaml": JSON.stringify(settings) });
    return [...new Set((await loregate(home, "call", "rag_search", '{"query": "salary"}')).match(/\w+(?=\/a\.ts)/g))];
  };
  expect(await seenWith({ payroll: { allow: ["human"] } })).toEqual([]);
  expect(await seenWith({ payroll: { allow: ["human"] }, copy: { allow: ["local"] } })).toEqual(["copy"]);
});
