// Each fixture marks every edge of every operation, so an unmarked one fails too.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { edgesOfOperations, indexedInProcess } from "./support.ts";

const FOLDER = path.join(import.meta.dirname, "fixtures");
const MARK = /\s*«((?:handles|invokes)\??) ([^»]+)»/g;

function parse(name) {
  const [, ...parts] = readFileSync(path.join(FOLDER, name), "utf8").split(/^== (.+)\n/m);
  const [files, marked] = [{}, []];
  for (let at = 0; at < parts.length; at += 2) {
    for (const [index, line] of parts[at + 1].split("\n").entries()) {
      for (const [, kind, operation] of line.matchAll(MARK))
        marked.push(`${parts[at]}:${index + 1} ${kind} ${operation}`);
    }
    files[parts[at]] = parts[at + 1].replaceAll(MARK, "");
  }
  return { files, marked: marked.sort() };
}

test.each(readdirSync(FOLDER))("%s has the marked handlers and callers, and no others", async (name) => {
  const { files, marked } = parse(name);
  const { ask } = await indexedInProcess(files);
  expect(await edgesOfOperations(ask, Object.keys(files))).toEqual(marked);
});
