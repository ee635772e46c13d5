// Uses of definitions and files that are gone.

import { groupBy } from "../base/collections.ts";
import { edgesInto } from "../graph/dependencies.ts";
import { type IndexedFile, keyOf, placeOf } from "../graph/model.ts";
import { tagOf } from "../graph/settled.ts";
import { FILE_KEY, type LinkedEdge } from "../languages/facts.ts";
import { kindsAt } from "../languages/lexical.ts";
import { definitionTag, TAGS } from "../languages/linking/settled.ts";
import { languageNamed } from "../languages/registry.ts";
import { familyOf } from "../languages/traits.ts";
import { occurrencesIn } from "../search/mentions/grep.ts";
import { mentionsOf } from "../search/mentions/mentions.ts";
import type { WiredLinks } from "../wiring/link.ts";
import { isDistinctive, isMaintained, type Problem } from "./problem.ts";
import { type Removal, soughtFor } from "./removed.ts";
import { changedLinesOf, lineAfter, namesDefinedIn } from "./versions.ts";
import { type Comparison, survivorsOf, type World } from "./worlds.ts";

export interface LostUse extends Problem {
  removal: Removal;
  file: IndexedFile;
  line: number;
}

/** A script that spells a name of the code mostly looks whether such a file is there. */
const SCRIPT = /\/[^./]+$|\.(cmd|bat|ps1)$/;
const IMPORTS = /^\s*(from|import|use|using|#include)\b|\bfrom\s+["']|\brequire\b|^\s*(\w+ )?"[\w./-]+"$/;

export function lostUses(comparison: Comparison, removals: readonly Removal[]): LostUse[] {
  const { reading } = comparison;
  const keys = new Set(removals.map(({ node }) => `${node.file.path}#${node.qualifiedName}`));
  // Whoever uses the members of a class that is gone is told of the class.
  const outermost = removals.filter(
    ({ node, owner }) => !owner || !keys.has(`${node.file.path}#${owner.qualifiedName}`),
  );
  return outermost.flatMap((removal) => {
    const { node, versions, unboundAt } = removal;
    if (node.kind === "operation" || (!unboundAt && isSupplied(comparison, removal))) return [];
    const users = unboundAt && versions.isApplied ? edgesInto(reading.catalog, [node]).map(({ source }) => source) : [];
    const resolving = new Set(reading.catalog.filesHolding(users).map(({ id }) => id));
    const files = mentionsOf(reading, { ...soughtFor(removal), isGone: true }).filter(
      ({ file }) => isMaintained(file) && !resolving.has(file.id),
    );
    const cause = placeOf(versions.path, lineAfter(versions, unboundAt ?? node.line));
    const message = `${node.kind === "file" ? node.file.path : `\`${node.qualifiedName}\``} ${fateOf(comparison, removal)}, but is still used here.`;
    return files.flatMap(({ file, lines }) => {
      if (reading.caveats.changedFiles.has(file.path) || comparison.after.lines(file.path).length === 0) return [];
      const lost = [
        ...resolvedBefore(comparison, removal, file.path, lines),
        ...namedAlone(comparison, removal, file, lines),
      ];
      return [...new Set(lost)].map((line) => ({ at: placeOf(file.path, line), cause, message, removal, file, line }));
    });
  });
}

function fateOf({ changed }: Comparison, { node, versions, owner, unboundAt }: Removal): string {
  if (unboundAt)
    return `is no longer ${node.file.path === versions.path ? "exported" : "imported"} by ${versions.path}`;
  const added = (path: string) => {
    const { before, after } = changed.get(path) ?? {};
    const known = namesDefinedIn(before);
    return after?.facts?.definitions.filter(({ qualifiedName }) => !known.has(qualifiedName)) ?? [];
  };
  const isItself = (path: string) =>
    node.kind === "file"
      ? !changed.get(path)?.before && path.endsWith(`/${node.name}`)
      : added(path).some(({ qualifiedName }) => qualifiedName === node.qualifiedName);
  const home = [...changed.keys()].find(isItself);
  if (home) return `has moved to ${home}`;
  const line = lineAfter(versions, node.line);
  const heir = added(versions.path).find(
    (one) => one.line === line && one.kind === node.kind && one.parent === (owner?.key ?? FILE_KEY),
  );
  return heir ? `has given way to \`${heir.name}\`` : "was removed";
}

/** Whether the name may live on in a form that no reader knows: a macro's argument, a library's base class, a generator. */
function isSupplied({ changed }: Comparison, { node, versions, owner }: Removal): boolean {
  const { before, after } = versions;
  if (node.kind === "file" || !after) return false;
  const body = before?.lines.slice(node.firstLine - 1, node.lastLine).join("\n") ?? "";
  if (owner && /@Override\b|\boverride\b|\bsuper\b|\bparent::/.test(body)) return true;
  const text = after.lines.join("\n");
  const added = changedLinesOf(versions, "after");
  const found = occurrencesIn(text, [node.name]).filter(({ line }) => added.has(line));
  const kinds = kindsAt(
    text,
    found.map(({ offset }) => offset),
  );
  const isUse = (offset: number) => /[.>]$/.test(text.slice(offset - 1, offset));
  if (
    found.some(
      ({ offset, line }, at) => kinds[at] !== "comment" && !isUse(offset) && !IMPORTS.test(after.lines[line - 1] ?? ""),
    )
  )
    return true;
  const isAccessor =
    /^(get|set|is)[A-Z]/.test(node.name) && [...added].some((line) => /^\s*@/.test(after.lines[line - 1] ?? ""));
  // An attribute that another class now sets may be the same one at run time.
  const isSetElsewhere = () =>
    [...changed.values()].some((other) =>
      other.after?.facts?.definitions.some(
        ({ name, line, kind }) => kind === "field" && name === node.name && changedLinesOf(other, "after").has(line),
      ),
    );
  return isAccessor || (node.kind === "field" && isSetElsewhere());
}

/** The lines that resolved to it before the change, are still there, and resolve to nothing of that name now. */
function resolvedBefore(comparison: Comparison, removal: Removal, path: string, spelling: readonly number[]): number[] {
  const { before, after, changed } = comparison;
  const { node } = removal;
  if (!before.facts(path)) return [];
  const isNameless = node.kind === "file" || node.name === "default";
  const linksIn = (world: World) => (isNameless ? world.links(path) : world.linksAround(path, spelling));
  const old = linksIn(before);
  const isToIt = ({ toPath, toKey, possible, kind }: LinkedEdge) =>
    toPath === node.file.path &&
    !possible &&
    kind !== "overrides" &&
    (node.kind === "file" ? toKey === FILE_KEY || kind === "imports" : toKey === keyOf(node));
  const edges = old.edges.filter(isToIt);
  // A route names its handler without an edge.
  const routes = ({ findings }: WiredLinks) =>
    findings.flatMap((one) => (one.kind === "route" && one.handler ? { ...one.handler, line: one.line } : []));
  const routed = routes(old).filter((handler) => handler.path === node.file.path && handler.key === keyOf(node));
  if (edges.length + routed.length === 0) return [];
  // Only a function's first reference to something is an edge.
  const repeats = old.settled?.get(node.name)?.filter((entry) => entry > 0 && entry % TAGS === tagOf(node)) ?? [];
  const lines = new Set([
    ...[...edges, ...routed].map(({ line }) => line),
    ...repeats.map((entry) => Math.floor(entry / TAGS)),
  ]);

  const spells = (text: string) => occurrencesIn(text, [node.name]).length > 0;
  const isSpelt = (line: number) => isNameless || spells(after.lines(path)[line - 1] ?? "");
  // With no namesake left, linking again could find none.
  if (!isNameless && !changed.has(path) && !isStillDefined(comparison, node.name)) return [...lines].filter(isSpelt);

  const now = linksIn(after);
  const isNamesake = ({ toPath, toKey }: LinkedEdge) =>
    toKey === FILE_KEY || after.definition(toPath, toKey)?.name === node.name;
  // What such a line used already, as in the arguments of a partial, has not taken the file's place.
  const beside = old.edges.filter(({ line }) => lines.has(line));
  const replacesFile = ({ kind, toPath, toKey }: LinkedEdge) =>
    edges.some((edge) => edge.kind === kind) && !beside.some((edge) => edge.toPath === toPath && edge.toKey === toKey);
  const heirs = now.edges.filter((edge) =>
    node.kind === "file" ? replacesFile(edge) : edge.toKey !== FILE_KEY && isNamesake(edge),
  );
  const heirTags = new Set(heirs.map(({ toPath, toKey }) => definitionTag(toPath, toKey)));
  const resolved = new Set([
    ...heirs.map(({ line }) => line),
    ...routes(now).flatMap(({ path: file, key, line }) =>
      after.definition(file, key)?.name === node.name ? line : [],
    ),
    ...(now.settled?.get(node.name) ?? []).flatMap((entry) =>
      heirTags.has(entry % TAGS) ? Math.floor(entry / TAGS) : [],
    ),
  ]);
  const versions = changed.get(path);
  const added = versions ? [...changedLinesOf(versions, "after")].map((line) => after.lines(path)[line - 1] ?? "") : [];
  // The file may have turned to a library for it, or made it a local.
  const isOfLibrary = now.settled?.has(node.name) && added.some((text) => IMPORTS.test(text));
  if (isOfLibrary || added.some(spells)) return [];
  return [...lines]
    .flatMap((line) => survivorsOf(comparison, path, line))
    .filter((line) => !resolved.has(line) && isSpelt(line));
}

function isStillDefined({ reading, after, changed }: Comparison, name: string): boolean {
  return (
    reading.catalog.symbolsNamed(name).some((other) => !changed.has(other.file.path)) ||
    [...changed.keys()].some((path) => after.facts(path)?.definitions.some((other) => other.name === name))
  );
}

/** Templates, callbacks and untyped code: lines that spell a telling name which nothing defines any more. */
function namedAlone(comparison: Comparison, { node }: Removal, file: IndexedFile, lines: readonly number[]): number[] {
  const { reading, after, changed } = comparison;
  if (node.kind === "file" || node.kind === "field" || node.kind === "variable" || !isDistinctive(node.name)) return [];
  if (file.role === "data" || node.file.role === "generated" || (node.file.role === "test" && file.role !== "test"))
    return [];
  const [ours, theirs] = [node.file, file].map(({ language }) => languageNamed(language));
  const isTemplate = !theirs || theirs.isRendered === true;
  if (!theirs && SCRIPT.test(file.path)) return [];
  if (!isTemplate && ours && theirs && familyOf(ours) !== familyOf(theirs)) return [];
  if (isStillDefined(comparison, node.name)) return [];
  const text = after.lines(file.path).join("\n");
  const open = new Set(changed.get(file.path)?.isApplied === false ? undefined : lines);
  const found = occurrencesIn(text, [node.name]).filter(({ line, offset }) => {
    const before = text.slice(Math.max(0, offset - 80), offset);
    const type = /\b([A-Z]\w*)(?:\.|::)$/.exec(before)?.[1];
    const isOfLibrary = type && !node.qualifiedName.includes(type) && reading.catalog.symbolsNamed(type).length === 0;
    const isOptional = text.startsWith("?.", offset + node.name.length);
    // In a path it names a file, which a script may well look for.
    return (open.size === 0 || open.has(line)) && !isOfLibrary && !isOptional && !/(?<!<)\/$/.test(before);
  });
  const kinds = kindsAt(
    text,
    found.map(({ offset }) => offset),
  );
  const byLine = groupBy(
    found.filter((_, at) => kinds[at] === "code" || (isTemplate && kinds[at] === "string")),
    ({ line }) => line,
  );
  return [...byLine.keys()];
}
