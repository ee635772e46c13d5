// Notes where each function passes its parameters on, so that `wrappers.ts` need not know the rest of its body.
import { type Expression, type ExpressionId, Op, operandRange, Use } from "../languages/code.ts";
import type { Builder } from "../languages/reading/builder.ts";
import { familyOf } from "../languages/traits.ts";
import { calledName } from "./toolkit/calls.ts";

const MOST_PARAMETERS = 16;
const MOST_FORWARDS = 32;

export function noteForwards(builder: Builder): void {
  const { expressions, symbols, uses, language } = builder;
  // For each expression: which parameters it may spell out, and whose they are.
  const masks = new Uint16Array(expressions.length);
  const owners = new Int32Array(expressions.length);
  // Scripts pass an address in an object of options, whose type is declared.
  for (const { code, index, definition } of familyOf(language) === "typescript" ? symbols : []) {
    for (const [position, id] of (definition && code.parameters?.slice(0, MOST_PARAMETERS).entries()) ?? []) {
      const type = builder.at(id)[0] === Op.instance ? builder.at(builder.at(id)[1] as ExpressionId) : undefined;
      if (id && type?.[0] !== Op.builtin) [masks[id], owners[id]] = [1 << position, index];
    }
  }
  for (let id = 1; id < expressions.length; id++) {
    const expression = expressions[id] as Expression;
    if (expression[0] === Op.parameter && symbols[expression[1]]?.definition && expression[2] >= 0)
      [masks[id], owners[id]] = [expression[2] < MOST_PARAMETERS ? 1 << expression[2] : 0, expression[1]];
    const [first, end] = operandRange(expression);
    // What a method of a parameter gives is something else.
    for (let at = expression[0] === Op.call ? 2 : first; at < end; at++) {
      const part = expression[at] as ExpressionId;
      if (!masks[part] || (masks[id] && owners[id] !== owners[part])) continue;
      masks[id] = (masks[id] as number) | (masks[part] as number);
      owners[id] = owners[part] as number;
    }
  }
  for (let at = 0; at < uses.length; at += 4) {
    const id = uses[at + 1] as ExpressionId;
    const expression = builder.at(id);
    const isCall = uses[at] === Use.calls;
    if (!masks[id] || !(isCall || uses[at] === Use.observed) || expression[0] === Op.tuple) continue;
    const isBuiltIn =
      isCall &&
      builder.at(expression[1] as ExpressionId)[0] === Op.name &&
      language.builtins?.has(calledName(expressions, expression));
    if (isBuiltIn && familyOf(language) === "python") continue;
    for (const part of expression.slice(isCall ? 2 : -1) as ExpressionId[]) {
      const [written, code] = [builder.at(part), symbols[owners[part] as number]?.code];
      if (!masks[part] || !code || (code.forwards?.length ?? 0) >= MOST_FORWARDS * 3) continue;
      code.forwards ??= [];
      code.forwards.push(id, written[0] === Op.named ? written[2] : part, masks[part] as number);
    }
  }
}
