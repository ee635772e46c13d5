// Reads what gives names: assignments, functions and classes.
import { type ExpressionId, Flag, Op, UNKNOWN, Use } from "../code.ts";
import type { NewDefinition, ScopeDraft, SymbolDraft } from "../reading/drafts.ts";
import { arityOf, variableKind } from "../reading/kinds.ts";
import { uncomment } from "../reading/text.ts";
import { ExpressionReader } from "./expressions.ts";
import { Token } from "./tokens.ts";
import { ASSIGNED } from "./typing.ts";

interface Assigned {
  definition: NewDefinition;
  value: ExpressionId;
  isDeclared: boolean;
}

/** The body of a module or class. Some of its names are settled only at its end. */
interface Body {
  scope: ScopeDraft;
  fields: Assigned[];
  overloads: Map<string, { definition: NewDefinition; signatures: ExpressionId[] }>;
}

export interface Decorators {
  firstLine: number;
  names: string[];
  values: ExpressionId[];
}

const isPublic = (name: string) => !name.startsWith("_") || name.endsWith("__");

export abstract class DefinitionReader extends ExpressionReader {
  /** The tokens of the assignment that is being read, if one is. */
  protected assignment: [first: number, end: number] | undefined;
  /** Names that the current function declares `global` or `nonlocal`. */
  protected outerNames: Set<string> | undefined;
  private body: Body = { scope: this.builder.fileScope, fields: [], overloads: new Map() };
  private receiverName = "";

  protected abstract block(indent: number): void;

  protected assignName(name: string, value: ExpressionId, isDeclared = false): void {
    const { builder } = this;
    const { scope } = builder;
    if (!scope.kept) {
      if (this.outerNames?.has(name)) {
        if (!builder.assign(name, value)) builder.fileScope.variables?.get(name)?.inferred.push(value);
      } else if (isDeclared || !scope.locals?.has(name)) builder.declare(name, value, isDeclared);
      else this.reassign(name, value);
    } else if (this.assignment) this.defineVariable({ definition: this.variable(name, scope), value, isDeclared });
    else builder.bind(name, value);
  }

  private reassign(name: string, value: ExpressionId): void {
    const { builder } = this;
    const declared = builder.scope.locals?.get(name)?.declared;
    builder.assign(name, value);
    if (declared && value) builder.narrow(name, builder.operator(ASSIGNED, builder.tuple([value, declared])));
  }

  private variable(name: string, scope: ScopeDraft): NewDefinition {
    const [first, end] = this.assignment ?? [this.at, this.at + 1];
    const { text, starts, lines } = this.tokens;
    const start = starts[first] as number;
    const line = this.line();
    const kind = variableKind(scope.kept?.kind === "type", name === name.toUpperCase());
    const signature = text.slice(start, Math.min(starts[end] as number, start + 160)).split("\n", 1)[0] as string;
    const [commentLines, doc] = this.commentAbove(first);
    const firstLine = (lines[first] as number) - commentLines;
    return { name, kind, line, firstLine, lastLine: lines[end], signature, doc, scope, exported: isPublic(name) };
  }

  private defineVariable({ definition, value, isDeclared }: Assigned): void {
    const symbol = this.builder.defineOnce(definition);
    if (isDeclared) symbol.code.value ??= value;
    else if (value) symbol.inferred.push(value);
  }

  /** The comment lines directly above the statement that starts at a token. */
  private commentAbove(first: number): [count: number, text: string | undefined] {
    const { text, starts, lines, kinds } = this.tokens;
    if (kinds[first - 1] !== Token.newline || (lines[first] as number) - (lines[first - 1] as number) < 2)
      return [0, undefined];
    const gap = text.slice(starts[first - 1], starts[first]);
    if (!gap.includes("#")) return [0, undefined];
    const above = gap.split("\n").slice(1, -1);
    const comment = above.slice(above.findLastIndex((line) => !line.includes("#")) + 1);
    return [comment.length, uncomment(comment.join("\n"))];
  }

  protected assignTargets(end: number, value: ExpressionId, isDeclared = false): void {
    if (this.find(Token.comma, this.at, end) >= end) {
      this.assignTarget(end, value, isDeclared);
      return;
    }
    for (let position = 0; this.at < end; position++) {
      const itemEnd = Math.min(this.find(Token.comma), end);
      const isRest = this.take(Token.star);
      this.assignTarget(itemEnd, isRest ? UNKNOWN : this.builder.operator(String(position), value), false);
      // The targets after `*rest` count from the end.
      if (isRest) position = -1 - this.countItems(itemEnd, end);
      this.at = itemEnd + 1;
    }
  }

