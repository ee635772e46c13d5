import { type ExpressionId, Flag, Meaning, UNKNOWN, Use } from "../code.ts";
import type { DefinitionKind } from "../facts.ts";
import type { NewDefinition } from "../reading/builder.ts";
import type { ScopeDraft, SymbolDraft } from "../reading/drafts.ts";
import { declaredBy, type SyntaxNode, treeSitterReader } from "../reading/tree-sitter.ts";
import { ExpressionReader } from "./expressions.ts";
import { isName } from "./names.ts";

export const readPhp = treeSitterReader("php", (builder, root) => new PhpReader(builder).file(root));

const TYPE_KINDS: Record<string, DefinitionKind> = {
  class_declaration: "class",
  interface_declaration: "interface",
  trait_declaration: "trait",
  enum_declaration: "enum",
};

class PhpReader extends ExpressionReader {
  /** Functions and classes belong to it wherever they are written. */
  private namespace: ScopeDraft | undefined;

  file(root: SyntaxNode): void {
    if (!root.child("namespace_definition")) this.enter("");
    this.each(root.children);
  }

  private enter(name: string): void {
    const { b } = this;
    b.scope = b.fileScope;
    b.openNamespace(name.replaceAll("\\", "."));
    this.namespace = b.scope;
    this.names.enter(name);
    b.openBlock();
    this.variables = b.scope;
  }

  protected declaration(node: SyntaxNode): ExpressionId | undefined {
    switch (node.type) {
      case "namespace_definition":
        this.enter(node.field("name")?.text ?? "");
        return this.expression(node.field("body"));
      case "namespace_use_declaration":
        this.names.use(node);
        return UNKNOWN;
      case "use_declaration":
        return UNKNOWN;
      case "function_definition":
      case "method_declaration":
      case "anonymous_function":
      case "arrow_function":
        return this.function(node);
      case "const_declaration":
      case "property_declaration":
        for (const element of node.childrenOf("const_element", "property_element")) this.variable(node, element);
        return UNKNOWN;
      case "enum_case":
        this.define(node, node.field("name") ?? node, "constant").code.value = this.b.self();
        return UNKNOWN;
      default:
        return node.type === "anonymous_class" || node.type in TYPE_KINDS ? this.class(node) : undefined;
    }
  }

  private define(node: SyntaxNode, name: SyntaxNode, kind: DefinitionKind, more?: Partial<NewDefinition>): SymbolDraft {
    const { b } = this;
    const isPrivate = node.child("visibility_modifier")?.text === "private";
    const flags = (isPrivate ? Flag.private : 0) | (node.child("static_modifier") ? Flag.static : 0);
    const signature = node.textBefore(node.field("body"), node.field("attributes")?.end).replace(/;$/, "");
    const scope = b.scope.kept ? b.scope : this.namespace;
    return b.define({ ...declaredBy(node, name), signature, kind, flags, exported: !isPrivate, scope, ...more });
  }

  private class(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const [name, kind] = [node.field("name"), TYPE_KINDS[node.type]];
    const members = node.field("body")?.children ?? [];
    this.expression(node.child("arguments"));
    const symbol = name && kind ? this.define(node, name, kind) : b.anonymous("class", node.line);
    b.open(symbol);
    this.expression(node.field("attributes"));
    // A trait's method comes before an inherited one.
    const clauses = [
      ...members.filter(({ type }) => type === "use_declaration"),
      ...node.childrenOf("base_clause", "class_interface_clause"),
    ];
    for (const clause of clauses) {
      const use = clause.type === "base_clause" ? Use.extends : Use.implements;
      for (const base of clause.children.filter(isName))
        b.inherit(this.names.resolve(base.text, Meaning.type), base.line, use);
    }
    b.openMembers();
    this.each(members);
    b.close();
    b.close();
    return symbol.expression;
  }

  private variable(node: SyntaxNode, element: SyntaxNode): void {
    const { b, names } = this;
    const [name = element, value] = element.children;
    const given = { name: name.text.replace("$", ""), bindAs: name.text };
    const symbol = this.define(node, name, element.type === "const_element" ? "constant" : "field", given);
    b.open(symbol);
    symbol.code.value = names.valueOf(node.field("type")) || names.documented(node, "var");
    this.each([value, node.child("property_hook_list")].filter((part) => part !== undefined));
    b.close();
  }

  private function(node: SyntaxNode): ExpressionId {
    const { b, names, variables } = this;
    const home = b.scope;
    const name = node.field("name");
    const kind =
      node.type === "function_definition" ? "function" : name?.text === "__construct" ? "constructor" : "method";
    const symbol = name ? this.define(node, name, kind) : b.anonymous("function", node.line);
    b.open(symbol);
    this.variables = b.scope;
    this.expression(node.field("attributes"));
    for (const parameter of node.field("parameters")?.children ?? []) {
      const written = parameter.field("name") ?? parameter;
      const variable = written.text.replace(/^&\s*/, "");
      const value = names.valueOf(parameter.field("type")) || names.documented(node, "param", variable);
      this.expression(parameter.field("default_value"));
      b.parameter(variable, value, parameter.type === "variadic_parameter" ? "variadic" : undefined);
      if (parameter.type !== "property_promotion_parameter") continue;
      this.define(parameter, written, "field", { name: variable.slice(1), bindAs: variable, scope: home }).code.value =
        value;
    }
    symbol.code.value = names.valueOf(node.field("return_type")) || names.documented(node, "return");
    this.expression(node.field("body"));
    b.close();
    this.variables = variables;
    return symbol.expression;
  }
}
