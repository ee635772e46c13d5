// Variables and properties keep their "$", which sets them apart from functions and constants of the same name.
import { type ExpressionId, Meaning, Op, UNKNOWN, Use } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { ScopeDraft } from "../reading/drafts.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { isName, Names } from "./names.ts";

const MAY_NOT_RUN = /^(case|default|for|while|try)_statement$|^match_\w+_expression$/;

export abstract class ExpressionReader {
  protected readonly names: Names;
  /** The scope of the current function, which all of its variables belong to. */
  protected variables: ScopeDraft;

  constructor(protected readonly b: Builder) {
    this.names = new Names(b);
    this.variables = b.scope;
  }

  /** Gives undefined for a node that declares nothing. */
  protected abstract declaration(node: SyntaxNode): ExpressionId | undefined;

  protected expression(node: SyntaxNode | undefined): ExpressionId {
    const { b } = this;
    if (!node) return UNKNOWN;
    const [first, second] = node.children;
    if (isName(node)) return b.reference(this.names.resolve(node.text, Meaning.value), node.line);
    switch (node.type) {
      case "variable_name":
        return node.text === "$this" ? b.self() : b.name(node.text, Meaning.value);
      case "argument":
        return this.expression(node.children.at(-1));
      case "parenthesized_expression":
      case "clone_expression":
        return this.expression(first);
      case "subscript_expression":
        return b.operator("index", this.each(node.children)[0] ?? UNKNOWN);
      case "member_access_expression":
      case "nullsafe_member_access_expression":
        return this.property(this.expression(first), second, second?.type === "name" ? `$${second.text}` : "");
      case "scoped_property_access_expression":
        return this.property(this.type(first), second, second?.text);
      case "class_constant_access_expression": {
        const owner = this.type(first);
        return second?.text === "class" ? UNKNOWN : this.property(owner, second, second?.text);
      }
      case "function_call_expression":
        if (first && isName(first))
          return this.call(this.names.resolve(first.text, Meaning.function), node, first.line);
        return this.call(this.expression(first), node, 0);
      case "member_call_expression":
      case "nullsafe_member_call_expression":
      case "scoped_call_expression": {
        const owner = this.type(first);
        if (second?.type === "name")
          return this.call(b.member(owner, second.text, Meaning.function), node, second.line);
        this.each(node.children.slice(1));
        return UNKNOWN;
      }
      case "attribute":
      case "object_creation_expression": {
        const isNamed = first && isName(first);
        const type = isNamed ? this.names.resolve(first.text, Meaning.type) : this.expression(first);
        return b.call(type, this.each(second?.children ?? []), isNamed ? first.line : 0, Op.construct);
      }
      case "assignment_expression": {
        const value = this.expression(second);
        return this.assign(first, this.names.documented(node, "var") || value);
      }
      case "binary_expression": {
        if (node.tokens.includes("instanceof")) this.type(second);
        const values = this.each(node.tokens.includes("instanceof") ? node.children.slice(0, 1) : node.children);
        return node.tokens.includes("??") ? b.union(values) : UNKNOWN;
      }
      case "return_statement":
        this.expression(first);
        b.exitBranch();
        return UNKNOWN;
      case "if_statement":
        for (const arm of [node, ...node.fields("alternative")]) this.arm(arm, node);
        return UNKNOWN;
      case "foreach_statement": {
        const element = b.operator("element", this.expression(first));
        b.openBranch();
        if (second?.type === "pair") this.assign(second.children[0], UNKNOWN);
        this.assign(second?.type === "pair" ? second.children[1] : second, element);
        this.each(node.children.slice(2));
        b.closeBranch();
        return UNKNOWN;
      }
      case "catch_clause":
        b.openBranch();
        this.assign(node.field("name"), this.names.valueOf(node.field("type")));
        this.expression(node.field("body"));
        b.closeBranch();
        return UNKNOWN;
      default: {
        const declared = this.declaration(node);
        if (declared !== undefined) return declared;
        if (/^(require|include)(_once)?_expression$/.test(node.type)) this.include(node);
        const isBranch = MAY_NOT_RUN.test(node.type);
        if (isBranch) b.openBranch();
        this.each(node.children);
        if (isBranch) b.closeBranch();
        return UNKNOWN;
      }
    }
  }

  protected each(nodes: SyntaxNode[]): ExpressionId[] {
    return nodes.map((node) => this.expression(node));
  }

  private type(node: SyntaxNode | undefined): ExpressionId {
    if (!node || !isName(node)) return this.expression(node);
    return this.b.reference(this.names.resolve(node.text, Meaning.type), node.line);
  }

  private property(owner: ExpressionId, node: SyntaxNode | undefined, name: string | undefined): ExpressionId {
    if (node && name) return this.b.reference(this.b.member(owner, name, Meaning.value), node.line);
    this.expression(node);
    return UNKNOWN;
  }

  private call(callee: ExpressionId, node: SyntaxNode, line: number): ExpressionId {
    const args = node.field("arguments")?.children ?? [];
    // `f(...)` names a function without calling it.
    if (args[0]?.type === "variadic_placeholder") return this.b.reference(callee, node.line);
    return this.b.call(callee, this.each(args), line);
  }

  private assign(target: SyntaxNode | undefined, value: ExpressionId): ExpressionId {
    const { b } = this;
    if (target?.type === "list_literal" || target?.type === "by_ref") {
      for (const part of target.children) this.assign(part, UNKNOWN);
    } else if (target?.type !== "variable_name") this.expression(target);
    else if (this.variables.locals?.has(target.text)) b.assign(target.text, value);
    else b.declare(target.text, value, false, this.variables);
    return value;
  }

  private arm(arm: SyntaxNode, choice: object): void {
    const { b } = this;
    this.expression(arm.field("condition"));
    b.openBranch(choice);
    let test = arm.field("condition")?.children[0];
    while (test?.tokens.includes("&&")) test = test.children[0];
    const [subject, type] = test?.tokens.includes("instanceof") ? test.children : [];
    if (subject && type && isName(type)) b.narrow(subject.text, this.names.valueOf(type));
    this.expression(arm.field("body"));
    b.closeBranch();
  }

  private include(node: SyntaxNode): void {
    const written = node.children[0]?.text.replace(/\s/g, "").replace("dirname(__FILE__)", "__DIR__") ?? "";
    const [, base = "", path] = written.match(/^\(?(__DIR__\.|dirname\(__DIR__\)\.)?['"]([^'"$]+)['"]\)?$/) ?? [];
    if (!path || (!base && path.startsWith("/"))) return;
    this.b.use(Use.imports, this.b.module(`/${base.startsWith("dirname") ? ".." : "."}/${path}`), node.line);
  }
}