  private countItems(from: number, end: number): number {
    let count = 0;
    for (let at = from; at < end - 1; at = this.find(Token.comma, at + 1)) count++;
    return count;
  }

  private assignTarget(end: number, value: ExpressionId, isDeclared: boolean): void {
    const kind = this.kind();
    const length = end - this.at;
    if (length === 1 && kind === Token.name) this.assignName(this.word(), value, isDeclared);
    else if ((kind === Token.paren || kind === Token.bracket) && this.after(this.at) === end) {
      this.at++;
      this.assignTargets(end - 1, value);
    } else if (length > 0) {
      if (length === 3 && this.kind(1) === Token.dot && this.receiverName && this.word() === this.receiverName) {
        this.body.fields.push({ definition: this.variable(this.word(2), this.body.scope), value, isDeclared });
      }
      this.builder.store(this.builder.reference(this.postfix(end), this.line(-1)), value);
    }
  }

  protected parameters(end: number, isMethod: boolean, receiver = UNKNOWN): void {
    const { builder } = this;
    const isLambda = this.tokens.kinds[end] !== Token.close;
    for (let isFirst = true; this.at < end; isFirst = false) {
      const stars = this.take(Token.star) ? this.stringText(this.at - 1).length : 0;
      const name = this.word();
      if (this.take(Token.name)) {
        const value = !isLambda && this.take(Token.colon) ? builder.instance(this.type()) : UNKNOWN;
        const hasDefault = this.take(Token.equals);
        if (hasDefault) this.expression();
        if (isMethod && isFirst && !stars) {
          builder.declare(name, receiver, true);
          this.receiverName = name;
          if (value) this.bindSelfType();
        } else if (stars === 2) {
          builder.parameter(`**${name}`, UNKNOWN, "variadic");
          builder.declare(name, builder.literal("dict", UNKNOWN, value), true);
        } else builder.parameter(name, value, arityOf(stars > 0, hasDefault));
      }
      this.at = Math.min(this.find(Token.comma) + 1, end);
    }
  }

  /** In `def copy(self: T) -> T` and `def make(cls: type[T]) -> T`, T is the receiver's own type. */
  private bindSelfType(): void {
    const { builder } = this;
    const at = this.kind(-1) === Token.close ? -2 : -1;
    const isWrapped = at === -2 && /^[tT]ype$/.test(this.word(-4));
    const name = isWrapped || this.kind(-2) === Token.colon ? this.word(at) : "";
    if (name && name !== builder.typeScope()?.symbol?.definition?.name)
      builder.bind(name, builder.typeOf(builder.self()));
  }

  protected typeParameters(): void {
    if (this.kind() !== Token.bracket) return;
    this.bracketed(() => {
      this.take(Token.star);
      const { code } = this.builder.typeParameter(this.word());
      this.at++;
      if (this.take(Token.colon)) code.value = this.builder.instance(this.type());
      if (this.take(Token.equals)) code.fallback = this.type();
    });
  }

  /** The cursor is on `def` or `class`; `first` is the statement's first token. */
  private heading(first: number, kind: NewDefinition["kind"], decorators: Decorators | undefined): NewDefinition {
    const start = this.kind(-1) === Token.async ? this.at - 1 : this.at;
    const name = this.word(1);
    const line = this.line(1);
    const colon = this.find(Token.colon);
    const [commentLines, comment] = this.commentAbove(first);
    const { symbol } = this.builder.scope;
    this.at += 2;
    return {
      name,
      kind,
      line,
      firstLine: (decorators?.firstLine ?? line) - commentLines,
      signature: this.source(start, colon),
      doc: this.docstring(colon + 1) ?? comment,
      exported: isPublic(name) && (!symbol || (symbol.kind === "class" && symbol.definition?.exported)),
    };
  }

  protected docstring(from: number): string | undefined {
    const { kinds } = this.tokens;
    const at = kinds[from] === Token.newline ? from + 1 : from;
    return kinds[at] === Token.string && kinds[at + 1] === Token.newline ? this.stringText(at) : undefined;
  }

