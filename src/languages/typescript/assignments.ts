// Reads assignments, which in JavaScript also define: exports, prototypes, fields and properties of functions.
import type * as Ast from "oxc-parser";
import { type ExpressionId, Flag, Meaning, Op, UNKNOWN, Use } from "../code.ts";
import type { NewDefinition } from "../reading/builder.ts";
import { findLocal, type ScopeDraft, type SymbolDraft } from "../reading/drafts.ts";
import { ClassReader } from "./classes.ts";
import { type FunctionNode, isFunctionNode, isNamed } from "./expressions.ts";
import type { Bind } from "./functions.ts";
import { VARIABLE } from "./jsdoc.ts";
import { WHOLE_EXPORT } from "./names.ts";
import { keyName, type Site } from "./source.ts";
import { VALUE } from "./types.ts";

/** The `X` of `X.prototype`. */
export function prototypeOwner(node: Ast.Node): string | undefined {
  if (node.type !== "MemberExpression" || !isNamed(node.property, "prototype")) return undefined;
  return node.object.type === "Identifier" ? node.object.name : undefined;
}

export abstract class AssignmentReader extends ClassReader {
  /** What the file's top level defines, by name. */
  protected readonly topLevel = new Map<string, SymbolDraft>();
  /** Functions that are used as classes. */
  protected readonly constructors = new Set<string>();
  /** The names that the file shows to importers under any name. */
  protected readonly exportedNames = new Set<string>();
  private readonly addedTo = new Map<SymbolDraft, ExpressionId>();
  private readonly fields: { site: Site; scope: ScopeDraft; value: ExpressionId }[] = [];

  protected readonly assignTarget: Bind = (target, value) => {
    const { builder } = this;
    if (target.type !== "Identifier") this.expression(target);
    else if (!builder.assign(target.name, value)) {
      builder.reference(builder.name(target.name, VALUE), this.line(target));
      if (value) builder.fileScope.variables?.get(target.name)?.inferred.push(value);
    }
  };

  protected assignment(node: Ast.AssignmentExpression): ExpressionId {
    const { left, right, operator } = node;
    if (!/^(\|\||&&|\?\?)?=$/.test(operator)) {
      this.expression(right);
      if (left.type === "MemberExpression" || left.type === "Identifier") this.expression(left);
      return UNKNOWN;
    }
    if (left.type === "MemberExpression") return this.assignMember(node, left);
    const value = this.expression(right);
    if (operator !== "=") this.builder.openBranch();
    this.pattern(left, value, this.assignTarget);
    if (operator !== "=") this.builder.closeBranch();
    return value;
  }

  private assignMember(node: Ast.AssignmentExpression, left: Ast.MemberExpression): ExpressionId {
    const { builder } = this;
    const { right } = node;
    const name = keyName(left.property, left.computed);
    if (name !== undefined) {
      const site = { name, nameAt: left.property.start, whole: node, exported: true };
      if (this.isExports(left)) return this.exportValue(WHOLE_EXPORT, { ...site, name: "default" }, right);
      if (this.isExports(left.object)) return this.exportValue(name, site, right);
      const added = this.addMember(site, left, right);
      if (added !== undefined) return added;
    }
    const target = this.expression(left);
    const value = this.expression(right);
    const self = builder.at(this.receiver);
    if (name !== undefined && left.object.type === "ThisExpression" && self[0] === Op.self) {
      this.fields.push({
        site: { name, nameAt: left.property.start, whole: node },
        scope: builder.scopes[self[1]] as ScopeDraft,
        value: this.preferring(this.documented(node.start)?.get(VARIABLE), value),
      });
    } else this.expect(value, target);
    return value;
  }

  /** Gives a value to importers. One that has no name of its own is defined at `site`. */
  protected exportValue(as: string, site: Site, node: Ast.Expression): ExpressionId {
    const { builder } = this;
    const scope = builder.exportScope();
    const own =
      "id" in node && node.id && site.name === "default"
        ? { ...site, name: node.id.name, nameAt: node.id.start }
        : site;
    let value: ExpressionId;
    if (isFunctionNode(node)) value = this.defineFunction(own, node, { bindAs: false }).expression;
    else if (node.type === "ClassExpression") value = this.defineClass(own, node, false).expression;
    else if (node.type === "Identifier") {
      this.exportedNames.add(node.name);
      value = builder.name(node.name);
    } else if (
      as === WHOLE_EXPORT ||
      node.type === "MemberExpression" ||
      node.type === "AssignmentExpression" ||
      node.type === "UnaryExpression"
    ) {
      value = this.expression(node);
      for (const property of node.type === "ObjectExpression" ? node.properties : []) {
        if (property.type === "Property" && property.value.type === "Identifier")
          this.exportedNames.add(property.value.name);
      }
    } else {
      const symbol = builder.define({ ...this.source.heading(site, "constant"), bindAs: false });
      builder.open(symbol);
      this.initialize(symbol, null, node, site.whole.start);
      builder.close();
      value = symbol.expression;
    }
    if (value) builder.bind(as, value, Meaning.any, scope);
    return value;
  }

  private symbolNamed(name: string): SymbolDraft | undefined {
    const { builder } = this;
    if (!findLocal(builder.scope, name, VALUE)) return this.topLevel.get(name);
    const held = builder.at(builder.name(name, VALUE));
    return held[0] === Op.symbol ? builder.symbols[held[1]] : undefined;
  }

