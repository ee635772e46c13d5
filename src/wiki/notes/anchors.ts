import { contentHash } from "../../base/hash.ts";
import type { Catalog } from "../../graph/catalog.ts";
import { type GraphNode, type IndexedFile, isThing, isUnder, placeOf, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { serviceOf } from "../../graph/services.ts";
import { sourceLines } from "../../graph/source.ts";
import { copiesOf, operationsNamed } from "../../graph/targets/operations.ts";
import type { Subject } from "../../graph/targets/resolve.ts";
import { isThingTarget, thingsNamed } from "../../graph/targets/things.ts";
import { linesOf } from "../check/subject.ts";
import { locate, type Span, spanAt } from "../claims/spans.ts";

/** How a note's file remembers one of its targets. */
export interface NoteAnchor {
  /** `path#Name`, `path:10-20`, a file or a folder. */
  about: string;
  /** What the target looked like: words that only this file reads. A note that was typed by hand has none. */
  seen?: string;
}

/** Where a note's target is now. */
export interface Whereabouts {
  /** What the tools take as a target. */
  target: string;
  /** A file or a folder. */
  path: string;
  symbol?: GraphNode;
  /** Of an operation, a table, a variable or the like: its node in each file that has it. */
  copies?: GraphNode[];
  /** Absent for a folder. */
  lines?: { first: number; last: number };
  /** Nothing is left of it but, perhaps, its file. */
  isGone?: boolean;
  /** Whether its lines read as they did. It costs a look at them. */
  isUnchanged(): boolean;
}

const MAX_CANDIDATES = 50;

export function anchorOf(reading: Reading, subject: Subject): NoteAnchor {
  if (subject.kind === "module") return { about: subject.id, seen: "folder" };
  const file = subject.kind === "file" ? subject.file : subject.node.file;
  const { lines } = subject;
  // One line of a definition is how the tools name one of two namesakes.
  if (lines && (subject.kind === "file" || lines.last > lines.first)) {
    const { first, last, hash, opening, copies, symbol = "" } = spanAt(reading, file, lines.first, lines.last);
    return { about: placeOf(file.path, first, last), seen: `lines ${hash} ${opening} ${copies} ${symbol}`.trim() };
  }
  if (subject.kind === "file")
    return { about: file.path, seen: `file ${printOf(sourceLines(reading, file))} ${file.lines}` };
  const { node, copies } = subject;
  if (isWired(node))
    return { about: `${file.path}#${node.qualifiedName}`, seen: `name ${declarationsPrint(reading, node, copies)}` };
  const prints = `${symbolPrint(reading, node)} ${namelessPrint(reading, node)}`;
  const namesakes = namesakesOf(reading.catalog, file.path, node.qualifiedName).length;
  return { about: `${file.path}#${node.qualifiedName}`, seen: `symbol ${prints} ${namesakes} ${node.line}` };
}

/** Undefined for an anchor that was not made by `anchorOf`. */
export function whereabouts(reading: Reading, { about, seen = "" }: NoteAnchor): Whereabouts | undefined {
  const [kind, ...words] = seen.split(" ");
  if (kind === "folder") return reading.catalog.hasFolder(about) ? folderAt(about) : gone(about, about);
  if (kind === "file") return findFile(reading, about, words);
  if (kind === "lines") return findLines(reading, about, words);
  if (kind === "name") return findWired(reading, about, words);
  return kind === "symbol" ? findSymbol(reading, about, words) : undefined;
}

export function gone(target: string, path: string): Whereabouts {
  return { target, path, isGone: true, isUnchanged: () => false };
}

function folderAt(path: string): Whereabouts {
  return { target: path, path, isUnchanged: () => true };
}

function findFile(reading: Reading, path: string, [print, lineCount]: string[]): Whereabouts {
  const { catalog } = reading;
  const isSame = (file: IndexedFile) => printOf(sourceLines(reading, file)) === print;
  const moved = () => {
    const all = catalog.filesUnder(catalog.repoOf(path)?.name ?? path);
    return all
      .filter(({ lines }) => lines === Number(lineCount))
      .slice(0, MAX_CANDIDATES)
      .find(isSame);
  };
  const file = catalog.file(path) ?? moved();
  if (!file) return gone(path, path);
  return { target: file.path, path: file.path, lines: { first: 1, last: file.lines }, isUnchanged: () => isSame(file) };
}

function findLines(reading: Reading, about: string, [hash = "", opening, copies, ...name]: string[]): Whereabouts {
  const [, path = about, first, last = first] = /^(.+):(\d+)(?:-(\d+))?$/.exec(about) ?? [];
  const numbers = { first: Number(first), last: Number(last), opening: Number(opening), copies: Number(copies) };
  const span: Span = { path, hash, symbol: name.join(" ") || undefined, ...numbers };
  const found = locate(reading, span);
  if (found)
    return {
      target: placeOf(found.path, found.first, found.last),
      path: found.path,
      lines: found,
      isUnchanged: () => true,
    };
  const namesakes = namesakesOf(reading.catalog, path, span.symbol ?? "");
  const around =
    namesakes.find(({ file }) => file.path === path) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  return around ? atSymbol(around, () => false) : gone(about, path);
}

/** In its file; or moved, in which case its repository has as many of that name as it had; or renamed in its file. */
function findSymbol(reading: Reading, about: string, [print, nameless, count, line]: string[]): Whereabouts {
  const { catalog } = reading;
  const { path, name } = pathAndName(about);
  const isSame = (node: GraphNode) => symbolPrint(reading, node) === print;
  const namesakes = namesakesOf(catalog, path, name);
  const stayed = namesakes
    .filter(({ file }) => file.path === path)
    .sort((a, b) => Math.abs(a.line - Number(line)) - Math.abs(b.line - Number(line)));
  const moved = () => {
    if (namesakes.length >= Number(count)) return namesakes.length === 1 ? namesakes[0] : namesakes.find(isSame);
    // A method that went to another class, or a function to another repository.
    const others = catalog.symbolsNamed(shortName(name)).filter(({ id }) => !namesakes.some((node) => node.id === id));
    return others.slice(0, MAX_CANDIDATES).find(isSame);
  };
  const renamed = () => {
    const file = catalog.file(path);
    const alike = (file ? catalog.symbolsIn(file) : []).filter((node) => namelessPrint(reading, node) === nameless);
    return alike.length === 1 ? alike[0] : undefined;
  };
  const node = (stayed.length > 1 ? stayed.find(isSame) : undefined) ?? stayed[0] ?? moved() ?? renamed();
  return node ? atSymbol(node, () => isSame(node)) : gone(about, path);
}

function pathAndName(about: string): { path: string; name: string } {
  const cut = /^.+?\.\w+(?=#)|^[^#]*/.exec(about)?.[0].length ?? 0;
  return { path: about.slice(0, cut), name: about.slice(cut + 1) };
}

/** An operation, a table, a variable or the like is in every file that names it, and no file's definition. */
function isWired(node: GraphNode): boolean {
  return node.kind === "operation" || isThing(node);
}

function findWired(reading: Reading, about: string, [print]: string[]): Whereabouts {
  const { catalog } = reading;
  const { path, name } = pathAndName(about);
  const repo = repoNameOf(path);
  const named = isThingTarget(name) ? [] : operationsNamed(catalog, name).filter((one) => one.qualifiedName === name);
  const all = named.length > 0 ? named : thingsNamed(reading, isThingTarget(name) ? name : `field:${name}`, [repo]);
  // Several services of a repository may have one route.
  const inRepo = all.flatMap((one) => copiesOf(catalog, one)).filter(({ file }) => isUnder(repo, file.path));
  const inService = ({ file }: GraphNode) => serviceOf(catalog, file.path) === serviceOf(catalog, path);
  const node = inRepo.find(({ file }) => file.path === path) ?? (named.length > 0 ? inRepo.find(inService) : inRepo[0]);
  if (!node) return gone(about, path);
  const copies = copiesOf(catalog, node);
  return { ...atSymbol(node, () => declarationsPrint(reading, node, copies) === print), copies };
}

/** The lines that declare it in its repository, wherever they stand. Its uses come and go. */
function declarationsPrint(reading: Reading, node: GraphNode, copies: readonly GraphNode[]): string {
  const declaring = copies.filter(
    ({ kind, exported, file }) =>
      (kind === "operation" || exported) && file.repoId === node.file.repoId && file.role !== "test",
  );
  return printOf([...new Set(declaring.map((copy) => symbolPrint(reading, copy)))].sort());
}

function atSymbol(symbol: GraphNode, isUnchanged: () => boolean): Whereabouts {
  const { file, qualifiedName, firstLine: first, lastLine: last } = symbol;
  return { target: `${file.path}#${qualifiedName}`, path: file.path, symbol, lines: { first, last }, isUnchanged };
}

/** The definitions of this qualified name in the repository of that path. */
function namesakesOf(catalog: Catalog, path: string, name: string): GraphNode[] {
  const repoId = catalog.repoOf(path)?.id;
  const file = catalog.file(path);
  const inFile = file ? catalog.symbolsIn(file) : [];
  const others = [...new Set([name, shortName(name)])].flatMap((short) => catalog.symbolsNamed(short));
  return [...inFile, ...others.filter((node) => node.file.id !== file?.id && node.file.repoId === repoId)].filter(
    ({ qualifiedName }) => qualifiedName === name,
  );
}

function shortName(qualifiedName: string): string {
  return qualifiedName.split(/\.|::/).at(-1) ?? qualifiedName;
}

function symbolPrint(reading: Reading, node: GraphNode): string {
  return printOf(linesOf(reading, node));
}

function namelessPrint(reading: Reading, node: GraphNode): string {
  return printOf(linesOf(reading, node).map((line) => line.replaceAll(node.name, "")));
}

/** Code that moves into a class or out of one is indented anew, and is the same code. */
function printOf(lines: readonly string[]): string {
  const filled = lines.filter((line) => line.trim() !== "");
  const depth = filled.reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity);
  return contentHash(filled.map((line) => line.slice(depth).trimEnd()).join("\n")).slice(0, 12);
}
