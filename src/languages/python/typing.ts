// The special forms of the `typing` module, known by their names.
import { type ExpressionId, Op, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";

const WRAPPERS = new Set("Optional Annotated ClassVar Final Required NotRequired ReadOnly InitVar Mapped".split(" "));
const OTHER_FORMS = new Set("Union Callable Type Tuple List Dict Generic Protocol".split(" "));

/** An operator on `[value, declared]`: an assignment picks among the types of a declared union. */
export const ASSIGNED = "assigned";

export function isTypeForm(name: string): boolean {
  return WRAPPERS.has(name) || OTHER_FORMS.has(name);
}

export function applyType(
  builder: Builder,
  owner: ExpressionId,
  name: string,
  args: ExpressionId[],
  line: number,
): ExpressionId {
  const [first = UNKNOWN, second = UNKNOWN] = args;
  if (WRAPPERS.has(name)) return first;
  if (name === "Union") return builder.union(args);
  if (name === "Literal") return builder.at(first)[0] === Op.instance ? builder.typeOf(first) : builder.builtin("str");
  if (name === "tuple" || name === "Tuple") {
    // `tuple[T, ...]` has any length.
    return args.length === 2 && !second
      ? builder.index(builder.builtin("list"), [first])
      : builder.index(builder.builtin("tuple"), args);
  }
  if (name !== "Callable") return builder.index(owner, args);
  const signature = builder.anonymous("function", line);
  const parameters = builder.at(first);
  if (parameters[0] === Op.tuple) signature.code.parameters = parameters.slice(1).map((type) => builder.instance(type));
  signature.code.value = builder.instance(second);
  return signature.expression;
}

/** A value of a class, or of any in a tuple of classes. */
export function classesIn(builder: Builder, types: ExpressionId): ExpressionId {
  const expression = builder.at(types);
  return builder.instance(expression[0] === Op.tuple ? builder.union(expression.slice(1)) : types);
}
