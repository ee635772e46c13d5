// Turns a builder's drafts into facts: settles the remaining locals, drops what nothing uses and merges repeats.
import {
  type Code,
  type CodeSymbol,
  type Expression,
  type ExpressionId,
  Op,
  operandRange,
  type Scope,
  UNKNOWN,
  Use,
} from "../code.ts";
import type { Definition, FileFacts } from "../facts.ts";
import type { Builder } from "./builder.ts";
import type { Local, ScopeDraft, SymbolDraft } from "./drafts.ts";
import { findLocal, keptAround } from "./scopes.ts";

const DEEPEST = 500;
const LONGEST_STRING = 200;

export function finish(builder: Builder): FileFacts {
  const defined = builder.symbols.filter((symbol) => symbol.definition);
  defined.sort((first, second) => (first.definition as Definition).line - (second.definition as Definition).line);
  defined.forEach((symbol, index) => {
    symbol.code.definition = index;
  });
  const facts: FileFacts = { definitions: defined.map((symbol) => symbol.definition as Definition) };
  if (builder.doc) facts.doc = builder.doc;
  if (builder.package) facts.package = builder.package;
  if (builder.problem) facts.problem = builder.problem;
  if (builder.manifest) facts.manifest = builder.manifest;
  if (builder.expressions.length > 1 || builder.scopes.length > 1) facts.code = new Copier(builder).code();
  return facts;
}

class Copier {
  private readonly expressions: Expression[] = [[Op.unknown]];
  private readonly copies: Int32Array;
  private readonly scopeIndexes: Map<ScopeDraft, number>;
  private readonly localValues = new Map<Local, ExpressionId>();
  private readonly textIds = new Map<string, number>();
  private readonly known = new Map<number, ExpressionId>();

  constructor(private readonly builder: Builder) {
    this.copies = new Int32Array(builder.expressions.length).fill(-1);
    this.scopeIndexes = new Map(builder.scopes.filter((scope) => scope.kept).map((scope, index) => [scope, index]));
  }

  code(): Code {
    const { builder } = this;
    for (const { code, inferred } of builder.symbols) {
      if (!code.value || builder.at(code.value)[0] !== Op.instance || builder.at(code.value).length !== 2) continue;
      if (builder.isString(code.value) || (inferred.length === 1 && builder.spellsList(inferred[0] ?? UNKNOWN)))
        code.value = builder.spelled(code.value, builder.union(inferred), true);
    }
    const uses = this.uses();
    const symbols = builder.symbols.map((symbol) => this.symbol(symbol));
    const scopes = [...this.scopeIndexes.keys()].map((scope) => this.scope(scope));
    const code: Code = { expressions: this.expressions, symbols, scopes, uses };
    if (builder.exports) code.exports = this.scopeIndexes.get(builder.exports);
    if (builder.marks.length > 0) code.marks = builder.marks;
    if (builder.isGenerated) code.isGenerated = true;
    return code;
  }

  private uses(): number[] {
    const { uses: drafts, symbols } = this.builder;
    const uses: number[] = [];
    for (let at = 0; at < drafts.length; at += 4) {
      const use = drafts[at] as Use;
      const id = this.copy(drafts[at + 1] as ExpressionId, 0);
      const symbol = drafts[at + 2] as number;
      const from = symbol < 0 ? -1 : (symbols[symbol]?.code.definition as number);
      if (!id || (use === Use.references && !this.mayNameDefinition(id))) continue;
      uses.push(use, id, from, drafts[at + 3] as number);
    }
    return uses;
  }

  private mayNameDefinition(id: ExpressionId): boolean {
    const expression = this.expressions[id] as Expression;
    if (expression[0] === Op.symbol) return this.builder.symbols[expression[1]]?.definition !== undefined;
    if (expression[0] === Op.provided) return true;
    if (expression[0] === Op.select) return this.mayNameDefinition(expression[1]);
    return expression[0] === Op.name || (expression[0] === Op.member && expression[2] !== UNKNOWN);
  }

  private symbol({ code, inferred }: SymbolDraft): CodeSymbol {
    const value = code.value === undefined ? this.union(inferred, 0) : this.copy(code.value, 0);
    if (value || code.value !== undefined) code.value = value;
    if (code.fallback) code.fallback = this.copy(code.fallback, 0);
    if (code.context) code.context = this.copy(code.context, 0);
    if (code.body !== undefined) code.body = this.keptIndex(code.body);
    if (code.parameters) code.parameters = this.copyAll(code.parameters);
    if (code.typeParameters) code.typeParameters = this.copyAll(code.typeParameters);
    if (code.signatures) code.signatures = this.copyAll(code.signatures);
    if (code.bases) code.bases = this.copyAll(code.bases);
    if (code.forwards) code.forwards = code.forwards.map((part, at) => (at % 3 === 2 ? part : this.copy(part, 0)));
    if (code.decorators) code.decorators = this.copyAll(code.decorators);
    return code;
  }

