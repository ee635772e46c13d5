import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

const ROOT = path.join(import.meta.dirname, "../../src");
const MARK =
  /\/\*(def|calls|possible|unresolved|imports|extends|implements|overrides|references|depends_on):([^*\s]+)\*\//g;

/** Those of the languages, and of the units that give names. docs/languages.md describes the format. */
export const fixtures = readdirSync(ROOT, { recursive: true })
  .map((file) => file.replaceAll(path.sep, "/"))
  .filter((file) => /^(languages\/.*|wiring\/frameworks\/naming)\/fixtures\/.*\.txt$/.test(file))
  .sort()
  .map((name) => ({ name, ...parseFixture(readFileSync(path.join(ROOT, name), "utf8")) }));

function parseFixture(fixture) {
  const texts = {};
  const marks = [];
  const [, ...parts] = fixture.split(/^== (.+)\n/m);
  for (let at = 0; at < parts.length; at += 2) {
    const file = parts[at].trim();
    const lines = parts[at + 1].split("\n").map((text, index) => {
      for (const match of text.matchAll(MARK)) {
        const following = text.slice(match.index).replaceAll(MARK, "");
        marks.push({ kind: match[1], label: match[2], file, line: index + 1, following });
      }
      return text.replaceAll(MARK, "");
    });
    texts[file] = lines.join("\n");
  }
  return { texts, marks };
}
