import { type ExpressionId, Meaning, Op, UNKNOWN } from "../code.ts";
import type { SyntaxNode } from "../reading/tree-sitter.ts";
import type { MacroArguments } from "./macros.ts";
import { EXTRACTORS } from "./standard-library.ts";
import { lastNameOf, plainName, TypeReader } from "./types.ts";

const CALLABLE = Meaning.function | Meaning.value;
/** Methods that are mostly derived or generic, and give a value of the receiver's type. */
const KEEPS_TYPE = /^(clone|to_owned|by_ref)$/;
/** Methods whose written type argument is their result. */
const GIVES_ARGUMENT = /^(collect|sum|product)$/;
/** The standard library wraps a lock's guard in a Result and other libraries do not, so unwrapping it changes nothing. */
const TAKES_LOCK = /^(lock|read|write)$/;
const WRAPPERS: Record<string, string> = { Some: "element", Ok: "element", Err: "error" };

const hasHole = (type: SyntaxNode | undefined): boolean => /\b_\b/.test(type?.text.replaceAll("'_", "") ?? "");

export abstract class ExpressionReader extends TypeReader {
  protected abstract readonly macros: MacroArguments;
  /** Reads the items among these nodes, and gives the rest. */
  protected abstract items(nodes: SyntaxNode[]): SyntaxNode[];

  protected expression(node: SyntaxNode | undefined): ExpressionId {
    const { b } = this;
    if (!node) return UNKNOWN;
    const [first] = node.children;
    switch (node.type) {
      case "self":
        return b.name("self", Meaning.value);
      case "identifier":
      case "scoped_identifier":
      case "generic_function":
        return b.reference(this.callee(node), node.lastLine);
      case "field_expression":
        return b.reference(
          b.member(this.expression(first), plainName(node.field("field")), Meaning.value),
          node.lastLine,
        );
      case "call_expression":
        return this.call(node);
      case "macro_invocation":
        return this.macro(node);
      case "struct_expression":
        return this.struct(node);
      case "try_expression":
        return this.takesLock(first) ? this.expression(first) : b.operator("element", this.expression(first));
      case "await_expression":
        return b.operator("await", this.expression(first));
      case "index_expression": {
        const [owner = UNKNOWN] = this.each(node.children);
        return node.children[1]?.type === "range_expression" ? owner : b.operator("index", owner);
      }
      case "type_cast_expression":
        this.expression(first);
        return this.value(node.field("type"));
      case "tuple_expression":
        return b.tuple(this.each(node.children));
      case "array_expression": {
        const items = this.each(node.children);
        const isOfStrings = node.children.some(({ type }) => type === "string_literal");
        return b.spelled(b.literal("Array", items[0] ?? UNKNOWN), isOfStrings ? b.tuple(items) : UNKNOWN, isOfStrings);
      }
      case "string_literal":
      case "raw_string_literal":
        return b.string(node.children.map(({ text }) => text).join(""));
      case "closure_expression":
        return this.closure(node);
      case "let_declaration":
        this.let(node);
        return UNKNOWN;
      case "let_condition":
        this.pattern(node.field("pattern"), this.expression(node.field("value")));
        return UNKNOWN;
      case "assignment_expression": {
        const value = this.expression(node.field("right"));
        if (first?.type !== "identifier") this.expression(first);
        else if (!this.isKnown(first.text)) b.assign(first.text, value);
        return UNKNOWN;
      }
      case "block":
        return this.inBlock(() => {
          const statements = this.items(node.children);
          const last = this.each(statements).at(-1) ?? UNKNOWN;
          return statements.at(-1)?.tokens.includes(";") ? UNKNOWN : last;
        });
      case "if_expression":
      case "while_expression": {
        const taken = this.inBlock(() => this.each(node.children.filter(({ role }) => role !== "alternative")).at(-1));
        return b.union([taken ?? UNKNOWN, this.expression(node.field("alternative"))]);
      }
      case "for_expression":
        return this.inBlock(() => {
          this.pattern(node.field("pattern"), b.operator("element", this.expression(node.field("value"))));
          this.expression(node.field("body"));
          return UNKNOWN;
        });
      case "match_expression":
        return this.match(node);
      case "reference_expression":
      case "unary_expression":
      case "parenthesized_expression":
      case "expression_statement":
      case "else_clause":
      case "unsafe_block":
      case "async_block":
      case "const_block":
        return this.each(node.children).at(-1) ?? UNKNOWN;
      case "attribute_item":
      case "inner_attribute_item":
      case "label":
      case "lifetime":
        return UNKNOWN;
      default:
        this.each(node.children);
        return UNKNOWN;
    }
  }

