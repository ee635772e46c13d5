// Whatever a template, a component, a script or a notebook is cut or mixed into, it is read or named as broken.
import fc from "fast-check";
import { expect, test } from "vitest";
import { createWiredLinker } from "../../src/wiring/link.ts";
import { fixtures } from "./fixture.ts";
import { workspaceOf } from "./workspace.ts";

const KINDS = /\.(vue|svelte|astro|erb|blade\.php|html|tmpl|twig|hbs|razor|cshtml|ipynb|sh|tf)$/;
const SIGNS = [
  ..."{}()[]<>\"'`@$#%|.,:;=\\/\n",
  ..."{{ }} {% %} <% %> <!-- <<E ${ </ /> @if @end {#if {/if} end".split(" "),
];
const OWN_WORDS = /^(Syntax error|Invalid JSON|Nested too deeply|Could not be read to its end: what opens on line \d+)/;

const samples = fixtures.flatMap(({ texts }) =>
  Object.keys(texts)
    .filter((path) => KINDS.test(path))
    .map((path) => ({ path, texts })),
);
const cut = fc.record({
  at: fc.nat(2000),
  length: fc.nat(30),
  put: fc.array(fc.constantFrom(...SIGNS), { maxLength: 3 }),
});

test("damage stays inside its file, at lines that the file has", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...samples),
      fc.array(cut, { minLength: 1, maxLength: 4 }),
      async ({ path, texts }, cuts) => {
        const text = cuts.reduce((rest, { at, length, put }) => {
          const start = at % (rest.length + 1);
          return rest.slice(0, start) + put.join("") + rest.slice(start + length);
        }, texts[path]);
        const workspace = await workspaceOf({ [path]: text });
        const { problem, definitions } = workspace.facts(path);
        if (problem) expect(problem, text).toMatch(OWN_WORDS);
        const { edges } = createWiredLinker(workspace).link(path, "own");
        const lines = [
          ...edges.map(({ line }) => line),
          ...definitions.flatMap(({ firstLine, lastLine }) => [firstLine, lastLine]),
        ];
        expect(
          lines.filter((line) => !(line >= 1 && line <= text.split("\n").length)),
          text,
        ).toEqual([]);
      },
    ),
    { seed: 2026, numRuns: Number(process.env.LOREGATE_TEST_RUNS ?? 400), endOnFailure: true },
  );
}, 60_000);
