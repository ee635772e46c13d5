// Finds names in scopes, modules and namespaces.

import { Flag, Meaning } from "../code.ts";
import { namespaceKeyOf, namespaceListing, SHAPE } from "../keys.ts";
import { reexportsGiving } from "./barrels.ts";
import type { Choose, FileScope, Found, Namespace, Resolver, SourceFile, Value, Values } from "./model.ts";
import { nearest, repositoryOf } from "./project.ts";
import { each, isClass, NOTHING, outside, withMeaning } from "./values.ts";

const DEEPEST_WILDCARDS = 12;

function having(found: Found, meaning: Meaning): Found {
  if (!found?.length) return found;
  const values = withMeaning(found, meaning);
  return values.length > 0 ? values : undefined;
}

export function boundIn(resolver: Resolver, scope: FileScope, name: string): Found {
  const ids = resolver.project.bound(scope, name);
  return ids && each(ids, (id) => resolver.evaluate(scope.file, id));
}

/** With `choose`, the search goes on past what that rejects. */
export function lookUpName(
  resolver: Resolver,
  start: FileScope,
  name: string,
  meaning: Meaning,
  choose?: Choose,
): Values {
  const { file } = start;
  for (let scope: FileScope | undefined = start; scope; scope = file.scopes[scope.data.parent ?? -1]) {
    const found = inScope(resolver, scope, name, meaning, choose);
    if (found) return found;
  }
  const root = file.language.dottedNamespaces && existingNamespace(resolver, name, file);
  const unbound =
    root ||
    file.language.unboundName?.(name, file, resolver, start, meaning) ||
    boundByConvention(resolver, name, file);
  return (
    (unbound && choose && !root ? choose(unbound) : unbound) ||
    outside(name, { vague: !file.language.builtins?.has(name) })
  );
}

function boundByConvention(resolver: Resolver, name: string, file: SourceFile): Found {
  for (const { unboundName } of resolver.conventions) {
    const found = unboundName?.(name, file, resolver);
    if (found) return found;
  }
  return undefined;
}

function inScope(resolver: Resolver, scope: FileScope, name: string, meaning: Meaning, choose?: Choose): Found {
  const chosen = (found: Found) => (found && choose ? choose(found) : found);
  const { file, data } = scope;
  if (file.language.implicitThis && (data.kind === "type" || data.kind === "extension")) {
    const members = each(
      resolver.self(scope),
      (self) =>
        resolver.memberOrAccessor(self, name, file, meaning) ??
        (meaning & Meaning.function && !(meaning & Meaning.type)
          ? resolver.libraryMember(self, name, file)
          : undefined) ??
        NOTHING,
    );
    if (members.length > 0) return chosen(members);
  }
  const own = chosen(having(boundIn(resolver, scope, name), meaning));
  const isShared = data.kind === "namespace" && data.name !== undefined;
  // Overloads and the parts of a type may lie in other files of the namespace.
  if (own && !(isShared && file.language.overloads && !data.hidden?.includes(name))) return own;
  if (isShared) {
    let key: string | undefined = namespaceKeyOf(file.language, file.path, data.name as string);
    for (; key !== undefined; key = file.language.dottedNamespaces === "nested" ? parentName(key) : undefined) {
      const found = chosen(
        having(inNamespace(resolver, { kind: "namespace", key, viewer: file }, name, new Set()), meaning),
      );
      if (found) return found;
    }
  }
  const { wildcards = [], reexports = [] } = resolver.project.shape(scope);
  return chosen(throughWildcards(resolver, file, [...wildcards, ...reexports], name, meaning, new Set([scope])));
}

function parentName(key: string): string | undefined {
  return key ? key.slice(0, Math.max(0, key.lastIndexOf("."))) : undefined;
}

/** The last import wins, except among overloads. */
function throughWildcards(
  resolver: Resolver,
  file: SourceFile,
  sources: number[],
  name: string,
  meaning: Meaning,
  seen: Set<unknown>,
  depth = 0,
): Found {
  if (depth > DEEPEST_WILDCARDS) return undefined;
  const all: Values[] = [];
  for (const id of sources.toReversed()) {
    for (const source of resolver.read(resolver.evaluate(file, id))) {
      const found = having(offeredBy(resolver, source, name, meaning, seen, depth + 1), meaning);
      if (found && !file.language.overloads) return found;
      if (found) all.push(found);
    }
  }
  return all.length > 0 ? each(all, (found) => found) : undefined;
}

