import { distinct } from "../../base/collections.ts";
import { type Catalog, fileNode, targetOf } from "../catalog.ts";
import { fileNotes } from "../figures.ts";
import { type GraphNode, type IndexedFile, isThing, isUnder, repoNameOf } from "../model.ts";
import type { Reading, Screen } from "../reading.ts";
import { copiesOf, groupOperations, operationsNamed, operationTarget } from "./operations.ts";
import { exactPath, type PathMatch, pathsEndingIn } from "./paths.ts";
import { suggestionsFor } from "./suggest.ts";
import { byLikelihood, symbolsCalled, withoutBorrowed } from "./symbols.ts";
import { isThingTarget, thingsNamed } from "./things.ts";

export interface Lines {
  first: number;
  last: number;
}

/** The one thing that a target names. `lines` are those that it spelt out. */
export type Subject =
  | {
      kind: "symbol";
      node: GraphNode /** With the other definitions of an operation. */;
      copies: GraphNode[];
      lines?: Lines;
    }
  | { kind: "file"; file: IndexedFile; lines?: Lines }
  | { kind: "module"; id: string };

/** Targets to choose from: for several meanings, or for none. */
export interface Choice {
  kind: "candidates" | "suggestions";
  targets: string[];
}

export const NO_SUCH = "There is no such symbol, file, module or operation";
export const MAX_CANDIDATES = 50;

export function isChoice(resolution: Subject | Choice): resolution is Choice {
  return "targets" in resolution;
}