  private scope(draft: ScopeDraft): Scope {
    const scope = draft.kept as Scope;
    if (draft.parent) scope.parent = this.visibleScope(draft.parent, true);
    if (scope.target) scope.target = this.copy(scope.target, 0);
    for (const list of ["values", "bases", "wildcards", "reexports"] as const) {
      if (scope[list]) scope[list] = this.copyAll(scope[list]);
    }
    return scope;
  }

  private keptIndex(draftIndex: number): number {
    return this.scopeIndexes.get(this.builder.scopes[draftIndex] as ScopeDraft) as number;
  }

  /** Without an implicit `this`, a type's members are visible only in its body itself. */
  private visibleScope(from: ScopeDraft, nested: boolean): number {
    const skipsTypes = !this.builder.language.implicitThis && (nested || !from.kept);
    return this.scopeIndexes.get(keptAround(from, skipsTypes)) as number;
  }

  private copyAll(ids: ExpressionId[]): ExpressionId[] {
    return ids.map((id) => this.copy(id, 0));
  }

  private copy(id: ExpressionId, depth: number): ExpressionId {
    const copied = this.copies[id] as number;
    if (copied >= 0) return copied;
    if (depth > DEEPEST) return UNKNOWN;
    // A value that is made from itself adds nothing to itself.
    this.copies[id] = UNKNOWN;
    const draft = this.builder.at(id);
    if (draft[0] === Op.string && draft[1].length > LONGEST_STRING && !this.builder.wantedStrings.has(id))
      draft[1] = "";
    const copy = this.rewrite(draft, depth + 1);
    this.copies[id] = copy;
    return copy;
  }

  private rewrite(expression: Expression, depth: number): ExpressionId {
    switch (expression[0]) {
      case Op.unknown:
        return UNKNOWN;
      case Op.name: {
        const scope = this.builder.scopes[expression[2]] as ScopeDraft;
        const local = findLocal(scope, expression[1], expression[3]);
        if (local) return this.localValue(local, depth);
        expression[2] = this.visibleScope(scope, false);
        return this.shared(expression, this.textId(expression[1]), expression[2] * 8 + expression[3]);
      }
      case Op.member:
        expression[2] = this.copy(expression[2], depth);
        return this.shared(expression, this.textId(expression[1]), expression[2] * 8 + expression[3]);
      case Op.operator:
      case Op.named:
        if (expression.length > 3) return this.unshared(expression, depth);
        expression[2] = this.copy(expression[2], depth);
        return this.shared(expression, this.textId(expression[1]), expression[2]);
      case Op.module:
      case Op.builtin:
      case Op.string:
        return this.shared(expression, this.textId(expression[1]), 0);
      case Op.instance:
      case Op.typeOf:
        if (expression.length > 2) return this.unshared(expression, depth);
        expression[1] = this.copy(expression[1], depth);
        if (expression[1] && this.builder.keepsValuesApart) return this.expressions.push(expression) - 1;
        return expression[1] && this.shared(expression, 0, expression[1]);
      case Op.self:
      case Op.super:
        expression[1] = this.keptIndex(expression[1]);
        return this.shared(expression, 0, expression[1]);
      case Op.union:
        return this.union(expression.slice(1), depth);
      case Op.select: {
        const parts = expression.slice(1).map((id) => this.copy(id, depth));
        const copy = [Op.select, ...parts] as Expression;
        return this.shared(copy, this.textId(parts.slice(1).join()), parts[0] as number);
      }
      default:
        return this.unshared(expression, depth);
    }
  }

  private unshared(expression: Expression, depth: number): ExpressionId {
    const operands = expression as number[];
    const [first, end] = operandRange(expression);
    for (let at = first; at < end; at++) operands[at] = this.copy(operands[at] as number, depth);
    return this.expressions.push(expression) - 1;
  }

  private localValue(local: Local, depth: number): ExpressionId {
    let id = this.localValues.get(local);
    if (id === undefined) {
      this.localValues.set(local, UNKNOWN);
      const assigned = local.assignments.filter(({ narrows }) => !narrows).map(({ value }) => value);
      id = this.union(local.declared === undefined ? assigned : [local.declared], depth);
      this.localValues.set(local, id);
    }
    return id;
  }

  private union(ids: ExpressionId[], depth: number): ExpressionId {
    if (ids.length < 2) return this.copy(ids[0] ?? UNKNOWN, depth);
    const known = [...new Set(ids.slice(0, 64).map((id) => this.copy(id, depth)))].filter(Boolean);
    return known.length > 1 ? this.expressions.push([Op.union, ...known]) - 1 : (known[0] ?? UNKNOWN);
  }

  private textId(text: string): number {
    let id = this.textIds.get(text);
    if (id === undefined) {
      id = this.textIds.size;
      this.textIds.set(text, id);
    }
    return id;
  }

  /** One copy serves all expressions with the same operator, text and operand. */
  private shared(expression: Expression, textId: number, operand: number): ExpressionId {
    const key = (operand * this.copies.length + textId) * 32 + expression[0];
    let id = this.known.get(key);
    if (id === undefined) {
      id = this.expressions.push(expression) - 1;
      this.known.set(key, id);
    }
    return id;
  }
}
