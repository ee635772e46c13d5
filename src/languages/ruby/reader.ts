import { type ExpressionId, Flag, Meaning, UNKNOWN, Use } from "../code.ts";
import type { DefinitionKind } from "../facts.ts";
import type { Builder, NewDefinition } from "../reading/builder.ts";
import type { ScopeDraft, SymbolDraft } from "../reading/drafts.ts";
import { declaredBy, type SyntaxNode, treeSitterReader } from "../reading/tree-sitter.ts";
import { type Context, ExpressionReader } from "./expressions.ts";
import type { Link, Side } from "./members.ts";

export const readRuby = treeSitterReader("ruby", (builder, root) => new RubyReader(builder).file(root));

const join = (outer: string, name: string): string => (outer ? `${outer}.${name}` : name);
const symbolText = (node: SyntaxNode | undefined): string => node?.text.replace(/^:|["']/g, "") ?? "";
const firstLineOf = (node: SyntaxNode): string => node.text.slice(0, 400).split("\n", 1)[0] as string;

class RubyReader extends ExpressionReader {
  protected context: Context;
  private isPrivate = false;

  constructor(b: Builder) {
    super(b);
    b.openNamespace("");
    const type = b.module("namespace ");
    this.context = { scope: b.scope, name: "", type, superclass: UNKNOWN, side: "#", defines: ["."], inBlock: false };
  }

  file(root: SyntaxNode): void {
    this.b.openBlock();
    this.each(root.children);
  }

  protected declaration(node: SyntaxNode): ExpressionId | undefined {
    const [name, left] = [node.field("name"), node.field("left")];
    if ((node.type === "class" || node.type === "module") && name) this.class(node, name);
    else if ((node.type === "method" || node.type === "singleton_method") && name) this.method(node, name);
    else if (node.type === "singleton_class") {
      const isOwn = node.field("value")?.type === "self" && this.context.side === ".";
      this.body(node, isOwn ? { defines: ["."] } : { type: UNKNOWN, inBlock: true });
    } else if (node.type === "alias") this.alias(name, node.field("alias"));
    else if (left?.type === "constant" && node.type.endsWith("assignment")) {
      const symbol = this.define(node, left, "constant", { signature: firstLineOf(node) });
      this.b.open(symbol);
      symbol.code.value = this.expression(node.field("right"));
      this.b.close();
    } else return undefined;
    return UNKNOWN;
  }

  private define(node: SyntaxNode, name: SyntaxNode, kind: DefinitionKind, more: Partial<NewDefinition>): SymbolDraft {
    return this.b.define({ ...declaredBy(node, name), kind, exported: true, scope: this.context.scope, ...more });
  }

  /** A class or a method sees no variable from outside it. */
  private open(symbol: SymbolDraft, around: ScopeDraft): void {
    this.b.scope = around;
    this.b.open(symbol);
  }

  private body(node: SyntaxNode, changes: Partial<Context>): ExpressionId {
    const { context, isPrivate } = this;
    [this.context, this.isPrivate] = [{ ...context, ...changes }, false];
    this.expression(node.field("parameters"));
    const result = this.expression(node.field("body"));
    [this.context, this.isPrivate] = [context, isPrivate];
    return result;
  }

  private class(node: SyntaxNode, path: SyntaxNode): void {
    const { b, context } = this;
    const outer = b.scope;
    const base = node.field("superclass")?.children[0];
    const superclass = this.constant(base);
    let around = path.text.startsWith("::") ? "" : context.name;
    b.scope = context.scope;
    for (const part of path.text.split("::").slice(0, -1)) {
      // A module that is only ever written as a qualifier exists all the same.
      if (part && !context.name) b.bind(part, b.module(`namespace ${join(around, part)}`));
      if (part) around = join(around, part);
      b.openNamespace(around);
    }
    const last = path.field("name") ?? path;
    const name = join(around, last.text);
    const home = b.module(`namespace ${name}`);
    // A module that only wraps others is opened by many files, and none of them is its definition.
    const wraps =
      node.type === "module" &&
      node.field("body")?.children.every(({ type }) => /^(class|module|assignment)$/.test(type));
    const kind = node.type === "class" ? "class" : wraps ? "namespace" : "trait";
    const given = { signature: firstLineOf(node), flags: Flag.partial, scope: b.scope, bindAs: false as const };
    const symbol = this.define(node, last, kind, given);
    if (symbol.definition) symbol.definition.qualifiedName = name;
    symbol.code.value = home;
    const type = wraps ? home : symbol.expression;
    b.bind(last.text, type);
    this.open(symbol, context.scope);
    b.openNamespace(name);
    const { scope } = b;
    if (base) this.link("superclass", superclass, base.line, scope);
    b.openBlock();
    this.body(node, { scope, name, type, superclass, side: ".", defines: ["#"], inBlock: false, method: undefined });
    for (let depth = 0; depth < 3; depth++) b.close();
    b.scope = outer;
  }

  private link(link: Link, ancestor: ExpressionId, line: number, scope = this.context.scope): void {
    this.b.bind(link, ancestor, Meaning.any, scope);
    if (ancestor !== this.context.type)
      this.b.use(link === "superclass" ? Use.extends : Use.implements, ancestor, line);
  }

  private method(node: SyntaxNode, name: SyntaxNode): void {
    const { b, context } = this;
    const outer = b.scope;
    const object = node.field("object");
    const isForeign =
      context.inBlock || (object && object.text !== "self" && object.text !== context.name.split(".").at(-1));
    const sides: Side[] = object ? ["."] : context.defines;
    const kind = !context.name ? "function" : name.text === "initialize" ? "constructor" : "method";
    const signature = node.text.slice(0, (node.field("parameters") ?? name).end - node.start);
    const isPrivate = (this.isPrivate && !object) || node.parent?.parent?.field("method")?.text === "private";
    const symbol = this.define(node, name, kind, { signature, exported: !isPrivate, bindAs: false });
    if (!isForeign)
      for (const side of sides) b.bind(side + name.text, symbol.expression, Meaning.function, context.scope);
    else if (!object) b.bind(name.text, symbol.expression, Meaning.function);
    this.open(symbol, isForeign ? outer : context.scope);
    const type = isForeign ? UNKNOWN : context.type;
    b.returns(this.body(node, { type, side: sides[0], method: isForeign ? undefined : name.text }));
    b.close();
    b.scope = outer;
  }

  protected field(name: SyntaxNode, value: ExpressionId): void {
    const { b, context } = this;
    if (!context.name || !context.type || (context.inBlock && !context.method)) return;
    const bindAs = context.side + name.text;
    const given = {
      name: name.text,
      kind: "field" as const,
      line: name.line,
      signature: firstLineOf(name.parent ?? name),
    };
    context.scope.variables ??= new Map();
    const symbol = context.scope.variables.get(bindAs) ?? b.define({ ...given, bindAs, scope: context.scope });
    context.scope.variables.set(bindAs, symbol);
    symbol.inferred.push(value);
  }

  private alias(name: SyntaxNode | undefined, original: SyntaxNode | undefined): void {
    const { b, context } = this;
    const [side = "#"] = context.defines;
    const at = context.scope.kept?.names.lastIndexOf(side + symbolText(original)) ?? -1;
    const method = context.scope.kept?.values[at];
    if (method && !context.inBlock) b.bind(side + symbolText(name), method, Meaning.function, context.scope);
  }

  protected directive(name: string, node: SyntaxNode): boolean {
    const { b, context } = this;
    const args = node.field("arguments")?.children ?? [];
    if (/^(require|require_relative|autoload)$/.test(name)) {
      const path = args.at(-1);
      if (path?.type !== "string" || path.child("interpolation")) return false;
      b.use(Use.imports, b.module(`${name === "autoload" ? "require" : name} ${symbolText(path)}`), node.line);
      return true;
    }
    if (context.method || context.inBlock) return false;
    const [side = "#"] = context.defines;
    if (name === "include" || name === "prepend" || name === "extend") {
      for (const module of args.toReversed())
        this.link(side === "." ? "extend" : name, this.constant(module), module.line);
    } else if (/^attr_(reader|writer|accessor)$/.test(name)) {
      for (const attribute of args.filter(({ type }) => type === "simple_symbol"))
        this.attribute(node, attribute, name, side);
    } else if (name === "alias_method") this.alias(args[0], args[1]);
    else if (name === "module_function") {
      this.link("extend", context.type, node.line);
      this.each(args);
    } else if (/^(private|protected|public)$/.test(name) && args.length === 0) this.isPrivate = name === "private";
    else return false;
    return true;
  }

  private attribute(node: SyntaxNode, written: SyntaxNode, how: string, side: Side): void {
    const { b, context } = this;
    const name = symbolText(written);
    const symbol = this.define(node, written, "method", { name, exported: !this.isPrivate, bindAs: false });
    symbol.code.value = b.member(side === "#" ? b.instance(context.type) : context.type, `@${name}`, Meaning.value);
    if (how !== "attr_writer") b.bind(side + name, symbol.expression, Meaning.function, context.scope);
    if (how !== "attr_reader") b.bind(`${side}${name}=`, symbol.expression, Meaning.function, context.scope);
  }
}