  /** `X.prototype.name = …` and `X.name = …`, beside the declaration of X. */
  private addMember(site: Site, left: Ast.MemberExpression, right: Ast.Expression): ExpressionId | undefined {
    const { builder } = this;
    const className = prototypeOwner(left.object);
    const ownerName = className ?? (left.object.type === "Identifier" ? left.object.name : undefined);
    if (ownerName === undefined || (this.frame.node && !findLocal(builder.scope, ownerName, VALUE))) return undefined;
    const owner = this.symbolNamed(ownerName);
    if (!owner?.definition) return this.addToLocal(site, ownerName, right);
    if (owner.kind === "constant" || owner.kind === "variable")
      return className ? undefined : this.addToVariable(site, owner, right);
    if (owner.kind !== "class" && (className || owner.kind !== "function")) return undefined;
    const scope = this.membersOf(owner);
    if (site.name === "prototype" && !className) return this.replacePrototype(owner, right);
    if (scope.kept?.names.includes(site.name)) return undefined;
    const self = builder.self(scope);
    const more = { scope, flags: className ? 0 : Flag.static };
    const value = this.memberValue(
      { ...site, exported: owner.definition.exported },
      right,
      more,
      className ? self : owner.expression,
    );
    builder.bind(site.name, value, Meaning.any, scope);
    return value;
  }

  private memberValue(
    site: Site,
    node: Ast.Expression,
    more: Partial<NewDefinition>,
    receiver: ExpressionId,
  ): ExpressionId {
    if (!isFunctionNode(node)) return this.expression(node);
    return this.defineFunction(site, node, { kind: "method", bindAs: false, ...more }, { receiver }).expression;
  }

  private addToVariable(site: Site, owner: SymbolDraft, right: Ast.Expression): ExpressionId | undefined {
    const { builder } = this;
    if (owner.code.value !== undefined || !/^(Identifier|\w*(Function|Assignment|Call)Expression)$/.test(right.type))
      return undefined;
    const record = this.addedTo.get(owner) ?? builder.record([]);
    if (!this.addedTo.has(owner)) owner.inferred.push(record);
    this.addedTo.set(owner, record);
    builder.open(owner);
    const value = this.memberValue(site, right, {}, owner.expression);
    builder.close();
    (builder.at(record) as ExpressionId[]).push(builder.named(site.name, value));
    return value;
  }

  private addToLocal(site: Site, ownerName: string, right: Ast.Expression): ExpressionId | undefined {
    const { builder } = this;
    const record = builder.name(ownerName, VALUE);
    if (builder.at(record)[0] !== Op.record || !isFunctionNode(right)) return undefined;
    const value = this.memberValue({ ...site, exported: false }, right, {}, record);
    (builder.at(record) as ExpressionId[]).push(builder.named(site.name, value));
    return value;
  }

  private membersOf(owner: SymbolDraft): ScopeDraft {
    const { builder } = this;
    if (owner.code.body === undefined) {
      builder.open(owner);
      builder.openMembers();
      builder.close();
      builder.close();
    }
    return builder.scopes[owner.code.body as number] as ScopeDraft;
  }

  private replacePrototype(owner: SymbolDraft, node: Ast.Expression): ExpressionId {
    const { builder } = this;
    if (node.type !== "ObjectExpression") {
      const base =
        node.type === "NewExpression" ? node.callee : node.type === "CallExpression" ? node.arguments[0] : node;
      this.inherits(owner.definition?.name ?? "", base);
      return this.expression(node);
    }
    const scope = this.membersOf(owner);
    for (const property of node.properties) {
      const name = property.type === "Property" ? this.key(property) : undefined;
      if (property.type !== "Property" || name === undefined) continue;
      const site = { name, nameAt: property.key.start, whole: property, exported: owner.definition?.exported };
      const more = { scope, flags: property.kind === "get" ? Flag.getter : 0 };
      const value = this.memberValue(site, property.value, more, builder.self(scope));
      if (property.kind !== "set") builder.bind(name, value, Meaning.any, scope);
    }
    return UNKNOWN;
  }

  /** `base` is a class or its prototype. */
  protected inherits(heir: string, base: Ast.Argument | undefined): void {
    const { builder } = this;
    const symbol = this.symbolNamed(heir);
    if (symbol?.kind !== "class" || !base || base.type === "SpreadElement") return;
    const type = base.type === "MemberExpression" && isNamed(base.property, "prototype") ? base.object : base;
    const named = this.entityName(type, VALUE);
    builder.open(symbol);
    if (named) builder.inherit(named, this.line(base), Use.extends);
    builder.close();
  }

  protected declareFunction(site: Site, node: FunctionNode, around: Parameters<typeof this.function>[2]): SymbolDraft {
    if (!this.constructors.has(site.name) || node.type === "ArrowFunctionExpression")
      return this.defineFunction(site, node, {}, around);
    const symbol = this.builder.define(this.source.heading(site, "class", node.body?.start));
    this.function(symbol, node, { receiver: this.builder.self(this.membersOf(symbol)), start: site.whole.start });
    return symbol;
  }

  /** Defines the fields that only `this.name = …` makes known. It waits for the methods that a prototype gets later. */
  protected defineAssignedFields(mayAdd: boolean): void {
    const declared = new Map<ScopeDraft, Set<string>>();
    for (const { site, scope, value } of this.fields) {
      if (!declared.has(scope)) declared.set(scope, new Set(scope.kept?.names));
      const isNew = mayAdd && !declared.get(scope)?.has(site.name);
      const symbol =
        scope.variables?.get(site.name) ??
        (isNew ? this.builder.defineOnce({ ...this.source.heading(site, "field"), scope }) : undefined);
      if (value && symbol?.code.value === undefined) symbol?.inferred.push(value);
      else if (symbol?.code.value) this.expect(value, symbol.code.value);
    }
  }
}
