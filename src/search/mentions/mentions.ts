// Mentions are the safety net under the graph. Every line that spells a thing's name is either in the answer already,
// or provably means something else, or is listed as a mention. So what no reader or framework understands costs the
// caller a look, and never a wrong conclusion.

import { atOnce, breathing, type Steps } from "../../base/breathe.ts";
import { groupBy } from "../../base/collections.ts";
import type { FileRole } from "../../base/file-roles.ts";
import { fileNode } from "../../graph/catalog.ts";
import { few } from "../../graph/caveats.ts";
import { reposUsing, withAncestors } from "../../graph/dependencies.ts";
import { fileNotes } from "../../graph/figures.ts";
import { overrideLine } from "../../graph/guesses.ts";
import { compareText, type GraphNode, type IndexedFile, isUnder, placeOf, repoNameOf } from "../../graph/model.ts";
import { perGeneration } from "../../graph/per-catalog.ts";
import type { Reading } from "../../graph/reading.ts";
import { lookUp, MAX_EDGES } from "../../graph/relations.ts";
import { problemsOf } from "../../graph/settled.ts";
import { pathOfSubject, type Subject } from "../../graph/targets/resolve.ts";
import { languageFor } from "../../languages/registry.ts";
import { unparsedLanguageOf } from "../../languages/unparsed.ts";
import type { CorpusFile } from "../corpus.ts";
import { type Alias, aliasesOf, fileAliases, linesWithAliases } from "./aliases.ts";
import { candidatesFor, grep } from "./grep.ts";
import { isCode, namesakeFilter } from "./namesakes.ts";
import { fileSpellings, spellingsOf } from "./spellings.ts";

export interface Mention {
  file: IndexedFile;
  lines: number[];
}

export interface Sought {
  spellings: readonly string[];
  /** The definitions that are meant. With any, the uses of other definitions and of locals are left out. */
  nodes?: readonly GraphNode[];
  /** Other words for it, which count only in some company. */
  aliases?: readonly Alias[];
  /** The repository that defines it. Without one, all are searched. */
  repo?: string;
  /** The file or folder that it is: what lies inside is no use of it. */
  inside?: string;
  /** Set when a change removes it, so that the lines which its definition had may hold anything now. */
  isGone?: boolean;
  /** The places, as "path:line", that such a change takes away once it is applied. */
  leaving?: ReadonlySet<string>;
}

export interface MentionQuery {
  /** The places, as "path:line", that the answer has already. */
  shown?: ReadonlySet<string>;
  /** Folders and files, in place of the repositories that may use it. */
  scope?: readonly string[];
  accepts?(file: { path: string; source: IndexedFile["source"] }): boolean;
}

const MAX_HEIR_DEPTH = 5;
/** Translations are data, and would bury the code that spells a common word. */
const ROLES_IN_ORDER: readonly FileRole[] = ["own", "example", "data", "generated", "vendored", "test"];

export async function soughtFor(reading: Reading, subject: Subject): Promise<Sought> {
  const { catalog } = reading;
  const path = pathOfSubject(subject);
  if (subject.kind === "symbol") {
    const { node, copies } = subject;
    const repo = isCode(node) ? repoNameOf(path) : undefined;
    const nodes = [...copies, ...(await kinOf(reading, node))];
    return { spellings: copies.flatMap(spellingsOf), nodes, repo, aliases: await aliasesOf(reading, node) };
  }
  const spellings = subject.kind === "file" ? fileSpellings(path) : [path.slice(path.lastIndexOf("/") + 1)];
  const named = spellings.flatMap((word) => catalog.symbolsNamed(word)).filter(({ file }) => isUnder(path, file.path));
  const files = subject.kind === "file" ? [subject.file] : catalog.topmostFiles(path, 1);
  const aliases = subject.kind === "file" ? fileAliases(path) : [];
  return { spellings, aliases, nodes: [...files.map(fileNode), ...named], repo: repoNameOf(path), inside: path };
}

