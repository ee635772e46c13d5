// Which of a type's methods of one name a call reaches. A method of a trait's impl holds that trait in its `bases`.
import { Meaning } from "../code.ts";
import type { Arguments, LinkedSymbol, Reference, Resolver, SourceFile, Value, Values } from "../linking/model.ts";
import { lookUpName } from "../linking/names.ts";
import { bestOverloads } from "../linking/overloads.ts";
import { isFunctionReference } from "../linking/values.ts";

function traitOf(resolver: Resolver, { symbol }: Reference): Value | undefined {
  const [trait] = resolver.project.header(symbol).bases ?? [];
  if (trait === undefined) return undefined;
  return resolver.instances(resolver.evaluate(symbol.file, trait))[0] ?? { kind: "outside", name: "" };
}

function isInScope(resolver: Resolver, trait: LinkedSymbol, file: SourceFile): boolean {
  return file.scopes.some(
    (scope) =>
      (scope.data.kind === "file" || (scope.data.kind === "namespace" && scope.owner)) &&
      resolver
        .remember(scope.memos, `trait ${trait.name}`, () => lookUpName(resolver, scope, trait.name, Meaning.type))
        .some((value) => value.kind === "symbol" && value.symbol === trait),
  );
}

export function reachableCallees(callees: Values, args: Arguments, resolver: Resolver): Values {
  const reachable = callees.filter((callee) => {
    if (!isFunctionReference(callee) || callee.receiver?.kind !== "outside") return true;
    // `impl From<Own> for String` is one of many that the library has, and the project's trait counts where it is imported.
    const trait = traitOf(resolver, callee);
    return trait?.kind === "instance" && isInScope(resolver, trait.symbol, args.file);
  });
  const methods = reachable.filter(isFunctionReference);
  if (methods.length < 2) return reachable;
  const inherent = methods.filter((method) => !traitOf(resolver, method));
  const rivals = inherent.length > 0 ? inherent : methods;
  // Only the impls of one generic trait, such as From, differ by their arguments.
  const chosen = inherent.length > 0 ? rivals : bestOverloads(resolver, rivals, args);
  return reachable.filter((callee) => !isFunctionReference(callee) || chosen.includes(callee));
}
