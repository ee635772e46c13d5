import { IN_LIST, pathRange } from "../../graph/catalog.ts";
import { declaredLinks } from "../../graph/declared-links.ts";
import { type GraphNode, isUnder, nodeId } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceLines } from "../../graph/source.ts";
import { asCode } from "../markdown.ts";
import { tuplesOf, valuesOf } from "../rows.ts";
import { segmentsOf, wordsIn } from "./mentions.ts";
import type { Relation, RelationKind } from "./stated.ts";
import { linesOf, pathsMeant, type Subject, symbolsMeant, withAncestors, withoutComments } from "./subject.ts";

/** What a name in a claim stands for. Both are empty for something outside the index. */
interface End {
  text: string;
  name: string;
  symbols: GraphNode[];
  paths: string[];
}

const CALLERS = new Set(["function", "method", "constructor", "class", "macro"]);
const NO_MEMBER = "AND NOT EXISTS (SELECT 1 FROM symbols WHERE id = target AND kind IN ('method', 'field'))";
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
  const overrides = "SELECT 1 FROM edges WHERE kind = 'overrides' AND source IN (?1, ?2) AND target IN (?1, ?2)";
  return a.id === b.id || a.parent === b.id || catalog.db.get(overrides, a.id, b.id) !== undefined;
}

function inherits(reading: Reading, from: End, to: End): boolean {
  const types = from.symbols.filter(({ kind }) => TYPES.has(kind));
  // "implements `refund`" speaks of a method, and a type of Go implements an interface without naming it.
  if (
    types.length === 0 ||
    types.some(({ file }) => file.language === "go") ||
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
  const [sources, targets] = [pathsOf(from), pathsOf(to)];
  if (sources.length === 0 || targets.length === 0) return true;
  if (from.symbols.length > 0 && to.symbols.length > 0) {
    if (mentions(reading, from, to)) return true;
    if (mentions(reading, to, from)) return false;
  }
  const holds = (folders: readonly string[], path: string) =>
    folders.some((folder) => isUnder(folder, path) || isUnder(path, folder));
  if (sources.some((source) => holds(targets, source))) return true;
  if (declaredLinks(reading).some((link) => holds(sources, link.from) && holds(targets, link.to))) return true;

  const fileIds = (paths: readonly string[]) =>
    paths.flatMap((path) =>
      valuesOf<number>(
        catalog.db,
        "SELECT id AS value FROM files WHERE path = ? OR (path > ? AND path < ?)",
        path,
        ...pathRange(path),
      ),
    );
  const [column, wanted] =
    to.symbols.length > 0 ? ["target", to.symbols.map(({ id }) => id)] : ["target >> 32", fileIds(targets)];
  const edge = `SELECT 1 FROM (SELECT value FROM json_each(?)) AS file CROSS JOIN edges ON source >= file.value << 32 AND source < (file.value + 1) << 32
    WHERE +(${column}) ${IN_LIST} ${byMembers ? "" : NO_MEMBER} LIMIT 1`;
  const sourceIds = fileIds(sources);
  if (catalog.db.get(edge, JSON.stringify(sourceIds), JSON.stringify(wanted))) return true;
  // The graph has no edges for scripts and configuration, nor for a use that it could not resolve.
  const name = to.symbols.length > 0 ? to.name : (targets[0]?.split("/").at(-1) ?? "");
  const unread = catalog
    .filesById(sourceIds)
    .filter((file) => file.source === "code" && (to.symbols.length > 0 || !file.language));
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
  const inside = "edges WHERE source >= ? AND source < ? AND line BETWEEN ? AND ? AND kind != 'overrides'";
  const ids = tuplesOf<[number]>(
    catalog.db,
    "target",
    inside,
    nodeId(file.id),
    nodeId(file.id + 1),
    firstLine,
    lastLine,
  );
  return [...catalog.nodes(ids.flat()).values()];
}
