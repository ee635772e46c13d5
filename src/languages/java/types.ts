import { type ExpressionId, Meaning, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { setBounds } from "../reading/typed.ts";

const isAnnotation = (node: SyntaxNode) => node.type.endsWith("annotation");

export function arrayOf(b: Builder, element: ExpressionId, dimensions: SyntaxNode | undefined): ExpressionId {
  const brackets = dimensions?.tokens.filter((token) => token === "[") ?? [];
  return brackets.reduce((type) => b.index(b.builtin("Array"), [type]), element);
}

export function readType(b: Builder, node: SyntaxNode | undefined): ExpressionId {
  switch (node?.type) {
    case "identifier":
    case "type_identifier":
      return node.text === "var" ? UNKNOWN : b.reference(b.name(node.text, Meaning.type), node.line);
    case "scoped_identifier":
    case "scoped_type_identifier": {
      const name = node.children.at(-1) as SyntaxNode;
      return b.reference(b.member(readType(b, node.children[0]), name.text, Meaning.type), name.line);
    }
    case "generic_type":
      return withTypeArguments(b, readType(b, node.children[0]), node.child("type_arguments"));
    case "array_type":
      return arrayOf(b, readType(b, node.field("element")), node.field("dimensions"));
    case "annotated_type":
    case "wildcard":
      return readType(
        b,
        node.children.findLast((child) => !isAnnotation(child)),
      );
    case "integral_type":
    case "floating_point_type":
    case "boolean_type":
    case "void_type":
      return b.builtin(node.text);
    default:
      return UNKNOWN;
  }
}

export function withTypeArguments(b: Builder, owner: ExpressionId, list: SyntaxNode | undefined): ExpressionId {
  const args = list?.children.map((argument) => readType(b, argument));
  return args?.length ? b.index(owner, args) : owner;
}

export function readTypeParameters(b: Builder, node: SyntaxNode): void {
  const nodes = node.field("type_parameters")?.children ?? [];
  const declared = nodes.map((child) => [child, b.typeParameter(child.child("type_identifier")?.text ?? "")] as const);
  for (const [child, parameter] of declared) {
    setBounds(b, parameter, child.child("type_bound")?.children.map((bound) => readType(b, bound)) ?? []);
  }
}
