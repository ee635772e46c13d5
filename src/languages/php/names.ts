// PHP settles a class's whole name from the file alone: its namespace and its `use` lines.
import { type ExpressionId, Meaning, UNKNOWN, Use } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";

export const isName = (node: SyntaxNode): boolean => /^(qualified_|relative_)?name$|^relative_scope$/.test(node.type);

export class Names {
  private namespace: string[] = [];
  /** By meaning and alias. */
  private readonly imports = new Map<string, string[]>();

  constructor(private readonly b: Builder) {}

  enter(namespace: string): void {
    this.namespace = namespace ? namespace.split("\\") : [];
    this.imports.clear();
  }

  use(node: SyntaxNode): void {
    const prefix = node.child("namespace_name")?.text ?? "";
    for (const clause of (node.field("body") ?? node).childrenOf("namespace_use_clause")) {
      const words = [...node.tokens, ...clause.tokens];
      let meaning = Meaning.type;
      if (words.includes("function")) meaning = Meaning.function;
      else if (words.includes("const")) meaning = Meaning.value;
      const parts = `${prefix}\\${clause.children[0]?.text}`.split("\\").filter(Boolean);
      this.imports.set(`${meaning} ${(clause.field("alias")?.text ?? parts.at(-1))?.toLowerCase()}`, parts);
      this.b.use(Use.imports, this.whole(parts, meaning), clause.line);
    }
  }

  resolve(written: string, meaning: Meaning): ExpressionId {
    const { b } = this;
    const [first = "", ...rest] = written.split("\\");
    if (meaning === Meaning.type && written === "self") return b.typeScope()?.symbol?.expression ?? UNKNOWN;
    if (meaning === Meaning.type && /^(static|\$this)$/.test(written)) return b.typeOf(b.self());
    if (meaning === Meaning.type && written === "parent") return b.super();
    if (first === "") return this.whole(rest, meaning);
    if (first === "namespace") return this.whole([...this.namespace, ...rest], meaning);
    const imported = this.imports.get(`${rest.length > 0 ? Meaning.type : meaning} ${first.toLowerCase()}`);
    if (!imported && rest.length === 0 && meaning !== Meaning.type) return b.name(first, meaning);
    return this.whole([...(imported ?? [...this.namespace, first]), ...rest], meaning);
  }

  /** A value of a declared type. */
  valueOf(type: SyntaxNode | undefined): ExpressionId {
    const { b } = this;
    if (!type) return UNKNOWN;
    if (isName(type)) return b.instance(b.reference(this.resolve(type.text, Meaning.type), type.line));
    return b.union(type.children.map((part) => this.valueOf(part)));
  }

  private whole(parts: string[], meaning: Meaning): ExpressionId {
    return this.b.member(this.b.module(parts.slice(0, -1).join(".")), parts.at(-1) ?? "", meaning);
  }
}
