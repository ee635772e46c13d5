import type { Catalog } from "../catalog.ts";
import { compareText, type GraphNode, repoNameOf } from "../model.ts";
import type { Reading } from "../reading.ts";

const ROLE_ORDER = ["own", "data", "example", "test", "generated", "vendored"];
const LESSER_KINDS = new Set(["variable", "field"]);

/** The definitions that a name such as `refund`, `Invoice.refund` or `shop.invoice.Invoice.refund` can mean. */
export function symbolsCalled(catalog: Catalog, written: string): GraphNode[] {
  const segments = written.split(/\.|::|->|\\/);
  const dotted = segments.join(".");
  const all = catalog.symbolsNamed(segments.at(-1) ?? "");
  const named = all.filter(({ qualifiedName }) => `.${qualifiedName.replaceAll("::", ".")}`.endsWith(`.${dotted}`));
  const inCode = named.length > 0 ? named : all.filter((node) => isInModule(node, segments));
  const isOperation = ({ kind, qualifiedName }: GraphNode) =>
    kind === "operation" && (segments.length === 1 || `.${qualifiedName.replace("/", ".")}`.endsWith(`.${dotted}`));
  const found = inCode.length > 0 ? inCode : all.filter(isOperation);
  // A class's name also names its constructors in some languages.
  const ids = new Set(found.map(({ id }) => id));
  return found.filter(({ kind, parent }) => kind !== "constructor" || !ids.has(parent));
}

/** Whether the segments before the symbol's own name are, in order, folders or the file on its path. */
function isInModule({ qualifiedName, file }: GraphNode, segments: readonly string[]): boolean {
  const own = qualifiedName.split(/\.|::/);
  if (segments.slice(-own.length).join(".") !== own.join(".")) return false;
  const steps = file.path.replace(/\.[^./]+$/, "").split("/");
  let from = 0;
  return segments.slice(0, -own.length).every((segment) => {
    from = steps.indexOf(segment, from) + 1;
    return from > 0;
  });
}

/** Without copies in vendored or generated code, unless there is nothing else. */
export function withoutBorrowed<Item>(items: readonly Item[], roleOf: (item: Item) => string | undefined): Item[] {
  const own = items.filter((item) => roleOf(item) !== "vendored" && roleOf(item) !== "generated");
  return own.length > 0 ? own : [...items];
}

/** The likeliest meaning first. */
export function byLikelihood({ catalog, project }: Reading, nodes: readonly GraphNode[]): GraphNode[] {
  const uses = catalog.useCounts(nodes.map(({ id }) => id));
  const isElsewhere = (node: GraphNode) => Number(repoNameOf(node.file.path) !== project);
  return nodes.toSorted(
    (a, b) =>
      isElsewhere(a) - isElsewhere(b) ||
      ROLE_ORDER.indexOf(a.file.role) - ROLE_ORDER.indexOf(b.file.role) ||
      Number(LESSER_KINDS.has(a.kind)) - Number(LESSER_KINDS.has(b.kind)) ||
      (uses.get(b.id) ?? 0) - (uses.get(a.id) ?? 0) ||
      compareText(a.file.path, b.file.path) ||
      a.line - b.line,
  );
}
