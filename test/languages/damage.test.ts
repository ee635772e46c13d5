// Whatever a file is cut or mixed into, it is read or named as broken. scripts/stress/parsers.mjs caps the time.
import fc from "fast-check";
import { expect, test } from "vitest";
import { listings } from "../../src/wiring/conventions.ts";
import { createWiredLinker } from "../../src/wiring/link.ts";
import { factsOf, filesByKind, OTHER_READERS, SIGNS } from "./parsers.ts";

const RUNS = { seed: 2026, numRuns: Number(process.env.LOREGATE_TEST_RUNS ?? 600), endOnFailure: true };
/** A reader that throws costs only its file, but a message of the engine's own shows a fault in it. */
const FAULT =
  /Cannot (read|set|destructure|convert)|is not (a function|iterable|defined)|Invalid (array|string|regular)/;

const cut = fc.record({
  at: fc.nat(2000),
  length: fc.nat(30),
  put: fc.array(fc.constantFrom(...SIGNS), { maxLength: 3 }),
});
const cuts = fc.array(cut, { minLength: 1, maxLength: 4 });
const damaged = (text, all) =>
  all.reduce((rest, { at, length, put }) => {
    const start = at % (rest.length + 1);
    return rest.slice(0, start) + put.join("") + rest.slice(start + length);
  }, text);

test("damage stays inside its file, at lines that the file has", async () => {
  const sample = fc.constantFrom(...filesByKind.values()).chain((files) => fc.constantFrom(...files));
  const property = fc.asyncProperty(fc.noBias(sample), cuts, async ({ path, text: whole }, all) => {
    const text = damaged(whole, all);
    const facts = await factsOf(path, text);
    if (!facts) return;
    expect(facts.problem ?? "", text).not.toMatch(FAULT);
    const keys = listings(path, facts);
    const workspace = {
      facts: (other) => (other === path ? facts : undefined),
      listed: (key) => (keys.includes(key) ? [path] : []),
    };
    const { edges, findings } = createWiredLinker(workspace).link(path, "own");
    const lines = [
      ...[...edges, ...findings].flatMap(({ line }) => line ?? []),
      ...facts.definitions.flatMap(({ firstLine, lastLine }) => [firstLine, lastLine]),
    ];
    expect(
      lines.filter((line) => !(line >= 1 && line <= text.split("\n").length)),
      text,
    ).toEqual([]);
  });
  await fc.assert(property, RUNS);
});

test.each(Object.entries(OTHER_READERS))("%s is read whatever its damage", (_, [sample, read]) => {
  const property = fc.property(cuts, (all) => {
    expect(() => read(damaged(sample, all))).not.toThrow();
  });
  fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns / 4 });
});
