// A type implements an interface by having its methods. Each interface is filed under one of its methods, so a type
// is compared only with those filed under a method that it has.
import { Meaning } from "../code.ts";
import type { LinkedEdge } from "../facts.ts";
import { extensionListing, namespaceKeyOf, namespaceListing } from "../keys.ts";
import type { FileScope, Instance, LinkedSymbol, Reference, Resolver, SourceFile, Values } from "../linking/model.ts";
import { boundIn } from "../linking/names.ts";
import { parameterType } from "../linking/overloads.ts";
import { folderOf, repositoryOf } from "../linking/project.ts";
import { NOTHING } from "../linking/values.ts";
import { EVERYWHERE, goModOf } from "./packages.ts";

/** The name that interfaces are bound to in the namespaces that file them. */
export const FILED = "interface";
/** Past this many files with interfaces under one method, a type is compared with those of its own package alone. */
const MOST_FILES = 200;
const DEEPEST_TYPE = 4;

const STANDARD_METHODS: Record<string, string[]> = {
  any: [],
  comparable: [],
  error: ["Error"],
  "fmt.Stringer": ["String"],
  "io.Closer": ["Close"],
  "io.ReadCloser": ["Read", "Close"],
  "io.Reader": ["Read"],
  "io.ReadWriteCloser": ["Read", "Write", "Close"],
  "io.ReadWriter": ["Read", "Write"],
  "io.WriteCloser": ["Write", "Close"],
  "io.Writer": ["Write"],
  "net/http.Handler": ["ServeHTTP"],
  "sort.Interface": ["Len", "Less", "Swap"],
};

export const isExported = (name: string): boolean => /^\p{Lu}/u.test(name);

/** Where an interface is filed, for the whole workspace and for its folder. `anchor` is a method or an embedded name. */
export function shelvesFor(anchor: string): string[] {
  return [...(isExported(anchor) ? [`${EVERYWHERE} needs ${anchor}`] : []), `needs ${anchor}`];
}

export function satisfactionEdges(file: SourceFile, resolver: Resolver): LinkedEdge[] {
  const edges: LinkedEdge[] = [];
  const add = (kind: LinkedEdge["kind"], from: LinkedSymbol, to: LinkedSymbol, possible: boolean) => {
    const line = file.facts.definitions[file.code.symbols[from.index]?.definition ?? -1]?.line ?? 1;
    edges.push({ kind, from: from.key, line, toPath: to.file.path, toKey: to.key, ...(possible && { possible }) });
  };
  for (const scope of file.scopes) {
    const { owner } = scope;
    if (owner && !owner.anonymous && owner.kind !== "interface") {
      const type: Instance = { kind: "instance", symbol: owner };
      const embedded = instancesIn(resolver.lineage(type)).map(({ symbol }) => symbol);
      for (const satisfied of instancesIn(satisfiedBy(resolver, owner))) {
        const isSure = outsideFit(resolver, type, satisfied) === "sure";
        if (!embedded.includes(satisfied.symbol)) add("implements", owner, satisfied.symbol, !isSure);
      }
    } else if (scope.data.kind === "extension") {
      const [type] = instancesIn(resolver.self(scope));
      const interfaces = type ? instancesIn(satisfiedBy(resolver, type.symbol)) : [];
      for (const name of scope.bindings.keys()) {
        const [method] = boundIn(resolver, scope, name) ?? NOTHING;
        const wanted = new Set(interfaces.flatMap((satisfied) => methodOf(resolver, satisfied, name)?.symbol ?? []));
        if (method?.kind === "symbol") for (const target of wanted) add("overrides", method.symbol, target, false);
      }
    }
  }
  return edges;
}

const instancesIn = (values: Values): Instance[] => values.filter((value) => value.kind === "instance");

function methodOf(resolver: Resolver, type: Instance, name: string): Reference | undefined {
  const [method] = resolver.ownMember(type, name, Meaning.function) ?? NOTHING;
  return method?.kind === "symbol" ? method : undefined;
}

/** Its own and those that embedding promotes. `type A B` takes none of B's. */
function methodNames(resolver: Resolver, type: Instance): Set<string> {
  const { project } = resolver;
  const holders = type.symbol.kind === "type" ? [type] : instancesIn(resolver.lineage(type));
  const scopes = holders.flatMap(({ symbol: { file, kind, body, name } }): readonly FileScope[] => {
    if (kind === "interface") return [file.scope(body as number)];
    return project.sharing(extensionListing(file.language, file.language.extensionKey?.(file.path, name) ?? name), "");
  });
  return new Set(scopes.flatMap((scope) => project.namesIn(scope)));
}

