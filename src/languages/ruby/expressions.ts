import { type ExpressionId, Meaning, Op, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import { findLocal, type ScopeDraft } from "../reading/drafts.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import type { Side } from "./members.ts";

/** Where code stands. */
export interface Context {
  /** The scope of the class or module around it, and that one's whole name. */
  scope: ScopeDraft;
  name: string;
  type: ExpressionId;
  superclass: ExpressionId;
  /** What `self` is: an instance, or the class itself. */
  side: Side;
  /** What a `def` here is bound under. */
  defines: Side[];
  /** In a block, `def` adds to whichever class runs it. */
  inBlock: boolean;
  method?: string;
}

const MAY_NOT_RUN = /^(then|else|elsif|when|in_clause|rescue|do)$|_modifier$/;
const BINDS =
  /parameters?$|_pattern$|^(left_assignment_list|destructured_left_assignment|rest_assignment|exception_variable)$/;

export abstract class ExpressionReader {
  protected abstract context: Context;

  constructor(protected readonly b: Builder) {}

  /** Gives undefined for a node that defines nothing. */
  protected abstract declaration(node: SyntaxNode): ExpressionId | undefined;
  /** Reads a call without a receiver that shapes a class or loads a file. */
  protected abstract directive(name: string, node: SyntaxNode): boolean;
  protected abstract field(name: SyntaxNode, value: ExpressionId): void;

  protected self(): ExpressionId {
    const { type, side, name } = this.context;
    return side === "#" && name ? this.b.instance(type) : type;
  }

  protected expression(node: SyntaxNode | undefined): ExpressionId {
    const { b } = this;
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "self":
        return this.self();
      case "identifier":
        return this.local(node.text, Meaning.value) ? b.name(node.text, Meaning.value) : this.call(node, node);
      case "super":
        return this.call(node, node);
      case "call":
        return this.call(node, node.field("method"));
      case "constant":
      case "scope_resolution":
        return b.reference(this.constant(node), node.lastLine);
      case "instance_variable":
        return b.reference(b.member(this.self(), node.text, Meaning.value), node.line);
      case "assignment":
      case "operator_assignment":
        return this.declaration(node) ?? this.assign(node.field("left"), this.expression(node.field("right")));
      case "block":
      case "do_block":
      case "lambda": {
        const outer = this.context;
        this.context = { ...outer, inBlock: true };
        b.open(b.anonymous("function", node.line));
        this.each(node.children);
        b.close();
        this.context = outer;
        return UNKNOWN;
      }
      case "body_statement":
      case "parenthesized_statements":
        return this.each(node.children).at(-1) ?? UNKNOWN;
      default: {
        const declared = this.declaration(node);
        if (declared !== undefined) return declared;
        if (BINDS.test(node.type)) return this.pattern(node);
        const isBranch = MAY_NOT_RUN.test(node.type);
        if (isBranch) b.openBranch(node.parent);
        for (const child of node.children) child.role === "pattern" ? this.pattern(child) : this.expression(child);
        if (isBranch) b.closeBranch();
        return UNKNOWN;
      }
    }
  }

  protected each(nodes: SyntaxNode[]): ExpressionId[] {
    return nodes.map((node) => this.expression(node));
  }

  protected constant(node: SyntaxNode | undefined): ExpressionId {
    const { b } = this;
    if (node?.type === "constant") return b.name(node.text);
    if (node?.type !== "scope_resolution") return this.expression(node);
    const scope = node.field("scope");
    return b.member(scope ? this.constant(scope) : b.module("namespace "), node.field("name")?.text ?? "");
  }

  private local(name: string, meaning: Meaning): boolean {
    return findLocal(this.b.scope, name, meaning) !== undefined;
  }

  /** Declares the variables of a parameter list or a pattern. */
  private pattern(node: SyntaxNode): ExpressionId {
    const isVariable = node.type === "identifier" && node.parent?.parent?.type !== "when";
    if (isVariable || (node.type === "hash_key_symbol" && !node.parent?.field("value")))
      this.b.declare(node.text, UNKNOWN);
    else if (!BINDS.test(node.type)) this.expression(node);
    else {
      const isDefault = (child: SyntaxNode) => child.role === "value" && node.type.endsWith("parameter");
      for (const child of node.children) isDefault(child) ? this.expression(child) : this.pattern(child);
    }
    return UNKNOWN;
  }

  private assign(target: SyntaxNode | undefined, value: ExpressionId): ExpressionId {
    const { b } = this;
    if (target?.type === "identifier") b.assign(target.text, value) || b.declare(target.text, value);
    else if (target?.type === "instance_variable") this.field(target, value);
    else if (target?.type === "call") this.call(target, target.field("method"), "=");
    else this.expression(target);
    return value;
  }

  private call(node: SyntaxNode, method: SyntaxNode | undefined, suffix = ""): ExpressionId {
    const { b, context } = this;
    const receiver = node.field("receiver");
    const name = (method?.text ?? "call") + suffix;
    if (!receiver && this.directive(name, node)) return UNKNOWN;
    const owner = receiver ? this.expression(receiver) : this.self();
    const isClass =
      receiver && receiver.type !== "self"
        ? /^(constant|scope_resolution)$/.test(receiver.type)
        : context.side === "." && !context.inBlock;
    let callee = b.member(owner, name, Meaning.function);
    if (method?.type === "super") {
      callee = context.method
        ? b.member(context.side === "#" ? b.super(context.scope) : context.superclass, context.method, Meaning.function)
        : UNKNOWN;
    } else if (!receiver && this.local(name, Meaning.function)) callee = b.name(name, Meaning.function);
    const line = method?.line ?? node.line;
    const result = name === "new" && isClass ? b.call(owner, [], line, Op.construct) : b.call(callee, [], line);
    this.expression(node.field("arguments"));
    this.expression(node.field("block"));
    return /^(freeze|dup|clone|tap)$/.test(name) ? owner : result;
  }
}
