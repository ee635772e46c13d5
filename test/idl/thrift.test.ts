import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DefinitionError } from "../../src/idl/operation.ts";
import { readThrift } from "../../src/idl/thrift/read.ts";
import { FUZZ_MEMORY_MB, peakMemoryMb, readFiles, validatorOf } from "./support.ts";

const sample = (name) => readFileSync(new URL(`../upstreams/peers/${name}`, import.meta.url), "utf8");
const [MIRROR, COMMON] = [sample("mirror.thrift"), sample("common.thrift")];
const read = (text) => readFiles(readThrift, { "a.thrift": text, "common.thrift": COMMON });

test("functions become tools with their comments, inherited ones too", async () => {
  const { operations } = await read(MIRROR);
  const tool = (operation) => operations.find((found) => found.operation === operation);
  expect(tool("Mirror::echo").description).toContain("Gives back what it gets.");
  expect([tool("Mirror::ping").access, tool("Mirror::echo").access]).toEqual(["read", "write"]);
  const accepts = validatorOf(tool("Mirror::echo"));
  const tree = (name) => ({ value: { tree: { name: "a", children: [{ name }] } } });
  expect([accepts(tree("b")), accepts(tree(undefined))]).toEqual([true, false]);
});

test.each([
  ["struct A {\n  1: string\n}", /^a.thrift:[23]: /],
  ['\ninclude "gone.thrift"', /^a.thrift:2: cannot find/],
  ["service S {\n\n  Gone f()\n}", /^a.thrift:3: .*Gone/],
  ["\nservice S extends S {}", /^a.thrift:2: S extends itself/],
  ["typedef B A\ntypedef A B\nservice S { A f() }", /^a.thrift:[123]: /],
  ["service S {}\n/* never closed", /^a.thrift:2: /],
  [`service S { ${"list<".repeat(50_000)}`, /^a.thrift:1: /],
])("a fault is refused with its line (%#)", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test("a mangled file gives tools or an error with a line of it", async () => {
  const tokens = MIRROR.match(/\w+|\s+|./g);
  const piece = fc.oneof(
    fc.constantFrom(...tokens, "__proto__", "constructor", "1e999", "-0x", "'", "/*"),
    fc.string({ unit: "binary", maxLength: 4 }),
  );
  const edit = fc.tuple(fc.nat(tokens.length), fc.nat(3), fc.array(piece, { maxLength: 2 }));
  const outcomes = new Set();
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
    const text = edits.reduce((all, [at, count, pieces]) => all.toSpliced(at, count, ...pieces), tokens).join("");
    const outcome = await read(text).catch((error) => error);
    outcomes.add(outcome instanceof Error);
    if (!(outcome instanceof Error)) return void expect(JSON.parse(JSON.stringify(outcome))).toEqual(outcome);
    expect(outcome).toBeInstanceOf(DefinitionError);
    expect(outcome.line).toBeGreaterThanOrEqual(1);
    expect(outcome.line).toBeLessThanOrEqual(text.split("\n").length);
  });
  await fc.assert(property, { seed: 9, numRuns: 1500 });
  expect(outcomes.size).toBe(2);
  expect(peakMemoryMb()).toBeLessThan(FUZZ_MEMORY_MB);
});

test("constants that double at every step are refused, not expanded", async () => {
  const typedefs = Array.from(
    { length: 40 },
    (_, n) => `typedef list<T${n}> T${n + 1}\nconst T${n + 1} c${n + 1} = [c${n}, c${n}]`,
  );
  const text = `typedef i32 T0\nconst T0 c0 = 1\n${typedefs.join("\n")}\nservice S { void f(1: T40 a = c40) }`;
  await expect(read(text)).rejects.toThrow(DefinitionError);
});
