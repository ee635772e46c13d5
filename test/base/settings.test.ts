import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { loregate, run } from "../support/cli.ts";
import { makeRepo, tempFolder, writeFiles } from "../support/workspace.ts";

const homeWith = (yaml) => writeFiles(tempFolder(), { "loregate.yaml": yaml });

test.each([
  ["# mine\nwiki:\n  langage: ko\n", /loregate\.yaml:3: unknown key "wiki\.langage"[\s\S]*Did you mean "language"/],
  ["Repos: []\n", /:1: unknown key "Repos"[\s\S]*Did you mean "repos"/],
  ["repos:\n  - a\n  - { pth: b }\n", /:3: unknown key[\s\S]*"path"/],
  ["\ngraph: { backend: neo }\n", /:2: graph\.backend: .*"embedded".*"neo4j"/],
  ["pack:\n  default_tokens: many\n", /:2: pack\.default_tokens: expected number/],
  ["repos: [a\nexclude: []\n", /loregate\.yaml:\d: /],
  ["repos: ['${LOREGATE_TEST_UNSET}/a']\n", /:1 needs the environment variable LOREGATE_TEST_UNSET/],
  ["# mine\rwiki:\r  langage: ko\r", /:3: unknown key "wiki\.langage"/],
  ["wiki:\n\u00a0 language: ko\n", /:2: a no-break/],
  ['repos: ["C:\\Users\\me"]\n', /:1: [\s\S]*single quotes/],
  ['repos: ["C:\\temp\\new"]\n', /:1: [\s\S]*single quotes/],
  [Buffer.from("repos: []\n# café\n", "latin1"), /:2: [\s\S]*Save it as UTF-8/],
  [Buffer.from("\uFEFFrepos: []\n", "utf16le"), /Save it as UTF-8/],
])("wrong settings name their line and the next step, and stay as they are (%#)", async (yaml, message) => {
  const home = homeWith(yaml);
  const { status, stderr } = await run(home, ["index", tempFolder()]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(readFileSync(path.join(home, "loregate.yaml"))).toEqual(Buffer.from(yaml));
});

test("commands that edit the settings keep their comments, in a file with CRLF and a byte-order mark", async () => {
  const home = homeWith("\uFEFF\r\n# top\r\nrepos:\r\nwiki:\r\nembedder: { provider: none } # offline\r\n");
  await loregate(
    home,
    "index",
    makeRepo("app", { "a.txt": "a" }),
    "--wiki",
    writeFiles(tempFolder(), { "private/m/index.md": "m" }),
  );
  await loregate(home, "repo", "remove", "app");
  expect(readFileSync(path.join(home, "loregate.yaml"), "utf8")).toMatch(/# top[\s\S]*include:[\s\S]*# offline/);
});

test("${NAME} reads the environment, and a missing key stops only what needs it", async () => {
  const home = homeWith(
    "repos: ['${CODE}']\nembedder: { provider: none }\nwriter: { api_key: '${LOREGATE_TEST_UNSET}' }\n",
  );
  const { stdout } = await run(home, ["index", "--json"], { env: { CODE: makeRepo("app", { "a.txt": "a" }) } });
  expect(JSON.parse(stdout).repos).toMatchObject([{ name: "app", files: 1 }]);
});
