import { languageOf } from "../../src/languages/index.ts";
import { listings } from "../../src/wiring/conventions.ts";
import { readFacts } from "../../src/wiring/read.ts";

/** Extracts {"repo/a.py": "text"} into a workspace in memory. Facts pass through JSON, as stored ones do. */
export async function workspaceOf(texts) {
  const files = new Map();
  const listed = new Map();
  for (const path of Object.keys(texts).sort()) {
    const fileName = path.split("/").at(-1);
    if (!languageOf(fileName)) continue;
    const facts = JSON.parse(JSON.stringify(await readFacts(path, texts[path])));
    files.set(path, facts);
    for (const key of listings(path, facts)) listed.set(key, [...(listed.get(key) ?? []), path]);
  }
  const defining = (name) =>
    [...files.keys()].filter((path) => files.get(path).definitions.some((one) => one.name === name));
  return { files, defining, facts: (path) => files.get(path), listed: (key) => listed.get(key) ?? [] };
}
