// Counts what the edges leave out, where no compiler can say. For each function whose name is its alone and has several
// words, every line of code that spells the name after a dot or before a bracket should be an edge to it.
//   npx tsx scripts/accuracy/against-grep.ts FOLDER PATTERN [COUNT]
// PATTERN is a regular expression for the paths of both. COUNT of the lines that are not even `possible` are printed.
import { hash32 } from "../../src/base/hash.ts";
import { createWiredLinker } from "../../src/wiring/link.ts";
import { readRepository } from "./read-repository.ts";

const CALLED_WORD = /(?<=\.|->|::)[A-Za-z_]\w*[?!]?|(?<![\w$@])[A-Za-z_]\w*[?!]?(?=\()/g;
const SEVERAL_WORDS = /[a-z](_[a-z]|[A-Z])\w{2}/;
/** Comments, and strings with nothing interpolated. */
const NO_CODE = /^\s*(\*|\/\*).*|(^|\s)(\/\/|#\s).*|'[^'$\n]*'|"[^"#$\\\n]*"/g;

const [root = ".", pattern = "", count = "0"] = process.argv.slice(2);
const { files, texts, workspace } = await readRepository(root);
const paths = [...files.keys()].filter((path) => new RegExp(pattern).test(path));
const definitions = new Map<string, { path: string; key: number; line: number; kind: string } | undefined>();
for (const [path, facts] of files) {
  for (const { name, key, line, kind } of facts.definitions)
    definitions.set(name, definitions.has(name) || !paths.includes(path) ? undefined : { path, key, line, kind });
}

const linker = createWiredLinker(workspace);
const leftOut: string[] = [];
let edgeCount = 0;
let possibleCount = 0;
for (const path of paths) {
  const { edges, unresolved } = linker.link(path, "source");
  for (const [index, text] of (texts.get(path) ?? "").split("\n").entries()) {
    const line = index + 1;
    for (const word of new Set(text.replace(NO_CODE, "").match(CALLED_WORD))) {
      const name = definitions.has(word) ? word : word.replace(/[?!]$/, "");
      const target = SEVERAL_WORDS.test(name) ? definitions.get(name) : undefined;
      if (!target || !/^(function|method)$/.test(target.kind) || (target.path === path && target.line === line))
        continue;
      const edge = edges.find((one) => one.line === line && one.toPath === target.path && one.toKey === target.key);
      if (edge && !edge.possible) edgeCount++;
      else if (edge || unresolved.some((call) => call.line === line && call.name === name)) possibleCount++;
      else leftOut.push(`${path.replace(/.*\//, "")}:${line} ${name} | ${text.trim().slice(0, 120)}`);
    }
  }
}
for (const miss of leftOut.toSorted((a, b) => hash32(a) - hash32(b)).slice(0, Number(count))) console.log(miss);
const all = edgeCount + possibleCount + leftOut.length;
const share = (part: number) => (part / all).toFixed(3);
console.log(`${all} lines: ${share(edgeCount)} are edges, ${share(edgeCount + possibleCount)} with possible`);
