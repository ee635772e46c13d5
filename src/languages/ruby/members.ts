// A Ruby class may be reopened anywhere, so its members live in a namespace, which the `value` of its symbol names.
import { Meaning } from "../code.ts";
import type { LinkedEdge } from "../facts.ts";
import { namespaceListing, offerListing } from "../keys.ts";
import { typeParametersOf } from "../linking/generics.ts";
import type {
  FileScope,
  Found,
  LinkedSymbol,
  Namespace,
  Resolver,
  SourceFile,
  Value,
  Values,
} from "../linking/model.ts";
import { boundIn, inNamespace } from "../linking/names.ts";
import { folderOf, repositoryOf } from "../linking/project.ts";
import { each, isClass, NOTHING, outside } from "../linking/values.ts";
import { includersTopic } from "./names.ts";

/** What a method's name is bound under, for instances and for the class itself. */
export type Side = "#" | ".";
/** The names that ancestors are bound to. */
export type Link = "superclass" | "include" | "prepend" | "extend";
/** One side of a class or module. */
type Place = Namespace & { side: Side };

const MOST_ANCESTORS = 64;
const MOST_INCLUDERS = 24;
/** What these define at their top level is loaded by no file elsewhere. */
const SCRIPT = /\/(scripts?|bin|db|examples?|bench\w*)\/|\.rake$/;

export const namespaceKey = (path: string, name: string): string => `${repositoryOf(path)} ${name}`;

export const namespaceNamed = (name: string, viewer: SourceFile): Namespace => ({
  kind: "namespace",
  key: namespaceKey(viewer.path, name),
  viewer,
});

const namespaceOfScope = ({ data, file }: FileScope): Namespace => namespaceNamed(data.name ?? "", file);

function namespaceOf(value: Value, resolver: Resolver): Namespace | undefined {
  if (value.kind === "namespace") return value;
  if (value.kind === "super") return namespaceOfScope(value.scope);
  if ((value.kind !== "symbol" && value.kind !== "instance") || !isClass(value.symbol)) return undefined;
  const [home] = resolver.evaluate(value.symbol.file, resolver.project.valueOf(value.symbol) ?? 0);
  return home?.kind === "namespace" ? home : undefined;
}