function satisfiedBy(resolver: Resolver, symbol: LinkedSymbol): Values {
  return resolver.remember(symbol.memos, "satisfies", () => {
    const type: Instance = { kind: "instance", symbol };
    const names = methodNames(resolver, type);
    const found = new Map<LinkedSymbol, Instance>();
    // An interface that only embeds others is filed under one of them, so each find is a new anchor.
    const anchors = new Set(names);
    for (const anchor of anchors) {
      for (const candidate of filedUnder(resolver, anchor, symbol.file)) {
        if (found.has(candidate.symbol) || !fits(resolver, type, names, candidate)) continue;
        if (!areRelated(resolver, symbol.file, candidate.symbol.file)) continue;
        found.set(candidate.symbol, candidate);
        anchors.add(candidate.symbol.name);
      }
    }
    return [...found.values()];
  });
}

function filedUnder(resolver: Resolver, anchor: string, { language, path }: SourceFile): Instance[] {
  const { project } = resolver;
  const listing = shelvesFor(anchor)
    .map((shelf) => namespaceListing(language, namespaceKeyOf(language, path, shelf)))
    .find((shelf) => project.listed(shelf).length <= MOST_FILES);
  const scopes = listing ? project.sharing(listing, FILED) : [];
  return scopes.flatMap((scope) => instancesIn(resolver.instances(boundIn(resolver, scope, FILED) ?? NOTHING)));
}

/** Types of unrelated projects never meet, whatever methods they have. */
function areRelated(resolver: Resolver, first: SourceFile, second: SourceFile): boolean {
  if (repositoryOf(first.path) === repositoryOf(second.path)) return true;
  const [one, other] = [first, second].map(({ path }) => resolver.project.manifest(goModOf(path, resolver) ?? ""));
  return !!(
    one?.dependencies.some(({ name }) => other?.provides.includes(name)) ||
    other?.dependencies.some(({ name }) => one?.provides.includes(name))
  );
}

function fits(resolver: Resolver, type: Instance, names: Set<string>, candidate: Instance): boolean {
  const wanted = [...methodNames(resolver, candidate)];
  if (!wanted.every((name) => names.has(name)) || !outsideFit(resolver, type, candidate)) return false;
  return wanted.every((name) => {
    const own = methodOf(resolver, type, name);
    const other = methodOf(resolver, candidate, name);
    if (!own || !other) return false;
    const isVisible = isExported(name) || folderOf(own.symbol.file.path) === folderOf(other.symbol.file.path);
    return isVisible && sameSignature(resolver, own, other, 0);
  });
}

/** How a type meets the interfaces of outside libraries that an interface embeds. Undefined if it does not. */
function outsideFit(resolver: Resolver, type: Instance, candidate: Instance): "sure" | "unknown" | undefined {
  const outsideNames = (value: Instance) =>
    resolver.lineage(value).flatMap((base) => (base.kind === "outside" ? [base.name] : []));
  const embedded = type.symbol.kind === "type" ? [] : outsideNames(type);
  let fit: "sure" | "unknown" = "sure";
  for (const name of outsideNames(candidate)) {
    if (embedded.includes(name)) continue;
    const methods = Object.hasOwn(STANDARD_METHODS, name) ? STANDARD_METHODS[name] : undefined;
    if (methods?.every((method) => methodOf(resolver, type, method))) continue;
    if (methods && embedded.length === 0) return undefined;
    fit = "unknown";
  }
  return fit;
}

function sameSignature(resolver: Resolver, first: Reference, second: Reference, depth: number): boolean {
  const parts = (method: Reference) => [
    resolver.resultOf(method),
    ...(resolver.project.header(method.symbol).parameters ?? []).map((_, at) => parameterType(resolver, method, at)),
  ];
  return first.symbol.flags === second.symbol.flags && sameTypes(resolver, parts(first), parts(second), depth);
}

const ALIASES = new Map([
  ["byte", "uint8"],
  ["rune", "int32"],
]);

function sameTypes(resolver: Resolver, first: readonly Values[], second: readonly Values[], depth: number): boolean {
  if (first.length !== second.length) return false;
  return first.every(([one], at) => {
    const other = second[at]?.[0];
    if (!one || !other) return one === other;
    if (depth > DEEPEST_TYPE || one.kind === "generic" || other.kind === "generic") return true;
    if (one.kind === "tuple" && other.kind === "tuple") return sameTypes(resolver, one.items, other.items, depth + 1);
    if (one.kind === "symbol" && other.kind === "symbol") return sameSignature(resolver, one, other, depth + 1);
    if (one.kind === "instance" && other.kind === "instance") {
      return one.symbol === other.symbol || (one.symbol.anonymous && other.symbol.anonymous);
    }
    if (one.kind !== "outside" || other.kind !== "outside") return false;
    const isSame = (ALIASES.get(one.name) ?? one.name) === (ALIASES.get(other.name) ?? other.name);
    return isSame && sameTypes(resolver, one.args ?? [], other.args ?? [], depth + 1);
  });
}
