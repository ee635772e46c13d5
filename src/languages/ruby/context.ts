// What the functions that read one Ruby file share.
import type { ExpressionId } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { ScopeDraft } from "../reading/drafts.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import type { Side } from "./members.ts";

/** Where code stands. */
export interface Place {
  /** The scope of the class or module around it, and that one's whole name. */
  scope: ScopeDraft;
  name: string;
  type: ExpressionId;
  superclass: ExpressionId;
  /** What `self` is: an instance, or the class itself. A block in a class's body may be run on either. */
  self: Side | "either";
  /** What a `def` here is bound under. Empty in a block that some other class runs. */
  defines: Side[];
  /** The method around it, and the values of its first `yield`. */
  method?: { name: string; yielded?: ExpressionId[] };
  isPrivate?: boolean;
}

export interface Context {
  readonly b: Builder;
  readonly isTest: boolean;
  place: Place;

  // Syntax nests in circles and imports may not, so an inner form reaches an outer one through these.
  expression(cx: Context, node: SyntaxNode | undefined): ExpressionId;
  /** Gives undefined for a node that defines nothing. */
  declaration(cx: Context, node: SyntaxNode): ExpressionId | undefined;
  /** Reads a call without a receiver that shapes a class or loads a file. */
  directive(cx: Context, name: string, node: SyntaxNode): boolean;
}

export function within<T>(cx: Context, changes: Partial<Place>, read: () => T): T {
  const outer = cx.place;
  cx.place = { ...outer, ...changes };
  const result = read();
  cx.place = outer;
  return result;
}

export function selfOf({ b, place }: Context): ExpressionId {
  if (place.self === "." || !place.name) return place.type;
  return place.self === "#" ? b.instance(place.type) : b.union([place.type, b.instance(place.type)]);
}

export const isConstant = (node: SyntaxNode | undefined): boolean =>
  node?.type === "constant" || node?.type === "scope_resolution";

/** The text of a symbol, or of a string with nothing interpolated. */
export function literalText(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === "simple_symbol") return node.text.slice(1);
  if (node?.type === "hash_key_symbol") return node.text;
  if (!node || !/^(bare_)?string$|^(bare|delimited)_symbol$/.test(node.type)) return undefined;
  return node.child("interpolation") ? undefined : node.children.map((part) => part.text).join("");
}

export const firstLineOf = (node: SyntaxNode): string => node.text.slice(0, 400).split("\n", 1)[0] as string;
