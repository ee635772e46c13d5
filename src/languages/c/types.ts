// The names, types and declarators of C and C++.
import { type ExpressionId, Meaning, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";

export interface Declarator {
  /** Absent in a parameter without a name. */
  name: SyntaxNode | undefined;
  /** Set if it declares a function, rather than a pointer to one. */
  function: SyntaxNode | undefined;
  /** How many pointers and arrays lie between the type and what it holds or returns; -1 for a pointer to a function. */
  pointers: number;
}

export function declaratorOf(outermost: SyntaxNode | undefined): Declarator {
  const found: Declarator = { name: undefined, function: undefined, pointers: 0 };
  let node = outermost;
  while (node?.type.endsWith("_declarator") && node.type !== "structured_binding_declarator") {
    if (node.type.endsWith("function_declarator")) found.function = node;
    else if (/pointer|array/.test(node.type)) {
      found.pointers = found.function || found.pointers < 0 ? -1 : found.pointers + 1;
      found.function = undefined;
    }
    node = node.field("declarator") ?? node.children.find(({ type }) => /declarator$|identifier$|_name$/.test(type));
  }
  found.name = node;
  const last = lastNameOf(node);
  if (last?.type === "operator_cast") found.function = declaratorOf(last.field("declarator")).function;
  return found;
}

/** The `c` of `a::b::c<T>`. */
export function lastNameOf(node: SyntaxNode | undefined): SyntaxNode | undefined {
  if (node?.type.startsWith("dependent_")) return lastNameOf(node.children[0]);
  return node && /^(qualified_identifier|template_)/.test(node.type) ? lastNameOf(node.field("name")) : node;
}

export function nameText(node: SyntaxNode): string {
  const text = node.type === "operator_cast" ? node.textBefore(node.field("declarator")) : node.text;
  return text.replace(/\s+(?!\w)|(?<=\W)\s+/g, "").replace(/\s+/g, " ");
}

export abstract class TypeReader {
  constructor(readonly b: Builder) {}

  abstract expression(node: SyntaxNode | undefined): ExpressionId;
  /** Reads a class or an enum that has a body. */
  protected abstract typeDefinition(node: SyntaxNode): ExpressionId;

  /** A name with its qualifiers. Without an `owner`, it is looked up from here. */
  protected path(node: SyntaxNode | undefined, meaning: Meaning, owner?: ExpressionId): ExpressionId {
    const { b } = this;
    if (!node) return UNKNOWN;
    if (node.type.startsWith("dependent_")) return this.path(node.children[0], meaning, owner);
    if (node.type === "qualified_identifier") {
      return this.path(node.field("name"), meaning, this.qualifier(node.field("scope"), owner));
    }
    if (node.type === "nested_namespace_specifier") {
      return node.children.reduce<ExpressionId | undefined>((outer, it) => this.qualifier(it, outer), owner) ?? UNKNOWN;
    }
    if (node.type.startsWith("template_")) {
      const template = this.path(node.field("name"), meaning, owner);
      const args = (node.field("arguments")?.children ?? []).map((argument) => this.type(argument));
      // A function's arguments settle nothing here, and would hide its namesakes.
      return node.type === "template_type" ? b.index(template, args) : template;
    }
    return owner === undefined ? b.name(nameText(node), meaning) : b.member(owner, nameText(node), meaning);
  }

  protected qualifier(scope: SyntaxNode | undefined, owner?: ExpressionId): ExpressionId {
    if (!scope) return this.b.module("");
    if (owner === undefined && scope.text === "std") return this.b.builtin("std");
    return this.path(scope, Meaning.type, owner);
  }

  protected type(node: SyntaxNode | undefined): ExpressionId {
    const { b } = this;
    switch (node?.type) {
      case undefined:
      case "placeholder_type_specifier":
        return UNKNOWN;
      case "primitive_type":
      case "sized_type_specifier":
        return b.builtin("primitive");
      case "type_descriptor":
        return this.pointer(this.type(node.field("type")), declaratorOf(node.field("declarator")).pointers);
      case "class_specifier":
      case "struct_specifier":
      case "union_specifier":
      case "enum_specifier":
        return node.field("body") ? this.typeDefinition(node) : this.type(node.field("name"));
      case "type_identifier":
      case "qualified_identifier":
      case "template_type":
      case "dependent_type":
        return b.reference(this.path(node, Meaning.type), node.line);
      default:
        this.expression(node);
        return UNKNOWN;
    }
  }

  protected pointer(type: ExpressionId, levels: number): ExpressionId {
    let result = levels < 0 ? UNKNOWN : type;
    for (let level = 0; level < levels && result; level++) result = this.b.index(this.b.builtin("Pointer"), [result]);
    return result;
  }

  /** Of the open function. The signature keeps no types, since C++ converts arguments in ways that are not modelled. */
  protected parameters(list: SyntaxNode | undefined): void {
    const { b } = this;
    for (const parameter of list?.children ?? []) {
      const { name, pointers } = declaratorOf(parameter.field("declarator"));
      if (parameter.text === "void") continue;
      const type = this.type(parameter.field("type"));
      const isVariadic = parameter.type.startsWith("variadic");
      b.parameter("", UNKNOWN, isVariadic ? "variadic" : parameter.field("default_value") && "optional");
      this.expression(parameter.field("default_value"));
      if (name) b.declare(name.text, b.instance(this.pointer(type, pointers)), true);
    }
    if (list?.tokens.includes("...")) b.parameter("", UNKNOWN, "variadic");
  }

  /** Binds those of every `template <…>` before a declaration. */
  protected templateParameters(declaration: SyntaxNode): void {
    for (let outer = declaration.parent; outer?.type === "template_declaration"; outer = outer.parent) {
      for (const parameter of outer.field("parameters")?.children ?? []) {
        const holder = parameter.type.startsWith("template_template") ? parameter.children.at(-1) : parameter;
        const isType = holder?.type.includes("type_parameter");
        const name = isType ? holder?.child("type_identifier") : declaratorOf(holder?.field("declarator")).name;
        if (name) this.b.typeParameter(name.text);
      }
    }
  }
}
