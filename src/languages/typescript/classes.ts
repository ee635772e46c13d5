// Reads classes, interfaces, aliases and enums.
import type * as Ast from "oxc-parser";
import { type ExpressionId, Flag, Meaning, UNKNOWN, Use } from "../code.ts";
import type { NewDefinition } from "../reading/builder.ts";
import type { SymbolDraft } from "../reading/drafts.ts";
import { CONSTRUCTOR } from "../typed.ts";
import { isFunctionNode } from "./expressions.ts";
import { FunctionReader } from "./functions.ts";
import { VARIABLE } from "./jsdoc.ts";
import { keyName, type Site } from "./source.ts";
import type { Signature } from "./types.ts";

type Member = Ast.MethodDefinition | Ast.PropertyDefinition | Ast.AccessorProperty;

const isMethod = (node: Ast.ClassElement | undefined): node is Ast.MethodDefinition =>
  node?.type === "MethodDefinition" || node?.type === "TSAbstractMethodDefinition";

/** `Readonly<{…}>` has the members of what it wraps. */
function withoutModifier(type: Ast.TSType): Ast.TSType {
  if (type.type !== "TSTypeReference" || type.typeName.type !== "Identifier") return type;
  const [wrapped] = type.typeArguments?.params ?? [];
  return wrapped?.type === "TSTypeLiteral" && /^(Readonly|Partial|Required)$/.test(type.typeName.name) ? wrapped : type;
}

export abstract class ClassReader extends FunctionReader {
  protected classExpression(node: Ast.Class): ExpressionId {
    if (node.id)
      return this.defineClass({ name: node.id.name, nameAt: node.id.start, whole: node }, node, false).expression;
    const symbol = this.builder.anonymous("class", this.line(node));
    this.class(symbol, node);
    return symbol.expression;
  }

  protected defineClass(site: Site, node: Ast.Class, bindAs?: false): SymbolDraft {
    const start = Math.min(site.whole.start, node.decorators[0]?.start ?? node.start);
    const heading = this.source.heading({ ...site, whole: { start, end: site.whole.end } }, "class", node.body.start);
    const symbol = this.builder.define({ ...heading, bindAs });
    this.class(symbol, node);
    return symbol;
  }

  private class(symbol: SymbolDraft, node: Ast.Class): void {
    const { builder, receiver, superclass } = this;
    builder.open(symbol);
    if (node.type === "ClassExpression" && node.id)
      builder.bind(node.id.name, symbol.expression, Meaning.type | Meaning.value);
    this.decorate(symbol, node.decorators);
    this.typeParameters(node.typeParameters);
    this.superclass = node.superClass ? this.named(node.superClass) : UNKNOWN;
    if (node.superClass)
      builder.inherit(this.applied(this.superclass, node.superTypeArguments), this.line(node.superClass), Use.extends);
    for (const clause of node.implements ?? []) this.heritage(clause, Use.implements);
    builder.openMembers();
    const self = builder.self();
    const members = node.body.body;
    let overloads: Ast.MethodDefinition[] = [];
    for (const [at, member] of members.entries()) {
      if (member.type === "TSIndexSignature") continue;
      this.receiver = member.type === "StaticBlock" || member.static ? builder.typeOf(self) : self;
      if (member.type === "StaticBlock") {
        builder.openBlock();
        this.statements(member.body);
        builder.close();
      } else if (!isMethod(member)) this.field(member);
      else if (continues(member, members[at + 1])) overloads.push(member);
      else {
        this.method(member, overloads);
        overloads = [];
      }
    }
    builder.close();
    builder.close();
    this.receiver = receiver;
    this.superclass = superclass;
  }

  private heritage(node: Ast.TSClassImplements | Ast.TSInterfaceHeritage, use: Use.extends | Use.implements): void {
    this.builder.inherit(
      this.applied(this.entityName(node.expression, Meaning.type), node.typeArguments),
      this.line(node),
      use,
    );
  }

  private siteOf(node: Member, start = node.start): Site {
    const name =
      keyName(node.key, node.computed) ?? `[${this.source.text.slice(node.key.start, node.key.end).slice(0, 60)}]`;
    const exported = this.builder.scope.named?.definition?.exported && !isPrivate(node);
    return { name, nameAt: node.key.start, whole: { start, end: node.end }, exported };
  }

  private method(node: Ast.MethodDefinition, before: Ast.MethodDefinition[]): void {
    const { value, kind, decorators } = node;
    const more: Partial<NewDefinition> = { kind: "method", flags: flagsOf(node) | (kind === "get" ? Flag.getter : 0) };
    if (kind === "constructor") Object.assign(more, { kind, bindAs: CONSTRUCTOR });
    if (kind === "set") more.bindAs = false;
    const overloads = (value.body || before.length === 0 ? before : [...before, node]).map(
      (overload) => overload.value,
    );
    this.defineFunction(this.siteOf(node, before[0]?.start), value, more, {
      receiver: this.receiver,
      decorators,
      overloads,
    });
  }

