import { repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { type Decision, decisionsFor } from "../decisions/find.ts";
import { asCode, asText, shortened } from "../markdown.ts";
import { totalsOf } from "../rows.ts";
import type { PageContent } from "../shelves/format.ts";
import { wordingFor } from "../wording.ts";
import { sequenceOf } from "./diagram.ts";
import { MAX_TESTS, type MainFile, mostUsed, UNPARSED } from "./digest.ts";
import { type Flow, flowsOf } from "./flows.ts";
import { glanceAt } from "./glance.ts";
import { keyFiles } from "./key-files.ts";
import type { Outline } from "./outline.ts";
import { diagramOf } from "./surroundings.ts";
import { list, paragraphs, placeIn, type Section, type Subject, sections } from "./text.ts";
import { comesIn, dataModel, looseEnds, neighbourLines, variables } from "./traffic.ts";

const MAX_PARTS = 30;
const MAX_LANGUAGES = 5;
const MAX_FOREIGN_DECISIONS = 5;
const CORE_SHARE = 0.75;
const SAME_OPENING_CHARS = 60;
const PART_CHARS = 100;

export interface Facts {
  source: string;
  commit: string;
  /** What stands before the first heading. */
  lead: string;
  sections: string;
  /** The sections with what else the lead says, for below a model's prose. */
  belowProse: string;
}

/** A model's prose takes the place of the lead, and the facts stay below it. */
export function contentWith({ source, commit, lead, sections, belowProse }: Facts, current?: PageContent): PageContent {
  return current?.written
    ? { ...current, facts: belowProse }
    : { source, commit, facts: `${lead}${sections && "\n"}${sections}` };
}

export function factsOf(reading: Reading, outline: Outline, id: string): Facts {
  const words = wordingFor(reading.settings.wiki.language);
  const subject = { id, outline, words };
  const own = outline.digestsUnder(id).find(({ folder }) => folder === id);
  const services = outline.servicesIn(id);
  const isSystem = services.length > 0;
  // What an application's helpers are called tells little. A library is its definitions.
  const isApplication = outline.isApplication(id);
  const flows = isApplication ? flowsOf(reading.catalog, outline, id) : [];
  // Where nearly all is in src/ or packages/, the page would otherwise show nothing of how it is built.
  const core = outline.childrenOf(id).find((child) => filesIn(outline, child) > filesIn(outline, id) * CORE_SHARE);
  const holders = core ? [core, id] : [id];
  const children = holders.flatMap((folder) => outline.childrenOf(folder));
  const parts = [
    ...services,
    ...largestFirst(outline, children).filter((child) => !services.includes(child) && !(isSystem && child === core)),
  ];
  const partOf = (child: string) =>
    [placeIn(subject, { path: child }), asText(shortened(summaryOf({ ...subject, id: child }, 3), PART_CHARS))]
      .filter(Boolean)
      .join(": ");
  const tests = totalsOf(outline.digestsUnder(id).flatMap((digest) => Object.entries(digest.tests ?? {})));

  const summary = summaryOf(subject, 5);
  const purposes = [
    summary,
    own?.purpose?.startsWith(summary.slice(0, SAME_OPENING_CHARS)) ? "" : (own?.purpose ?? ""),
  ];
  const isHandling = summary.startsWith(`${words.handles}:`);
  const glance = outline.isUnit(id) ? glanceAt(subject) : [];
  // A system's page leaves to its services' pages what is theirs.
  const unlessSystem = (lines: () => string[]) => (isSystem ? [] : lines());
  const body: Section[] = [
    [words.comesIn, unlessSystem(() => comesIn(subject))],
    [words.flow, flows.flatMap((flow, index) => [...(index > 0 ? [""] : []), ...flowLines(subject, flow)])],
    ...(isApplication
      ? [[words.mainFiles, unlessSystem(() => keyFiles(subject, flows))] as const]
      : asLibrary(subject)),
    [words.data, dataModel(subject)],
    [words.variables, unlessSystem(() => variables(subject))],
    [words.parts, list(subject, parts.map(partOf), MAX_PARTS)],
    [words.dependsOn, [...neighbourLines(subject, "out"), ...unlessSystem(() => looseEnds(subject, "invokes"))]],
    [
      words.notifies,
      [...neighbourLines(subject, "out", "topic"), ...unlessSystem(() => looseEnds(subject, "publishes"))],
    ],
    [words.usedBy, neighbourLines(subject, "in")],
    [words.notifiedBy, neighbourLines(subject, "in", "topic")],
    // A repository's page says how to run them all.
    [
      words.tests,
      id === outline.repo
        ? []
        : list(
            subject,
            tests.slice(0, MAX_TESTS).map(([file]) => asCode(file)),
          ),
    ],
    [words.diagram, diagramOf(subject, holders)],
    [words.decisions, decisionLines(reading, subject)],
  ];
  return {
    source: id,
    commit: reading.catalog.repoOf(id)?.head ?? "worktree",
    lead: paragraphs([
      `# ${asText(id)}`,
      ...purposes.map(asText),
      glance.filter((line) => !(isHandling && line.startsWith(`- ${words.handles}:`))).join("\n"),
      summary === sizeOf(subject) ? "" : sizeOf(subject),
    ]),
    sections: sections(body),
    belowProse: sections([[words.glance, glance], ...body]),
  };
}

function flowLines(subject: Subject, { entrance, messages, omitted }: Flow): string[] {
  const title = `### ${asCode(entrance.name)}: ${placeIn(subject, entrance.handler)}`;
  return [title, "", ...sequenceOf(messages), ...(omitted > 0 ? ["", `${subject.words.notDrawn}: ${omitted}.`] : [])];
}

function asLibrary(subject: Subject): Section[] {
  const { outline, id, words } = subject;
  const digests = outline.digestsUnder(id);
  const own = digests.find(({ folder }) => folder === id);
  const exports = mostUsed(digests.flatMap((digest) => digest.exports));
  const addsSomething = ({ doc, names }: MainFile) =>
    doc || names.some((name) => !exports.some((item) => item.name === name));
  const fileLine = ({ path, doc, names }: MainFile) =>
    `- ${placeIn(subject, { path })}: ${names.map(asCode).join(", ")}${doc ? `. ${asText(doc)}` : ""}`;
  const entryPoints = [
    ...(own?.packages ?? []).flatMap(({ manifest, entryPoints: names }) =>
      names.length > 0 ? `${names.slice(0, 4).map(asCode).join(", ")} (${placeIn(subject, { path: manifest })})` : [],
    ),
    ...[...new Set(digests.flatMap(({ mains }) => mains))].map((path) => placeIn(subject, { path })),
  ];
  return [
    [
      words.exports,
      exports.map(
        ({ name, kind, path, doc }) =>
          `- ${placeIn(subject, { path, name })} (${kind})${doc ? `: ${asText(doc)}` : ""}`,
      ),
    ],
    [words.mainFiles, (own?.mainFiles ?? []).filter(addsSomething).map(fileLine)],
    [words.entryPoints, list(subject, entryPoints)],
  ];
}

function decisionLines(reading: Reading, subject: Subject): string[] {
  const decisions = decisionsFor(reading, { paths: [subject.id] }).filter(({ bearing }) => bearing !== "around");
  const isOfOtherRepo = ({ id }: Decision) => repoNameOf(id) !== subject.outline.repo && reading.catalog.repoOf(id);
  const lineOf = ({ id, title, status }: Decision) =>
    `${asCode(id)}: ${asText(status === "unknown" ? title : `${title} (${status})`)}`;
  return [
    ...list(subject, decisions.filter((decision) => !isOfOtherRepo(decision)).map(lineOf)),
    ...list(subject, decisions.filter(isOfOtherRepo).slice(0, MAX_FOREIGN_DECISIONS).map(lineOf)),
  ];
}

/** What the folder says of itself, or else what it handles, or what it is most used for. */
function summaryOf(subject: Subject, count: number): string {
  const { outline, id, words } = subject;
  const digests = outline.digestsUnder(id);
  const own = digests.find(({ folder }) => folder === id);
  const described = own?.packages.find(({ description }) => description)?.description;
  // "Payment Service" is a name, and says less than a README's sentence.
  const stated = (described && /\S+ \S+ \S+|[^\p{ASCII}]/u.test(described) ? described : own?.purpose) ?? described;
  if (stated) return stated;
  const sentence = (verb: string, names: readonly string[], isWhole = true) =>
    `${verb} ${names.slice(0, count).map(asCode).join(", ")}${isWhole || names.length <= count ? "." : ", …"}`;
  const children = largestFirst(outline, outline.childrenOf(id)).map((child) => child.slice(id.length + 1));
  const isMereHolder = !own?.exports.length && children.length > 1;
  const handled = outline.entrancesOf(id).flatMap(({ kind, name }) => (kind === "entry" ? [] : name));
  const defined = mostUsed(digests.flatMap(({ exports }) => exports)).flatMap(({ name }) =>
    name === "default" ? [] : name,
  );
  if (handled.length > 0 && (!isMereHolder || outline.isUnit(id))) return sentence(`${words.handles}:`, handled, false);
  if (defined.length > 0 && !isMereHolder) return sentence(words.defines, defined);
  const held = children.length > 0 ? children : digests.flatMap(({ operations }) => operations);
  return held.length > 0 ? sentence(words.holds, held, false) : sizeOf(subject);
}

function sizeOf({ outline, id, words }: Subject): string {
  const all = totalsOf(outline.digestsUnder(id).flatMap(({ languages }) => Object.entries(languages)));
  const largest = all
    .slice(0, MAX_LANGUAGES)
    .map(([name, files]) => `${files} ${name.replace(UNPARSED, ` (${words.unparsed})`)}`);
  return all.length > 0 ? `${words.files}: ${largest.join(", ")}${all.length > MAX_LANGUAGES ? ", …" : "."}` : "";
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
