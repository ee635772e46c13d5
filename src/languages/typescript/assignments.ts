// Reads assignments, which in JavaScript also define: exports, prototypes, fields and properties of functions.
import type * as Ast from "oxc-parser";
import { type ExpressionId, Flag, Meaning, Op, UNKNOWN, Use } from "../code.ts";
import type { NewDefinition, ScopeDraft, SymbolDraft } from "../reading/drafts.ts";
import { findLocal } from "../reading/scopes.ts";
import { defineClass, initialize } from "./classes.ts";
import type { Context, FunctionNode } from "./context.ts";
import { expectType, isExports, isFunctionNode, isNamed, readExpression } from "./expressions.ts";
import type { Bind } from "./functions.ts";
import { defineFunction, keyOf, readFunction, readPattern, type Surroundings } from "./functions.ts";
import { VARIABLE } from "./jsdoc.ts";
import { WHOLE_EXPORT } from "./names.ts";
import { keyName, type Site } from "./source.ts";
import { documentedAt, entityName, lineOf, preferring, VALUE } from "./types.ts";

/** The `X` of `X.prototype`. */
export function prototypeOwner(node: Ast.Node): string | undefined {
  if (node.type !== "MemberExpression" || !isNamed(node.property, "prototype")) return undefined;
  return node.object.type === "Identifier" ? node.object.name : undefined;
}

export const assignTarget =
  (cx: Context): Bind =>
  (target, value) => {
    const { builder } = cx;
    if (target.type !== "Identifier") readExpression(cx, target);
    else if (!builder.assign(target.name, value)) {
      builder.reference(builder.name(target.name, VALUE), lineOf(cx, target));
      if (value) builder.fileScope.variables?.get(target.name)?.inferred.push(value);
    }
  };

export function readAssignment(cx: Context, node: Ast.AssignmentExpression): ExpressionId {
  const { left, right, operator } = node;
  if (!/^(\|\||&&|\?\?)?=$/.test(operator)) {
    readExpression(cx, right);
    if (left.type === "MemberExpression" || left.type === "Identifier") readExpression(cx, left);
    return UNKNOWN;
  }
  if (left.type === "MemberExpression") return assignMember(cx, node, left);
  const value = readExpression(cx, right);
  if (operator !== "=") cx.builder.branches.open();
  readPattern(cx, left, value, assignTarget(cx));
  if (operator !== "=") cx.builder.branches.close();
  return value;
}

function assignMember(cx: Context, node: Ast.AssignmentExpression, left: Ast.MemberExpression): ExpressionId {
  const { builder } = cx;
  const { right } = node;
  const name = keyName(left.property, left.computed);
  if (name !== undefined) {
    const site = { name, nameAt: left.property.start, whole: node, exported: true };
    if (isExports(cx, left)) return exportValue(cx, WHOLE_EXPORT, { ...site, name: "default" }, right);
    if (isExports(cx, left.object)) return exportValue(cx, name, site, right);
    const added = addMember(cx, site, left, right);
    if (added !== undefined) return added;
  }
  const target = readExpression(cx, left);
  const value = readExpression(cx, right);
  const self = builder.at(cx.receiver);
  if (name !== undefined && left.object.type === "ThisExpression" && self[0] === Op.self) {
    cx.fields.push({
      site: { name, nameAt: left.property.start, whole: node },
      scope: builder.scopes[self[1]] as ScopeDraft,
      value: preferring(cx, documentedAt(cx, node.start)?.get(VARIABLE), value),
    });
  } else expectType(cx, value, target);
  return value;
}

/** Gives a value to importers. One that has no name of its own is defined at `site`. */
export function exportValue(cx: Context, as: string, site: Site, node: Ast.Expression): ExpressionId {
  const { builder } = cx;
  const scope = builder.exportScope();
  const own =
    "id" in node && node.id && site.name === "default" ? { ...site, name: node.id.name, nameAt: node.id.start } : site;
  let value: ExpressionId;
  if (isFunctionNode(node)) value = defineFunction(cx, own, node, { bindAs: false }).expression;
  else if (node.type === "ClassExpression") value = defineClass(cx, own, node, false).expression;
  else if (node.type === "Identifier") {
    cx.exportedNames.add(node.name);
    value = builder.name(node.name);
  } else if (
    as === WHOLE_EXPORT ||
    node.type === "MemberExpression" ||
    node.type === "AssignmentExpression" ||
    node.type === "UnaryExpression"
  ) {
    value = readExpression(cx, node);
    for (const property of node.type === "ObjectExpression" ? node.properties : []) {
      if (property.type === "Property" && property.value.type === "Identifier")
        cx.exportedNames.add(property.value.name);
    }
  } else {
    const symbol = builder.define({ ...cx.source.heading(site, "constant"), bindAs: false });
    builder.open(symbol);
    initialize(cx, symbol, null, node, site.whole.start);
    builder.close();
    value = symbol.expression;
  }
  if (value) builder.bind(as, value, Meaning.any, scope);
  return value;
}

function symbolNamed(cx: Context, name: string): SymbolDraft | undefined {
  const { builder } = cx;
  if (!findLocal(builder.scope, name, VALUE)) return cx.topLevel.get(name);
  const held = builder.at(builder.name(name, VALUE));
  return held[0] === Op.symbol ? builder.symbols[held[1]] : undefined;
}

