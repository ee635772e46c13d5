// The types that YARD's comments and Sorbet's signatures give a method.
import { type ExpressionId, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { constantNamed } from "./names.ts";

export const RESULT = "return";
const CONSTANT = /(?:::)?[A-Z]\w*(?:::[A-Z]\w*)*/g;
/** Says nothing of a value, or wraps what does. */
const NO_TYPE = /^(T|(T::)?Boolean|NilClass|Object|Class|T::Class)$/;

/** `Story, nil`, `Array<Story>`, `T.nilable(Story)` or `T::Array[Story]`. */
function valueOfType(b: Builder, written: string): ExpressionId {
  if (/\b(Hash|Class|class_of|proc|Proc)\b/.test(written)) return UNKNOWN;
  const [, before = written, items] = written.match(/^(.*?)(?:T::)?\b(?:Array|Set|Enumerable)[<[](.*)/s) ?? [];
  const names = (before.match(CONSTANT) ?? []).filter((name) => !NO_TYPE.test(name));
  const list = items === undefined ? UNKNOWN : valueOfType(b, items);
  if (!list && /[<[(]/.test(before.replace(/T\.\w+\(/g, ""))) return UNKNOWN;
  return b.union([...names.map((name) => b.instance(constantNamed(b, name))), list && b.literal("Array", list)]);
}

/** A value of each parameter's type, and under RESULT of the method's. */
export function annotatedTypes(
  b: Builder,
  method: SyntaxNode,
  before: SyntaxNode | undefined,
): Map<string, ExpressionId> {
  const types = new Map<string, ExpressionId>();
  const tags = (method.doc ?? "").matchAll(/@(param|return) +(?:(\w+):? +)?\[([^\]\n]+)\](?: +(\w+))?/g);
  for (const [, tag, nameBefore, type = "", nameAfter] of tags) {
    types.set(tag === RESULT ? RESULT : (nameBefore ?? nameAfter ?? ""), valueOfType(b, type));
  }
  const signature = before?.field("method")?.text === "sig" ? before.field("block")?.field("body") : undefined;
  for (let call = signature?.children[0]; call?.type === "call"; call = call.field("receiver")) {
    for (const given of call.field("arguments")?.children ?? []) {
      types.set(given.field("key")?.text ?? RESULT, valueOfType(b, (given.field("value") ?? given).text));
    }
  }
  return types;
}
