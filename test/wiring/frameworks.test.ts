// An unmarked finding fails too, if the fixture marks others of its family. See docs/contributing.md.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { roleOf } from "../../src/base/file-roles.ts";
import { createLinker } from "../../src/languages/index.ts";
import { CONVENTIONS, changedKeys, listings } from "../../src/wiring/conventions.ts";
import { joinFindings } from "../../src/wiring/join/join.ts";
import { createWiredLinker } from "../../src/wiring/link.ts";
import { readFacts } from "../../src/wiring/read.ts";
import { thingKey } from "../../src/wiring/thing-names.ts";
import { parseMarked } from "./marks.ts";

const FOLDER = path.join(import.meta.dirname, "../../src/wiring/frameworks");
const stemsIn = (folder, ending) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(ending))
    .map((name) => name.slice(0, -ending.length));
const fixtures = stemsIn(`${FOLDER}/fixtures`, ".txt");
const role = (file) => roleOf(file.replace(/^[^/]*\//, ""));

/** Facts pass through JSON, as stored ones do. */
async function readAll(texts) {
  const facts = new Map();
  for (const file of Object.keys(texts).sort()) {
    const read = await readFacts(file, texts[file]);
    if (read) facts.set(file, JSON.parse(JSON.stringify(read)));
  }
  return facts;
}

function workspaceOf(facts) {
  const listed = (key) => [...facts.keys()].filter((file) => listings(file, facts.get(file)).includes(key)).sort();
  return { facts: (file) => facts.get(file), listed };
}

function linkAll(facts, files = [...facts.keys()]) {
  const linker = createWiredLinker(workspaceOf(facts));
  return Object.fromEntries(files.map((file) => [file, linker.link(file, role(file))]));
}

function marksOf(facts) {
  const links = Object.entries(linkAll(facts));
  const findings = links.flatMap(([file, { findings }]) => findings.map((one) => ({ ...one, file, role: role(file) })));
  const { operations, edges, ties } = joinFindings(findings);
  const definition = (file, key) => facts.get(file).definitions.find((one) => one.key === key);
  const nameOf = (file, key) =>
    definition(file, key)?.qualifiedName ??
    operations.find((one) => one.file === file && one.key === key)?.name ??
    file;
  const marks = [];
  const add = (file, line, kind, possible, what) => marks.push(`${file}:${line} ${kind}${possible ? "?" : ""} ${what}`);

  for (const { kind, source, target, line, possible } of edges)
    add(source.path, line ?? definition(source.path, source.key).line, kind, possible, nameOf(target.file, target.key));
  const firm = findings.filter(({ kind, tentative }) => kind === "named" && !tentative);
  const named = new Set(firm.map(({ thing, name }) => thingKey(thing, name)));
  for (const { kind, file, line, handler, ...found } of findings) {
    if (kind === "entry") add(handler.path, definition(handler.path, handler.key).line, kind, false, found.how);
    if (kind !== "named" || !named.has(thingKey(found.thing, found.name))) continue;
    const source = found.nameFrom ? ` from ${found.nameFrom.thing}:${found.nameFrom.name}` : "";
    add(file, line, found.drops ? "drops" : found.relation, found.possible, `${found.thing}:${found.name}${source}`);
  }
  for (const { file, from, to } of ties) add(`${file.split("/")[0]}/links`, 1, "reaches", false, `${from} ${to}`);
  const plain = createLinker(workspaceOf(facts), CONVENTIONS);
  for (const [file, { edges }] of links) {
    const own = new Set(plain.link(file).edges.map((edge) => JSON.stringify(edge)));
    for (const { kind, line, possible, toPath, toKey } of edges.filter((edge) => !own.has(JSON.stringify(edge))))
      add(file, line, kind, possible, nameOf(toPath, toKey));
  }
  return [...new Set(marks)].sort();
}

/** Operations, entries, each kind of named thing and each kind of plain edge. */
function familyOfMark(mark) {
  const [, kind, thing] = /:\d+ (\w+)\?? (?:(env|config|table|column|topic|field):)?/.exec(mark);
  return thing ?? (kind === "invokes" ? "handles" : kind);
}

test("every framework has a fixture and a line in the registry", () => {
  const registry = readFileSync(`${FOLDER}/../registry.ts`, "utf8");
  expect(stemsIn(FOLDER, ".ts").filter((name) => !fixtures.includes(name))).toEqual([]);
  expect(stemsIn(FOLDER, ".ts").filter((name) => !registry.includes(`/${name}.ts"`))).toEqual([]);
});

describe.each(fixtures)("%s", (name) => {
  const { files, marked } = parseMarked(readFileSync(`${FOLDER}/fixtures/${name}.txt`, "utf8"));

  test("has the marked findings and no others", async () => {
    const facts = await readAll(files);
    expect(
      [...facts].flatMap(([file, { problem }]) => (problem && !file.includes("broken") ? `${file}: ${problem}` : [])),
    ).toEqual([]);
    expect(marked).not.toEqual([]);
    const checked = new Set(marked.map(familyOfMark));
    expect(marksOf(facts).filter((mark) => checked.has(familyOfMark(mark)))).toEqual(marked);
  });

  test("gives the same in any order, and names each file that another's absence changes", async () => {
    const facts = await readAll(files);
    const whole = linkAll(facts);
    expect(linkAll(facts, [...facts.keys()].reverse())).toEqual(whole);
    for (const [gone, itsFacts] of facts) {
      const changed = new Set(changedKeys(gone, itsFacts, undefined));
      const rest = linkAll(new Map([...facts].filter(([file]) => file !== gone)));
      for (const [file, links] of Object.entries(rest)) {
        const isNamed = ({ lookups }) => lookups.some((key) => changed.has(key));
        if (!isNamed(links) || !isNamed(whole[file])) expect(links, `${file} without ${gone}`).toEqual(whole[file]);
      }
    }
  });
});
