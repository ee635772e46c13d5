// Kotlin's statements and expressions, with the smart casts that its tests of types bring.
import { type ExpressionId, Meaning, UNKNOWN } from "../code.ts";
import { findLocal } from "../reading/scopes.ts";
import { isText } from "../reading/typed.ts";
import { KotlinCalls, READ, WRITTEN } from "./calls.ts";
import type { BinaryNode, DeclarationNode, Node, WhenNode } from "./syntax.ts";

const OPERATORS: Record<string, string> = { "+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem" };
const UNARY: Record<string, string> = { "+": "unaryPlus", "-": "unaryMinus" };
const ASSERTIONS = new Set(["require", "check", "assertTrue"]);

/** The spelling of a value that a smart cast can hold for. */
function pathOf(node: Node | undefined): string | undefined {
  if (node?.kind === "name") return node.name.text;
  if (node?.kind === "this") return node.label ? undefined : "this";
  if (node?.kind === "property") return Array.isArray(node.name) ? undefined : node.name.text;
  const owner = node?.kind === "member" && node.owner?.kind === "name" ? node.owner.name.text : undefined;
  return owner && owner !== "it" && node?.kind === "member" ? `${owner}.${node.name.text}` : undefined;
}

function exits(node: Node | undefined): boolean {
  if (node?.kind === "block") return exits(node.statements.at(-1));
  return node?.kind === "jump" || (node?.kind === "call" && /^(error|fail|TODO)$/.test(pathOf(node.callee) ?? ""));
}

export abstract class KotlinBodies extends KotlinCalls {
  protected abstract declaration(node: DeclarationNode): ExpressionId;

  protected statements(nodes: Node[]): ExpressionId {
    return nodes.reduce((_, node) => this.visit(node), UNKNOWN);
  }

  /** Keeps locals and smart casts inside. */
  protected inBlock(read: () => ExpressionId): ExpressionId {
    const { receivers } = this;
    this.b.openBlock();
    const value = read();
    this.b.close();
    this.receivers = receivers;
    return value;
  }

  protected visit(node: Node | undefined): ExpressionId {
    const { b } = this;
    if (!node) return UNKNOWN;
    switch (node.kind) {
      case "name":
        return this.read(node.name, READ);
      case "member": {
        const value = this.read(node.name, READ, this.visit(node.owner));
        const path = pathOf(node);
        return path && findLocal(b.scope, path, Meaning.value) ? b.name(path, Meaning.value) : value;
      }
      case "callable": {
        const owner = node.owner && this.visit(node.owner);
        if (node.name.word === "class") return b.literal("KClass", b.instance(owner ?? UNKNOWN));
        this.read(node.name, Meaning.any, owner);
        // It may name a property, which must not be read as its value here.
        return this.select(node.name.text, Meaning.function, owner);
      }
      case "call": {
        const result = this.call(node);
        if (ASSERTIONS.has(pathOf(node.callee) ?? "")) this.assume(node.args[0]?.value, true);
        return result;
      }
      case "lambda":
        return this.lambda(node).expression;
      case "literal":
        return b.literal(node.type);
      case "text": {
        const parts = node.parts.map((part) => (typeof part === "string" ? b.string(part) : this.visit(part)));
        if (parts.length === 0) return b.string("");
        return parts.length === 1 && typeof node.parts[0] === "string" ? (parts[0] as ExpressionId) : b.template(parts);
      }
      case "list":
        return b.tuple(this.arguments(node.items));
      case "index":
        return this.operatorCall(this.visit(node.owner), "get", this.arguments(node.args), node.bracket);
      case "unary": {
        const operand = this.visit(node.operand);
        const name = UNARY[node.operator.word];
        return name && node.operand?.kind !== "literal" ? this.operatorCall(operand, name, [], node.operator) : operand;
      }
      case "binary":
        return this.binary(node);
      case "is":
      case "!is":
        this.visit(node.operand);
        this.type(node.type);
        return b.literal("boolean");
      case "as":
      case "as?": {
        const operand = this.visit(node.operand);
        const value = this.valueOf(node.type);
        b.expect(operand, value);
        if (node.kind === "as") this.cast(node.operand, value);
        return value;
      }
      case "this":
        return this.thisValue(node.label);
      case "super": {
        const isOwn = ({ scope, label }: (typeof this.receivers)[0]) => scope && (!node.label || label === node.label);
        return this.valueOf(node.type) || b.super(this.receivers.findLast(isOwn)?.scope);
      }
      case "if": {
        const { condition, whenTrue, whenFalse } = node;
        this.visit(condition);
        const arms = [this.assuming(condition, true, whenTrue), this.assuming(condition, false, whenFalse)];
        if (exits(whenTrue) !== exits(whenFalse)) this.assume(condition, exits(whenFalse));
        return whenFalse ? this.common(arms) : UNKNOWN;
      }
      case "when":
        return this.inBlock(() => this.when(node));
      case "try": {
        const arms = node.arms.map(({ variable, body }) =>
          this.inBlock(() => {
            if (variable) this.declare(variable, UNKNOWN);
            return this.visit(body);
          }),
        );
        this.visit(node.cleanUp);
        return this.common(arms);
      }
      case "for":
        return this.inBlock(() => {
          this.declare(node.variable, b.operator("element", this.visit(node.subject)));
          this.visit(node.body);
          return UNKNOWN;
        });
      case "jump": {
        const value = this.visit(node.value);
        const declared = b.scope.symbol?.code.value;
        if (node.keyword === "return" && declared) b.expect(value, declared);
        return b.literal("Nothing");
      }
      case "block":
        return this.inBlock(() => this.statements(node.statements));
      default:
        return this.declaration(node);
    }
  }

