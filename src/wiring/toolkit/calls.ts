// A look at a call that needs no resolver.
import { type Expression, type ExpressionId, Op } from "../../languages/code.ts";
import { SIGNATURES } from "../../languages/typescript/names.ts";

/** The name or member at the heart of a callee. */
export function plainCallee(expressions: readonly Expression[], callee: ExpressionId): ExpressionId {
  const expression = expressions[callee] as Expression;
  // TypeScript's `make<T>(…)`.
  if (expression[0] === Op.operator && expression[1] === SIGNATURES) return plainCallee(expressions, expression[2]);
  const isWrapped = expression[0] === Op.index || expression[0] === Op.select;
  return isWrapped ? plainCallee(expressions, expression[1] as ExpressionId) : callee;
}

export function calledName(expressions: readonly Expression[], call: Expression): string {
  const callee = expressions[plainCallee(expressions, call[1] as ExpressionId)] as Expression;
  return callee[0] === Op.name || callee[0] === Op.member ? callee[1] : "";
}
