// C#'s statements and patterns: all that declares locals.
import { type ExpressionId, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import { nameOf, readType } from "./types.ts";

const SCOPES = new Set(["block", "for_statement", "catch_clause", "using_statement", "fixed_statement", "switch_body"]);

export abstract class CSharpStatements {
  constructor(protected readonly b: Builder) {}

  /** `expected` is a value of the type that the place asks for, which `new()` and lambdas take. */
  protected abstract visit(node: SyntaxNode | undefined, expected?: ExpressionId): ExpressionId;
  /** Reads the node if it is a declaration. */
  protected abstract declaration(node: SyntaxNode): boolean;
  /** Defines the local functions among these statements, since they may be called from above. */
  protected abstract hoist(statements: SyntaxNode[]): void;

  protected visitChildren(node: SyntaxNode | undefined): ExpressionId {
    for (const child of node?.children ?? []) this.visit(child);
    return UNKNOWN;
  }

  protected valueOf(type: SyntaxNode | undefined): ExpressionId {
    return this.b.instance(readType(this.b, type));
  }

  protected inBlock<T>(read: () => T): T {
    this.b.openBlock();
    const result = read();
    this.b.close();
    return result;
  }

  protected statement(node: SyntaxNode): void {
    const { b } = this;
    if (SCOPES.has(node.type)) {
      b.openBlock();
      this.hoist(node.children);
      this.visitChildren(node);
      b.close();
      return;
    }
    switch (node.type) {
      case "variable_declaration":
        for (const declarator of node.childrenOf("variable_declarator")) this.local(node.field("type"), declarator);
        break;
      case "foreach_statement":
        this.inBlock(() => {
          const element = b.operator("element", this.visit(node.field("right")));
          this.declare(node.field("left"), this.valueOf(node.field("type")) || element);
          this.visit(node.field("body"));
        });
        break;
      case "catch_declaration":
        this.declare(node.field("name"), this.valueOf(node.field("type")));
        break;
      case "switch_section":
        for (const child of node.children) {
          if (child.type.endsWith("_pattern")) this.pattern(child, UNKNOWN);
          else this.visit(child);
        }
        break;
      case "return_statement":
      case "arrow_expression_clause":
        this.result(node.children[0]);
        break;
      case "preproc_if":
      case "preproc_elif":
        for (const child of node.children) if (child.role !== "condition") this.visit(child);
        break;
      case "labeled_statement":
        this.visit(node.children[1]);
        break;
      case "goto_statement":
      case "preproc_pragma":
        break;
      default:
        if (!this.declaration(node)) this.visitChildren(node);
    }
  }

  /** Reads what the open function returns. */
  protected result(node: SyntaxNode | undefined): void {
    const { b } = this;
    const declared = b.scope.symbol?.code.value;
    const value = this.visit(
      node,
      declared && node?.type === "implicit_object_creation_expression" ? b.operator("await", declared) : declared,
    );
    b.returns(value);
  }

  private local(type: SyntaxNode | undefined, declarator: SyntaxNode): void {
    const declared = this.valueOf(type);
    const value = this.visit(declarator.children[1], declared);
    this.declare(declarator.children[0], declared ? this.b.declaredOrInitial(declared, value) : value);
  }

  /** Declares a name, or the parts of a tuple. */
  protected declare(target: SyntaxNode | undefined, value: ExpressionId): void {
    const { b } = this;
    if (target?.type === "identifier") b.declare(nameOf(target), value, true);
    else if (target?.type === "declaration_expression") {
      this.declare(target.field("name"), this.valueOf(target.field("type")) || value);
    } else {
      for (const [at, part] of (target?.children ?? []).entries()) {
        const inner = part.type === "argument" ? (part.children.at(-1) as SyntaxNode) : part;
        if (inner === part || /^(declaration|tuple)_expression$/.test(inner.type))
          this.declare(inner, b.member(value, `Item${at + 1}`));
        else this.visit(inner);
      }
    }
  }

  protected pattern(node: SyntaxNode | undefined, subject: ExpressionId): void {
    if (!node) return;
    if (node.type === "constant_pattern" || node.type === "relational_pattern") {
      this.visitChildren(node);
      return;
    }
    const value = this.valueOf(node.field("type")) || subject;
    for (const child of node.children) {
      if (child.role === "name" || child.type === "parenthesized_variable_designation") this.declare(child, value);
      else if (node.type === "subpattern" && child.type === "identifier") {
        this.pattern(node.children[1], this.b.reference(this.b.member(value, nameOf(child)), child.line));
        return;
      } else if (/pattern/.test(child.type)) {
        const isPart =
          node.type === "list_pattern" || node.type === "positional_pattern_clause" || node.type === "subpattern";
        this.pattern(child, isPart ? UNKNOWN : value);
      }
    }
  }

  protected query(node: SyntaxNode): ExpressionId {
    const { b } = this;
    let result = UNKNOWN;
    for (const clause of node.children) {
      const [name, source, ...rest] = clause.children.filter((child) => child.role !== "type");
      if (clause.type === "from_clause" || clause.type === "join_clause") {
        const element = b.operator("element", this.visit(source));
        this.declare(name, this.valueOf(clause.field("type")) || element);
        for (const part of rest) {
          if (part.type === "join_into_clause") this.declare(part.children[0], b.literal("IEnumerable", element));
          else this.visit(part);
        }
      } else if (clause.type === "let_clause") this.declare(name, this.visit(source));
      else if (clause.type === "select_clause") result = this.visit(name);
      else if (clause.type === "group_clause") {
        const element = this.visit(name);
        result = b.literal("IGrouping", this.visit(source), element);
      } else if (clause.type === "identifier") this.declare(clause, result);
      else this.visitChildren(clause);
    }
    return b.literal("IEnumerable", result);
  }
}
