import { type ExpressionId, Meaning, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { functionType, setBounds } from "../reading/typed.ts";

const KEYWORDS = new Map(
  Object.entries({
    String: "string",
    Object: "object",
    dynamic: "object",
    Boolean: "bool",
    Int16: "short",
    Int32: "int",
    Int64: "long",
    Double: "double",
    Decimal: "decimal",
  }),
);

/** The name of an identifier or a generic name, without the `@` that escapes a keyword. */
export function nameOf(node: SyntaxNode | undefined): string {
  const text = (node?.type === "generic_name" ? node.children[0] : node)?.text ?? "";
  return text[0] === "@" ? text.slice(1) : text;
}

export const withArity = (name: string, arity: number | undefined): string => (arity ? `${name}\`${arity}` : name);

export function typeArgumentsOf(b: Builder, name: SyntaxNode): ExpressionId[] {
  const list = name.child("type_argument_list");
  if (!list) return [];
  // `List<>` and `Map<,>` leave them out.
  if (list.children.length === 0) return list.tokens.slice(1).map(() => UNKNOWN);
  return list.children.map((argument) => readType(b, argument));
}

/** A name with its type arguments, on its own or as a member of `owner`. */
export function readName(b: Builder, node: SyntaxNode, meaning: Meaning, owner?: ExpressionId): ExpressionId {
  const text = nameOf(node);
  const args = typeArgumentsOf(b, node);
  if (args.length > 0 && (text === "Func" || text === "Action" || text === "Predicate")) {
    const values = args.map((type) => b.instance(type));
    const result = text === "Func" ? values.pop() : b.literal(text === "Action" ? "void" : "bool");
    return functionType(b, values, result ?? UNKNOWN).expression;
  }
  const name = withArity(text, args.length);
  const known = b.expressions.length;
  const named = owner === undefined ? b.name(name, meaning) : b.member(owner, name, meaning);
  // An older expression is what a local holds, and no use of a name.
  if (named >= known) b.reference(named, node.line);
  return args.length > 0 ? b.index(named, args) : named;
}

export function readType(b: Builder, node: SyntaxNode | undefined): ExpressionId {
  switch (node?.type) {
    case "identifier":
    case "generic_name": {
      const keyword = KEYWORDS.get(node.text);
      return keyword ? b.builtin(keyword) : readName(b, node, Meaning.type);
    }
    case "qualified_name":
      return readName(b, node.field("name") ?? node, Meaning.type, readType(b, node.field("qualifier")));
    case "alias_qualified_name":
      return readName(
        b,
        node.field("name") ?? node,
        Meaning.type,
        node.text.startsWith("global:") ? b.module("") : readType(b, node.field("alias")),
      );
    case "predefined_type":
      return b.builtin(node.text);
    case "array_type":
      return b.index(b.builtin(node.field("rank")?.tokens.includes(",") ? "Matrix" : "Array"), [
        readType(b, node.field("type")),
      ]);
    case "nullable_type": {
      const inner = node.field("type");
      const isValue = inner?.type === "predefined_type" && inner.text !== "string" && inner.text !== "object";
      return isValue ? b.builtin(`${inner.text}?`) : readType(b, inner);
    }
    case "pointer_type":
    case "ref_type":
    case "scoped_type":
      return readType(b, node.field("type"));
    case "tuple_type": {
      const parts = node.children.map(
        (part) => [part.field("name"), b.instance(readType(b, part.field("type")))] as const,
      );
      return tupleOf(b, parts);
    }
    default:
      return UNKNOWN;
  }
}

/** A tuple is a record whose parts go by position, and by name if they have one. */
export function tupleOf(b: Builder, parts: (readonly [SyntaxNode | undefined, ExpressionId])[]): ExpressionId {
  return b.record(
    parts.flatMap(([name, value], at) =>
      [`Item${at + 1}`, ...(name ? [nameOf(name)] : [])].map((key) => b.named(key, value)),
    ),
  );
}

export function readTypeParameters(b: Builder, node: SyntaxNode): void {
  const names = node.child("type_parameter_list")?.children.map((child) => nameOf(child.field("name"))) ?? [];
  const declared = new Map(names.map((name) => [name, b.typeParameter(name)]));
  for (const clause of node.childrenOf("type_parameter_constraints_clause")) {
    const types = clause.children.flatMap((constraint) => constraint.field("type") ?? []);
    const parameter = declared.get(nameOf(clause.children[0]));
    if (parameter)
      setBounds(
        b,
        parameter,
        types.map((type) => readType(b, type)),
      );
  }
}
