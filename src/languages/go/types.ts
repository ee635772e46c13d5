// Go's types and signatures. A pointer has the methods of what it points to, so it is read as that.
import { type ExpressionId, Meaning, UNKNOWN, Use } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import { declaredBy, type SyntaxNode } from "../reading/tree-sitter.ts";
import { isExported } from "./interfaces.ts";

/** The name in `*pkg.Name[T]`. */
export function typeNameOf(node: SyntaxNode | undefined): SyntaxNode | undefined {
  if (!node || node.type === "type_identifier") return node;
  if (node.type === "qualified_type") return node.field("name");
  const isWrapper = ["pointer_type", "parenthesized_type", "generic_type", "type_elem"].includes(node.type);
  return isWrapper ? typeNameOf(node.children[0]) : undefined;
}

export class TypeReader {
  /** Every name that stands before a dot, among them those of the imported packages. */
  readonly qualifiers = new Set<string>();

  constructor(readonly b: Builder) {}

  value(node: SyntaxNode | undefined): ExpressionId {
    return this.b.instance(this.type(node));
  }

  /** With `silent`, the outermost name makes no reference, since another edge will stand for it. */
  type(node: SyntaxNode | undefined, silent = false): ExpressionId {
    const { b } = this;
    const named = (id: ExpressionId) => (silent ? id : b.reference(id, node?.lastLine ?? 0));
    const container = (name: string, ...roles: string[]) =>
      b.index(
        b.builtin(name),
        roles.map((role) => this.type(node?.field(role))),
      );
    switch (node?.type) {
      case "type_identifier":
        return named(b.name(node.text, Meaning.type));
      case "qualified_type": {
        const qualifier = node.field("package")?.text ?? "";
        this.qualifiers.add(qualifier);
        return named(b.member(b.name(qualifier), node.field("name")?.text ?? ""));
      }
      case "pointer_type":
      case "parenthesized_type":
      case "negated_type":
        return this.type(node.children[0], silent);
      case "type_elem":
      case "type_constraint": {
        const terms = node.children.map((term) => this.type(term, silent));
        return terms.length === 1 ? (terms[0] as ExpressionId) : UNKNOWN;
      }
      case "generic_type":
        return b.index(this.type(node.field("type"), silent), this.typeArguments(node));
      case "slice_type":
      case "array_type":
      case "implicit_length_array_type":
        return container("Array", "element");
      case "map_type":
        return container("map", "key", "value");
      case "channel_type":
        return container("chan", "value");
      case "function_type":
        return this.functionType(node);
      case "struct_type":
      case "interface_type": {
        if (node.type === "interface_type" && node.children.length === 0) return b.builtin("any");
        const symbol = b.anonymous("class", node.line);
        b.open(symbol);
        this.members(node);
        b.close();
        return symbol.expression;
      }
      default:
        return UNKNOWN;
    }
  }

  functionType(node: SyntaxNode, readBody?: () => void): ExpressionId {
    const symbol = this.b.anonymous("function", node.line);
    this.b.open(symbol);
    this.signature(node);
    readBody?.();
    this.b.close();
    return symbol.expression;
  }

  typeArguments(node: SyntaxNode): ExpressionId[] {
    return node.field("type_arguments")?.children.map((argument) => this.type(argument)) ?? [];
  }

  typeParameters(node: SyntaxNode): void {
    const declared = (node.field("type_parameters")?.children ?? []).flatMap((group) =>
      group.fields("name").map((name) => [this.b.typeParameter(name.text), group.field("type")] as const),
    );
    for (const [parameter, bound] of declared) parameter.code.value = this.value(bound);
  }

  /** Of the open function. All types are read first, since a parameter may be named like a package. */
  signature(node: SyntaxNode): void {
    const { b } = this;
    const entries = (list: SyntaxNode | undefined) =>
      (list?.children ?? []).flatMap((group) => {
        const value = this.value(group.field("type"));
        const names = group.fields("name").map(({ text }) => text);
        const isVariadic = group.type === "variadic_parameter_declaration";
        return (names.length > 0 ? names : ["_"]).map((name) => ({ name, value, isVariadic }));
      });
    const parameters = entries(node.field("parameters"));
    const result = node.field("result");
    const results = result?.type === "parameter_list" ? entries(result) : [{ name: "_", value: this.value(result) }];
    for (const { name, value, isVariadic } of parameters) b.parameter(name, value, isVariadic ? "variadic" : undefined);
    for (const { name, value } of results) if (name !== "_") b.declare(name, value, true);
    const values = results.map(({ value }) => value);
    if (b.scope.symbol) b.scope.symbol.code.value = values.length > 1 ? b.tuple(values) : (values[0] ?? UNKNOWN);
  }

  /** Of the open struct or interface. */
  members(node: SyntaxNode): void {
    const { b } = this;
    const isStruct = node.type === "struct_type";
    const members = isStruct ? (node.children[0]?.children ?? []) : node.children;
    const embedded = new Map<SyntaxNode, ExpressionId>();
    for (const member of members) {
      if (member.field("name")) continue;
      const type = this.type(isStruct ? member.field("type") : member, true);
      embedded.set(member, type);
      if (type) b.inherit(type, member.line, b.scope.symbol?.definition && Use.extends);
    }
    const isNamed = b.scope.symbol?.definition !== undefined;
    b.openMembers();
    for (const member of members) {
      const base = embedded.get(member);
      const names = base === undefined ? member.fields("name") : [typeNameOf(member.field("type"))];
      const value = base === undefined ? this.value(member.field("type")) : b.instance(base);
      for (const name of names.filter((name) => name !== undefined)) {
        // The members of a test's table, or of an interface in an assertion, are nothing to look up.
        if (isNamed && base === undefined) this.defineMember(member, name, isStruct ? "field" : "method", value);
        else b.bind(name.text, isStruct ? value : this.functionType(member));
      }
    }
    b.close();
  }

  private defineMember(member: SyntaxNode, name: SyntaxNode, kind: "field" | "method", value: ExpressionId): void {
    const { b } = this;
    const symbol = b.define({ ...declaredBy(member, name), kind, exported: isExported(name.text) });
    if (kind === "field") symbol.code.value = value;
    else {
      b.open(symbol);
      this.signature(member);
      b.close();
    }
  }
}
