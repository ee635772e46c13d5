// The choices that most readers make in the same way.
import type { DefinitionKind } from "../facts.ts";

export type Arity = "optional" | "variadic" | undefined;

export function arityOf(isVariadic: boolean, isOptional: boolean): Arity {
  if (isVariadic) return "variadic";
  return isOptional ? "optional" : undefined;
}

export function functionKind(isConstructor: boolean, isMember: boolean): DefinitionKind {
  if (isConstructor) return "constructor";
  return isMember ? "method" : "function";
}

export function variableKind(isMember: boolean, isConstant: boolean): DefinitionKind {
  if (isMember) return "field";
  return isConstant ? "constant" : "variable";
}
