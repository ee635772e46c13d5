// Reads Python's expressions straight into the builder. Operators need no precedence, since none is evaluated.
import { type ExpressionId, Meaning, Op, UNKNOWN } from "../code.ts";
import { Cursor } from "./cursor.ts";
import { Token, Tokens } from "./tokens.ts";
import { applyType, classesIn, isTypeForm } from "./typing.ts";

/** What `isinstance` says of a local when the condition around it comes out as `when`. */
export interface TypeTest {
  name: string;
  value: ExpressionId;
  when: boolean;
}

const MOST_TEXTS = 64;

const isBinary = (kind: Token) => (kind >= Token.star && kind <= Token.operator) || kind === Token.in;

export abstract class ExpressionReader extends Cursor {
  protected tests: TypeTest[] = [];
  /** In an annotation, a string is a type. */
  private inType = false;
  private readonly primitives = new Map<string, ExpressionId>();

  protected abstract assignName(name: string, value: ExpressionId): void;
  protected abstract parameters(end: number, isMethod: boolean): void;
  protected abstract assignTargets(end: number, value: ExpressionId): void;

  protected type(): ExpressionId {
    const outer = this.inType;
    this.inType = true;
    const type = this.expression();
    this.inType = outer;
    return type;
  }

  /** One expression, or several as a tuple. */
  protected expressions(): ExpressionId {
    const first = this.expression();
    if (this.kind() !== Token.comma) return first;
    const items = [first];
    while (this.take(Token.comma) && this.startsExpression()) items.push(this.expression());
    return this.builder.tuple(items);
  }

  protected startsExpression(): boolean {
    const kind = this.kind();
    return (
      kind > Token.newline &&
      (kind < Token.close || kind === Token.dot || kind > Token.update) &&
      kind !== Token.from &&
      kind !== Token.in
    );
  }

  protected expression(): ExpressionId {
    const { builder } = this;
    if (this.kind() === Token.lambda) return this.lambda();
    if (this.take(Token.yield)) {
      const delegates = this.take(Token.from);
      const value = this.startsExpression() ? this.expressions() : UNKNOWN;
      builder.returns(builder.literal("Generator", delegates ? builder.operator("element", value) : value));
      return UNKNOWN;
    }
    if (this.kind(1) === Token.walrus) {
      const name = this.word();
      this.at += 2;
      const value = this.expression();
      this.assignName(name, value);
      return value;
    }
    const mark = this.tests.length;
    const value = this.logic();
    if (!this.take(Token.if)) return value;
    this.logic();
    this.tests.length = mark;
    return builder.union([value, this.take(Token.else) ? this.expression() : UNKNOWN]);
  }

  protected applyTests(tests: TypeTest[], outcome: boolean): void {
    for (const { name, value, when } of tests) if (when === outcome) this.builder.narrow(name, value);
  }

  private logic(): ExpressionId {
    const mark = this.tests.length;
    const first = this.negation();
    if (this.kind() !== Token.and && this.kind() !== Token.or) return first;
    const values = [first];
    const outcomes = new Set<boolean>();
    this.builder.branches.open();
    for (let applied = mark; this.kind() === Token.and || this.kind() === Token.or; ) {
      const isAnd = this.tokens.kinds[this.at++] === Token.and;
      outcomes.add(isAnd);
      if (outcomes.size === 1) this.applyTests(this.tests.slice(applied), isAnd);
      applied = this.tests.length;
      if (isAnd) values.pop();
      values.push(this.negation());
    }
    this.builder.branches.close();
    this.tests.push(...this.tests.splice(mark).filter(({ when }) => !outcomes.has(!when)));
    return this.builder.union(values);
  }

  private negation(): ExpressionId {
    if (!this.take(Token.not)) return this.binary();
    const mark = this.tests.length;
    this.negation();
    for (const test of this.tests.slice(mark)) test.when = !test.when;
    return UNKNOWN;
  }

  private binary(): ExpressionId {
    const first = this.unary();
    const operator = this.kind();
    if (!isBinary(operator) && operator !== Token.not) return first;
    const isFormat = this.tokens.text[this.tokens.starts[this.at] as number] === "%";
    const operands = [first];
    let isUniform = true;
    while (isBinary(this.kind()) || this.kind() === Token.not) {
      isUniform &&= this.kind() === operator;
      this.at++;
      if (!this.take(Token.not)) this.take(Token.in);
      operands.push(this.unary());
    }
    const { builder } = this;
    const isText = (id: ExpressionId) => builder.at(id)[0] === Op.string || builder.at(id)[0] === Op.template;
    if (!isUniform) return UNKNOWN;
    if (operator === Token.bar) return builder.union(operands);
    if (operator === Token.plus) return operands.some(isText) ? builder.template(operands) : builder.sum(operands);
    return isFormat && isText(first) ? first : UNKNOWN;
  }