  protected each(nodes: SyntaxNode[]): ExpressionId[] {
    return nodes.map((node) => this.expression(node));
  }

  private inBlock<T>(read: () => T): T {
    this.b.openBlock();
    const result = read();
    this.b.close();
    return result;
  }

  private callee(node: SyntaxNode | undefined): ExpressionId {
    if (node?.type === "generic_function") return this.withArguments(this.callee(node.field("function")), node);
    if (node?.type === "identifier" || node?.type === "scoped_identifier") return this.path(node, CALLABLE);
    return this.expression(node);
  }

  private takesLock(node: SyntaxNode | undefined): boolean {
    const isBare = node?.type === "call_expression" && node.field("arguments")?.children.length === 0;
    return isBare && TAKES_LOCK.test(node.field("function")?.field("field")?.text ?? "");
  }

  private call(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const written = node.field("function") as SyntaxNode;
    const named = written.type === "generic_function" ? (written.field("function") as SyntaxNode) : written;
    const isMethod = named.type === "field_expression";
    const last = isMethod || named.type.endsWith("identifier") ? lastNameOf(named) : undefined;
    const name = plainName(last);
    const receiver = isMethod ? this.expression(named.field("value")) : UNKNOWN;
    const callee = isMethod
      ? this.withArguments(b.member(receiver, name, Meaning.function), written)
      : this.callee(written);
    // `(self.hook)()` calls a field.
    const line =
      last?.line ?? (named.children[0]?.type === "field_expression" && named.tokens[0] === "(" ? named.lastLine : 0);
    const args = this.each(node.field("arguments")?.children.filter(({ type }) => type !== "attribute_item") ?? []);
    const result = b.call(callee, args, line);
    if (!isMethod) {
      const path = b.at(callee);
      const isDerived = name === "default" && path[0] === Op.member && named.field("path")?.text !== "Default";
      return isDerived ? b.instance(path[2]) : result;
    }
    if (KEEPS_TYPE.test(name)) return receiver;
    if (/^(unwrap|expect|unwrap_or_else)$/.test(name) && this.takesLock(named.field("value"))) return receiver;
    const [wanted] = written.field("type_arguments")?.children ?? [];
    if (wanted && name === "parse") return b.literal("Result", this.value(wanted));
    if (!wanted || !GIVES_ARGUMENT.test(name)) return result;
    return /^Vec<_>$/.test(wanted.text) ? result : this.value(wanted);
  }

  protected macro(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const name = lastNameOf(node.field("macro"));
    const args = this.macros.asCode(node, (parts) => this.inBlock(() => this.each(parts))) ?? [];
    b.call(this.path(node.field("macro"), Meaning.function, "!"), args, name?.line ?? 0);
    if (name?.text === "vec") return b.literal("Vec", args[0] ?? UNKNOWN);
    if (name?.text === "format") return this.formatted(args);
    return name?.text === "dbg" || name?.text === "pin" ? (args[0] ?? UNKNOWN) : UNKNOWN;
  }

  /** A template, so that the path of a request can be read from it. */
  private formatted([format = UNKNOWN, ...args]: ExpressionId[]): ExpressionId {
    const { b } = this;
    const text = b.at(format);
    if (text[0] !== Op.string) return b.literal("String");
    const parts = text[1].split(/\{(\w*)[^{}]*\}/).map((part, at) => {
      if (at % 2 === 0) return b.string(part);
      return part ? b.name(part, Meaning.value) : (args.shift() ?? UNKNOWN);
    });
    return b.template(parts);
  }

