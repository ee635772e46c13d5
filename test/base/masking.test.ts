import fc from "fast-check";
import { expect, test } from "vitest";
import { maskFile } from "../../src/base/masking/file.ts";
import { ENV_FORM, FORMS, plain } from "./secret-forms.ts";

const shown = (name, marked) => maskFile(`shop/${name}`, plain(marked)).replace(/\[redacted:\w+\]/g, "█");
const wanted = (marked) => marked.replace(/«.*?»/g, "█");

test.each(Object.entries(FORMS))("%s loses its secrets and nothing else", (name, marked) => {
  expect(shown(name, marked)).toBe(wanted(marked));
});

test.each([".env", ".env.local", ".env-prod", "prod.env", ".dev.vars"])("%s keeps its names alone", (name) => {
  expect(shown(name, ENV_FORM)).toBe(wanted(ENV_FORM));
});

test("every line stays on its line, whatever the kind of file", () => {
  const pieces = Object.values(FORMS).flatMap((marked) => plain(marked).split(/(?<=[\s"':=])/));
  const texts = fc.array(fc.constantFrom(...pieces, "\n"), { maxLength: 40 }).map((parts) => parts.join(""));
  const keepsLines = fc.property(fc.constantFrom(".env", ...Object.keys(FORMS)), texts, (name, text) => {
    expect(maskFile(`shop/${name}`, text).split("\n")).toHaveLength(text.split("\n").length);
  });
  fc.assert(keepsLines, { seed: 15, numRuns: 2000 });
});
