import { distance } from "fastest-levenshtein";
import { languageFor } from "../../languages/registry.ts";
import { targetOf } from "../catalog.ts";
import { connectionOf } from "../connection.ts";
import { compareText, type GraphNode } from "../model.ts";
import type { Reading } from "../reading.ts";
import { operationTarget } from "./operations.ts";
import { byLikelihood, symbolsCalled, withoutBorrowed } from "./symbols.ts";

const MAX_SUGGESTIONS = 8;
const MAX_TYPED_CHARS = 100;

/** Targets that exist and are spelt like one that does not. */
export function suggestionsFor(reading: Reading, written: string): string[] {
  if (/^(\S+#)?[A-Za-z]+ \//.test(written)) return operationsLike(reading, written);
  const typed = written.replace(/:\d+(-\d+)?$/, "").slice(-MAX_TYPED_CHARS);
  const symbols = () => symbolsLike(reading, typed.split(/[#./:]/).at(-1) ?? "");
  const isPath = !typed.includes("#") && (/\/|\.md$/.test(typed) || languageFor(typed) !== undefined);
  const found = isPath ? [...pathsLike(reading, typed), ...operationsLike(reading, typed)] : symbols();
  return (found.length > 0 || isPath ? found : pathsLike(reading, typed)).slice(0, MAX_SUGGESTIONS);
}

/** Names that hold the typed one, or are a few slips from it, the closest first. */
function closest(typed: string, names: readonly string[]): string[] {
  const plain = (name: string) => name.toLowerCase().replaceAll("_", "");
  const wanted = plain(typed);
  const cost = (name: string) => {
    const slips = distance(wanted, name);
    if (slips <= Math.max(1, wanted.length / 4)) return slips;
    return name.includes(wanted) ? (name.startsWith(wanted) ? 3 : 4) + slips / 100 : Infinity;
  };
  return names
    .map((name) => ({ name, cost: cost(plain(name)) }))
    .filter((entry) => wanted !== "" && entry.cost < Infinity)
    .sort((a, b) => a.cost - b.cost || compareText(a.name, b.name))
    .slice(0, 2 * MAX_SUGGESTIONS)
    .map(({ name }) => name);
}

/** LIKE patterns for the names that share the typed one's start or end, or hold it. */
function patternsFor(typed: string): string[] {
  const literal = (text: string) => text.replaceAll("%", "_");
  return [`${literal(typed.slice(0, 3))}%`, `%${literal(typed.slice(-4))}`, `%${literal(typed)}%`];
}

function symbolsLike(reading: Reading, typed: string): string[] {
  const { catalog } = reading;
  const query =
    "SELECT DISTINCT name FROM symbols INDEXED BY symbols_by_name WHERE name LIKE ? OR name LIKE ? OR name LIKE ?";
  const names = catalog.generation > 0 ? connectionOf(catalog).column<string>(query, ...patternsFor(typed)) : [];
  return closest(typed, names).flatMap((name) => {
    const nodes = withoutBorrowed(symbolsCalled(catalog, name), ({ file }) => file.role);
    if (nodes.length === 1) return [name];
    // A bare place would not show which name is meant, so it serves only where a file has that name twice.
    const named = ({ file, qualifiedName }: GraphNode) => `${file.path}#${qualifiedName}`;
    const isTied = (node: GraphNode) => nodes.some((other) => other !== node && named(other) === named(node));
    return byLikelihood(reading, nodes)
      .slice(0, 2)
      .map((node) => (isTied(node) ? targetOf(node) : named(node)));
  });
}

function pathsLike({ catalog, screen }: Reading, typed: string): string[] {
  const stem = (typed.split("/").findLast(Boolean) ?? "").replace(/\.[^.]+$/, "");
  const query = "SELECT DISTINCT stem FROM files WHERE stem LIKE ? OR stem LIKE ? OR stem LIKE ?";
  const stems = closest(stem, connectionOf(catalog).column<string>(query, ...patternsFor(stem)));
  const files = catalog.filesWithStem(stems).filter((file) => file.source !== "wiki" && !screen?.conceals(file));
  const repos = catalog.repos.map(({ name }) => name);
  return [...closest(typed.split("/", 1)[0] ?? "", repos), ...files.map(({ path }) => path)].sort(
    (a, b) => distance(typed, a) - distance(typed, b) || compareText(a, b),
  );
}

function operationsLike({ catalog }: Reading, typed: string): string[] {
  const wanted = typed.slice(-MAX_TYPED_CHARS).replace(/^\S+#/, "");
  const near = catalog
    .operations()
    .map((node) => ({ target: operationTarget(catalog, node), slips: distance(wanted, node.qualifiedName) }))
    .filter(({ slips }) => slips <= wanted.length / 2)
    .sort((a, b) => a.slips - b.slips || compareText(a.target, b.target));
  return [...new Set(near.map(({ target }) => target))].slice(0, MAX_SUGGESTIONS);
}
