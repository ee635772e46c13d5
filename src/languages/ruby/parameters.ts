// Ruby declares no types, so a parameter holds what the project's calls pass to it.
import { type Expression, LAST_ARGUMENT, Op } from "../code.ts";
import { offerListing } from "../keys.ts";
import { calleesOf } from "../linking/calls.ts";
import type { LinkedSymbol, Resolver, Value, Values } from "../linking/model.ts";
import { matchArguments } from "../linking/overloads.ts";
import { each, NOTHING } from "../linking/values.ts";
import { callsTopic } from "./names.ts";

/** A method that more files call than this is too general for its callers to say much. */
const MOST_CALLING_FILES = 40;

export function passedValues(method: LinkedSymbol, position: number, resolver: Resolver): Values {
  const { project } = resolver;
  const { file } = method;
  const definition = file.facts.definitions[file.code.symbols[method.index]?.definition ?? -1];
  if (!definition) return NOTHING;
  const className = definition.qualifiedName.split(".").at(-2) ?? "";
  // Only an accessor's parameter has no name.
  const ownName = project.header(method).parameterNames ? method.name : `${method.name}=`;
  const name = method.kind === "constructor" ? "new" : ownName;
  const isThisMethod = (callee: Value) =>
    callee.kind === "symbol" && (name === "new" ? callee.symbol.key === definition.parent : callee.symbol === method);
  const scopes = (name === "new" ? [className] : [className, name]).flatMap((subject) => {
    const listing = offerListing(file.path, callsTopic(subject));
    return project.listed(listing).length > MOST_CALLING_FILES ? [] : project.sharing(listing, name);
  });
  const passed = each(scopes, (scope) =>
    each(project.bound(scope, name) ?? [], (id) => {
      const { expressions } = scope.file.code;
      const call = expressions[id] as Expression;
      if (call[0] !== Op.call && call[0] !== Op.construct) return NOTHING;
      if (!resolver.read(calleesOf(resolver, scope.file, call)).some(isThisMethod)) return NOTHING;
      const ids = call.slice(2).filter((argument) => expressions[argument]?.[1] !== LAST_ARGUMENT);
      const [matches] = matchArguments(resolver, { kind: "symbol", symbol: method }, { file: scope.file, ids });
      return resolver.value(scope.file, matches.find((match) => match.position === position)?.argument ?? 0);
    }),
  );
  // That one caller passes a string says nothing against the others, whose values are not known.
  return passed.filter((value) => value.kind !== "outside" || value.args);
}
