import { describe, expect, test } from "vitest";
import { createLinker } from "../../src/languages/index.ts";
import { CONVENTIONS, changedKeys } from "../../src/wiring/conventions.ts";
import { fixtures } from "./fixture.ts";
import { workspaceOf } from "./workspace.ts";

const ALWAYS_CHECKED = ["calls", "possible", "extends", "implements"];

function linkAll(workspace, paths = [...workspace.files.keys()]) {
  const linker = createLinker(workspace, CONVENTIONS);
  return Object.fromEntries(paths.map((path) => [path, linker.link(path)]));
}

function labelsOf(workspace, marks) {
  const labels = new Map();
  for (const { label, file, line, following } of marks.filter(({ kind }) => kind === "def")) {
    const onLine = workspace.facts(file).definitions.filter((definition) => definition.line === line);
    const definition = onLine.find(({ name }) => following.match(/^[#@]?[\p{L}\w$]+/u)?.[0] === name) ?? onLine[0];
    expect(definition, `a definition at ${file}:${line}`).toBeDefined();
    labels.set(`${file}#${definition.key}`, label);
  }
  return (file, key) =>
    key === 0
      ? file
      : (labels.get(`${file}#${key}`) ??
        `unmarked ${file}#${workspace.facts(file).definitions.find((other) => other.key === key)?.qualifiedName}`);
}

describe.each(fixtures)("$name", ({ texts, marks }) => {
  test("has the marked edges and no others", async () => {
    const workspace = await workspaceOf(texts);
    const labelOf = labelsOf(workspace, marks);
    const checked = new Set([...ALWAYS_CHECKED, ...marks.map(({ kind }) => kind)]);
    const found = Object.entries(linkAll(workspace))
      .flatMap(([file, { edges, unresolved }]) => [
        ...edges.map(({ kind, possible, line, toPath, toKey }) => ({
          kind: kind === "calls" && possible ? "possible" : kind,
          label: labelOf(toPath, toKey),
          file,
          line,
        })),
        ...unresolved.map(({ name, line }) => ({ kind: "unresolved", label: name, file, line })),
      ])
      .filter(({ kind }) => checked.has(kind));
    const listed = (items) =>
      [...new Set(items.map(({ file, line, kind, label }) => `${file}:${line} ${kind} ${label}`))].sort();
    expect(listed(found)).toEqual(listed(marks.filter(({ kind }) => kind !== "def")));
    const problems = [...workspace.files].filter(([file, facts]) => facts.problem && !file.includes("broken"));
    expect(problems.map(([file, { problem }]) => `${file}: ${problem}`)).toEqual([]);
  });

  test("links the same in any order", async () => {
    const workspace = await workspaceOf(texts);
    expect(linkAll(workspace, [...workspace.files.keys()].reverse())).toEqual(linkAll(workspace));
  });

  test("names every file whose links change when another file comes or goes", async () => {
    const whole = await workspaceOf(texts);
    const withIt = linkAll(whole);
    for (const [path, facts] of whole.files) {
      const others = [...whole.files.keys()].filter((other) => other !== path);
      const rest = {
        facts: (other) => (other === path ? undefined : whole.facts(other)),
        defining: (name) => whole.defining(name).filter((other) => other !== path),
        listed: (key) => whole.listed(key).filter((other) => other !== path),
      };
      const without = linkAll(rest, others);
      const changed = new Set(changedKeys(path, facts, undefined));
      for (const other of others) {
        const isNamed = (links) => links[other].lookups.some((key) => changed.has(key));
        if (!isNamed(withIt) || !isNamed(without))
          expect(without[other], `${other} without ${path}`).toEqual(withIt[other]);
      }
    }
  });
});
