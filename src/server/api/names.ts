// How an address names a symbol: as `repository/file#Qualified.name`, which no edit around it changes.
import { groupBy } from "../../base/collections.ts";
import { LoregateError } from "../../base/errors.ts";
import { contentHash } from "../../base/hash.ts";
import { type Catalog, targetOf } from "../../graph/catalog.ts";
import { type GraphNode, type IndexedFile, isThing } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { copiesOf } from "../../graph/targets/operations.ts";
import { isChoice, resolveTarget, type Subject } from "../../graph/targets/resolve.ts";

type Namesakes = ReadonlyMap<string, GraphNode[]>;

const known = new WeakMap<Catalog, Map<number, Namesakes>>();

function namesakesIn(catalog: Catalog, file: IndexedFile): Namesakes {
  const files = known.get(catalog) ?? new Map<number, Namesakes>();
  const namesakes = files.get(file.id) ?? groupBy(catalog.symbolsIn(file), ({ qualifiedName }) => qualifiedName);
  known.set(catalog, files.set(file.id, namesakes));
  return namesakes;
}

/** Overloads differ by their signatures, and true twins only by their order. */
function suffixOf(node: GraphNode, namesakes: readonly GraphNode[]): string {
  const twin = namesakes.filter(({ signature }) => signature === node.signature).findIndex(({ id }) => id === node.id);
  return `~${contentHash(`${twin} ${node.signature}`).slice(0, 6)}`;
}

export function nameOf(catalog: Catalog, node: GraphNode): string {
  if (node.kind === "file" || isThing(node)) return targetOf(node);
  const namesakes = namesakesIn(catalog, node.file).get(node.qualifiedName) ?? [];
  return `${node.file.path}#${node.qualifiedName}${namesakes.length > 1 ? suffixOf(node, namesakes) : ""}`;
}

/** What a name of `nameOf` means, or else a target as the tools read it. */
export function subjectOf(reading: Reading, target: string): Subject {
  const { catalog } = reading;
  // A file's name may hold a # too.
  const [file] = [...target.matchAll(/#/g)].flatMap(({ index }) => catalog.file(target.slice(0, index)) ?? []);
  if (file) return definitionIn(catalog, file, target.slice(file.path.length + 1));
  const subject = resolveTarget(reading, target);
  if (!isChoice(subject)) return subject;
  const offers = subject.targets.slice(0, 3).join(" or ");
  const message = subject.kind === "candidates" ? `${target} has several meanings.` : `${target} is not in the index.`;
  throw new LoregateError("not_found", message, offers ? `Did you mean ${offers}?` : "Search for it by name.");
}

/** Only that very definition: once it is gone, a similar one must not stand in for it. */
function definitionIn(catalog: Catalog, file: IndexedFile, written: string): Subject {
  const [, name = written, suffix] = /^(.+)(~[0-9a-f]{6})$/.exec(written) ?? [];
  const namesakes = namesakesIn(catalog, file).get(name) ?? [];
  const [node, rival] = namesakes.filter((one) => !suffix || suffixOf(one, namesakes) === suffix);
  if (node && !rival) return { kind: "symbol", node, copies: copiesOf(catalog, node) };
  if (namesakes.length === 0) {
    const hint = "It was renamed, moved or removed. Search for it by name.";
    throw new LoregateError("not_found", `${file.path} does not define ${name}.`, hint);
  }
  const message = `The definitions of ${name} in ${file.path} have changed since this address was made.`;
  throw new LoregateError("not_found", message, "Choose one in the file's outline.");
}
