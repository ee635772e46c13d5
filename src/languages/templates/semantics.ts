// How the attributes in a template are resolved, by the rules of the language whose values it shows.

import { type Expression, type ExpressionId, Meaning, Op, Use } from "../code.ts";
import { capitalised } from "../components/names.ts";
import { FILE_KEY, type LinkedEdge } from "../facts.ts";
import type { Resolver, Semantics, SourceFile, Value, Values } from "../linking/model.ts";
import { each, isFunction, NOTHING } from "../linking/values.ts";
import { familyOf } from "../traits.ts";
import { typesShapedLike } from "./shapes.ts";
import { templateListing } from "./topics.ts";

/** An operator from a method to its result. Anything else stays as it is. */
export const READ = "read";
/** An operator on `[value]`. The name that the value goes by follows, then the attributes that are asked of it. */
export const SHAPED = "shaped";
export const MOST_NAMES_OF_A_SHAPE = 24;

/** A file that can be rendered, and is found by its name. */
export function renderedBy(host: Semantics): Semantics {
  return {
    ...host,
    family: familyOf(host),
    isRendered: true,
    listings: (path) => [templateListing(path)],
    operator(name, operand, resolver, file) {
      if (name === READ)
        return operand.kind === "symbol" && isFunction(operand.symbol) ? resolver.resultOf(operand) : [operand];
      if (!name.startsWith(SHAPED) || operand.kind !== "tuple") return host.operator?.(name, operand, resolver, file);
      const [, hint = "", ...names] = name.split(" ");
      const known = (operand.items[0] ?? NOTHING).filter((value) => value.kind !== "outside" || !value.vague);
      return known.length > 0 ? known : typesShapedLike({ hint, names, spellingsOf }, file, resolver);
    },
  };
}

/** For templates in which `a.b` may be a field, a getter or a method. */
export function showing(host: Semantics): Semantics {
  return {
    ...renderedBy(host),
    unboundName: undefined,
    resolveModule: (_, { path, language }) => [{ kind: "module", path, language }],
    moreEdges: attributeEdges,
    missingMember(owner, name, meaning, resolver) {
      const accessor = spellingsOf(name).find((other) => resolver.ownMember(owner, other, meaning)?.length);
      return accessor
        ? resolver.ownMember(owner, accessor, meaning)
        : host.missingMember?.(owner, name, meaning, resolver);
    },
  };
}

/** Getters come first, since a field that has one is usually private. */
function spellingsOf(name: string): string[] {
  return [...["get", "is", "has"].map((prefix) => prefix + capitalised(name)), `$${name}`];
}

/** Every line that names an attribute is an edge: `calls` for a method, `references` for a field. */
function attributeEdges(file: SourceFile, resolver: Resolver): LinkedEdge[] {
  const { uses, expressions } = file.code;
  const edges: LinkedEdge[] = [];
  for (let at = 0; at < uses.length; at += 4) {
    const id = uses[at + 1] as ExpressionId;
    const member = expressions[id] as Expression;
    if (uses[at] !== Use.observed || member[0] !== Op.member) continue;
    const from = file.facts.definitions[uses[at + 2] as number]?.key ?? FILE_KEY;
    const owners = resolver.value(file, member[2]);
    // A key of a map is no use of whatever it was filled from.
    const isNamed = (value: Value) =>
      value.kind === "symbol" &&
      (value.receiver || isFunction(value.symbol)) &&
      [member[1], ...spellingsOf(member[1])].includes(value.symbol.name);
    const named = resolver.evaluate(file, id).filter(isNamed);
    const beside = each(owners, (owner) => fieldAndGetter(owner, member[1], resolver));
    const symbolsOf = (values: Values) =>
      values.flatMap((value) => (value.kind === "symbol" && !value.symbol.anonymous ? [value.symbol] : []));
    const isOpen =
      new Set(symbolsOf(named).map(({ file: { path }, key }) => (owners.length > 1 ? `${path} ${key}` : path))).size >
      1;
    for (const target of new Set(symbolsOf([...named, ...beside]))) {
      const kind = isFunction(target) ? "calls" : "references";
      const edge: LinkedEdge = {
        kind,
        from,
        line: uses[at + 3] as number,
        toPath: target.file.path,
        toKey: target.key,
      };
      edges.push(isOpen ? { ...edge, possible: true } : edge);
    }
  }
  return edges;
}

/** `owner.name` reads a bean's field through its getter, and so uses both. */
function fieldAndGetter(owner: Value, name: string, resolver: Resolver): Values {
  if (owner.kind !== "instance" || !/^(jvm|php)$/.test(familyOf(owner.symbol.file.language))) return NOTHING;
  return each(spellingsOf(name), (other) => resolver.ownMember(owner, other, Meaning.any) ?? NOTHING);
}