/** What a target means. It never answers for another name; a choice comes with a note that says why. */
export function resolveTarget(reading: Reading, target: string): Subject | Choice {
  const written = target
    .trim()
    .replace(/^[`"'](.+)[`"']$/, "$1")
    .replace(/\(\)$/, "");
  const meanings = meaningsOf(reading, written);
  const [only] = meanings;
  if (only?.kind === "module" && only.id === written) noteNamesake(reading, written);
  if (only && meanings.length === 1) return only;
  const shown = written.length > 80 ? `${written.slice(0, 80)}…` : written;
  if (!only) {
    const file = `/${written.replace(/[:#][^/]*$/, "")}`;
    const skipped = fileNotes(reading.catalog, "skipped").find(({ path }) => `/${path}`.endsWith(file));
    reading.caveats.note(skipped ? `${skipped.path} is not indexed: ${skipped.reason}.` : `${NO_SUCH}: "${shown}".`);
    return { kind: "suggestions", targets: suggestionsFor(reading, written) };
  }
  reading.caveats.note(`"${shown}" has ${meanings.length} meanings. Send one of the candidates as the target.`);
  return { kind: "candidates", targets: [...new Set(spellOut(reading, meanings.slice(0, MAX_CANDIDATES)))] };
}

/** A repository's name has to mean the repository, since there is no other way to write that. */
function noteNamesake({ catalog, caveats }: Reading, name: string): void {
  const namesake = catalog.symbolsNamed(name).find(({ file, exported }) => exported && file.role === "own");
  if (!namesake) return;
  caveats.note(`"${name}" is taken as the repository. The symbol is ${namesake.file.path}#${namesake.qualifiedName}.`);
}

function meaningsOf(reading: Reading, written: string): Subject[] {
  const { catalog } = reading;
  const readings = [
    () => (exactPath(catalog, written) ? matchPaths(reading, written).map(pathSubject) : []),
    () => symbolSubjects(reading, isThingTarget(written) ? thingsNamed(reading, written) : []),
    () => asPlace(reading, written),
    () => asSymbolInPath(reading, written),
    () => symbolSubjects(reading, operationsNamed(catalog, written)),
    () => symbolSubjects(reading, orMessageField(reading, written, symbolsCalled(catalog, written.replace("#", ".")))),
    () => matchPaths(reading, written).map(pathSubject),
    () => (written.includes("/") ? [] : matchPaths(reading, written.replace(/\.|::/g, "/")).map(pathSubject)),
    () => symbolSubjects(reading, thingsNamed(reading, written)),
  ];
  for (const read of readings) {
    const found = read();
    if (found.length > 0) return found;
  }
  return [];
}

/** The files and folders that a path can mean, those of the user's project first. */
export function matchPaths({ catalog, project, screen }: Reading, written: string): PathMatch[] {
  const exact = exactPath(catalog, written);
  const pathOf = (match: PathMatch) => (typeof match === "string" ? match : match.path);
  const isElsewhere = (match: PathMatch) => Number(repoNameOf(pathOf(match)) !== project);
  const matches = (exact ? [exact] : pathsEndingIn(catalog, written)).filter((match) =>
    typeof match === "string" ? !screen || holdsShownFile(catalog, screen, match) : !screen?.conceals(match),
  );
  return withoutBorrowed(matches, (match) => (typeof match === "string" ? undefined : match.role)).sort(
    (a, b) => isElsewhere(a) - isElsewhere(b),
  );
}

function holdsShownFile(catalog: Catalog, screen: Screen, folder: string): boolean {
  return catalog.repoOf(folder)?.kind !== "wiki" || catalog.filesUnder(folder).some((file) => !screen.conceals(file));
}

function pathSubject(match: PathMatch): Subject {
  return typeof match === "string" ? { kind: "module", id: match } : { kind: "file", file: match };
}

function asPlace(reading: Reading, written: string): Subject[] {
  const [, file, from, to] = /^(.+?)(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?$/.exec(written) ?? [];
  if (!file) return [];
  const lines = { first: Math.min(Number(from), Number(to ?? from)), last: Math.max(Number(from), Number(to ?? from)) };
  return matchPaths(reading, file).flatMap((match): Subject[] => {
    if (typeof match === "string") return [];
    if (lines.first < 1 || lines.first > Math.max(1, match.lines)) {
      reading.caveats.note(`${match.path} has lines 1 to ${match.lines}.`);
      return [];
    }
    const node = definitionAround(reading, match, lines);
    if (!node) return [{ kind: "file", file: match, lines }];
    return [{ kind: "symbol", node, copies: copiesOf(reading.catalog, node), lines }];
  });
}

function definitionAround({ catalog }: Reading, file: IndexedFile, { first, last }: Lines): GraphNode | undefined {
  const atStart = catalog.symbolAt(file, first);
  let node = atStart;
  while (node && node.kind !== "file" && node.lastLine < last) node = catalog.node(node.parent);
  return node?.kind === "file" ? atStart : node;
}

/** A message's field comes before the code that was generated from it. */
function orMessageField(reading: Reading, written: string, symbols: GraphNode[]): GraphNode[] {
  const isOwn = symbols.some(({ file }) => file.role === "own");
  const fields = written.includes(".") ? thingsNamed(reading, `field:${written}`) : [];
  return fields.length > 0 && (!isOwn || fields.some(({ qualifiedName }) => qualifiedName === written))
    ? fields
    : symbols;
}

function asSymbolInPath(reading: Reading, written: string): Subject[] {
  const [, where, name] = /^([^#]+)#(.+)$/.exec(written) ?? /^(.+(?<=\.\w+))::?(?!\d+$)([^:].*)$/.exec(written) ?? [];
  if (!where || !name) return [];
  const places = matchPaths(reading, where).map((match) => (typeof match === "string" ? match : match.path));
  const inside = [...operationsNamed(reading.catalog, name), ...symbolsCalled(reading.catalog, name)].filter((node) =>
    places.some((place) => isUnder(place, node.file.path)),
  );
  const exact = inside.filter(({ qualifiedName }) => qualifiedName === name);
  // Nothing could tell apart a getter and a setter on one line.
  const found = distinct(exact.length > 0 ? exact : inside, (node) => `${targetOf(node)} ${node.qualifiedName}`);
  return symbolSubjects(reading, found.length > 0 && !isThingTarget(name) ? found : thingsNamed(reading, name, places));
}

function symbolSubjects(reading: Reading, found: readonly GraphNode[]): Subject[] {
  const nodes = withoutBorrowed(found, ({ file }) => file.role);
  const ranked = nodes.length > 1 ? byLikelihood(reading, nodes) : nodes;
  const operations = groupOperations(
    reading.catalog,
    ranked.filter(({ kind }) => kind === "operation"),
  ).flatMap(([node]) => node ?? []);
  return [...operations, ...ranked.filter(({ kind }) => kind !== "operation")].map((node) => ({
    kind: "symbol",
    node,
    copies: copiesOf(reading.catalog, node),
  }));
}

/** By name where that tells them apart, and by place where names tie. */
function spellOut({ catalog }: Reading, subjects: readonly Subject[]): string[] {
  const names = subjects.flatMap((subject) => (subject.kind === "symbol" ? subject.node.qualifiedName : []));
  return subjects.map((subject) => {
    if (subject.kind === "module") return subject.id;
    const { lines } = subject;
    const { path } = subject.kind === "file" ? subject.file : subject.node.file;
    if (lines) return `${path}:${lines.first}${lines.last > lines.first ? `-${lines.last}` : ""}`;
    if (subject.kind === "file") return path;
    const { node } = subject;
    if (node.kind === "operation") return operationTarget(catalog, node);
    if (isThing(node)) return targetOf(node);
    const isTied = names.indexOf(node.qualifiedName) !== names.lastIndexOf(node.qualifiedName);
    // A place means another definition when one line holds several.
    return isTied && catalog.symbolAt(node.file, node.line)?.id === node.id
      ? targetOf(node)
      : `${path}#${node.qualifiedName}`;
  });
}

/** How a framework calls the subject, if one does. */
export function entryOf(subject: Subject): string | undefined {
  return subject.kind === "symbol" ? subject.node.entry : undefined;
}

export function pathOfSubject(subject: Subject): string {
  if (subject.kind === "module") return subject.id;
  return subject.kind === "file" ? subject.file.path : subject.node.file.path;
}

/** A symbol with its copies, or a file. A module is no node. */
export function nodesOfSubject(subject: Subject): GraphNode[] {
  if (subject.kind === "module") return [];
  return subject.kind === "file" ? [fileNode(subject.file)] : subject.copies;
}

/** The files of a file or module. */
export function filesOfSubject({ catalog, screen }: Reading, subject: Subject): IndexedFile[] {
  if (subject.kind === "module") return catalog.filesUnder(subject.id).filter((file) => !screen?.conceals(file));
  return [subject.kind === "file" ? subject.file : subject.node.file];
}
