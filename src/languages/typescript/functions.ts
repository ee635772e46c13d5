// Reads functions, the patterns that they and variables bind, and object literals.
import type * as Ast from "oxc-parser";
import { type ExpressionId, Flag, Meaning, Op, UNKNOWN } from "../code.ts";
import type { NewDefinition } from "../reading/builder.ts";
import type { ScopeDraft, SymbolDraft } from "../reading/drafts.ts";
import { ExpressionReader, type FunctionNode, isFunctionNode } from "./expressions.ts";
import { RESULT } from "./jsdoc.ts";
import { keyName, type Site } from "./source.ts";
import { type Signature, VALUE } from "./types.ts";

export type Pattern =
  Ast.BindingPattern | Ast.AssignmentTargetMaybeDefault | Ast.BindingRestElement | Ast.AssignmentTargetRest;
export type Bind = (target: Ast.BindingIdentifier | Ast.SimpleAssignmentTarget, value: ExpressionId) => void;

/** What a function takes from where it stands. */
export interface Surroundings {
  /** Its `this`, unless it is an arrow function. */
  receiver?: ExpressionId;
  decorators?: Ast.Decorator[];
  /** The type of the variable or field that holds it. */
  declared?: Ast.TSTypeAnnotation | null;
  overloads?: Signature[];
  /** Where the declaration starts that a comment may stand above. */
  start?: number;
}

interface Frame {
  /** Where `var` declares. */
  scope: ScopeDraft;
  node: FunctionNode | undefined;
  result: ExpressionId;
}

export abstract class FunctionReader extends ExpressionReader {
  protected frame: Frame = { scope: this.builder.fileScope, node: undefined, result: UNKNOWN };
  /** Whether the object literal being read is only passed to a call, so that its functions are no definitions. */
  private isPassed = false;

  protected abstract statements(nodes: (Ast.Statement | Ast.Directive)[]): void;
  protected abstract parameterProperty(
    node: Ast.TSParameterProperty,
    name: Ast.BindingIdentifier,
    value: ExpressionId,
  ): void;

  protected pattern(node: Pattern | null, value: ExpressionId, bind: Bind): void {
    if (!node) return;
    const { builder } = this;
    switch (node.type) {
      case "AssignmentPattern": {
        const fallback = this.expression(node.right);
        this.pattern(node.left, builder.union([value, fallback]), bind);
        return;
      }
      case "RestElement":
        this.pattern(node.argument, value, bind);
        return;
      case "ArrayPattern":
        for (const [at, item] of node.elements.entries()) {
          this.pattern(item, item?.type === "RestElement" ? value : builder.operator(String(at), value), bind);
        }
        return;
      case "ObjectPattern":
        for (const property of node.properties) {
          if (property.type === "RestElement") this.pattern(property, value, bind);
          else {
            const name = this.key(property);
            this.pattern(property.value, name === undefined ? UNKNOWN : builder.member(value, name, VALUE), bind);
          }
        }
        return;
      default:
        bind(node, value);
    }
  }

  protected key({ key, computed }: { key: Ast.PropertyKey; computed: boolean }): string | undefined {
    if (computed && key.type !== "PrivateIdentifier") this.expression(key);
    return keyName(key, computed);
  }

  protected readonly declareLocal: Bind = (target, value) => {
    if (target.type === "Identifier") this.builder.declare(target.name, value);
  };

  protected signature(node: Signature, symbol: SymbolDraft, documented?: ReadonlyMap<string, ExpressionId>): void {
    this.typeParameters(node.typeParameters);
    for (const parameter of node.params) this.parameter(parameter, documented);
    if (node.returnType) symbol.code.value = this.annotated(node.returnType);
  }

  private parameter(node: Ast.ParamPattern, documented?: ReadonlyMap<string, ExpressionId>): void {
    const { builder } = this;
    const written = node.type === "TSParameterProperty" ? node.parameter : node;
    const target =
      written.type === "AssignmentPattern" ? written.left : written.type === "RestElement" ? written.argument : written;
    const annotation = written.typeAnnotation ?? target.typeAnnotation;
    const name = target.type === "Identifier" ? target.name : "";
    for (const { expression } of node.decorators ?? []) this.decorator(expression);
    const declared = this.annotated(annotation);
    if (name === "this") {
      // `this: T` often only restates the class, whose own receiver knows more.
      this.receiver = declared || this.receiver;
      return;
    }
    const fallback = written.type === "AssignmentPattern" ? this.expression(written.right) : UNKNOWN;
    const isRest = written.type === "RestElement";
    const arity = isRest
      ? "variadic"
      : written.type === "AssignmentPattern" || target.optional
        ? "optional"
        : undefined;
    // A default says what type a parameter has, but not which function it holds.
    const implied = written.type === "AssignmentPattern" && written.right.type === "NewExpression" ? fallback : UNKNOWN;
    const held = builder.parameter(
      name,
      isRest
        ? builder.operator("element", declared)
        : annotation
          ? declared
          : this.preferring(documented?.get(name), implied),
      arity,
    );
    if (annotation && name) builder.declare(name, declared, true);
    if (!name) this.pattern(target, isRest ? declared : held, this.declareLocal);
    if (node.type === "TSParameterProperty" && target.type === "Identifier") this.parameterProperty(node, target, held);
  }

