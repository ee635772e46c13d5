// Reads Python's statements in one pass. It builds no tree, which makes it many times quicker than a general parser.
import { type ExpressionId, Op, type Scope, UNKNOWN, Use } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import { firstParagraph } from "../reading/text.ts";
import { type Decorators, DefinitionReader } from "./definitions.ts";
import type { TypeTest } from "./expressions.ts";
import { Token, Tokens } from "./tokens.ts";
import { classesIn } from "./typing.ts";

export function readPython(builder: Builder, text: string, fileName: string): void {
  const tokens = new Tokens(text);
  new StatementReader(tokens, builder).module(fileName.startsWith("__init__."));
  if (tokens.errorLine) builder.problem = `Syntax error near line ${tokens.errorLine}`;
}

class StatementReader extends DefinitionReader {
  private isPackage = false;

  module(isPackage: boolean): void {
    this.isPackage = isPackage;
    const doc = this.docstring(0);
    if (doc) this.builder.doc = firstParagraph(doc);
    this.at = 1;
    this.statements(-1);
    this.endBody();
  }

  /** Of the line that starts at the cursor. */
  private indent(): number {
    return this.kind() === Token.end ? -1 : (this.tokens.links[this.at - 1] as number);
  }

  private statements(outerIndent: number): void {
    while (this.indent() > outerIndent) this.statement(this.indent());
  }

  protected block(indent: number): void {
    if (!this.take(Token.colon)) {
      this.fail();
      this.at = this.find(Token.newline);
    }
    if (this.take(Token.newline)) this.statements(indent);
    else this.simpleStatements();
  }

  /** A block that may not run. Tells whether it ends in a jump. */
  private branch(indent: number, choice?: object, tests: TypeTest[] = []): boolean {
    this.builder.branches.open(choice);
    this.applyTests(tests, true);
    this.block(indent);
    return this.builder.branches.close();
  }

  private statement(indent: number): void {
    const first = this.at;
    const decorators = this.kind() === Token.at ? this.decorators() : undefined;
    this.take(Token.async);
    const kind = this.kind();
    if (kind === Token.def && this.word(1)) this.function(first, indent, decorators);
    else if (kind === Token.class && this.word(1)) this.class(first, indent, decorators);
    else if (kind === Token.name && this.opensSoftBlock()) this.matchOrCase(indent);
    else if (kind >= Token.if && kind <= Token.with) {
      this.at++;
      this.compound(kind, indent);
    } else this.simpleStatements();
  }

  private compound(kind: Token, indent: number): void {
    if (kind === Token.if) {
      this.conditional(indent);
      return;
    }
    if (kind === Token.for) this.loopHeader(() => this.expressions());
    else if (kind === Token.with) this.contexts();
    else if (kind === Token.except) this.handler();
    const tests = kind === Token.while ? this.condition() : [];
    if (kind === Token.with || kind === Token.try || kind === Token.finally) this.block(indent);
    else this.branch(indent, undefined, tests);
  }

  private condition(): TypeTest[] {
    this.tests = [];
    this.expression();
    return this.tests.splice(0);
  }

  private conditional(indent: number): void {
    const choice = {};
    const failed: TypeTest[] = [];
    const follows = (kind: Token) => this.indent() === indent && this.take(kind);
    let isGuard = true;
    do {
      const tests = this.condition();
      const exits = this.branch(indent, choice, [...failed, ...tests]);
      const opposite = tests.map((test) => ({ ...test, when: !test.when }));
      failed.push(...opposite);
      isGuard &&= exits;
      if (isGuard) this.applyTests(opposite, true);
    } while (follows(Token.elif));
    if (follows(Token.else)) this.branch(indent, choice, failed);
  }

  private contexts(): void {
    const item = () => {
      const context = this.expression();
      if (!this.take(Token.as)) return;
      const end = Math.min(this.find(Token.comma), this.find(Token.colon));
      this.assignTargets(end, this.builder.operator("enter", context));
      this.at = end;
    };
    if (this.kind() === Token.paren && this.tokens.kinds[this.after(this.at)] === Token.colon) this.bracketed(item);
    else for (item(); this.take(Token.comma); ) item();
  }

  private handler(): void {
    this.take(Token.star);
    const types = this.startsExpression() ? this.expressions() : UNKNOWN;
    if (!this.take(Token.as)) return;
    this.assignName(this.word(), classesIn(this.builder, types));
    this.take(Token.name);
  }

