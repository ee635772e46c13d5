// Notes where each function passes its parameters on, so that `wrappers.ts` need not know the rest of its body.
import { type Expression, type ExpressionId, Op, operandRange, Use } from "../languages/code.ts";
import type { Builder } from "../languages/reading/builder.ts";
import { familyOf } from "../languages/traits.ts";
import { calledName } from "./toolkit/calls.ts";
import { keepsReceiver } from "./toolkit/text.ts";

const MOST_PARAMETERS = 16;
const MOST_FORWARDS = 32;
const DEEPEST = 12;

export function noteForwards(builder: Builder): void {
  const { symbols, uses } = builder;
  const { maskOf, owners } = parameterMasks(builder);
  for (let at = 0; at < uses.length; at += 4) {
    const id = uses[at + 1] as ExpressionId;
    const expression = builder.at(id);
    for (let position = firstPassed(builder, uses[at] as Use, expression); position < expression.length; position++) {
      const part = expression[position] as ExpressionId;
      const mask = maskOf(part, 0);
      const code = mask ? symbols[owners[part] as number]?.code : undefined;
      if (!code || (code.forwards?.length ?? 0) >= MOST_FORWARDS * 3) continue;
      const written = builder.at(part);
      code.forwards ??= [];
      code.forwards.push(id, written[0] === Op.named ? written[2] : part, mask);
    }
  }
}

/** Where the operands that a use passes on begin: a call's arguments, or a subscript's key. For none, at its end. */
function firstPassed(builder: Builder, use: Use, expression: Expression): number {
  const [op] = expression;
  if (op === Op.unknown || op === Op.tuple || op === Op.named) return expression.length;
  if (use === Use.observed) return expression.length - 1;
  if (use !== Use.calls) return expression.length;
  const { language } = builder;
  const callee = familyOf(language) === "python" ? builder.at(expression[1] as ExpressionId) : undefined;
  return callee?.[0] === Op.name && language.builtins?.has(callee[1]) ? expression.length : 2;
}

/**
 * Tells which parameters an expression may spell out, with a bit for each, and whose they are:
 *
 *     def get(base, path): fetch(base + path)        `base + path` has the mask 0b11, and its owner is `get`
 */
function parameterMasks(builder: Builder) {
  const { expressions, symbols } = builder;
  // -1 until asked.
  const masks = new Int32Array(expressions.length).fill(-1);
  const owners = new Int32Array(expressions.length);
  const isParameter = (id: ExpressionId, owner: number, position: number) => {
    masks[id] = symbols[owner]?.definition && position >= 0 && position < MOST_PARAMETERS ? 1 << position : 0;
    owners[id] = owner;
  };
  // Scripts pass an address in an object of options, whose type is declared.
  for (const { code, index } of familyOf(builder.language) === "typescript" ? symbols : []) {
    for (const [position, id] of code.parameters?.entries() ?? []) {
      const value = builder.at(id);
      if (id && (value[0] !== Op.instance || builder.at(value[1])[0] !== Op.builtin)) isParameter(id, index, position);
    }
  }

  const maskOf = (id: ExpressionId, depth: number): number => {
    if (masks[id] !== -1) return masks[id] as number;
    const expression = expressions[id] as Expression;
    masks[id] = 0;
    if (expression[0] === Op.parameter) isParameter(id, expression[1], expression[2]);
    const [first, end] = depth < DEEPEST ? operandRange(expression) : [0, 0];
    // What a method of a parameter gives is mostly something else.
    const skipsCallee = expression[0] === Op.call && !keepsReceiver(calledName(expressions, expression));
    for (let at = skipsCallee ? 2 : first; at < end; at++) {
      const part = expression[at] as ExpressionId;
      const mask = maskOf(part, depth + 1);
      if (!mask || (masks[id] && owners[id] !== owners[part])) continue;
      masks[id] = (masks[id] as number) | mask;
      owners[id] = owners[part] as number;
    }
    return masks[id] as number;
  };
  return { maskOf, owners };
}
