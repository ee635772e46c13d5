// `out var x` and `new()` take their type from the parameter that they are passed to.
import { type Expression, Op } from "../code.ts";
import { calleesOf } from "../linking/calls.ts";
import type { LinkedSymbol, Resolver, Values } from "../linking/model.ts";
import { parameterType } from "../linking/overloads.ts";
import { constructorsFor } from "../linking/selection.ts";
import { each, isClass, NOTHING } from "../linking/values.ts";

const TAKES_ELEMENT = /\.(Try(GetValue|Remove|Dequeue|Peek|Pop|Take|Add)|Add|Enqueue|Push|Insert)$/;

/** `holder` is a function without parameters, whose value is the call. */
export function typeOfArgument(holder: LinkedSymbol, position: number, resolver: Resolver): Values {
  const { file } = holder;
  if (resolver.project.header(holder).parameters) return NOTHING;
  const call = file.code.expressions[resolver.project.valueOf(holder) ?? 0] as Expression;
  if (call[0] !== Op.call && call[0] !== Op.construct) return NOTHING;
  const ids = call.slice(2);
  const argument = file.code.expressions[ids[position] ?? 0] as Expression;
  return each(calleesOf(resolver, file, call), (callee) => {
    if (callee.kind === "outside")
      return (
        (TAKES_ELEMENT.test(callee.name) && position === ids.length - 1 && callee.receiver?.args?.at(-1)) || NOTHING
      );
    if (callee.kind !== "symbol") return NOTHING;
    const routines = isClass(callee.symbol) ? constructorsFor(resolver, callee, { file, ids }) : [callee];
    return each(routines, (routine) => {
      const { parameterNames = [] } = resolver.project.header(routine.symbol);
      const at = argument[0] === Op.named ? parameterNames.indexOf(argument[1]) : position + (routine.extended ? 1 : 0);
      return parameterType(resolver, routine, Math.min(at, parameterNames.length - 1));
    });
  });
}