  private decorator(node: Ast.Expression): ExpressionId {
    if (node.type === "CallExpression") return this.expression(node);
    const name = this.named(node);
    this.builder.call(name, [], this.calleeLine(node));
    return name;
  }

  protected decorate({ code }: SymbolDraft, decorators: Ast.Decorator[] | undefined): void {
    if (decorators?.length) code.decorators = decorators.map(({ expression }) => this.decorator(expression));
  }

  protected lambda(node: FunctionNode, receiver = UNKNOWN): ExpressionId {
    const symbol = this.builder.anonymous("function", this.line(node));
    this.function(symbol, node, { receiver });
    return symbol.expression;
  }

  protected defineFunction(
    site: Site,
    node: FunctionNode,
    more: Partial<NewDefinition>,
    around: Surroundings = {},
  ): SymbolDraft {
    const heading = this.source.heading(site, "function", node.body?.start ?? node.end);
    const symbol = this.builder.define(Object.assign(heading, more));
    this.function(symbol, node, { ...around, start: site.whole.start });
    return symbol;
  }

  protected function(symbol: SymbolDraft, node: FunctionNode, around: Surroundings): void {
    const { builder, frame, receiver, isPassed } = this;
    builder.open(symbol);
    this.decorate(symbol, around.decorators);
    const declared = this.annotated(around.declared);
    if (declared) Object.assign(symbol.code, { context: declared, signatures: [declared] });
    if (around.overloads?.length)
      symbol.code.signatures = around.overloads.map((overload) => this.functionType(overload));
    if (node.type !== "ArrowFunctionExpression") this.receiver = around.receiver ?? UNKNOWN;
    if (node.type === "FunctionExpression" && node.id) builder.bind(node.id.name, symbol.expression, Meaning.function);
    this.frame = { scope: builder.scope, node, result: UNKNOWN };
    this.isPassed = false;
    const documented = around.start === undefined ? undefined : this.documented(around.start);
    this.signature(node, symbol, documented);
    this.frame.result = symbol.code.value ?? UNKNOWN;
    if (node.body?.type === "BlockStatement") this.statements(node.body.body);
    else if (node.body) this.returns(node.body);
    const result = documented?.get(RESULT);
    if (result) symbol.code.value ??= this.preferring(result, builder.union(symbol.inferred));
    builder.close();
    this.frame = frame;
    this.receiver = receiver;
    this.isPassed = isPassed;
  }

  protected returns(node: Ast.Expression | null): void {
    const { builder, frame } = this;
    const value = this.expression(node);
    if (!value || frame.node?.generator) return;
    if (frame.node?.returnType)
      this.expect(value, frame.node.async ? builder.operator("await", frame.result) : frame.result);
    else builder.returns(frame.node?.async ? this.container("Promise", builder.operator("await", value)) : value);
  }

  protected object(node: Ast.ObjectExpression, isArgument: boolean): ExpressionId {
    const { builder, isPassed } = this;
    const holder = builder.scope.symbol;
    this.isPassed ||= isArgument && holder?.kind !== "constant" && holder?.kind !== "variable";
    // Its methods need it as their `this`, so it is made first and filled after.
    const entries: [Op.record, ...ExpressionId[]] = [Op.record];
    const record = builder.add(entries);
    for (const property of node.properties) {
      if (property.type === "SpreadElement") {
        entries.push(this.expression(property.argument));
        continue;
      }
      const name = this.key(property);
      const value = this.property(property, name, record);
      if (name !== undefined && property.kind !== "set") entries.push(builder.named(name, value));
    }
    this.isPassed = isPassed;
    return record;
  }

  private property(
    node: Ast.ObjectProperty | Ast.ObjectMethodProperty,
    name: string | undefined,
    record: ExpressionId,
  ): ExpressionId {
    const { value, kind } = node;
    if (!isFunctionNode(value)) return this.expression(value);
    if (name === undefined || (this.isPassed && kind === "init")) return this.lambda(value, record);
    const exported = !this.frame.node && (this.builder.scope.named?.definition?.exported ?? true);
    const site = { name, nameAt: node.key.start, whole: node, exported };
    const flags = kind === "get" ? Flag.getter : 0;
    return this.defineFunction(site, value, { kind: "method", bindAs: false, flags }, { receiver: record }).expression;
  }
}
