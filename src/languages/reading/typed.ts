// What the readers of languages with declared types, classes and overloads have in common.
import { type ExpressionId, Op, UNKNOWN } from "../code.ts";
import type { DefinitionKind } from "../facts.ts";
import type { Builder } from "./builder.ts";
import type { NewDefinition, SymbolDraft } from "./drafts.ts";
import { declaredBy, type SyntaxNode } from "./tree-sitter.ts";

export function defineNode(
  b: Builder,
  node: SyntaxNode,
  name: SyntaxNode,
  kind: DefinitionKind,
  more: Partial<NewDefinition> & { signature: string },
): SymbolDraft {
  const signature = more.signature.replace(/\s*[;=]?\s*$/, "");
  return b.define({ ...declaredBy(node, name, name), kind, ...more, signature });
}

/** A function that no source spells out: a function type, or a method that the compiler adds. */
export function functionType(b: Builder, parameters: ExpressionId[], result: ExpressionId): SymbolDraft {
  const symbol = b.anonymous("function", 0);
  symbol.code.parameters = parameters;
  symbol.code.value = result;
  return symbol;
}

/** Gives the open type parameter its bounds; several make an intersection. */
export function setBounds(b: Builder, parameter: SymbolDraft, bounds: ExpressionId[]): void {
  if (bounds.length > 1) {
    const both = b.anonymous("class", 0);
    both.code.bases = bounds;
    parameter.code.value = b.instance(both.expression);
  } else if (bounds[0]) parameter.code.value = b.instance(bounds[0]);
}

export const isText = (b: Builder, value: ExpressionId): boolean =>
  b.at(value)[0] === Op.string || b.at(value)[0] === Op.template;

/** The result of `+`, `*` and the like. Text that is joined stays readable as a template. */
export function arithmetic(b: Builder, operator: string, left: ExpressionId, right: ExpressionId): ExpressionId {
  if (operator === "+" && (isText(b, left) || isText(b, right))) return b.template([left, right]);
  return left && right ? b.operator("widest", b.tuple([left, right])) : UNKNOWN;
}

/** Folds a chain such as `a + b + c` without recursion, since generated code makes them thousands long. */
export function foldBinary(
  node: SyntaxNode,
  visit: (operand: SyntaxNode | undefined) => ExpressionId,
  join: (link: SyntaxNode, left: ExpressionId) => ExpressionId,
): ExpressionId {
  const links: SyntaxNode[] = [];
  let first: SyntaxNode | undefined = node;
  for (; first?.type === node.type; first = first.field("left")) links.push(first);
  return links.reduceRight((left, link) => join(link, left), visit(first));
}
