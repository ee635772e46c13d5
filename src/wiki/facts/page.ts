import { repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { type Decision, decisionsFor } from "../decisions/find.ts";
import { asCode, asText, shortened } from "../markdown.ts";
import { totalsOf } from "../rows.ts";
import type { PageContent } from "../shelves/format.ts";
import { type Wording, wordingFor } from "../wording.ts";
import { diagramOf } from "./diagram.ts";
import { type Digest, MAX_TESTS, type MainFile, mostUsed, UNPARSED } from "./digest.ts";
import type { Outline } from "./outline.ts";

const MAX_LISTED = 10;
const MAX_PARTS = 24;
const MAX_ARROWS = 10;
const MAX_FOREIGN_DECISIONS = 5;
const CORE_SHARE = 0.75;
const SAME_OPENING_CHARS = 60;
const PART_CHARS = 100;

/** A page of facts: what stands before the first heading, and what follows. */
export interface Facts {
  source: string;
  commit: string;
  lead: string;
  sections: string;
}

/** A model's prose takes the place of the lead, and the sections stay below it. */
export function contentWith({ source, commit, lead, sections }: Facts, current?: PageContent): PageContent {
  return current?.written
    ? { ...current, facts: sections }
    : { source, commit, facts: `${lead}${sections && "\n"}${sections}` };
}

export function factsOf(reading: Reading, outline: Outline, id: string): Facts {
  const words = wordingFor(reading.settings.wiki.language);
  const digests = outline.digestsUnder(id);
  const own = digests.find(({ folder }) => folder === id);
  const inside = (path: string) => asCode(path.slice(id.length + 1));
  const list = (items: readonly string[], max = MAX_LISTED) => [
    ...items.slice(0, max).map((item) => `- ${item}`),
    ...(items.length > max ? [`- … ${items.length - max} ${words.more}`] : []),
  ];
  // Other repositories are neither counted nor cut, so that hiding one leaves no trace.
  const isNear = (other: string) => repoNameOf(other) === outline.repo;
  const modules = (ids: string[]) => [
    ...list(ids.filter(isNear).map(asCode)),
    ...list(ids.filter((other) => !isNear(other)).map(asCode), Infinity),
  ];

  // Where nearly all is in src/ or packages/, the page would otherwise show nothing of how it is built.
  const core = outline.childrenOf(id).find((child) => filesIn(outline, child) > filesIn(outline, id) * CORE_SHARE);
  const holders = core ? [core, id] : [id];
  const children = holders.flatMap((folder) => outline.childrenOf(folder));
  const [dependencies, dependents] = [outline.neighbours(id, "out"), outline.neighbours(id, "in")];
  const inner = holders.flatMap((folder) => outline.innerLinks(folder)).slice(0, MAX_ARROWS);
  const few = (ids: string[]) => [
    ...ids.filter(isNear).slice(0, inner.length > 0 ? 0 : 3),
    ...ids.filter((other) => !isNear(other)).slice(0, 5),
  ];
  const arrows = [
    ...inner,
    ...few(dependents).map((other) => [other, id] as const),
    ...few(dependencies).map((other) => [id, other] as const),
  ];
  const exports = mostUsed(digests.flatMap((digest) => digest.exports));
  const entryPoints = [
    ...(own?.packages ?? []).flatMap(({ manifest, entryPoints: names }) =>
      names.length > 0 ? `${names.slice(0, 4).map(asCode).join(", ")} (${inside(manifest)})` : [],
    ),
    ...[...new Set(digests.flatMap(({ mains }) => mains))].map((file) => `\`main\` (${inside(file)})`),
  ];
  const operations = [...new Set(digests.flatMap((digest) => digest.operations))];
  const partOf = (child: string) =>
    `${inside(child)}: ${asText(shortened(summaryOf(outline, child, words, 3), PART_CHARS))}`;
  const fileLine = ({ path, doc, names }: MainFile) =>
    `- ${inside(path)}: ${names.map(asCode).join(", ")}${doc ? `. ${asText(doc)}` : ""}`;
  const addsSomething = ({ doc, names }: MainFile) =>
    doc || names.some((name) => !exports.some((item) => item.name === name));
  const tests = totalsOf(digests.flatMap((digest) => Object.entries(digest.tests ?? {}))).slice(0, MAX_TESTS);
  const decisions = decisionsFor(reading, { paths: [id] }).filter(({ bearing }) => bearing !== "around");
  const isOfOtherRepo = (decision: Decision) => !isNear(decision.id) && reading.catalog.repoOf(decision.id);

  const summary = summaryOf(outline, id, words, 5);
  const purposes = [
    summary,
    own?.purpose?.startsWith(summary.slice(0, SAME_OPENING_CHARS)) ? "" : (own?.purpose ?? ""),
  ];
  return {
    source: id,
    commit: reading.catalog.repoOf(id)?.head ?? "worktree",
    lead: paragraphs([`# ${asText(id)}`, ...purposes.map(asText), sizeOf(digests, words)]),
    sections: sections([
      [
        words.exports,
        exports.map(
          ({ name, kind, path, doc }) => `- ${asCode(name)} (${kind}, ${inside(path)})${doc ? `: ${asText(doc)}` : ""}`,
        ),
      ],
      [words.mainFiles, (own?.mainFiles ?? []).filter(addsSomething).map(fileLine)],
      [words.entryPoints, list(entryPoints)],
      [words.operations, list(operations.map(asCode))],
      [words.parts, list(largestFirst(outline, children).map(partOf), MAX_PARTS)],
      [words.dependsOn, modules(dependencies)],
      [words.usedBy, modules(dependents)],
      [words.tests, list(tests.map(([file]) => asCode(file)))],
      [words.diagram, diagramOf(id, arrows)],
      [
        words.decisions,
        [
          ...list(decisions.filter((decision) => !isOfOtherRepo(decision)).map(decisionLine)),
          ...list(decisions.filter(isOfOtherRepo).slice(0, MAX_FOREIGN_DECISIONS).map(decisionLine)),
        ],
      ],
    ]),
  };
}

function decisionLine({ id, title, status }: Decision): string {
  return `${asCode(id)}: ${asText(status === "unknown" ? title : `${title} (${status})`)}`;
}

export function sections(parts: readonly (readonly [heading: string, lines: readonly string[]])[]): string {
  return paragraphs(parts.flatMap(([heading, lines]) => (lines.length > 0 ? [`## ${heading}`, lines.join("\n")] : [])));
}

function paragraphs(texts: readonly string[]): string {
  return texts.flatMap((text) => (text ? `${text}\n` : [])).join("\n");
}

/** What the folder says of itself, or else what it is most used for. */
function summaryOf(outline: Outline, id: string, words: Wording, names: number): string {
  const digests = outline.digestsUnder(id);
  const own = digests.find(({ folder }) => folder === id);
  const stated = own?.packages.find(({ description }) => description)?.description ?? own?.purpose;
  if (stated) return stated;
  const defined = mostUsed(digests.flatMap(({ exports }) => exports))
    .map(({ name }) => name)
    .filter((name) => name !== "default");
  const held = [
    ...largestFirst(outline, outline.childrenOf(id)).map((child) => child.slice(id.length + 1)),
    ...digests.flatMap(({ operations }) => operations),
  ];
  const isMereHolder = !own?.exports.length && outline.childrenOf(id).length > 1;
  const [verb, items] = defined.length > 0 && !isMereHolder ? [words.defines, defined] : [words.holds, held];
  const end = items === held && held.length > names ? ", …" : ".";
  return items.length > 0 ? `${verb} ${items.slice(0, names).map(asCode).join(", ")}${end}` : sizeOf(digests, words);
}

function sizeOf(digests: readonly Digest[], words: Wording): string {
  const largest = totalsOf(digests.flatMap(({ languages }) => Object.entries(languages)));
  return largest.length > 0
    ? `${words.files}: ${largest.map(([name, files]) => `${files} ${name.replace(UNPARSED, ` (${words.unparsed})`)}`).join(", ")}.`
    : "";
}

/** By the number of files, which few edits change. */
function largestFirst(outline: Outline, ids: readonly string[]): string[] {
  const sizes = new Map(ids.map((id) => [id, filesIn(outline, id)]));
  return ids.toSorted((a, b) => (sizes.get(b) ?? 0) - (sizes.get(a) ?? 0));
}

function filesIn(outline: Outline, id: string): number {
  return outline
    .digestsUnder(id)
    .reduce((sum, { languages }) => Object.values(languages).reduce((a, b) => a + b, sum), 0);
}