function bound({ key, viewer }: Namespace, name: string, resolver: Resolver): Values {
  let scopes = resolver.project.sharing(namespaceListing(viewer.language, key), name);
  if (scopes.length === 0) return NOTHING;
  if (key.endsWith(" "))
    scopes = scopes.filter(({ file }) => !SCRIPT.test(file.path) || folderOf(file.path) === folderOf(viewer.path));
  // Of several definitions, the one beside the class's own counts.
  const near = /^[#.]/.test(name) ? scopes.filter(({ file }) => file === viewer) : [];
  return each(near.length > 0 ? near : scopes, (scope) => boundIn(resolver, scope, name) ?? NOTHING);
}

function remembered(
  resolver: Resolver,
  { viewer, key }: Namespace,
  question: string,
  find: () => Place[],
): readonly Place[] {
  return resolver.remember(resolver.memos, `${viewer.path} ${key} (${question})`, find) as readonly Place[];
}

/** In the order that Ruby searches them. */
function ancestors(start: Namespace, startSide: Side, resolver: Resolver): readonly Place[] {
  const seen = new Set<string>();
  const from = (namespace: Namespace | undefined, side: Side): Place[] => {
    if (!namespace || seen.has(side + namespace.key) || seen.size > MOST_ANCESTORS) return [];
    seen.add(side + namespace.key);
    const through = (link: Link, next: Side) =>
      bound(namespace, link, resolver)
        .toReversed()
        .flatMap((value) => from(namespaceOf(value, resolver), next));
    return [
      ...(side === "#" ? through("prepend", "#") : []),
      { ...namespace, side },
      ...through(side === "#" ? "include" : "extend", "#"),
      ...through("superclass", side),
    ];
  };
  return remembered(resolver, start, startSide, () => from(start, startSide));
}

function firstIn(places: readonly Place[], name: string, resolver: Resolver): Found {
  for (const place of places) {
    const found = bound(place, place.side + name, resolver);
    if (found.length > 0) return found;
  }
  return undefined;
}

function inherited(namespace: Namespace, side: Side, name: string, resolver: Resolver): Found {
  const all = ancestors(namespace, side, resolver);
  return firstIn(all.slice(all.findIndex(({ key }) => key === namespace.key) + 1), name, resolver);
}

/** An included module also gives class methods: those of its `ClassMethods`, and those that its hook defines. */
function givenToClass(namespace: Namespace, resolver: Resolver): readonly Place[] {
  return remembered(resolver, namespace, "given", () => {
    const own = new Set(ancestors(namespace, ".", resolver).map(({ key, side }) => side + key));
    const modules = ancestors(namespace, "#", resolver).filter(({ key }) => !own.has(`.${key}`));
    return modules.flatMap((module): Place[] => {
      const key = `${module.key}.ClassMethods`;
      const exists = resolver.project.listed(namespaceListing(module.viewer.language, key)).length > 0;
      return [...(exists ? ancestors({ ...module, key }, "#", resolver) : []), { ...module, side: "." }];
    });
  });
}

/** The ancestors of each class or module that includes this one. */
function includersOf({ file, name }: LinkedSymbol, module: Namespace, resolver: Resolver): (readonly Place[])[] {
  const listing = offerListing(file.path, includersTopic(name));
  const scopes =
    resolver.project.listed(listing).length > MOST_INCLUDERS ? [] : resolver.project.sharing(listing, name);
  return scopes
    .flatMap((scope) => boundIn(resolver, scope, name) ?? NOTHING)
    .flatMap((type) => namespaceOf(type, resolver) ?? [])
    .map((host) => ancestors(host, "#", resolver))
    .filter((places) => places.some(({ key }) => key === module.key));
}

function inheritedConstant(namespace: Namespace, name: string, resolver: Resolver): Found {
  for (const holder of ancestors(namespace, "#", resolver)) {
    const constant = inNamespace(resolver, holder, name, new Set());
    if (constant) return constant;
  }
  return undefined;
}

/** The constant that a file or a folder of this name holds. An application may declare acronyms, as in `OAuth`. */
export function autoloaded(owner: Value, stem: string, resolver: Resolver): Values {
  const namespace = namespaceOf(owner, resolver);
  if (!namespace) return NOTHING;
  const letters = stem.replaceAll("_", "");
  const usual = stem.replace(/(?:^|_)(.)/g, (_, first: string) => first.toUpperCase());
  const spelt = () =>
    resolver.project
      .sharing(namespaceListing(namespace.viewer.language, namespace.key), "")
      .flatMap((scope) => [...scope.bindings.keys()])
      .find((name) => name.toLowerCase() === letters);
  const find = (name = "") => (name ? inNamespace(resolver, namespace, name, new Set()) : undefined);
  return find(usual) ?? find(spelt()) ?? NOTHING;
}

/** A constant that no module around it has. */
export function constantOfAncestor(name: string, scope: FileScope, resolver: Resolver): Found {
  return scope.data.name ? inheritedConstant(namespaceOfScope(scope), name, resolver) : undefined;
}

const nameOf = ({ key }: Namespace): string => key.slice(key.indexOf(" ") + 1);

export function findMember(owner: Value, name: string, meaning: Meaning, resolver: Resolver): Found {
  const namespace = namespaceOf(owner, resolver);
  if (!namespace) return undefined;
  if (meaning === Meaning.any) {
    // The project may only have reopened a library's module.
    const whole = [nameOf(namespace), name].filter(Boolean).join(".");
    return inheritedConstant(namespace, name, resolver) ?? outside(whole, { vague: true });
  }
  const side = owner.kind === "instance" || owner.kind === "super" ? "#" : ".";
  const found = resolver.remember(
    resolver.memos,
    `${namespace.viewer.path} ${namespace.key} ${owner.kind} ${name}`,
    () => {
      if (owner.kind === "super") return inherited(namespace, side, name, resolver) ?? NOTHING;
      const own = firstIn(ancestors(namespace, side, resolver), name, resolver);
      if (own || side === ".") return own ?? firstIn(givenToClass(namespace, resolver), name, resolver) ?? NOTHING;
      // A module's code runs in the classes that include it.
      const hosts =
        owner.kind === "instance" && owner.symbol.kind === "trait"
          ? includersOf(owner.symbol, namespace, resolver)
          : [];
      return each(hosts, (places) => firstIn(places, name, resolver) ?? NOTHING);
    },
  );
  return found.length > 0 ? found.map((member) => calledOn(owner, member, resolver)) : undefined;
}

/** A method's type parameter, if it has one, stands for the class that it is called on. */
function calledOn(owner: Value, member: Value, resolver: Resolver): Value {
  if (member.kind !== "symbol" || owner.kind !== "symbol") return member;
  const [parameter] = typeParametersOf(resolver, member.symbol);
  return parameter ? { ...member, bindings: new Map([[parameter, resolver.resultOf(owner)]]) } : member;
}

/** The whole names, such as "ActiveRecord.Base", of a class's superclasses and modules, those of libraries too. */
export function ancestorNames(value: Value, resolver: Resolver): string[] {
  const namespace = namespaceOf(value, resolver);
  if (!namespace) return [];
  const named = resolver.remember(resolver.memos, `${namespace.key} ancestors`, () =>
    ancestors(namespace, "#", resolver).flatMap((holder) => [
      ...outside(nameOf(holder)),
      ...bound(holder, "superclass", resolver),
      ...bound(holder, "include", resolver),
    ]),
  );
  return named.flatMap((ancestor) => (ancestor.kind === "outside" ? [ancestor.name] : []));
}

export function overrides(file: SourceFile, resolver: Resolver): LinkedEdge[] {
  return file.scopes.flatMap((scope) =>
    [...scope.bindings.keys()].flatMap((name) => {
      const [method] = /^[#.]\w/.test(name) ? (boundIn(resolver, scope, name) ?? NOTHING) : NOTHING;
      if (method?.kind !== "symbol" || method.symbol.kind !== "method") return [];
      const { key: from, index } = method.symbol;
      const line = file.facts.definitions[file.code.symbols[index]?.definition ?? -1]?.line ?? 1;
      const overridden = inherited(namespaceOfScope(scope), name[0] as Side, name.slice(1), resolver) ?? NOTHING;
      return overridden.flatMap((other): LinkedEdge[] =>
        other.kind === "symbol" && other.symbol !== method.symbol
          ? [{ kind: "overrides", from, line, toPath: other.symbol.file.path, toKey: other.symbol.key }]
          : [],
      );
    }),
  );
}
