import { declaredLinks } from "../../graph/declared-links.ts";
import { edgesFrom, serviceCalls, withAncestors } from "../../graph/dependencies.ts";
import { type Edge, type GraphNode, isUnder } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceLines } from "../../graph/source.ts";
import { languageNamed } from "../../languages/registry.ts";
import { asCode } from "../markdown.ts";
import { segmentsOf, wordsIn } from "./mentions.ts";
import type { Relation, RelationKind } from "./stated.ts";
import { linesOf, pathsMeant, type Subject, symbolsMeant, withoutComments } from "./subject.ts";

/** What a name in a claim stands for. Both are empty for something outside the index. */
interface End {
  text: string;
  name: string;
  symbols: GraphNode[];
  paths: string[];
}

const CALLERS = new Set(["function", "method", "constructor", "class", "macro"]);
const TYPES = new Set(["class", "interface", "struct", "trait"]);

/** Each says false only when the graph and the text both speak against the relation. */
const HOLDS: Record<RelationKind, [denial: string, (reading: Reading, from: End, to: End) => boolean]> = {
  calls: ["does not call", calls],
  // The other end may be an object, which is not called.
  delegates: ["does not use", (reading, from, to) => calls(reading, from, to) || mentions(reading, from, to)],
  extends: ["does not extend or implement", inherits],
  depends: ["does not depend on", depends],
  imports: ["does not import", (reading, from, to) => depends(reading, from, to, { byMembers: false })],
  // A definition may use another at a distance, so there only the plain reverse of the truth is refused.
  uses: [
    "does not use",
    (reading, from, to) =>
      from.symbols.length === 0
        ? depends(reading, from, to)
        : mentions(reading, from, to) || !mentions(reading, to, from),
  ],
};

/** Why a relation that a claim states is not in the code, if so. */
export function falseRelation(reading: Reading, subject: Subject, relations: readonly Relation[]): string | undefined {
  const endOf = (text: string): End => {
    const paths = pathsMeant(reading.catalog, subject, text);
    const isPath =
      paths.length > 0 && (text.includes("/") || paths.some((path) => path === text || path.endsWith(`/${text}`)));
    const symbols = isPath ? [] : symbolsMeant(reading.catalog, subject, text);
    return { text, name: segmentsOf(text)?.at(-1) ?? "", symbols, paths: symbols.length > 0 ? [] : paths };
  };
  for (const { kind, from, to } of relations) {
    const [denial, holds] = HOLDS[kind];
    const source = from
      ? endOf(from)
      : { text: subject.scope[0] ?? "", name: "", symbols: [], paths: [...subject.scope] };
    if (!holds(reading, source, endOf(to))) return `${asCode(source.text)} ${denial} ${asCode(to)}`;
  }
  return undefined;
}

function calls(reading: Reading, from: End, to: End): boolean {
  const callers = from.symbols.filter(({ kind }) => CALLERS.has(kind));
  if (to.paths.length > 0 || from.paths.length > 0) return depends(reading, from, to);
  if (callers.length === 0 || to.name === "") return true;
  const { catalog } = reading;
  const call = new RegExp(
    `(?<!(?:def|function|fn|func|fun) )(?<![\\w$])${to.name.replaceAll("$", "\\$&")}\\s*(?:<[^>]*>)?\\s*[(!]`,
  );
  const isQualified = (segmentsOf(to.text)?.length ?? 0) > 1 && to.symbols.length > 0;

  return callers
    .flatMap((caller) => (caller.kind === "class" ? withAncestors(catalog, [caller]) : caller))
    .some((caller) => {
      // What a decorator is handed is called by others.
      const targets = targetsOf(reading, { ...caller, firstLine: caller.line });
      const namesakes = targets.filter(
        ({ name, kind, qualifiedName }) =>
          name === to.name || (kind === "constructor" && qualifiedName.startsWith(`${to.name}.`)),
      );
      if (isQualified && namesakes.length > 0)
        return namesakes.some((target) => to.symbols.some((meant) => areKin(reading, target, meant)));
      return namesakes.length > 0 || call.test(withoutComments(linesOf(reading, caller)));
    });
}

