// Finds the members of types: their own, those added from elsewhere, and inherited ones.

import { Flag, Meaning } from "../code.ts";
import { extensionListing, SHAPE } from "../keys.ts";
import { merge } from "./bindings.ts";
import { infer, substitute, typeParametersOf } from "./generics.ts";
import type {
  Bindings,
  FileScope,
  Found,
  Instance,
  LinkedSymbol,
  Outside,
  Resolver,
  Semantics,
  Value,
  Values,
} from "./model.ts";
import { exportedBy } from "./names.ts";
import { sameParameters } from "./overloads.ts";
import { each, isFunctionReference, NOTHING, shortName, withMeaning } from "./values.ts";

const MOST_ANCESTORS = 64;

/** A value of a type, seen from inside it. */
export function ownInstance(resolver: Resolver, symbol: LinkedSymbol): Instance {
  const parameters = typeParametersOf(resolver, symbol);
  if (parameters.length === 0) return { kind: "instance", symbol };
  const bindings = new Map(
    parameters.map((parameter) => [parameter, [{ kind: "generic", symbol: parameter } as const]]),
  );
  return { kind: "instance", symbol, bindings };
}

/** The scopes that add a member, or with SHAPE bases, to a type; each with its type parameters settled. */
export function extensionsOf(
  resolver: Resolver,
  type: Instance | Outside,
  language: Semantics,
  name: string,
): [FileScope, Bindings][] {
  const typeName = type.kind === "instance" ? type.symbol.name : shortName(type);
  if (!typeName || !language.extensionMembers) return [];
  const key = (type.kind === "instance" && language.extensionKey?.(type.symbol.file.path, typeName)) || typeName;
  return resolver.project.sharing(extensionListing(language, key), name).flatMap((scope) => {
    const { owner } = scope;
    const targets = owner ? [ownInstance(resolver, owner)] : resolver.self(scope);
    const fits = owner
      ? type.kind === "instance" && areParts(owner, type.symbol)
      : targets.some((target) =>
          target.kind === "instance" && type.kind === "instance"
            ? target.symbol === type.symbol || areParts(target.symbol, type.symbol)
            : target.kind === type.kind,
        );
    if (!fits) return [];
    const bindings = new Map<LinkedSymbol, Values>();
    if (owner && type.kind === "instance") {
      // Each part declares the type parameters anew.
      const given = typeParametersOf(resolver, type.symbol);
      for (const [at, parameter] of typeParametersOf(resolver, owner).entries())
        bindings.set(parameter, (given[at] && type.bindings?.get(given[at])) || NOTHING);
    } else infer(resolver, targets, [type], bindings);
    return [[scope, bindings]];
  });
}

function areParts(first: LinkedSymbol, second: LinkedSymbol): boolean {
  if (first === second || !(first.flags & second.flags & Flag.partial) || first.key !== second.key) return false;
  const container = ({ file, body }: LinkedSymbol) =>
    `${file.path.split("/", 1)[0]} ${file.scopes[file.scopes[body ?? -1]?.data.parent ?? -1]?.data.name}`;
  return container(first) === container(second);
}

/** All bases of a type, nearest first, in terms of its own type parameters. */
export function ancestorsOf(resolver: Resolver, symbol: LinkedSymbol): Values {
  return resolver.remember(symbol.memos, "ancestors", () => {
    const { file } = symbol;
    const direct = (resolver.project.header(symbol).bases ?? []).map((id) =>
      resolver.instances(resolver.evaluate(file, id)),
    );
    const own = file.language.extensionMembers && ownInstance(resolver, symbol);
    for (const [scope, bindings] of own ? extensionsOf(resolver, own, file.language, SHAPE) : []) {
      const { bases = [] } = scope.owner ? resolver.project.header(scope.owner) : scope.data;
      for (const id of bases) direct.push(substitute(resolver.instances(resolver.evaluate(scope.file, id)), bindings));
    }
    const all = direct.flat().flatMap((base) => (base.kind === "generic" ? [base] : resolver.lineage(base)));
    // A shared base comes after all that inherit from it.
    const isLast = (base: Value, at: number) =>
      base.kind !== "instance" ||
      (base.symbol !== symbol &&
        all.findLastIndex((other) => other.kind === "instance" && other.symbol === base.symbol) === at);
    return all.filter(isLast).slice(0, MOST_ANCESTORS);
  });
}