  private unary(): ExpressionId {
    const kind = this.kind();
    if (kind !== Token.await && kind !== Token.star && kind !== Token.plus && kind !== Token.operator)
      return this.postfix();
    this.at++;
    const operand = this.unary();
    if (kind === Token.await) return this.builder.operator("await", operand);
    return kind === Token.star ? this.builder.named("*", operand) : UNKNOWN;
  }

  /** Stops before the token `end`, if given. */
  protected postfix(end = -1): ExpressionId {
    const { builder } = this;
    let name = this.word();
    let line = this.line();
    let value = this.atom();
    while (this.at !== end) {
      const kind = this.kind();
      if (kind === Token.paren) {
        value = this.call(value, name, line);
        name = "";
        continue;
      }
      if (name) builder.reference(value, line);
      if (kind === Token.bracket) {
        value = this.subscript(value, name);
        name = "";
      } else if (kind === Token.dot && this.word(1)) {
        name = this.word(1);
        line = this.line(1);
        this.at += 2;
        if (name === "__class__") value = builder.typeOf(value);
        else value = this.inType && name === "Self" ? builder.typeOf(builder.self()) : builder.member(value, name);
      } else break;
    }
    return value;
  }

  private atom(): ExpressionId {
    const { builder } = this;
    switch (this.kind()) {
      case Token.name: {
        const name = this.tokens.words[this.at++] as string;
        return this.inType && name === "Self" && builder.typeScope()
          ? builder.typeOf(builder.self())
          : builder.name(name);
      }
      case Token.string:
      case Token.formatStart:
        return this.strings();
      case Token.number:
        return this.primitive(this.stringText(this.at++).includes(".") ? "float" : "int");
      case Token.boolean:
        return this.boolean(this.tokens.text[this.tokens.starts[this.at++] as number] === "T");
      case Token.none:
        this.at++;
        return UNKNOWN;
      case Token.dot:
        while (this.take(Token.dot) || this.take(Token.number));
        return UNKNOWN;
      case Token.paren:
      case Token.bracket:
      case Token.brace:
        return this.display();
      default:
        this.fail();
        return UNKNOWN;
    }
  }

  private primitive(name: string): ExpressionId {
    const id = this.primitives.get(name) ?? this.builder.literal(name);
    this.primitives.set(name, id);
    return id;
  }

  private boolean(isTrue: boolean): ExpressionId {
    const { builder, primitives } = this;
    const text = String(isTrue);
    const id = primitives.get(text) ?? builder.spelled(this.primitive("bool"), builder.string(text), true);
    primitives.set(text, id);
    return id;
  }

  private strings(): ExpressionId {
    const { builder } = this;
    if (this.kind() === Token.string && this.kind(1) !== Token.string && this.kind(1) !== Token.formatStart) {
      const text = this.stringText(this.at++);
      return this.inType ? this.quotedType(text) : builder.string(text);
    }
    const parts: ExpressionId[] = [];
    for (let depth = 0; ; ) {
      if (this.take(Token.formatStart)) depth++;
      else if (this.take(Token.formatEnd)) depth--;
      else if (this.kind() === Token.string) {
        const text = this.stringText(this.at++);
        if (text) parts.push(builder.string(text));
      } else if (depth > 0 && this.kind() === Token.brace) {
        const end = this.after(this.at++);
        parts.push(this.expressions());
        this.at = end;
      } else return builder.template(parts);
    }
  }

  private quotedType(text: string): ExpressionId {
    const { tokens, at } = this;
    this.tokens = new Tokens(`(${text})`, this.line(-1));
    this.at = 1;
    const type = this.expression();
    [this.tokens, this.at] = [tokens, at];
    return type;
  }

  /** The items in a bracket. A comprehension has one, which is read after its loops. */
  private items(item: () => ExpressionId): ExpressionId[] {
    const open = this.at;
    const firstLoop = this.tokens.comprehensions.get(open);
    const items: ExpressionId[] = [];
    if (firstLoop === undefined) {
      this.bracketed(() => items.push(item()));
      return items;
    }
    const mark = this.tests.length;
    this.builder.openBlock();
    this.builder.branches.open();
    for (this.at = firstLoop; this.take(Token.async) || this.kind() === Token.for || this.kind() === Token.if; ) {
      if (this.take(Token.for)) this.loopHeader(() => this.logic());
      else if (this.take(Token.if)) {
        this.logic();
        this.applyTests(this.tests.splice(mark), true);
      }
    }
    this.at = open + 1;
    items.push(item());
    this.builder.close();
    this.tests.length = mark;
    this.at = this.after(open);
    return items;
  }