  /** `match` and `case` are keywords only where they open a block. */
  private opensSoftBlock(): boolean {
    if ((this.word() !== "match" && this.word() !== "case") || this.kind(1) === Token.colon) return false;
    const colon = this.find(Token.colon);
    return this.tokens.kinds[colon] === Token.colon && this.find(Token.equals) > colon && this.kind(1) !== Token.dot;
  }

  private matchOrCase(indent: number): void {
    const isCase = this.word() === "case";
    const end = Math.min(this.find(Token.colon, ++this.at), isCase ? this.find(Token.if) : Number.POSITIVE_INFINITY);
    if (!isCase) this.expressions();
    for (let matched = UNKNOWN; isCase && this.at < end; this.at++) {
      if (this.kind() !== Token.name || this.kind(1) === Token.equals) continue;
      if (this.kind(1) === Token.dot || this.kind(1) === Token.paren) {
        let last = this.at;
        while (this.tokens.kinds[last + 1] === Token.dot) last += 2;
        matched = this.builder.reference(this.postfix(last + 1), this.line());
        this.at = last;
      } else this.assignName(this.word(), this.kind(-1) === Token.as ? this.builder.instance(matched) : UNKNOWN);
    }
    this.branch(indent, undefined, this.take(Token.if) ? this.condition() : []);
  }

  private decorators(): Decorators {
    const decorators: Decorators = { firstLine: this.line(), names: [], values: [] };
    while (this.take(Token.at)) {
      const end = this.find(Token.newline);
      const paren = this.find(Token.paren);
      const isBare = paren === end && this.kind() === Token.name;
      const value = isBare ? this.postfix(end) : this.expression();
      if (isBare) this.builder.call(value, [], this.line(-1));
      decorators.names.push(this.tokens.words[paren - 1] ?? "");
      decorators.values.push(value);
      this.at = end;
      this.take(Token.newline);
    }
    return decorators;
  }

  private simpleStatements(): void {
    do if (this.kind() > Token.newline) this.simpleStatement();
    while (this.take(Token.semicolon));
    if (this.kind() > Token.newline) this.fail();
    while (this.kind() > Token.newline) this.at++;
    this.take(Token.newline);
  }

  private simpleStatement(): void {
    const { builder } = this;
    const kind = this.kind();
    const isLazy = this.word() === "lazy" && [Token.import, Token.from].includes(this.kind(1));
    if (isLazy) this.at++;
    if (isLazy || kind === Token.import || kind === Token.from) this.import();
    else if (this.take(Token.return) || this.take(Token.raise) || this.take(Token.jump)) {
      const value = this.startsExpression() ? this.expressions() : UNKNOWN;
      if (kind === Token.return) builder.returns(value);
      if (this.take(Token.from)) this.expression();
      if (kind !== Token.jump) builder.branches.exit(builder.scope);
    } else if (this.take(Token.assert)) {
      this.applyTests(this.condition(), true);
      if (this.take(Token.comma)) this.expression();
    } else if (kind === Token.global) {
      this.outerNames ??= new Set();
      for (this.at++; this.take(Token.name); this.take(Token.comma)) this.outerNames.add(this.word(-1));
    } else if (this.take(Token.del)) this.expressions();
    else if (this.word() === "type" && this.kind(1) === Token.name) this.alias();
    else if (!this.take(Token.pass)) this.assignmentOrExpression();
  }

  private alias(): void {
    const { builder } = this;
    const name = this.word(1);
    const end = this.find(Token.semicolon);
    const place = { line: this.line(), lastLine: this.tokens.lines[end], signature: this.source(this.at, end) };
    const symbol = builder.define({ name, kind: "type", exported: !name.startsWith("_"), ...place });
    this.at += 2;
    builder.open(symbol);
    this.typeParameters();
    if (this.take(Token.equals)) symbol.code.value = builder.instance(this.type());
    builder.close();
  }