/** What a type declares under a name, in its body or in extensions. */
export function declaredIn(resolver: Resolver, type: Instance | Outside, language: Semantics, name: string): Values {
  const body = type.kind === "instance" ? type.symbol.file.scopes[type.symbol.body ?? -1] : undefined;
  const scopes: [FileScope, Bindings | undefined][] = extensionsOf(resolver, type, language, name);
  if (body && type.kind === "instance") scopes.unshift([body, type.bindings]);
  const members = each(scopes, ([scope, bindings]) =>
    rebind(exportedBy(resolver, scope, name) ?? NOTHING, bindings, scope.owner),
  );
  return members.length < 2
    ? members
    : members.filter((member) => !members.some((other) => isEarlierPart(other, member)));
}

/** Of the parts of a nested type, the first stands for all. */
function isEarlierPart(one: Value, other: Value): boolean {
  if (one.kind !== "symbol" || other.kind !== "symbol") return false;
  return areParts(one.symbol, other.symbol) && one.symbol.file.path < other.symbol.file.path;
}

/** Marks members with their owner's type arguments, and leaves a place for its `this`. */
function rebind(members: Values, bindings: Bindings | undefined, owner: LinkedSymbol | undefined): Values {
  const all = merge(bindings, owner && new Map([[owner, [{ kind: "generic", symbol: owner } as const]]]));
  return members.map((member) =>
    member.kind === "symbol" ? { ...member, bindings: merge(member.bindings, all) } : member,
  );
}

/** The first of these types to declare the name; with overloads, also those that it does not override. */
export function firstDeclared(
  resolver: Resolver,
  types: Values,
  language: Semantics,
  name: string,
  meaning: Meaning,
): Values {
  const found: Value[] = [];
  for (const type of types) {
    if (type.kind !== "instance" && type.kind !== "outside") continue;
    const declared = withMeaning(declaredIn(resolver, type, language, name), meaning);
    found.push(...declared.filter((member) => !found.some((nearer) => sameParameters(resolver, nearer, member))));
    const overloadable = language.overloads && found.every(isFunctionReference);
    if (found.length > 0 && !overloadable) break;
  }
  return found;
}

/** A member that the project declares for a value of this type. */
export function memberOfType(
  resolver: Resolver,
  type: Instance,
  name: string,
  meaning: Meaning,
  receiver: Value,
): Found {
  const { symbol } = type;
  const members = resolver.remember(symbol.memos, `${meaning}${name}`, () => {
    const { language } = symbol.file;
    const own = ownInstance(resolver, symbol);
    const near = language.overloads ? NOTHING : firstDeclared(resolver, [own], language, name, meaning);
    return near.length > 0
      ? near
      : firstDeclared(resolver, [own, ...ancestorsOf(resolver, symbol)], language, name, meaning);
  });
  return members.length > 0 ? bindReceiver(members, type.bindings, receiver) : undefined;
}

export function bindReceiver(members: Values, typeArguments: Bindings | undefined, receiver: Value): Values {
  const isStatic = receiver.kind === "symbol" || (receiver.kind === "generic" && receiver.isType === true);
  let self = receiver;
  if (receiver.kind === "symbol") self = { ...receiver, kind: "instance" };
  if (receiver.kind === "generic") self = { ...receiver, isType: false };
  const fitting = members.filter(
    (member) => member.kind !== "symbol" || !!(member.symbol.flags & Flag.static) === isStatic,
  );
  const chosen =
    fitting.length === 0 || (members[0]?.kind === "symbol" && members[0].symbol.file.language.overloads)
      ? members
      : fitting;
  return chosen.map((member) => {
    if (member.kind !== "symbol") return member;
    const bindings = merge(typeArguments, member.bindings, (bound, key) =>
      key.kind === "typeParameter" ? substitute(bound, typeArguments) : [self],
    );
    return { kind: "symbol", symbol: member.symbol, bindings, receiver };
  });
}

/** Extensions of every type, such as a method on a bare type parameter. */
export function universalMember(resolver: Resolver, receiver: Value, language: Semantics, name: string): Found {
  if (!language.extensionMembers) return undefined;
  const members = each(resolver.project.sharing(extensionListing(language, "*"), name), (scope) => {
    const bindings = new Map<LinkedSymbol, Values>();
    infer(resolver, resolver.self(scope), [receiver], bindings);
    return rebind(exportedBy(resolver, scope, name, Meaning.any) ?? NOTHING, bindings, undefined);
  });
  return members.length > 0 ? bindReceiver(members, undefined, receiver) : undefined;
}
