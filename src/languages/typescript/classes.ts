// Reads classes, interfaces, aliases and enums.
import type * as Ast from "oxc-parser";
import { type ExpressionId, Flag, Meaning, UNKNOWN, Use } from "../code.ts";
import type { NewDefinition, SymbolDraft } from "../reading/drafts.ts";
import { CONSTRUCTOR } from "../typed.ts";
import type { Context, Signature } from "./context.ts";
import { expectType, isFunctionNode, readExpression, unreferenced } from "./expressions.ts";
import { decorate, defineFunction, readSignature } from "./functions.ts";
import { VARIABLE } from "./jsdoc.ts";
import { keyName, type Site } from "./source.ts";

import {
  annotated,
  applied,
  documentedAt,
  entityName,
  functionType,
  lineOf,
  preferring,
  readType,
  typeParameters,
  unnamedMember,
} from "./types.ts";

type Member = Ast.MethodDefinition | Ast.PropertyDefinition | Ast.AccessorProperty;

const isMethod = (node: Ast.ClassElement | undefined): node is Ast.MethodDefinition =>
  node?.type === "MethodDefinition" || node?.type === "TSAbstractMethodDefinition";

/** `Readonly<{…}>` has the members of what it wraps. */
function withoutModifier(type: Ast.TSType): Ast.TSType {
  if (type.type !== "TSTypeReference" || type.typeName.type !== "Identifier") return type;
  const [wrapped] = type.typeArguments?.params ?? [];
  return wrapped?.type === "TSTypeLiteral" && /^(Readonly|Partial|Required)$/.test(type.typeName.name) ? wrapped : type;
}

export function readClassExpression(cx: Context, node: Ast.Class): ExpressionId {
  if (node.id)
    return defineClass(cx, { name: node.id.name, nameAt: node.id.start, whole: node }, node, false).expression;
  const symbol = cx.builder.anonymous("class", lineOf(cx, node));
  readClass(cx, symbol, node);
  return symbol.expression;
}

export function defineClass(cx: Context, site: Site, node: Ast.Class, bindAs?: false): SymbolDraft {
  const start = Math.min(site.whole.start, node.decorators[0]?.start ?? node.start);
  const heading = cx.source.heading({ ...site, whole: { start, end: site.whole.end } }, "class", node.body.start);
  const symbol = cx.builder.define({ ...heading, bindAs });
  readClass(cx, symbol, node);
  return symbol;
}

function readClass(cx: Context, symbol: SymbolDraft, node: Ast.Class): void {
  const { builder, receiver, superclass } = cx;
  builder.open(symbol);
  if (node.type === "ClassExpression" && node.id)
    builder.bind(node.id.name, symbol.expression, Meaning.type | Meaning.value);
  decorate(cx, symbol, node.decorators);
  typeParameters(cx, node.typeParameters);
  cx.superclass = node.superClass ? unreferenced(cx, node.superClass) : UNKNOWN;
  if (node.superClass)
    builder.inherit(applied(cx, cx.superclass, node.superTypeArguments), lineOf(cx, node.superClass), Use.extends);
  for (const clause of node.implements ?? []) readHeritage(cx, clause, Use.implements);
  builder.openMembers();
  const self = builder.self();
  const members = node.body.body;
  let overloads: Ast.MethodDefinition[] = [];
  for (const [at, member] of members.entries()) {
    if (member.type === "TSIndexSignature") continue;
    cx.receiver = member.type === "StaticBlock" || member.static ? builder.typeOf(self) : self;
    if (member.type === "StaticBlock") {
      builder.openBlock();
      cx.statements(cx, member.body);
      builder.close();
    } else if (!isMethod(member)) readField(cx, member);
    else if (continues(member, members[at + 1])) overloads.push(member);
    else {
      readMethod(cx, member, overloads);
      overloads = [];
    }
  }
  builder.close();
  builder.close();
  cx.receiver = receiver;
  cx.superclass = superclass;
}

function readHeritage(
  cx: Context,
  node: Ast.TSClassImplements | Ast.TSInterfaceHeritage,
  use: Use.extends | Use.implements,
): void {
  cx.builder.inherit(
    applied(cx, entityName(cx, node.expression, Meaning.type), node.typeArguments),
    lineOf(cx, node),
    use,
  );
}

function siteOf(cx: Context, node: Member, start = node.start): Site {
  const name =
    keyName(node.key, node.computed) ?? `[${cx.source.text.slice(node.key.start, node.key.end).slice(0, 60)}]`;
  const exported = cx.builder.scope.named?.definition?.exported && !isPrivate(node);
  return { name, nameAt: node.key.start, whole: { start, end: node.end }, exported };
}

function readMethod(cx: Context, node: Ast.MethodDefinition, before: Ast.MethodDefinition[]): void {
  const { value, kind, decorators } = node;
  const more: Partial<NewDefinition> = { kind: "method", flags: flagsOf(node) | (kind === "get" ? Flag.getter : 0) };
  if (kind === "constructor") Object.assign(more, { kind, bindAs: CONSTRUCTOR });
  if (kind === "set") more.bindAs = false;
  const overloads = (value.body || before.length === 0 ? before : [...before, node]).map((overload) => overload.value);
  defineFunction(cx, siteOf(cx, node, before[0]?.start), value, more, {
    receiver: cx.receiver,
    decorators,
    overloads,
  });
}