/** The same definition, a type and its constructor, or one of two methods that override each other. */
function areKin({ catalog }: Reading, a: GraphNode, b: GraphNode): boolean {
  const ends = [a.id, b.id];
  const overrides = ({ kind, source, target }: Edge) =>
    kind === "overrides" && ends.includes(source) && ends.includes(target);
  return a.id === b.id || a.parent === b.id || edgesFrom(catalog, [a.file, b.file]).some(overrides);
}

function inherits(reading: Reading, from: End, to: End): boolean {
  const types = from.symbols.filter(({ kind }) => TYPES.has(kind));
  // "implements `refund`" speaks of a method, and a type of Go implements an interface without naming it.
  if (
    types.length === 0 ||
    types.some(({ file }) => languageNamed(file.language)?.implicitInterfaces) ||
    !to.symbols.some(({ kind }) => TYPES.has(kind))
  )
    return true;
  return withAncestors(reading.catalog, types).some((type) => {
    const isAncestor = type.name === to.name && !types.some(({ id }) => id === type.id);
    return (
      isAncestor ||
      wordsIn(type.signature.slice(type.signature.indexOf(type.name) + type.name.length)).includes(to.name)
    );
  });
}

/** Code can use the members of an object that it was handed without importing anything. */
function depends(reading: Reading, from: End, to: End, { byMembers = true } = {}): boolean {
  const { catalog } = reading;
  const pathsOf = ({ paths, symbols }: End) => [...new Set([...paths, ...symbols.map(({ file }) => file.path)])];
  const sources = pathsOf(from);
  const targets = pathsOf(to);
  if (sources.length === 0 || targets.length === 0) return true;
  if (from.symbols.length > 0 && to.symbols.length > 0) {
    if (mentions(reading, from, to)) return true;
    if (mentions(reading, to, from)) return false;
  }
  const holds = (folders: readonly string[], path: string) =>
    folders.some((folder) => isUnder(folder, path) || isUnder(path, folder));
  if (sources.some((source) => holds(targets, source))) return true;
  if (declaredLinks(reading).some((link) => holds(sources, link.from) && holds(targets, link.to))) return true;

  const files = sources.flatMap((path) => catalog.file(path) ?? catalog.filesUnder(path));
  const isWanted = ({ id, kind, file }: GraphNode) =>
    (byMembers || (kind !== "method" && kind !== "field")) &&
    (to.symbols.length > 0
      ? to.symbols.some((symbol) => symbol.id === id)
      : targets.some((path) => isUnder(path, file.path)));
  if ([...catalog.nodes(edgesFrom(catalog, files).map(({ target }) => target)).values()].some(isWanted)) return true;
  if (serviceCalls(catalog).calls.some(([user, used]) => holds(sources, user.path) && holds(targets, used.path)))
    return true;
  // The graph has no edges for scripts and configuration, nor for a use that it could not resolve.
  const name = to.symbols.length > 0 ? to.name : (targets[0]?.split("/").at(-1) ?? "");
  const unread = files.filter((file) => file.source === "code" && (to.symbols.length > 0 || !file.language));
  return unread.slice(0, 300).some((file) =>
    withoutComments(sourceLines(reading, file))
      .split(/[^\w$.-]+/)
      .some((word) => word === name || word.endsWith(`.${name}`)),
  );
}

/** Whether the code of one end has the other's name in it, or an edge to it or to one of its members. */
function mentions(reading: Reading, from: End, to: End): boolean {
  const isTarget = ({ id, parent }: GraphNode) => to.symbols.some((symbol) => symbol.id === id || symbol.id === parent);
  return from.symbols.some(
    (symbol) =>
      wordsIn(withoutComments(linesOf(reading, symbol))).includes(to.name) || targetsOf(reading, symbol).some(isTarget),
  );
}

/** Where the edges lead that are written inside a definition. */
function targetsOf({ catalog }: Reading, { file, firstLine, lastLine }: GraphNode): GraphNode[] {
  const inside = edgesFrom(catalog, [file]).filter(
    ({ line, kind }) => line >= firstLine && line <= lastLine && kind !== "overrides",
  );
  return [...catalog.nodes(inside.map(({ target }) => target)).values()];
}
