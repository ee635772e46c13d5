// Reads Dart's types. The grammar leaves the parts of one side by side: `p`, `List`, `<Song>`, `?`.
import { type ExpressionId, Meaning, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { functionType } from "../reading/typed.ts";

/** The types that stand among these nodes. */
export function readTypes(b: Builder, nodes: SyntaxNode[]): ExpressionId[] {
  const types: ExpressionId[] = [];
  for (const [at, node] of nodes.entries()) {
    const before = nodes[at - 1];
    if (node.type === "type_identifier") {
      const isQualified = before?.type === node.type && node.parent?.textBefore(node, before.end) === ".";
      const type = isQualified ? b.member(types.pop() ?? UNKNOWN, node.text) : b.name(node.text, Meaning.type);
      types.push(node.text === "dynamic" ? UNKNOWN : b.reference(type, node.line));
    } else if (node.type === "type_arguments" && before?.type === "type_identifier") {
      types.push(b.index(types.pop() ?? UNKNOWN, readTypes(b, node.children)));
    } else if (node.type === "void_type") types.push(UNKNOWN);
    else if (node.type === "record_type") types.push(b.tuple(node.children.map((field) => valueOfType(b, field))));
    else if (node.type === "function_type") {
      const parameters = node.child("parameter_type_list")?.childrenOf("normal_parameter_type") ?? [];
      const values = parameters.map((parameter) => valueOfType(b, parameter.child("typed_identifier") ?? parameter));
      types.push(functionType(b, values, valueOfType(b, node)).expression);
    }
  }
  return types;
}

/** A value of the type that stands first in a node. */
export function valueOfType(b: Builder, node: SyntaxNode | undefined): ExpressionId {
  return b.instance(readTypes(b, node?.children ?? [])[0] ?? UNKNOWN);
}

/** Of the open symbol. */
export function readTypeParameters(b: Builder, holder: SyntaxNode): void {
  const written = holder.child("type_parameters")?.children ?? [];
  const symbols = written.map((node) => b.typeParameter(node.child("type_identifier")?.text ?? ""));
  for (const [at, { code }] of symbols.entries()) code.value = valueOfType(b, written[at]?.child("type_bound"));
}