  protected function(first: number, indent: number, decorators?: Decorators): void {
    const { builder, receiverName, outerNames } = this;
    const isMethod = builder.scope.kept?.kind === "type";
    const methodKind = this.word(1) === "__init__" ? "constructor" : "method";
    const definition = this.heading(first, isMethod ? methodKind : "function", decorators);
    const { name } = definition;
    const names = decorators?.names ?? [];
    const isStatic = names.includes("staticmethod");
    const takesClass = names.includes("classmethod") || name === "__new__" || name === "__init_subclass__";
    if (isMethod && names.some((decorator) => /property$/i.test(decorator))) definition.flags = Flag.getter;
    if (names.includes("setter") || names.includes("deleter")) definition.bindAs = false;
    const symbol = names.includes("overload") ? this.overload(definition) : builder.define(definition);
    const overloads = symbol.definition && builder.scope === this.body.scope && this.body.overloads.get(name);
    if (overloads) {
      symbol.code.signatures = overloads.signatures;
      this.body.overloads.delete(name);
    }
    const self = isMethod ? builder.self() : UNKNOWN;
    const receiver = takesClass ? builder.typeOf(self) : self;
    this.outerNames = undefined;
    if (isMethod) this.receiverName = "";
    builder.open(symbol);
    this.decorate(symbol, decorators);
    this.typeParameters();
    if (this.kind() === Token.paren) {
      this.parameters(this.after(this.at++) - 1, isMethod && !isStatic, receiver);
      this.at++;
    }
    if (this.take(Token.arrow)) symbol.code.value = builder.instance(this.type());
    this.block(indent);
    this.end(symbol);
    [this.receiverName, this.outerNames] = [receiverName, outerNames];
  }

  private overload(definition: NewDefinition): SymbolDraft {
    const symbol = this.builder.anonymous("function", definition.line);
    const group = this.body.overloads.get(definition.name) ?? { definition, signatures: [] };
    group.signatures.push(symbol.expression);
    if (this.builder.scope === this.body.scope) this.body.overloads.set(definition.name, group);
    return symbol;
  }

  /** The calls of decorators are read before the definition exists, but they are its own. */
  private decorate(symbol: SymbolDraft, decorators: Decorators | undefined): void {
    if (!decorators) return;
    symbol.code.decorators = decorators.values;
    const { uses } = this.builder;
    for (
      let at = uses.length - 4;
      symbol.definition && at >= 0 && (uses[at + 3] as number) >= decorators.firstLine;
      at -= 4
    ) {
      uses[at + 2] = symbol.index;
    }
  }

  protected class(first: number, indent: number, decorators?: Decorators): void {
    const { builder, body, receiverName } = this;
    const symbol = builder.define(this.heading(first, "class", decorators));
    builder.open(symbol);
    this.decorate(symbol, decorators);
    this.typeParameters();
    if (this.kind() === Token.paren) this.bracketed(() => this.base(symbol));
    builder.openMembers();
    this.body = { scope: builder.scope, fields: [], overloads: new Map() };
    this.receiverName = "";
    this.block(indent);
    this.endBody();
    [this.body, this.receiverName] = [body, receiverName];
    builder.close();
    this.end(symbol);
  }

  private base({ code }: SymbolDraft): void {
    const { builder } = this;
    if (this.kind(1) === Token.equals) {
      this.at += 2;
      this.expression();
      return;
    }
    const line = this.line();
    const base = this.type();
    const applied = builder.at(base);
    const named = applied[0] === Op.index ? builder.at(applied[1]) : applied;
    const isMarker = /^(Generic|Protocol|object|ABC)$/.test(String(named[1]));
    if (applied[0] === Op.index) {
      const lists = [code.typeParameters ?? [], applied.slice(2)];
      code.typeParameters = (isMarker ? lists.reverse() : lists).flat();
    }
    if (!isMarker) builder.inherit(base, line, Use.extends);
  }

  protected endBody(): void {
    const { scope, fields, overloads } = this.body;
    for (const { definition, signatures } of overloads.values())
      this.builder.define(definition).code.signatures = signatures;
    const bound = new Set(fields.length > 0 ? scope.kept?.names : []);
    for (const field of fields) {
      const { name } = field.definition;
      if (!bound.has(name) || scope.variables?.has(name)) this.defineVariable(field);
    }
  }

  private end(symbol: SymbolDraft): void {
    if (symbol.definition) symbol.definition.lastLine = this.line(-1);
    this.builder.close();
  }
}
