// Rust's paths, types and signatures. A reference has the methods of what it refers to, so it is read as that.
import { type ExpressionId, Meaning, Op, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { SymbolDraft } from "../reading/drafts.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";

/** The file, or a `mod` in it with a body. */
export interface Module {
  self: ExpressionId;
  parent: Module | undefined;
  /** The folders that its own `mod` items add to their files' paths. */
  folder: string;
  /** Its submodules, which a path reaches without a lookup: `pub use a::a` would otherwise ask for itself. */
  submodules: Map<string, ExpressionId>;
  imported: Set<string>;
}

const MARKER_TRAITS = /^(Send|Sync|Sized|Unpin|Copy|Clone|Debug)$/;
export const plainName = (node: SyntaxNode | undefined): string => node?.text.replace(/^r#/, "") ?? "";

/** The last name in `&a::Name<T>`. */
export function lastNameOf(node: SyntaxNode | undefined): SyntaxNode | undefined {
  const inner = node?.field("name") ?? node?.field("type") ?? node?.field("trait") ?? node?.field("function");
  return inner ? lastNameOf(inner) : (node?.field("field") ?? node);
}

export abstract class TypeReader {
  protected module: Module;
  /** What `Self` names. */
  protected selfType = UNKNOWN;

  constructor(
    readonly b: Builder,
    private readonly isRoot: boolean,
  ) {
    this.module = { self: b.module("self"), parent: undefined, folder: "", submodules: new Map(), imported: new Set() };
  }

  protected abstract pattern(node: SyntaxNode | undefined, value: ExpressionId): void;

  /** What the leading segments of a path name, and how many of them that takes. */
  protected pathStart(segments: string[]): [ExpressionId, number] | undefined {
    const { b } = this;
    let module: Module | undefined = this.module;
    let taken = segments[0] === "self" || segments[0] === "crate" ? 1 : 0;
    if (segments[0] === "crate") {
      if (!this.isRoot) return [b.module("crate"), 1];
      while (module.parent) module = module.parent;
    }
    for (; segments[taken] === "super" && module.parent; taken++) module = module.parent;
    const above = segments.slice(taken).filter((segment) => segment === "super");
    if (above.length > 0) return [b.module(above.join("::")), taken + above.length];
    const submodule = taken < segments.length - 1 ? module.submodules.get(segments[taken] as string) : undefined;
    if (submodule) return [submodule, taken + 1];
    return taken > 0 ? [module.self, taken] : undefined;
  }

  /** `meaning` is that of its last segment, and `suffix` is added to it. */
  protected path(node: SyntaxNode | undefined, meaning: Meaning, suffix = ""): ExpressionId {
    const { b } = this;
    const names: SyntaxNode[] = [];
    let head = node;
    for (; head?.type.startsWith("scoped_"); head = head.field("path")) names.unshift(head.field("name") ?? head);
    const isPlain = head && (head.children.length === 0 || head.type === "identifier");
    if (head && isPlain) names.unshift(head);
    const segments = names.map(plainName);
    const last = segments.length - 1;
    segments[last] += suffix;
    const meaningAt = (at: number) => (at === last ? meaning : Meaning.type);
    let [owner, at] = (isPlain && this.pathStart(segments)) || [UNKNOWN, 0];
    if (!head) [owner, at] = [b.module(`extern ${segments[0]}`), 1];
    else if (!isPlain) owner = this.type(head);
    else if (at === 0)
      [owner, at] = [segments[0] === "Self" ? this.selfType : b.name(segments[0] as string, meaningAt(0)), 1];
    for (; at <= last; at++) {
      if (at === last && /^[A-Z]/.test(segments[at - 1] ?? "")) b.reference(owner, (names[at - 1] as SyntaxNode).line);
      owner = b.member(owner, segments[at] as string, meaningAt(at));
    }
    return owner;
  }

  protected value(node: SyntaxNode | undefined): ExpressionId {
    return this.b.instance(this.type(node));
  }

  /** With `silent`, the outermost name makes no reference, since another edge will stand for it. */
  protected type(node: SyntaxNode | undefined, silent = false): ExpressionId {
    const { b } = this;
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "type_identifier":
      case "scoped_type_identifier":
      case "identifier":
      case "scoped_identifier": {
        if (node.text === "_") return UNKNOWN;
        const type = this.path(node, Meaning.type);
        return silent || node.text === "Self" ? type : b.reference(type, node.lastLine);
      }
      case "primitive_type":
        return b.builtin(node.text);
      case "generic_type":
      case "generic_type_with_turbofish":
        return this.withArguments(this.type(node.field("type"), silent), node);
      case "reference_type":
      case "pointer_type":
      case "higher_ranked_trait_bound":
      case "type_binding":
        return this.type(node.field("type"), silent);
      case "abstract_type":
      case "dynamic_type":
        return this.type(node.field("trait"), silent);
      case "bracketed_type":
        return this.type(node.children[0]);
      case "qualified_type":
        this.type(node.field("alias"));
        return this.type(node.field("type"));
      case "bounded_type":
      case "trait_bounds":
        return this.allOf(node.children);
      case "array_type":
        return b.index(b.builtin("Array"), [this.type(node.field("element"))]);
      case "tuple_type":
        if (node.children.length === 1) return this.type(node.children[0]);
        return b.typeOf(b.tuple(node.children.map((item) => this.value(item))));
      case "function_type": {
        const symbol = b.anonymous("function", node.line);
        b.open(symbol);
        for (const parameter of node.field("parameters")?.children ?? []) {
          b.parameter("_", this.value(parameter.type === "parameter" ? parameter.field("type") : parameter));
        }
        symbol.code.value = this.value(node.field("return_type"));
        b.close();
        return symbol.expression;
      }
      default:
        return UNKNOWN;
    }
  }

  protected withArguments(owner: ExpressionId, node: SyntaxNode): ExpressionId {
    const given = node.field("type_arguments")?.children.filter(({ type }) => type !== "lifetime") ?? [];
    const args = given.map((argument) => this.type(argument));
    return args.length > 0 ? this.b.index(owner, args) : owner;
  }

  /** `A + B` is a nameless type with both as its bases. */
  private allOf(bounds: SyntaxNode[]): ExpressionId {
    const { b } = this;
    const traits = bounds.flatMap((bound) => (MARKER_TRAITS.test(bound.text) ? [] : this.type(bound) || []));
    if (traits.length < 2) return traits[0] ?? UNKNOWN;
    const symbol = b.anonymous("class", bounds[0]?.line ?? 0);
    symbol.code.bases = traits;
    return symbol.expression;
  }

  /** With the bounds of the `where` clause. */
  protected typeParameters(node: SyntaxNode): void {
    const { b } = this;
    const declared = new Map<string, [SymbolDraft, SyntaxNode[]]>();
    for (const parameter of node.field("type_parameters")?.childrenOf("type_parameter", "const_parameter") ?? []) {
      const name = plainName(parameter.field("name"));
      const symbol = b.typeParameter(name);
      declared.set(name, [symbol, [...(parameter.field("bounds")?.children ?? [])]]);
      const fallback = this.type(parameter.field("default_type"));
      if (fallback) symbol.code.fallback = fallback;
    }
    for (const predicate of node.child("where_clause")?.children ?? []) {
      const bounds = predicate.field("bounds")?.children ?? [];
      const own = declared.get(plainName(predicate.field("left")));
      if (own) own[1].push(...bounds);
      else for (const bound of bounds) this.type(bound);
    }
    for (const [symbol, bounds] of declared.values()) symbol.code.value = b.instance(this.allOf(bounds));
  }

  /** Of the open function or closure. */
  protected parameters(list: SyntaxNode | undefined): void {
    const { b } = this;
    for (const parameter of list?.children ?? []) {
      const pattern = parameter.type === "parameter" ? parameter.field("pattern") : parameter;
      if (parameter.type === "attribute_item" || parameter.type === "self_parameter" || pattern?.type === "self")
        continue;
      const declared = parameter.type === "parameter" ? this.value(parameter.field("type")) : UNKNOWN;
      const isName = pattern?.type === "identifier";
      const held = b.parameter(isName ? plainName(pattern) : "_", declared);
      if (!isName) this.pattern(pattern, held);
    }
  }

  protected isKnown(name: string): boolean {
    return this.b.at(this.b.name(name, Meaning.value))[0] !== Op.unknown;
  }
}