/** The definitions that stand or fall with this one: its twins, what it overrides, the same field in bases and heirs. */
async function kinOf(reading: Reading, node: GraphNode): Promise<GraphNode[]> {
  const { catalog, graph } = reading;
  const namesakes = catalog.symbolsNamed(node.name);
  // `util.ts` beside its `util.js`, a header beside its source, one file for each platform.
  const familyName = ({ file }: GraphNode) => file.path.replace(/(_(unix|linux|darwin|windows|other))?\.[^/]*$/, "");
  const twins = namesakes.filter(
    (other) =>
      other.qualifiedName === node.qualifiedName &&
      other.file.id !== node.file.id &&
      other.file.role !== "test" &&
      familyName(other) === familyName(node),
  );
  if (node.kind !== "method" && node.kind !== "field") return twins;
  const overridden = (await overrideLine(reading, [node], "out")).get(node.id) ?? [];
  const family = new Set(withAncestors(catalog, [catalog.node(node.parent) ?? node]).map(({ id }) => id));
  let level = node.kind === "field" && catalog.node(node.parent)?.kind !== "file" ? [node.parent] : [];
  for (let depth = 0; level.length > 0 && depth < MAX_HEIR_DEPTH; depth++) {
    const heirs = await lookUp(reading, await graph.edges(level, "in", ["extends", "implements"], MAX_EDGES));
    level = heirs.map(({ source }) => source.id).filter((id) => !family.has(id) && family.add(id));
  }
  const isShared = (other: GraphNode) => family.has(other.parent) && (other.kind === "field" || node.kind === "field");
  return [...twins, ...overridden, ...namesakes.filter(isShared)];
}

/** Code, templates and configuration first, then tests, then documents. */
export function mentionsOf(reading: Reading, sought: Sought, query: MentionQuery = {}): Mention[] {
  return atOnce(searchFor(reading, sought, query));
}

function* searchFor(reading: Reading, sought: Sought, query: MentionQuery): Steps<Mention[]> {
  const { catalog, caveats } = reading;
  const { nodes = [], repo, inside } = sought;
  const { shown, scope, accepts = ({ path }) => catalog.repoOf(path)?.kind === "repository" } = query;
  const spellings = [...new Set(sought.spellings)].filter(Boolean);
  const repos = repo && !scope ? reposUsing(reading, repo) : undefined;
  const isInScope = (path: string) =>
    !(inside && isUnder(inside, path)) && (scope?.some((place) => isUnder(place, path)) ?? true);
  const isSearched = (path: string) => isInScope(path) && (repos?.has(repoNameOf(path)) ?? true);

  const candidates = candidatesFor(catalog, spellings).filter((file) => catalog.isVisible(file.path) && accepts(file));
  const files = catalog.filesById(candidates.filter(({ path }) => isSearched(path)).map(({ id }) => id));
  const withoutNamesakes = nodes.length > 0 ? namesakeFilter(reading, nodes, files) : undefined;
  const [definition] = sought.isGone ? [] : nodes;
  const isDefinition = (file: IndexedFile, line: number) =>
    sought.leaving?.has(placeOf(file.path, line)) ||
    (definition?.file.id === file.id && definition.firstLine <= line && line <= definition.line);
  const mentions: Mention[] = [];
  for (const spelt of grep(reading, spellings, files)) {
    const { file } = spelt;
    const spelling = new Set((withoutNamesakes?.(spelt) ?? spelt.occurrences).map(({ line }) => line));
    const lines = [...spelling].filter((line) => !shown?.has(placeOf(file.path, line)) && !isDefinition(file, line));
    if (lines.length > 0) mentions.push({ file, lines });
    yield;
  }
  const aliased = yield* withAliases(reading, sought, mentions, shown, (file) => {
    return isSearched(file.path) && catalog.isVisible(file.path) && accepts(file);
  });

  const others = [
    ...new Set(
      candidates.filter(({ path }) => isInScope(path) && !isSearched(path)).map(({ path }) => repoNameOf(path)),
    ),
  ];
  if (others.length > 0)
    caveats.note(`Not searched, as not known to use ${repo}: ${few(others.sort())}. Pass one as \`scope\`.`);
  noteSkipped(reading, isSearched);
  const isAway = ({ file }: Mention) => Number(repoNameOf(file.path) !== (repo ?? reading.project));
  const byPlace = (a: Mention, b: Mention) => isAway(a) - isAway(b) || compareText(a.file.path, b.file.path);
  return [...mentions.sort(byPlace), ...aliased.sort(byPlace)].sort((a, b) => rankOf(a.file) - rankOf(b.file));
}