  private assignmentOrExpression(): void {
    const { builder } = this;
    const { kinds } = this.tokens;
    const first = this.at;
    const ends = this.targetEnds();
    const [firstEnd] = ends;
    if (firstEnd === undefined) {
      if (kinds[first] === Token.string && kinds[first + 1] === Token.newline) this.at++;
      else this.expressions();
      return;
    }
    const firstUse = builder.uses.length;
    const isAnnotated = kinds[firstEnd] === Token.colon;
    this.at = (isAnnotated ? firstEnd : (ends.at(-1) as number)) + 1;
    const { value, isDeclared } = isAnnotated
      ? this.annotatedValue()
      : { value: this.expressions(), isDeclared: false };
    if (isAnnotated) ends.length = 1;
    const end = this.at;
    if (this.tokens.words[first] === "__all__") this.offer(value, kinds[firstEnd] === Token.update);
    this.assignment = [first, end];
    this.at = first;
    for (const targetEnd of ends) {
      if (kinds[targetEnd] === Token.update) this.postfix();
      else this.assignTargets(targetEnd, value, isDeclared);
      this.at = targetEnd + 1;
    }
    this.assignment = undefined;
    this.at = end;
    // What the value of a module's or class's variable uses, the variable uses.
    const variable = firstEnd === first + 1 && builder.scope.variables?.get(this.tokens.words[first] as string);
    for (let at = firstUse; variable && at < builder.uses.length; at += 4) builder.uses[at + 2] = variable.index;
  }

  /** The token after each target of this statement: both `=` of `a = b = 1`, or the `:` of `a: int`. */
  private targetEnds(): number[] {
    const ends: number[] = [];
    for (let at = this.at; ; at = this.after(at)) {
      const kind = this.tokens.kinds[at] as Token;
      if (kind <= Token.newline || kind === Token.semicolon || kind === Token.lambda) return ends;
      if (kind === Token.equals || kind === Token.update || (kind === Token.colon && ends.length === 0)) ends.push(at);
    }
  }

  /** Reads `Cart = load()` after a colon. A bare `Final`, `ClassVar` or `TypeAlias` declares no type. */
  private annotatedValue(): { value: ExpressionId; isDeclared: boolean } {
    const { builder } = this;
    const declared = builder.instance(this.type());
    const form = this.word(-1);
    let given = UNKNOWN;
    if (this.take(Token.equals)) given = form === "TypeAlias" ? this.type() : this.expressions();
    const isDeclared = form !== "TypeAlias" && form !== "Final" && form !== "ClassVar";
    if (isDeclared) builder.expect(given, declared);
    return { value: builder.declaredOrInitial(isDeclared ? declared : given, given), isDeclared };
  }

  /** `__all__`, when it is one plain list. */
  private offer(value: ExpressionId, isAddition: boolean): void {
    const { builder } = this;
    const list = builder.at(value);
    const items = list[0] === Op.tuple ? list.slice(1).map((id) => builder.at(id)) : [];
    const names = items.flatMap((item) => (item[0] === Op.string ? [item[1]] : []));
    const isWhole = !isAddition && names.length > 0 && names.length === items.length && names.length < 64;
    const isChanged = /__all__\.(append|extend)/.test(this.tokens.text);
    (builder.fileScope.kept as Scope).offered = isWhole && !isChanged ? names : undefined;
  }

  private dottedName(): string {
    let name = "";
    while (this.kind() === Token.dot || this.kind() === Token.name) name += this.stringText(this.at++);
    return name;
  }

  private import(): void {
    const { builder } = this;
    const from = this.take(Token.from) ? this.dottedName() : undefined;
    const source = from === undefined ? UNKNOWN : builder.module(from);
    const item = () => {
      const line = this.line();
      const name = this.dottedName();
      if (!name) return;
      // A package that imports its own submodule must not look the name up in itself.
      const isOwn = from === "." && this.isPackage && !builder.scope.symbol;
      const value = source && !isOwn ? builder.member(source, name) : builder.module(`${from ?? ""}${name}`);
      builder.use(Use.imports, value, line);
      const root = name.split(".", 1)[0] as string;
      if (this.take(Token.as) && this.take(Token.name)) this.assignName(this.word(-1), value);
      else this.assignName(root, root === name ? value : builder.module(root));
    };
    if (!this.take(Token.import)) return;
    if (this.take(Token.star)) {
      builder.wildcard(source, true);
      builder.use(Use.imports, source, this.line(-1));
    } else if (this.kind() === Token.paren) this.bracketed(item);
    else for (item(); this.take(Token.comma); ) item();
  }
}
