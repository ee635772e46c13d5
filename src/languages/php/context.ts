// What the functions that read one PHP file share.
import { type ExpressionId, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { ScopeDraft } from "../reading/drafts.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { type DocType, readDocType, tagsOf } from "./doc-types.ts";
import type { Names } from "./names.ts";

export interface Context {
  readonly b: Builder;
  readonly names: Names;
  /** Functions and classes belong to it wherever they are written. */
  namespace: ScopeDraft;
  /** The scope of the current function, which all of its variables belong to. */
  variables: ScopeDraft;
  /** What `@var` says above the current statement. */
  documented: Map<string, DocType>;
  /** Gives undefined for a node that declares nothing. An expression reaches it through this, as imports form no circle. */
  declaration(cx: Context, node: SyntaxNode): ExpressionId | undefined;
}

/** The types that follow `@tag` above a node, by the variable that each names, or else by "". */
export function documented({ b, names }: Context, node: SyntaxNode, tag: string): Map<string, DocType> {
  const types = new Map<string, DocType>();
  for (const { name, text } of tagsOf(node)) {
    if (name !== tag && !name.startsWith(`${tag}-`)) continue;
    const type = readDocType(b, names, text);
    const variable = tag === "return" ? undefined : type.rest.match(/^[&.]*(\$\w+)/)?.[1];
    if (type.value) types.set(variable ?? "", type);
  }
  return types;
}

/** A comment may be out of date, so it counts only where it says what the declaration cannot. */
export function declaredOrDocumented(
  { names }: Context,
  type: SyntaxNode | undefined,
  doc: DocType | undefined,
): ExpressionId {
  const declared = names.valueOf(type);
  return (doc?.isRicher ? doc.value : declared) || (doc?.value ?? UNKNOWN);
}