  /** `targets in iterable`. */
  protected loopHeader(iterable: () => ExpressionId): void {
    const targets = this.at;
    const keyword = this.find(Token.in);
    this.at = keyword;
    if (!this.take(Token.in)) return;
    const element = this.builder.operator("element", iterable());
    const end = this.at;
    this.at = targets;
    this.assignTargets(keyword, element);
    this.at = end;
  }

  private display(): ExpressionId {
    const { builder } = this;
    const kind = this.kind();
    const isComprehension = this.tokens.comprehensions.has(this.at);
    if (kind === Token.brace) return this.braces(isComprehension);
    const items = this.items(() => this.expression());
    if (kind === Token.bracket)
      return isComprehension || items.length === 0 ? builder.literal("list", ...items) : builder.tuple(items);
    if (isComprehension) return builder.literal("Generator", ...items);
    return items.length === 1 && this.kind(-2) !== Token.comma ? (items[0] as ExpressionId) : builder.tuple(items);
  }

  private braces(isComprehension: boolean): ExpressionId {
    const { builder } = this;
    const keys: ExpressionId[] = [];
    const values = this.items(() => {
      const first = this.expression();
      if (!this.take(Token.colon)) return first;
      keys.push(first);
      return this.expression();
    });
    const few = (ids: ExpressionId[]) =>
      builder.union(ids.slice(0, isComprehension ? 1 : 16).filter((id) => builder.at(id)[0] !== Op.string));
    if (keys.length === 0 && values.length > 0) return builder.literal("set", few(values));
    const dict = builder.literal("dict", few(keys), few(values));
    // A table of addresses or names remembers its texts.
    const texts = (keys.length === values.length ? keys.slice(0, MOST_TEXTS) : []).flatMap((id, at) => {
      const [key, value = UNKNOWN] = [builder.at(id), values[at]];
      const [op] = builder.at(value);
      return key[0] === Op.string && (op === Op.string || op === Op.template) ? builder.named(key[1], value) : [];
    });
    return texts.length > 0 ? builder.spelled(dict, builder.record(texts), true) : dict;
  }

  private subscript(owner: ExpressionId, name: string): ExpressionId {
    const outer = this.inType;
    this.inType = name !== "Literal" && (outer || isTypeForm(name));
    let isSlice = false;
    const args = this.items(() => {
      const first = this.kind() === Token.colon ? UNKNOWN : this.expression();
      if (name === "Annotated") this.inType = false;
      while (this.take(Token.colon) || this.take(Token.walrus)) {
        isSlice = true;
        if (this.startsExpression()) this.expression();
      }
      return first;
    });
    this.inType = outer;
    if (isSlice) return owner;
    const indexed = applyType(this.builder, owner, name, args, this.line(-1));
    return outer || this.builder.at(indexed)[0] !== Op.index ? indexed : this.builder.observe(indexed, this.line(-1));
  }

  private call(callee: ExpressionId, name: string, line: number): ExpressionId {
    const { builder, inType } = this;
    const open = this.at;
    const mark = this.tests.length;
    this.inType = false;
    let args = this.items(() => {
      if (name === "cast" && this.at === open + 1) return this.type();
      if (this.kind(1) !== Token.equals) return this.expression();
      const keyword = this.word();
      // A keyword of a class's constructor sets the field of that name.
      if (/^([A-Z]|cls$)/.test(name))
        builder.reference(builder.member(builder.instance(callee), keyword, Meaning.value), this.line());
      this.at += 2;
      return builder.named(keyword, name === "TypeVar" ? this.type() : this.expression());
    });
    if (this.tokens.comprehensions.has(open)) args = [builder.literal("Generator", ...args)];
    this.inType = inType;
    if (this.tests.length > mark) this.tests.length = mark;
    const [first = UNKNOWN, second = UNKNOWN] = args;
    const isMember = this.tokens.kinds[open - 2] === Token.dot;
    if (name === "super" && !isMember) return builder.super();
    if (name === "type" && !isMember && args.length === 1) return builder.typeOf(first);
    if (name === "isinstance" && this.tokens.kinds[open + 2] === Token.comma) {
      this.tests.push({ name: this.tokens.words[open + 1] as string, value: classesIn(builder, second), when: true });
    } else if (name === "TypeVar") {
      const parameter = builder.anonymous("typeParameter", line);
      const bound = args
        .map((id) => builder.at(id))
        .find((argument) => argument[0] === Op.named && argument[1] === "bound");
      parameter.code.value = builder.instance(Number(bound?.[2] ?? UNKNOWN));
      return parameter.expression;
    }
    return builder.call(callee, args, name ? line : 0);
  }

  private lambda(): ExpressionId {
    const { builder } = this;
    const lambda = builder.anonymous("function", this.line());
    builder.open(lambda);
    this.parameters(this.find(Token.colon, ++this.at), false);
    if (this.take(Token.colon)) builder.returns(this.expression());
    builder.close();
    return lambda.expression;
  }
}
