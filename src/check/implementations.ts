// Types that lack a method which their interface or abstract class has gained.

import { withAncestors } from "../graph/dependencies.ts";
import { type GraphNode, keyOf, placeOf } from "../graph/model.ts";
import { stepFrom } from "../graph/neighbors.ts";
import { sourceRange } from "../graph/source.ts";
import type { Definition } from "../languages/facts.ts";
import { languageFor } from "../languages/registry.ts";
import { occurrencesIn } from "../search/mentions/grep.ts";
import { isMaintained, type Problem } from "./problem.ts";
import { namesDefinedIn, type Versions } from "./versions.ts";
import type { Comparison } from "./worlds.ts";

const MAX_HEIR_DEPTH = 10;
const ABSTRACT = /\babstract(method)?\b|\bProtocol\b|\bABC(Meta)?\b|\)\s*(const\s*)?=\s*0\s*;/;

export async function missingMethods(comparison: Comparison): Promise<Problem[]> {
  const { catalog } = comparison.reading;
  const problems: Problem[] = [];
  for (const versions of comparison.changed.values()) {
    const { file, before, after, path } = versions;
    const known = namesDefinedIn(before);
    for (const method of after?.facts?.definitions ?? []) {
      if (method.kind !== "method" || known.has(method.qualifiedName)) continue;
      const owner = comparison.after.definition(path, method.parent);
      if (!file || !owner || !known.has(owner.qualifiedName) || !isRequired(versions, method, owner)) continue;
      const base = catalog.symbolsIn(file).find(({ qualifiedName }) => qualifiedName === owner.qualifiedName);
      for (const type of base ? await implementersOf(comparison, base) : []) {
        if (!isMaintained(type.file) || hasMember(comparison, type, base as GraphNode, method.name)) continue;
        const message = `\`${type.qualifiedName}\` lacks \`${method.name}\`, which \`${owner.qualifiedName}\` now requires.`;
        problems.push({ at: placeOf(type.file.path, type.line), cause: placeOf(path, method.line), message });
      }
    }
  }
  return problems;
}

function isRequired({ after }: Versions, method: Definition, owner: Definition): boolean {
  const lines = after?.lines.slice(method.firstLine - 1, method.lastLine) ?? [];
  const text = lines.filter((line) => !/^\s*(\/\/|\/?\*|#(?!\[))/.test(line)).join("\n");
  if (owner.kind !== "interface" && owner.kind !== "trait") return ABSTRACT.test(text.slice(0, text.indexOf(")") + 12));
  const hasBody = /\}\s*$|\)[^()]*=(?!>)|\)\s*=>/.test(text) && !/(interface|struct)\{\}\s*$/.test(text);
  return !hasBody && !text.includes(`${method.name}?`) && !/\b(default|static|optional)\b/.test(text);
}

/** The types that can be made, and so have to be whole. */
async function implementersOf(comparison: Comparison, base: GraphNode): Promise<GraphNode[]> {
  const { reading, before } = comparison;
  const { catalog } = reading;
  if (languageFor(base.file.path)?.implicitInterfaces) {
    // A type that lacks the method has lost its edge, so it is found by the methods that it has.
    const methods = before.facts(base.file.path)?.definitions.filter(({ parent }) => parent === keyOf(base)) ?? [];
    const owners = catalog
      .symbolsNamed(methods[0]?.name ?? "")
      .map(({ qualifiedName }) => qualifiedName.split(".")[0] ?? "");
    const types = [...new Set(owners)]
      .flatMap((name) => catalog.symbolsNamed(name))
      .filter(({ kind }) => kind !== "interface");
    const did = (type: GraphNode) =>
      before
        .links(type.file.path)
        .edges.some(
          (edge) =>
            edge.kind === "implements" &&
            edge.from === keyOf(type) &&
            edge.toPath === base.file.path &&
            edge.toKey === keyOf(base),
        );
    // One method in common may be chance.
    const isMeant = (type: GraphNode) =>
      methods.length > 1 ||
      types.filter(did).length === 1 ||
      type.file.path.startsWith(base.file.path.replace(/[^/]*$/, ""));
    return types.filter((type) => did(type) && isMeant(type));
  }
  const heirs = new Map<number, GraphNode>();
  let level = [base];
  for (let depth = 0; level.length > 0 && depth < MAX_HEIR_DEPTH; depth++) {
    const edges = await stepFrom(reading, level, "in", ["extends", "implements"]);
    const found = edges
      .filter(({ possible, source }) => !possible && !heirs.has(source.id))
      .map(({ source }) => source);
    for (const type of found) heirs.set(type.id, type);
    level = found.filter((type) => !isConcrete(comparison, type));
  }
  return [...heirs.values()].filter((type) => isConcrete(comparison, type));
}

function isConcrete({ reading }: Comparison, { kind, file, line, lastLine, signature }: GraphNode): boolean {
  const declaresAbstract = () =>
    sourceRange(reading, file, line, lastLine).some((text) => /@(abc\.)?abstractmethod/.test(text));
  return /^(class|struct|enum)$/.test(kind) && !ABSTRACT.test(signature) && !declaresAbstract();
}

/** By the text too, since a member may be a field, a macro's work or a delegate's. */
function hasMember({ reading, after }: Comparison, type: GraphNode, base: GraphNode, name: string): boolean {
  const { catalog } = reading;
  const family = withAncestors(catalog, [type]).filter(({ id }) => id !== base.id);
  const owners = new Set(family.map((one) => one.name));
  const isSpelt = ({ file, firstLine, lastLine, kind }: GraphNode) =>
    kind !== "interface" &&
    occurrencesIn(
      after
        .lines(file.path)
        .slice(firstLine - 1, lastLine)
        .join("\n"),
      [name, base.name].slice(0, type.kind === "struct" ? 2 : 1),
    ).length > 0;
  return (
    /\bby\b/.test(type.signature) ||
    family.some(isSpelt) ||
    catalog.symbolsNamed(name).some(({ qualifiedName }) => owners.has(qualifiedName.split(".").at(-2) ?? ""))
  );
}
