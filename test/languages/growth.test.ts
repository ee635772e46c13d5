import { describe, expect, test } from "vitest";
import { changedKeys, createLinker } from "../../src/languages/index.ts";
import { workspaceOf } from "./workspace.ts";

const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");
const callsOf = ({ edges }) => edges.filter(({ kind }) => kind === "calls").map(({ toPath }) => toPath);

describe("an index file with many `export *` lines", () => {
  const barrel = (count) => ({
    "a/index.ts": lines(count, (at) => `export * from "./m${at}";`),
    "a/main.ts": 'import { f5, late } from "./index";\nf5();\nlate();',
    ...Object.fromEntries(Array.from({ length: count }, (_, at) => [`a/m${at}.ts`, `export function f${at}() {}`])),
    "a/m7/index.ts": "export function late() {}",
    "a/extra.ts": "export function late() {}",
  });
  const linked = async (texts) => createLinker(await workspaceOf(texts)).link("a/main.ts");

  test("costs its importers no more lookups as it grows", async () => {
    const small = await linked(barrel(70));
    expect(callsOf(small)).toEqual(["a/m5.ts"]);
    expect((await linked(barrel(140))).lookups).toHaveLength(small.lookups.length);
  });

  test.each([
    ["a module gains the name", "a/m9.ts", "export function late() {}", "a/m9.ts"],
    ["a module passes on another", "a/m9.ts", 'export * from "./extra";', "a/extra.ts"],
    ["a module goes and uncovers another", "a/m7.ts", undefined, "a/m7/index.ts"],
  ])("relinks them when %s", async (_, path, text, target) => {
    const texts = barrel(70);
    const before = await workspaceOf(texts);
    const { [path]: _replaced, ...rest } = texts;
    const after = await workspaceOf(text ? { ...rest, [path]: text } : rest);
    const changed = changedKeys(path, before.facts(path), after.facts(path));
    expect(
      createLinker(before)
        .link("a/main.ts")
        .lookups.some((key) => changed.includes(key)),
    ).toBe(true);
    expect(callsOf(createLinker(after).link("a/main.ts"))).toEqual(["a/m5.ts", target]);
  });
});

test("a call among more overloads than are compared stays unresolved", async () => {
  const overloads = lines(200, (at) => `class T${at} {} void f(T${at} a) {}`);
  const workspace = await workspaceOf({ "a/A.java": `class A {\n${overloads}\nvoid g(T199 last) { f(last); } }` });
  const links = createLinker(workspace).link("a/A.java");
  expect(callsOf(links)).toEqual([]);
  expect(links.unresolved.map(({ name }) => name)).toEqual(["f"]);
});
