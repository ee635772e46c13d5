// An override may not repeat the default values of its parameters, so the method that it overrides has them.
import { Flag } from "../code.ts";
import { declaredIn } from "../linking/members.ts";
import type { Arguments, Resolver, Values } from "../linking/model.ts";
import { matchArguments, sameParameters } from "../linking/overloads.ts";

/** Leaves out the overrides for which the call lacks an argument. */
export function withInheritedDefaults(callees: Values, args: Arguments, resolver: Resolver): Values {
  return callees.filter((callee) => {
    if (callee.kind !== "symbol" || !(callee.symbol.flags & Flag.inheritsDefaults) || !callee.receiver) return true;
    const { symbol, receiver } = callee;
    if (args.ids.length >= (resolver.project.header(symbol).parameters?.length ?? 0)) return true;
    const original = resolver
      .lineage(receiver)
      .flatMap((type) =>
        type.kind === "instance" ? declaredIn(resolver, type, symbol.file.language, symbol.name) : [],
      )
      .find(
        (other) =>
          other.kind === "symbol" &&
          !(other.symbol.flags & Flag.inheritsDefaults) &&
          sameParameters(resolver, callee, other),
      );
    return original?.kind !== "symbol" || matchArguments(resolver, original, args)[1];
  });
}