function offeredBy(
  resolver: Resolver,
  source: Value,
  name: string,
  meaning: Meaning,
  seen: Set<unknown>,
  depth: number,
): Found {
  if (source.kind === "namespace") return inNamespace(resolver, source, name, seen, depth);
  if (source.kind === "symbol" && source.symbol.kind === "namespace" && source.symbol.body !== undefined) {
    return exportedBy(resolver, source.symbol.file.scope(source.symbol.body), name, meaning, seen, depth);
  }
  if (source.kind !== "module") return resolver.ownMember(source, name, meaning);
  const scope = resolver.project.exportsOf(source.path);
  if (!scope) return undefined;
  const { offered } = resolver.project.shape(scope);
  if (offered && !offered.includes(name)) return undefined;
  return exportedBy(resolver, scope, name, meaning, seen, depth);
}

/** What a scope shows to other files. */
export function exportedBy(
  resolver: Resolver,
  scope: FileScope,
  name: string,
  meaning = Meaning.any,
  seen = new Set<unknown>(),
  depth = 0,
): Found {
  if (seen.has(scope)) return undefined;
  seen.add(scope);
  const own = having(boundIn(resolver, scope, name), meaning);
  if (own && !scope.data.hidden?.includes(name)) return own;
  const { reexports } = resolver.project.shape(scope);
  const sources = reexports && reexportsGiving(resolver, scope, reexports, name);
  return sources && throughWildcards(resolver, scope.file, sources, name, meaning, seen, depth);
}

export function inNamespace(
  resolver: Resolver,
  namespace: Namespace,
  name: string,
  seen: Set<unknown>,
  depth = 0,
): Found {
  const { key, viewer } = namespace;
  const listing = namespaceListing(viewer.language, key);
  if (seen.has(listing)) return undefined;
  seen.add(listing);
  // The namespace without a name is each repository's own.
  const scopes = preferred(resolver.project.sharing(listing, name), viewer).filter(
    ({ file }) => key || repositoryOf(file.path) === repositoryOf(viewer.path),
  );
  if (scopes.length > 0) {
    return nearestTypes(
      each(scopes, (scope) => boundIn(resolver, scope, name) ?? NOTHING),
      viewer,
    );
  }
  for (const scope of preferred(resolver.project.sharing(listing, SHAPE), viewer)) {
    const found = throughWildcards(resolver, scope.file, scope.data.reexports ?? [], name, Meaning.any, seen, depth);
    if (found) return found;
  }
  if (viewer.language.dottedNamespaces) return existingNamespace(resolver, key ? `${key}.${name}` : name, viewer);
  return viewer.language.submodule?.(key, name, resolver);
}

export function existingNamespace(resolver: Resolver, key: string, viewer: SourceFile): Found {
  const exists = resolver.project.listed(namespaceListing(viewer.language, key)).length > 0;
  return exists ? [{ kind: "namespace", key, viewer }] : undefined;
}

/** Those of the viewer's own repository, or else of the only other one. */
function preferred(scopes: readonly FileScope[], viewer: SourceFile): readonly FileScope[] {
  if (scopes.length < 2) return scopes;
  const inRepository = (path: string) => scopes.filter(({ file }) => repositoryOf(file.path) === repositoryOf(path));
  const own = inRepository(viewer.path);
  if (own.length > 0) return own;
  return inRepository(scopes[0]?.file.path ?? "").length === scopes.length ? scopes : [];
}

/** Of the copies of one type, the nearest. Of its parts, the first stands for all. */
function nearestTypes(values: Values, viewer: SourceFile): Values {
  const types = values.flatMap((value) => (value.kind === "symbol" && isClass(value.symbol) ? [value.symbol] : []));
  if (types.length < 2) return values;
  const paths = [...new Set(types.map(({ file }) => file.path))];
  const isPartial = types.every(({ flags }) => flags & Flag.partial);
  let [path] = paths;
  if (!isPartial) path = paths.includes(viewer.path) ? viewer.path : nearest(paths, viewer.path);
  if (!path) return values;
  return values.filter((value) => value.kind !== "symbol" || !isClass(value.symbol) || value.symbol.file.path === path);
}