  private struct(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const type = this.type(node.field("name"), true);
    const args = (node.field("body")?.children ?? []).map((entry) => {
      const name = entry.field("field") ?? (entry.type.startsWith("shorthand") ? entry.child("identifier") : undefined);
      if (!name) return this.expression(entry);
      b.reference(b.member(b.instance(type), plainName(name), Meaning.value), name.line);
      return b.named(plainName(name), this.expression(entry.field("value") ?? name));
    });
    return b.call(type, args, lastNameOf(node.field("name"))?.line ?? 0, Op.construct);
  }

  private closure(node: SyntaxNode): ExpressionId {
    const { b } = this;
    const symbol = b.anonymous("function", node.line);
    b.open(symbol);
    this.parameters(node.field("parameters"));
    const result = this.expression(node.field("body"));
    symbol.code.value = this.value(node.field("return_type")) || result;
    b.close();
    return symbol.expression;
  }

  private let(node: SyntaxNode): void {
    const { b } = this;
    const type = node.field("type");
    const declared = this.value(type);
    const given = this.expression(node.field("value"));
    this.expression(node.field("alternative"));
    if (declared) b.expect(given, declared);
    this.pattern(
      node.field("pattern"),
      hasHole(type) ? b.union([given, declared]) : b.spelled(declared, given) || given,
    );
  }

  private match(node: SyntaxNode): ExpressionId {
    const subject = this.expression(node.field("value"));
    const results = (node.field("body")?.childrenOf("match_arm") ?? []).map((arm) =>
      this.inBlock(() => {
        for (const part of arm.field("pattern")?.children ?? []) {
          if (part.role === "condition") this.expression(part);
          else this.pattern(part, subject);
        }
        return this.expression(arm.field("value"));
      }),
    );
    return this.b.union(results);
  }

  protected pattern(node: SyntaxNode | undefined, value: ExpressionId): void {
    const { b } = this;
    if (!node) return;
    const parts = node.children.filter(({ role }) => role !== "type");
    switch (node.type) {
      case "identifier":
      case "shorthand_field_identifier":
        if (/^[A-Z]/.test(node.text)) this.expression(node);
        else b.declare(plainName(node), value);
        return;
      case "scoped_identifier":
        this.expression(node);
        return;
      case "tuple_pattern":
        this.positions(node, (position) => b.member(value, position, Meaning.value));
        return;
      case "tuple_struct_pattern": {
        const name = plainName(lastNameOf(node.field("type")));
        const isWrapper = Object.hasOwn(WRAPPERS, name) && node.field("type")?.type === "identifier";
        // `State(shop): State<Shop>`
        const declared =
          EXTRACTORS.has(name) && node.parent?.type === "parameter" ? node.parent.field("type") : undefined;
        const extracted = declared?.field("type_arguments")?.children[0];
        if (isWrapper) this.pattern(parts[0], b.operator(WRAPPERS[name] as string, value));
        else if (extracted) this.pattern(parts[0], b.instance(this.type(extracted)));
        else {
          const owner = this.value(node.field("type"));
          this.positions(node, (position) => b.member(owner, position, Meaning.value));
        }
        return;
      }
      case "struct_pattern": {
        const owner = this.value(node.field("type"));
        for (const field of node.childrenOf("field_pattern")) {
          const member = b.reference(b.member(owner, plainName(field.field("name")), Meaning.value), field.line);
          this.pattern(field.field("pattern") ?? field.field("name"), member);
        }
        return;
      }
      case "slice_pattern":
        for (const part of parts) this.pattern(part, part.text.endsWith("..") ? value : b.operator("element", value));
        return;
      case "macro_invocation":
        return;
      default:
        for (const part of parts) this.pattern(part, value);
    }
  }

  /** The grammar keeps `_` among the tokens, so a part's position comes from the commas before it. */
  private positions(node: SyntaxNode, valueAt: (position: string) => ExpressionId): void {
    let position = 0;
    let from = node.field("type")?.end ?? node.start;
    for (const part of node.children.filter(({ role }) => role !== "type")) {
      position += node.textBefore(part, from).split(",").length - 1;
      if (part.type === "remaining_field_pattern") position = Number.NaN;
      this.pattern(part, Number.isNaN(position) ? UNKNOWN : valueAt(String(position)));
      from = part.end;
    }
  }
}
