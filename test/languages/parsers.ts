// Every reader of text that users write, with samples to damage. scripts/stress/parsers.mjs uses them too.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { analyse } from "../../src/indexer/update/analyse.ts";
import { kindsAt } from "../../src/languages/lexical.ts";
import { statusOf } from "../../src/wiki/decisions/status.ts";
import { commandsOf, containersOf } from "../../src/wiki/facts/project/commands.ts";
import { stackOf } from "../../src/wiki/facts/project/stack.ts";
import { asMarkdown } from "../../src/wiki/other-markups.ts";
import { parsePage } from "../../src/wiki/shelves/format.ts";
import { parseMarked } from "../wiring/marks.ts";
import { fixtures } from "./fixture.ts";

export const SIGNS = [
  ..."{}()[]<>\"'`@$#%|.,:;=\\/-*&!? \t\n",
  ..."{{ }} {% %} <% %> <!-- <<E ${ $( </ /> /* <a a. a= @if @end {#if {/if} end".split(" "),
  ...["\n  ", "\n- ", "\n---\n", "\n<<<<<<< a\n", "\\\n", "a "],
];

const FOLDER = path.join(import.meta.dirname, "../../src/wiring/frameworks/fixtures");
const ofFrameworks = readdirSync(FOLDER).map((name) => parseMarked(readFileSync(`${FOLDER}/${name}`, "utf8")).files);

/** The files of all fixtures, by their ending, or their name where they have none. */
export const filesByKind = new Map();
for (const [file, text] of [...fixtures.map(({ texts }) => texts), ...ofFrameworks].flatMap(Object.entries)) {
  const kind = /(\.blade)?\.\w+$|[^/]+$/.exec(path.posix.basename(file).replace(/^.*(?=\.blade\.|\.\w+$)/, ""))[0];
  filesByKind.set(kind, [...(filesByKind.get(kind) ?? []), { path: file, text }]);
}

/** Masks, reads and splits a file, as the indexer does. */
export async function factsOf(file, text) {
  const { facts } = await analyse({ path: file, rootKind: "repository", bytes: Buffer.from(text) });
  return facts && JSON.parse(facts.json);
}

const byLines = (read) => (text) => read(text.split("\n"));
const commands = (file) => byLines((lines) => commandsOf(file, lines, () => true));
const stack = (file) => byLines((lines) => stackOf(file, lines));

/** Those that the indexer's reading of a file does not reach: a sample, and what reads it. */
export const OTHER_READERS = {
  "a page": ["---\ntitle: Cart\ncode:\n  - shop/cart\n---\n# Cart\n\nText.\n", parsePage],
  "a decision's status": ["Superseded by [ADR 7](0007-x.md)\n\nAccepted", byLines(statusOf)],
  reStructuredText: [
    "Title\n=====\n\n:Status: accepted\n\n`a <b.rst>`_ ``c``\n",
    byLines((lines) => asMarkdown("a.rst", lines)),
  ],
  AsciiDoc: [
    "= Title\n:status: accepted\n\n== Why\n\nxref:b.adoc[a] `c`\n",
    byLines((lines) => asMarkdown("a.adoc", lines)),
  ],
  "a Makefile": [".PHONY: test\ntest: build ## Runs all\n\tgo test ./...\n", commands("a/Makefile")],
  "a package's scripts": ['{ "scripts": { "test": "vitest run" } }', commands("a/package.json")],
  "a workflow": ["jobs:\n  test:\n    steps:\n      - run: npm test\n", commands("a/.github/workflows/ci.yml")],
  "a compose file": [
    'services:\n  db:\n    image: postgres\n    ports: ["5432:5432"]\n',
    byLines((lines) => containersOf("a/compose.yaml", lines)),
  ],
  "a manifest": ['[project]\ndependencies = ["flask>=3", "redis"]\n', stack("a/pyproject.toml")],
  "strings and comments": [
    'a = "b" // c\n/* d */ `e ${f}` <<END\ng\nEND\n',
    (text) => kindsAt(text, [0, text.length >> 1, text.length]),
  ],
};