function readField(cx: Context, node: Ast.PropertyDefinition | Ast.AccessorProperty): void {
  const { builder, receiver } = cx;
  const { value, decorators, typeAnnotation } = node;
  const flags = flagsOf(node);
  if (isFunctionNode(value)) {
    defineFunction(
      cx,
      siteOf(cx, node),
      value,
      { kind: "method", flags },
      { receiver, decorators, declared: typeAnnotation },
    );
    return;
  }
  const symbol = builder.defineOnce({ ...cx.source.heading(siteOf(cx, node), "field"), flags });
  builder.open(symbol);
  decorate(cx, symbol, decorators);
  initialize(cx, symbol, typeAnnotation, value, node.start);
  builder.close();
}

export function initialize(
  cx: Context,
  symbol: SymbolDraft,
  annotation: Ast.TSTypeAnnotation | null | undefined,
  node: Ast.Expression | null,
  start: number,
): void {
  const declared = annotated(cx, annotation);
  const value = preferring(cx, documentedAt(cx, start)?.get(VARIABLE), readExpression(cx, node));
  expectType(cx, value, declared);
  if (annotation) symbol.code.value = cx.builder.declaredOrInitial(declared, value);
  else if (value) symbol.inferred.push(value);
}

export function parameterProperty(
  cx: Context,
  node: Ast.TSParameterProperty,
  { name, start }: Ast.BindingIdentifier,
  value: ExpressionId,
): void {
  const scope = cx.builder.typeScope();
  const exported = scope?.named?.definition?.exported && node.accessibility !== "private";
  const heading = cx.source.heading({ name, nameAt: start, whole: node, exported }, "field");
  if (scope) cx.builder.defineOnce({ ...heading, scope }).code.value = value;
}

export function readInterface(cx: Context, site: Site, node: Ast.TSInterfaceDeclaration): void {
  const { builder } = cx;
  builder.open(builder.define(cx.source.heading(site, "interface", node.body.start)));
  typeParameters(cx, node.typeParameters);
  for (const clause of node.extends) readHeritage(cx, clause, Use.extends);
  readSignatures(cx, node.body.body);
  builder.close();
}

export function readAlias(cx: Context, site: Site, node: Ast.TSTypeAliasDeclaration): void {
  const { builder } = cx;
  const type = node.typeAnnotation;
  const symbol = builder.define(cx.source.heading(site, "type"));
  builder.open(symbol);
  typeParameters(cx, node.typeParameters);
  const parts = (type.type === "TSIntersectionType" ? type.types : [type]).map(withoutModifier);
  const literals = parts.filter((part) => part.type === "TSTypeLiteral");
  if (literals.length === 0) symbol.code.value = readType(cx, type);
  else {
    // An object type with a name is read as an interface, so that its members are definitions.
    for (const part of parts) if (part.type !== "TSTypeLiteral") builder.inherit(readType(cx, part), lineOf(cx, part));
    readSignatures(
      cx,
      literals.flatMap(({ members }) => members),
    );
  }
  builder.close();
}

function readSignatures(cx: Context, members: Ast.TSSignature[]): void {
  const { builder } = cx;
  const exported = builder.scope.named?.definition?.exported;
  builder.openMembers();
  const { scope } = builder;
  const methods = new Map<string, SymbolDraft>();
  for (const member of members) {
    if (member.type !== "TSMethodSignature" && member.type !== "TSPropertySignature") {
      builder.openBlock();
      const [name, value] = unnamedMember(cx, member);
      builder.close();
      builder.bind(name as string, value, Meaning.any, scope);
      continue;
    }
    const name = keyName(member.key, member.computed);
    if (name === undefined) continue;
    const site = { name, nameAt: member.key.start, whole: member, exported };
    if (member.type === "TSMethodSignature") {
      if (member.kind !== "set") methods.set(name, methodSignature(cx, site, member, methods.get(name)));
      continue;
    }
    const symbol = builder.define(cx.source.heading(site, "field"));
    builder.open(symbol);
    symbol.code.value = annotated(cx, member.typeAnnotation);
    builder.close();
  }
  builder.close();
}

function methodSignature(
  cx: Context,
  site: Site,
  node: Ast.TSMethodSignature & Signature,
  earlier: SymbolDraft | undefined,
): SymbolDraft {
  const { builder } = cx;
  const flags = node.kind === "get" ? Flag.getter : 0;
  const symbol = earlier ?? builder.define({ ...cx.source.heading(site, "method", node.end), flags });
  builder.open(symbol);
  if (earlier) symbol.code.signatures = [...(symbol.code.signatures ?? [symbol.expression]), functionType(cx, node)];
  else readSignature(cx, node, symbol);
  builder.close();
  return symbol;
}

export function readEnum(cx: Context, site: Site, node: Ast.TSEnumDeclaration): void {
  const { builder } = cx;
  builder.open(builder.define(cx.source.heading(site, "enum", node.body.start)));
  builder.openMembers();
  for (const member of node.body.members) {
    const name = keyName(member.id, false) ?? "";
    const heading = cx.source.heading(
      { name, nameAt: member.start, whole: member, exported: site.exported },
      "constant",
    );
    builder.define({ ...heading, flags: Flag.static }).code.value = readExpression(cx, member.initializer);
  }
  builder.close();
  builder.close();
}

const isPrivate = (node: Member) => node.accessibility === "private" || node.key.type === "PrivateIdentifier";
const flagsOf = (node: Member) => (node.static ? Flag.static : 0) | (isPrivate(node) ? Flag.private : 0);

/** Whether a method is only an overload of the one after it. */
function continues(node: Ast.MethodDefinition, next: Ast.ClassElement | undefined): boolean {
  if (node.value.body || !isMethod(next) || next.kind !== node.kind || next.static !== node.static) return false;
  return keyName(node.key, node.computed) === keyName(next.key, next.computed);
}
