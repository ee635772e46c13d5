// The ways in which PHP's frameworks name a method.
import { Meaning, Op } from "../../languages/code.ts";
import type { LinkedSymbol, Values } from "../../languages/linking/model.ts";
import { each, isFunction, NOTHING } from "../../languages/linking/values.ts";
import type { Term } from "./term.ts";
import { textOf } from "./text.ts";

/** A class of one action may have `__invoke` from a library's trait, which calls the first of the others. */
const INVOKED = ["__invoke", "asController", "handle"];

/** The class of a whole name such as `App\Policies\SongPolicy`, as the term's file sees it. */
export function classNamed({ resolver, file }: Term, written: string): Values {
  const parts = written.split(/[\\.]+/).filter(Boolean);
  const namespace = { kind: "namespace" as const, key: parts.slice(0, -1).join("."), viewer: file };
  return resolver.ownMember(namespace, parts.at(-1) ?? "", Meaning.type) ?? NOTHING;
}

/** A method of a class, or of an object. */
export function methodIn({ resolver }: Term, owners: Values, name: string): LinkedSymbol | undefined {
  const methods = each(
    resolver.instances(owners),
    (owner) => resolver.ownMember(owner, name, Meaning.function) ?? NOTHING,
  );
  return methods.find((method) => method.kind === "symbol")?.symbol;
}

/** A closure, `[Songs::class, "show"]`, an invokable class, `Songs::class . ":show"` or "Songs@show" in `namespace`. */
export function callableOf(term: Term | undefined, namespace = ""): LinkedSymbol | undefined {
  if (!term) return undefined;
  const [first = term, second] = term.expression[0] === Op.template ? term.parts : term.items;
  if (second) return methodIn(term, first.values, textOf(second).replace(/^[:@]+/, ""));
  if (first.symbol && isFunction(first.symbol)) return first.symbol;
  if (first.expression[0] !== Op.string) return INVOKED.flatMap((name) => methodIn(term, first.values, name) ?? [])[0];
  const [written = "", name = "__invoke"] = textOf(first).split(/[:@]+/);
  return methodIn(
    term,
    each([`${namespace}\\${written}`, written], (whole) => classNamed(term, whole)),
    name,
  );
}
