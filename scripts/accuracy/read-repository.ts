import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import type { FileFacts, Workspace } from "../../src/languages/facts.ts";
import { languageOf } from "../../src/languages/index.ts";
import { listings } from "../../src/wiring/conventions.ts";
import { readFacts } from "../../src/wiring/read.ts";

/** Reads the tracked source files of a work tree into memory, under the repository name "repo". */
export async function readRepository(root: string) {
  const files = new Map<string, FileFacts>();
  const listed = new Map<string, string[]>();
  const texts = new Map<string, string>();
  const names = execFileSync("git", ["ls-files", "-z"], { cwd: root, encoding: "utf8", maxBuffer: 2 ** 30 });
  for (const name of names
    .split("\0")
    .filter((name) => languageOf(name) && statSync(`${root}/${name}`, { throwIfNoEntry: false })?.isFile())) {
    const path = `repo/${name}`;
    const text = new TextDecoder().decode(readFileSync(`${root}/${name}`)).replaceAll("\r\n", "\n");
    const facts = await readFacts(path, text);
    if (!facts) continue;
    files.set(path, facts);
    texts.set(path, text);
    const defined = new Set(facts.definitions.map(({ name }) => `defining ${name}`));
    for (const key of [...listings(path, facts), ...defined]) listed.set(key, [...(listed.get(key) ?? []), path]);
  }
  const workspace: Workspace = {
    facts: (path) => files.get(path),
    listed: (key) => listed.get(key) ?? [],
    defining: (name) => listed.get(`defining ${name}`) ?? [],
  };
  return { files, texts, workspace };
}
