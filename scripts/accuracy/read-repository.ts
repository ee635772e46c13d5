import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { extract } from "../../src/languages/extract.ts";
import type { FileFacts, Workspace } from "../../src/languages/facts.ts";
import { languageOf, listings } from "../../src/languages/index.ts";

/** Reads the tracked source files of a work tree into memory, under the repository name "repo". */
export async function readRepository(root: string) {
  const files = new Map<string, FileFacts>();
  const listed = new Map<string, string[]>();
  const texts = new Map<string, string>();
  const names = execFileSync("git", ["ls-files", "-z"], { cwd: root, encoding: "utf8", maxBuffer: 2 ** 30 });
  for (const name of names.split("\0").filter(languageOf)) {
    const path = `repo/${name}`;
    const text = new TextDecoder().decode(readFileSync(`${root}/${name}`)).replaceAll("\r\n", "\n");
    const facts = await extract(name.replace(/.*\//, ""), text);
    files.set(path, facts);
    texts.set(path, text);
    for (const key of listings(path, facts)) listed.set(key, [...(listed.get(key) ?? []), path]);
  }
  const workspace: Workspace = { facts: (path) => files.get(path), listed: (key) => listed.get(key) ?? [] };
  return { files, texts, workspace };
}