  private field(node: Ast.PropertyDefinition | Ast.AccessorProperty): void {
    const { builder, receiver } = this;
    const { value, decorators, typeAnnotation } = node;
    const flags = flagsOf(node);
    if (isFunctionNode(value)) {
      this.defineFunction(
        this.siteOf(node),
        value,
        { kind: "method", flags },
        { receiver, decorators, declared: typeAnnotation },
      );
      return;
    }
    const symbol = builder.defineOnce({ ...this.source.heading(this.siteOf(node), "field"), flags });
    builder.open(symbol);
    this.decorate(symbol, decorators);
    this.initialize(symbol, typeAnnotation, value, node.start);
    builder.close();
  }

  protected initialize(
    symbol: SymbolDraft,
    annotation: Ast.TSTypeAnnotation | null | undefined,
    node: Ast.Expression | null,
    start: number,
  ): void {
    const declared = this.annotated(annotation);
    const value = this.preferring(this.documented(start)?.get(VARIABLE), this.expression(node));
    this.expect(value, declared);
    if (annotation) symbol.code.value = this.builder.declaredOrInitial(declared, value);
    else if (value) symbol.inferred.push(value);
  }

  protected parameterProperty(
    node: Ast.TSParameterProperty,
    { name, start }: Ast.BindingIdentifier,
    value: ExpressionId,
  ): void {
    const scope = this.builder.typeScope();
    const exported = scope?.named?.definition?.exported && node.accessibility !== "private";
    const heading = this.source.heading({ name, nameAt: start, whole: node, exported }, "field");
    if (scope) this.builder.defineOnce({ ...heading, scope }).code.value = value;
  }

  protected interface(site: Site, node: Ast.TSInterfaceDeclaration): void {
    const { builder } = this;
    builder.open(builder.define(this.source.heading(site, "interface", node.body.start)));
    this.typeParameters(node.typeParameters);
    for (const clause of node.extends) this.heritage(clause, Use.extends);
    this.signatures(node.body.body);
    builder.close();
  }

  protected alias(site: Site, node: Ast.TSTypeAliasDeclaration): void {
    const { builder } = this;
    const type = node.typeAnnotation;
    const symbol = builder.define(this.source.heading(site, "type"));
    builder.open(symbol);
    this.typeParameters(node.typeParameters);
    const parts = (type.type === "TSIntersectionType" ? type.types : [type]).map(withoutModifier);
    const literals = parts.filter((part) => part.type === "TSTypeLiteral");
    if (literals.length === 0) symbol.code.value = this.type(type);
    else {
      // An object type with a name is read as an interface, so that its members are definitions.
      for (const part of parts) if (part.type !== "TSTypeLiteral") builder.inherit(this.type(part), this.line(part));
      this.signatures(literals.flatMap(({ members }) => members));
    }
    builder.close();
  }

  private signatures(members: Ast.TSSignature[]): void {
    const { builder } = this;
    const exported = builder.scope.named?.definition?.exported;
    builder.openMembers();
    const { scope } = builder;
    const methods = new Map<string, SymbolDraft>();
    for (const member of members) {
      if (member.type !== "TSMethodSignature" && member.type !== "TSPropertySignature") {
        builder.openBlock();
        const [name, value] = this.unnamedMember(member);
        builder.close();
        builder.bind(name as string, value, Meaning.any, scope);
        continue;
      }
      const name = keyName(member.key, member.computed);
      if (name === undefined) continue;
      const site = { name, nameAt: member.key.start, whole: member, exported };
      if (member.type === "TSMethodSignature") {
        if (member.kind !== "set") methods.set(name, this.methodSignature(site, member, methods.get(name)));
        continue;
      }
      const symbol = builder.define(this.source.heading(site, "field"));
      builder.open(symbol);
      symbol.code.value = this.annotated(member.typeAnnotation);
      builder.close();
    }
    builder.close();
  }

  private methodSignature(
    site: Site,
    node: Ast.TSMethodSignature & Signature,
    earlier: SymbolDraft | undefined,
  ): SymbolDraft {
    const { builder } = this;
    const flags = node.kind === "get" ? Flag.getter : 0;
    const symbol = earlier ?? builder.define({ ...this.source.heading(site, "method", node.end), flags });
    builder.open(symbol);
    if (earlier) symbol.code.signatures = [...(symbol.code.signatures ?? [symbol.expression]), this.functionType(node)];
    else this.signature(node, symbol);
    builder.close();
    return symbol;
  }

  protected enum(site: Site, node: Ast.TSEnumDeclaration): void {
    const { builder } = this;
    builder.open(builder.define(this.source.heading(site, "enum", node.body.start)));
    builder.openMembers();
    for (const member of node.body.members) {
      const name = keyName(member.id, false) ?? "";
      const heading = this.source.heading(
        { name, nameAt: member.start, whole: member, exported: site.exported },
        "constant",
      );
      builder.define({ ...heading, flags: Flag.static }).code.value = this.expression(member.initializer);
    }
    builder.close();
    builder.close();
  }
}

const isPrivate = (node: Member) => node.accessibility === "private" || node.key.type === "PrivateIdentifier";
const flagsOf = (node: Member) => (node.static ? Flag.static : 0) | (isPrivate(node) ? Flag.private : 0);

/** Whether a method is only an overload of the one after it. */
function continues(node: Ast.MethodDefinition, next: Ast.ClassElement | undefined): boolean {
  if (node.value.body || !isMethod(next) || next.kind !== node.kind || next.static !== node.static) return false;
  return keyName(node.key, node.computed) === keyName(next.key, next.computed);
}