  private common(arms: ExpressionId[]): ExpressionId {
    return this.b.operator("common", this.b.tuple(arms));
  }

  private when({ subject, arms }: WhenNode): ExpressionId {
    this.visit(subject);
    const values = arms.map(({ conditions, guard, body }) =>
      this.inBlock(() => {
        this.statements(conditions);
        const only = conditions.length === 1 ? conditions[0] : undefined;
        if (only?.kind === "is" && !only.operand) this.cast(subject, this.valueOf(only.type));
        else if (!subject) this.assume(only, true);
        this.visit(guard);
        return this.visit(body);
      }),
    );
    return this.common(values);
  }

  private cast(subject: Node | undefined, value: ExpressionId): void {
    const path = pathOf(subject);
    if (path === "this") this.receivers = [...this.receivers, { label: undefined, value }];
    else if (path && !this.b.scope.kept) this.b.declare(path, value, true);
  }

  /** Applies the smart casts that follow from a condition's outcome. */
  private assume(condition: Node | undefined, outcome: boolean): void {
    if (condition?.kind === (outcome ? "is" : "!is")) this.cast(condition.operand, this.valueOf(condition.type));
    else if (condition?.kind === "unary" && condition.operator.word === "!") this.assume(condition.operand, !outcome);
    else if (condition?.kind === "binary" && condition.operator.word === (outcome ? "&&" : "||")) {
      this.assume(condition.left, outcome);
      this.assume(condition.right, outcome);
    }
  }

  private assuming(condition: Node | undefined, outcome: boolean, body: Node | undefined): ExpressionId {
    return this.inBlock(() => {
      if (body) this.assume(condition, outcome);
      return this.visit(body);
    });
  }

  /** Without recursion to the left, since generated code makes chains thousands long. */
  private binary(node: BinaryNode): ExpressionId {
    if (node.operator.word === "=") return this.assignment(node);
    const links: BinaryNode[] = [];
    let first: Node | undefined = node;
    for (; first?.kind === "binary"; first = first.left) links.push(first);
    const start = first;
    const fold = () => links.reduceRight((left, link) => this.join(link, left), this.visit(start));
    return /^(&&|\|\|)$/.test(node.operator.word) ? this.inBlock(fold) : fold();
  }

  private join({ operator, left: leftNode, right: rightNode }: BinaryNode, left: ExpressionId): ExpressionId {
    const { b } = this;
    const { word } = operator;
    if (word === "&&" || word === "||") {
      // What the earlier links of this chain imply holds already.
      const isChain = leftNode?.kind === "binary" && leftNode.operator.word === word;
      if (!b.scope.kept) this.assume(isChain ? leftNode.right : leftNode, word === "&&");
    }
    const right = this.visit(rightNode);
    if (word === "?:") {
      if (leftNode?.kind === "as?" && exits(rightNode)) this.cast(leftNode.operand, left);
      return this.common([left, right]);
    }
    if (word === "+" && isText(b, left)) return b.template([left, right]);
    if (word.startsWith("..")) return b.literal("Range", left);
    const name = OPERATORS[word[0] as string];
    if (name) return this.operatorCall(left, word.length > 1 ? `${name}Assign` : name, [right], operator);
    if (word.endsWith("in")) this.operatorCall(right, "contains", [left], operator);
    return b.literal("boolean");
  }

  private assignment({ left, right }: BinaryNode): ExpressionId {
    if (left?.kind === "index") {
      const owner = this.visit(left.owner);
      const args = this.arguments([...left.args, { value: right }]);
      this.operatorCall(owner, "set", args, left.bracket);
    } else if (left?.kind === "name" || left?.kind === "member") {
      const target = this.read(left.name, WRITTEN, left.kind === "member" ? this.visit(left.owner) : undefined);
      this.b.expect(this.visit(right), target);
    } else this.visit(right);
    return UNKNOWN;
  }
}