/** `X.prototype.name = …` and `X.name = …`, beside the declaration of X. */
function addMember(
  cx: Context,
  site: Site,
  left: Ast.MemberExpression,
  right: Ast.Expression,
): ExpressionId | undefined {
  const { builder } = cx;
  const className = prototypeOwner(left.object);
  const ownerName = className ?? (left.object.type === "Identifier" ? left.object.name : undefined);
  if (ownerName === undefined || (cx.frame.node && !findLocal(builder.scope, ownerName, VALUE))) return undefined;
  const owner = symbolNamed(cx, ownerName);
  if (!owner?.definition) return addToLocal(cx, site, ownerName, right);
  if (owner.kind === "constant" || owner.kind === "variable")
    return className ? undefined : addToVariable(cx, site, owner, right);
  if (owner.kind !== "class" && (className || owner.kind !== "function")) return undefined;
  const scope = membersOf(cx, owner);
  if (site.name === "prototype" && !className) return replacePrototype(cx, owner, right);
  if (scope.kept?.names.includes(site.name)) return undefined;
  const self = builder.self(scope);
  const more = { scope, flags: className ? 0 : Flag.static };
  const value = memberValue(
    cx,
    { ...site, exported: owner.definition.exported },
    right,
    more,
    className ? self : owner.expression,
  );
  builder.bind(site.name, value, Meaning.any, scope);
  return value;
}

function memberValue(
  cx: Context,
  site: Site,
  node: Ast.Expression,
  more: Partial<NewDefinition>,
  receiver: ExpressionId,
): ExpressionId {
  if (!isFunctionNode(node)) return readExpression(cx, node);
  return defineFunction(cx, site, node, { kind: "method", bindAs: false, ...more }, { receiver }).expression;
}

function addToVariable(cx: Context, site: Site, owner: SymbolDraft, right: Ast.Expression): ExpressionId | undefined {
  const { builder } = cx;
  if (owner.code.value !== undefined || !/^(Identifier|\w*(Function|Assignment|Call)Expression)$/.test(right.type))
    return undefined;
  const record = cx.addedTo.get(owner) ?? builder.record([]);
  if (!cx.addedTo.has(owner)) owner.inferred.push(record);
  cx.addedTo.set(owner, record);
  builder.open(owner);
  const value = memberValue(cx, site, right, {}, owner.expression);
  builder.close();
  (builder.at(record) as ExpressionId[]).push(builder.named(site.name, value));
  return value;
}

function addToLocal(cx: Context, site: Site, ownerName: string, right: Ast.Expression): ExpressionId | undefined {
  const { builder } = cx;
  const record = builder.name(ownerName, VALUE);
  if (builder.at(record)[0] !== Op.record || !isFunctionNode(right)) return undefined;
  const value = memberValue(cx, { ...site, exported: false }, right, {}, record);
  (builder.at(record) as ExpressionId[]).push(builder.named(site.name, value));
  return value;
}

function membersOf(cx: Context, owner: SymbolDraft): ScopeDraft {
  const { builder } = cx;
  if (owner.code.body === undefined) {
    builder.open(owner);
    builder.openMembers();
    builder.close();
    builder.close();
  }
  return builder.scopes[owner.code.body as number] as ScopeDraft;
}

function replacePrototype(cx: Context, owner: SymbolDraft, node: Ast.Expression): ExpressionId {
  const { builder } = cx;
  if (node.type !== "ObjectExpression") {
    // `new Base()`, `Object.create(Base.prototype)` or `Base.prototype`.
    let base: Ast.Argument | undefined = node;
    if (node.type === "NewExpression") base = node.callee;
    if (node.type === "CallExpression") base = node.arguments[0];
    inherits(cx, owner.definition?.name ?? "", base);
    return readExpression(cx, node);
  }
  const scope = membersOf(cx, owner);
  for (const property of node.properties) {
    const name = property.type === "Property" ? keyOf(cx, property) : undefined;
    if (property.type !== "Property" || name === undefined) continue;
    const site = { name, nameAt: property.key.start, whole: property, exported: owner.definition?.exported };
    const more = { scope, flags: property.kind === "get" ? Flag.getter : 0 };
    const value = memberValue(cx, site, property.value, more, builder.self(scope));
    if (property.kind !== "set") builder.bind(name, value, Meaning.any, scope);
  }
  return UNKNOWN;
}

/** `base` is a class or its prototype. */
export function inherits(cx: Context, heir: string, base: Ast.Argument | undefined): void {
  const { builder } = cx;
  const symbol = symbolNamed(cx, heir);
  if (symbol?.kind !== "class" || !base || base.type === "SpreadElement") return;
  const type = base.type === "MemberExpression" && isNamed(base.property, "prototype") ? base.object : base;
  const named = entityName(cx, type, VALUE);
  builder.open(symbol);
  if (named) builder.inherit(named, lineOf(cx, base), Use.extends);
  builder.close();
}

export function declareFunction(cx: Context, site: Site, node: FunctionNode, around: Surroundings): SymbolDraft {
  if (!cx.constructors.has(site.name) || node.type === "ArrowFunctionExpression")
    return defineFunction(cx, site, node, {}, around);
  const symbol = cx.builder.define(cx.source.heading(site, "class", node.body?.start));
  readFunction(cx, symbol, node, { receiver: cx.builder.self(membersOf(cx, symbol)), start: site.whole.start });
  return symbol;
}

/** Defines the fields that only `this.name = …` makes known. It waits for the methods that a prototype gets later. */
export function defineAssignedFields(cx: Context, mayAdd: boolean): void {
  const declared = new Map<ScopeDraft, Set<string>>();
  for (const { site, scope, value } of cx.fields) {
    if (!declared.has(scope)) declared.set(scope, new Set(scope.kept?.names));
    const isNew = mayAdd && !declared.get(scope)?.has(site.name);
    const symbol =
      scope.variables?.get(site.name) ??
      (isNew ? cx.builder.defineOnce({ ...cx.source.heading(site, "field"), scope }) : undefined);
    if (value && symbol?.code.value === undefined) symbol?.inferred.push(value);
    else if (symbol?.code.value) expectType(cx, value, symbol.code.value);
  }
}
