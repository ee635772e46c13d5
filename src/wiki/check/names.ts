import { connectionOf } from "../../graph/connection.ts";
import { withAncestors } from "../../graph/dependencies.ts";
import { type Repo, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceLines } from "../../graph/source.ts";
import { thingsNamed } from "../../graph/targets/things.ts";
import { asCode, blocksOf } from "../markdown.ts";
import { FILE_ENDING, type Mention, segmentsOf, wordsIn } from "./mentions.ts";
import { linesOf, pathsMeant, type Subject, symbolsMeant, withoutComments } from "./subject.ts";
import { isUnindexedPath } from "./unindexed.ts";

const TYPES = new Set(["class", "interface", "struct", "enum", "trait"]);
const EVERY_LANGUAGE =
  /^(true|false|null|none|nil|undefined|int|str|string|bool|boolean|float|number|bytes|list|dict|void|async|await)$/i;
/** A path of the web, of the user's machine, or with a placeholder, is no file of a repository. */
const NO_FILE = /^[/~$.-]|[{<*:\\]/;

/** Why something that a claim names does not exist, if so. */
export function missingName(reading: Reading, subject: Subject, mentions: readonly Mention[]): string | undefined {
  const shown = subject.cited.map(({ path, text }) => `${path}\n${text}`).join("\n");
  const shownWords = new Set(wordsIn(shown));
  const { catalog } = reading;
  const isWritten = (word: string) =>
    !subject.isStrict && vocabularies(reading, subject).some((words) => words.has(word));
  const isKnown = (word: string) =>
    shownWords.has(word) ||
    subject.exampleNames?.has(word) ||
    EVERY_LANGUAGE.test(word) ||
    catalog.symbolsNamed(word).length > 0 ||
    pathsMeant(catalog, subject, word).length > 0 ||
    catalog.manifests(word).length > 0 ||
    isWritten(word);

  const exists = (text: string): boolean => {
    if (!subject.isStrict && /^(["']).*\1$/.test(text)) return true;
    if (connectionOf(catalog).get("SELECT 1 FROM decisions WHERE id = ?", text)) return true;
    const [file = "", symbol] = text.split(/(?<=\.\w+)#/);
    const isPath = /^\S+$/.test(file) && (file.includes("/") || FILE_ENDING.test(file));
    if (isPath && pathsMeant(catalog, subject, file).length > 0) return symbol === undefined || exists(symbol);
    if (isPath && (shown.includes(text) || isWritten(text))) return true;
    if (isPath && NO_FILE.test(text.replace(/^\.\/|:\d[\d-]*$/g, "")))
      return !subject.isStrict || wordsIn(text).every(isKnown);
    const segments = segmentsOf(text);
    // "response.json" may be a member as well as a file.
    if (isPath)
      return (
        segments !== undefined &&
        (segments.every((word) => shownWords.has(word)) || symbolsMeant(catalog, subject, text).length > 0)
      );
    if (!segments)
      return (
        !subject.isStrict ||
        shown.includes(text) ||
        catalog.repoOf(text) !== undefined ||
        wordsIn(text).every((word) => word.length < 3 || isKnown(word))
      );
    return (
      segments.every(isKnown) &&
      (segments.length < 2 || shown.includes(segments.join(".")) || isMember(reading, subject, segments))
    );
  };
  const missing = mentions.find(
    ({ text }) =>
      !exists(text) &&
      thingsNamed(reading, text).length === 0 &&
      (subject.isStrict || !isUnindexedPath(reading, subject, text)),
  );
  return missing && `${asCode(missing.text)} does not exist`;
}

/** False only when the owner is a type of ours, and neither it nor a type above it mentions the member. */
function isMember(reading: Reading, subject: Subject, segments: readonly string[]): boolean {
  const { catalog } = reading;
  const [owner = "", member = ""] = segments.slice(-2);
  // In `app.route`, `app` is a variable, even if some type has that name too.
  const types = /^[a-z]/.test(owner) ? [] : catalog.symbolsNamed(owner).filter(({ kind }) => TYPES.has(kind));
  if (types.length === 0 || symbolsMeant(catalog, subject, `${owner}.${member}`).length > 0) return true;
  const family = withAncestors(catalog, types.slice(0, 20));
  const members = catalog.symbolsNamed(member);
  const isDefined = family.some(({ name }) =>
    members.some(({ qualifiedName }) => qualifiedName.endsWith(`${name}.${member}`)),
  );
  // An attribute may be set on the instance, or come from a base class of another project.
  const name = member.replaceAll("$", "\\$&");
  const asAttribute = new RegExp(`(?:(?:self|this|cls)\\.|@)${name}\\b|^\\s*${name}\\s*[:=?]`, "m");
  return isDefined || family.some((type) => asAttribute.test(withoutComments(linesOf(reading, type))));
}

const DECLARED = /\b(?:class|def|function|interface|struct|enum|type|fn|func|fun) (\w+)|(\w+) = |[\w>] (\w+);/g;

/** The names that the code examples in a page declare, which its text may go on to speak of. */
export function namesDeclaredIn(lines: readonly string[]): Set<string> {
  const prose = blocksOf(lines).filter((block) => !block.isIndentedCode);
  const code = [...lines];
  for (const { first, last } of prose) code.fill("", first, last + 1);
  const declared = code.flatMap((line) => [...line.slice(0, 300).matchAll(DECLARED)]);
  return new Set(declared.map(([, type, variable, field]) => type ?? variable ?? field ?? ""));
}

const remembered = new Map<string, { version: string; words: Set<string> }>();

/** The words and file names that each of the page's repositories has in its own code and configuration. */
function vocabularies(reading: Reading, { scope }: Subject): Set<string>[] {
  const { catalog } = reading;
  const repos = catalog.repos.filter(
    ({ name }) => scope.length === 0 || scope.some((folder) => repoNameOf(folder) === name),
  );
  return repos.map((repo) => {
    const version = `${catalog.identity} ${repo.generation}`;
    const known = remembered.get(repo.root);
    const words = known?.version === version ? known.words : vocabularyOf(reading, repo);
    remembered.set(repo.root, { version, words });
    return words;
  });
}

function vocabularyOf(reading: Reading, repo: Repo): Set<string> {
  const words = new Set<string>();
  for (const file of reading.catalog.filesUnder(repo.name)) {
    if (file.source !== "code" || !["own", "data"].includes(file.role) || file.path.endsWith(".po")) continue;
    const code = withoutComments(sourceLines(reading, file));
    for (const word of [...wordsIn(code), ...(code.match(/(?<![\w@./-])[\w@-]+(?:[./][\w-]+)+/g) ?? [])])
      words.add(word);
  }
  return words;
}