/** Adds the lines of aliases to the files that have mentions, and gives those of the other files. */
function* withAliases(
  reading: Reading,
  { aliases = [], nodes = [] }: Sought,
  mentions: readonly Mention[],
  shown: ReadonlySet<string> = new Set(),
  isSearched: (file: CorpusFile) => boolean,
): Steps<Mention[]> {
  if (aliases.length === 0) return [];
  const spelling = new Map(mentions.map((mention) => [mention.file.path, mention]));
  const listed = new Set([...spelling.keys(), ...[...shown].map((place) => place.replace(/:\d+$/, ""))]);
  const homes = new Set(nodes.map(({ file }) => repoNameOf(file.path)));
  const isHome = (file: CorpusFile) => (homes.size === 0 || homes.has(repoNameOf(file.path))) && isSearched(file);
  const others = new Map<string, Mention>();
  for (const [file, line] of yield* linesWithAliases(reading, aliases, isHome, listed)) {
    if (shown.has(placeOf(file.path, line))) continue;
    const mention = spelling.get(file.path) ?? others.get(file.path) ?? { file, lines: [] };
    mention.lines = [...new Set([...mention.lines, line])].sort((a, b) => a - b);
    if (!spelling.has(file.path)) others.set(file.path, mention);
  }
  return [...others.values()];
}

/** Of several things, with each file once. A server answers others meanwhile. */
export async function mentionsOfAll(
  reading: Reading,
  sought: readonly Sought[],
  query: MentionQuery,
): Promise<Mention[]> {
  const found: Mention[][] = [];
  for (const one of sought) found.push(await breathing(searchFor(reading, one, query)));
  const byFile = groupBy(found.flat(), ({ file }) => file.id);
  return [...byFile.values()]
    .map((found) => ({
      file: (found[0] as Mention).file,
      lines: [...new Set(found.flatMap(({ lines }) => lines))].sort((a, b) => a - b),
    }))
    .sort((a, b) => rankOf(a.file) - rankOf(b.file));
}

function rankOf({ source, role }: IndexedFile): number {
  return source === "code" ? ROLES_IN_ORDER.indexOf(role) : ROLES_IN_ORDER.length;
}

const skippedSource = perGeneration((catalog) =>
  fileNotes(catalog, "skipped").filter(
    ({ path, reason }) =>
      /^(larger|cannot|could)|UTF/.test(reason) &&
      (languageFor(path) ?? unparsedLanguageOf({ path, language: null })) !== undefined,
  ),
);

/** Source that is too large or too odd for the index may use the name all the same. */
function noteSkipped({ catalog, caveats }: Reading, isSearched: (path: string) => boolean): void {
  const skipped = skippedSource(catalog).filter(({ path }) => isSearched(path));
  if (skipped.length > 0) caveats.note(`Not indexed, so not searched: ${few(skipped.map(({ path }) => path))}.`);
}

/** An answer that touches a file which was read in part says which. */
export function notePartlyRead({ catalog, caveats }: Reading, files: readonly IndexedFile[]): void {
  const paths = [...problemsOf(catalog, files).keys()].sort();
  if (paths.length > 0) caveats.note(`Parsed only in part: ${few(paths)}.`);
}
