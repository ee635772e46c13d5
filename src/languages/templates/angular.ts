// Reads a template of Angular, from a file of its own or from a string in its component.
import { type ExpressionId, UNKNOWN } from "../code.ts";
import { closingBracket, endOf } from "../markup/brackets.ts";
import { type Attribute, matchAt, type Tag, walkMarkup } from "../markup/walk.ts";
import type { Builder } from "../reading/builder.ts";
import { type Dialect, InfixReader } from "./infix.ts";
import { isName } from "./tokens.ts";
import { DATA, FILTER, SELECTOR } from "./topics.ts";
import { TemplateWriter } from "./writer.ts";

const BLOCK = /@(if|else\s+if|else|for|empty|switch|case|default|defer|placeholder|loading|error|let)\b\s*/y;
const BINDING = /^(?:\[\(?|\(|\*)([^\])]+)/;
const LOCAL = /^(?:#|let-)(\w+)/;
/** Words of `*ngFor`, `@for` and `@defer` that stand before an expression. */
const LEADING = ["track", "trackBy", "else", "then", "when", "context", ":"];

export function readAngular(builder: Builder, text: string): void {
  readAngularTemplate(builder, text, builder.provided(DATA, ""), 0, text.length);
}

/** `component` is the instance whose members the template names. */
export function readAngularTemplate(
  builder: Builder,
  text: string,
  component: ExpressionId,
  start: number,
  end: number,
): void {
  const { scope } = builder;
  try {
    new AngularReader(builder, text, component).read(start, end);
  } finally {
    builder.scope = scope;
  }
}

class AngularReader implements Dialect {
  private readonly writer: TemplateWriter;

  constructor(
    readonly builder: Builder,
    private readonly text: string,
    private readonly component: ExpressionId,
  ) {
    this.writer = new TemplateWriter(builder, text);
  }

  read(start: number, end: number): void {
    walkMarkup(
      this.text,
      { marks: /<|\{\{|[@}]/g, open: (tag) => this.open(tag), code: (at) => this.code(at) },
      start,
      end,
    );
  }

  root(name: string, args: ExpressionId[] | undefined, line: number): ExpressionId {
    if (name === "this") return this.component;
    if (name === "$any") return args?.[0] ?? UNKNOWN;
    return /^\$(event|index|first|last|even|odd|count)$/.test(name)
      ? UNKNOWN
      : this.attribute(this.component, name, args, line);
  }

  attribute(owner: ExpressionId, name: string, args: ExpressionId[] | undefined, line: number): ExpressionId {
    const { builder } = this;
    const member = builder.member(owner, name);
    return args ? builder.call(member, args, line) : builder.reference(member, line);
  }

  filter(value: ExpressionId, name: string, args: ExpressionId[], line: number): ExpressionId {
    const { builder } = this;
    if (name === "async") return builder.operator("latest", value);
    const result = builder.call(builder.provided(FILTER, name), [value, ...args], line);
    return name === "slice" ? value : result;
  }

  private code(at: number): number {
    const { text, writer } = this;
    if (text[at] === "}") {
      writer.close(0, "block");
      return at + 1;
    }
    if (text[at] === "{") {
      const end = endOf(text, "}}", at);
      this.statements(at + 2, end);
      return end + 2;
    }
    const [head, word] = matchAt(BLOCK, text, at) ?? [];
    if (!head) return at + 1;
    const start = at + head.length;
    if (word === "let") {
      const end = endOf(text, ";", at);
      this.statements(at + 1, end);
      return end;
    }
    writer.open("block");
    const end = text[start] === "(" ? closingBracket(text, start) : start;
    if (word !== "defer" && word !== "placeholder" && word !== "loading")
      this.statements(Math.min(start + 1, end), end);
    return end;
  }

  private open(tag: Tag): () => void {
    const { builder, writer } = this;
    const line = writer.lineAt(tag.start);
    const isCustom = tag.name.includes("-") && !tag.name.startsWith("ng-");
    const element = isCustom ? builder.call(builder.provided(SELECTOR, tag.name), [], line) : UNKNOWN;
    for (const { name } of tag.attributes) if (name.startsWith("#")) builder.declare(name.slice(1), element);
    const structural = tag.attributes.filter(({ name }) => /^(\*|let-)/.test(name));
    if (structural.length > 0) writer.open(tag.name);
    for (const attribute of new Set([...structural, ...tag.attributes])) this.binding(attribute, element);
    return () => structural.length > 0 && writer.close(line, tag.name);
  }

  private binding({ name, start, value = "", valueAt }: Attribute, element: ExpressionId): void {
    const { builder, writer } = this;
    const line = writer.lineAt(start);
    const local = LOCAL.exec(name)?.[1];
    if (local) {
      if (name.startsWith("let-")) builder.declare(local, UNKNOWN);
      return;
    }
    const bound = BINDING.exec(name)?.[1];
    const plain = bound ?? name;
    if (/^(?!ng[A-Z])[a-z]+[A-Z]\w*$/.test(plain)) builder.call(builder.provided(SELECTOR, `[${plain}]`), [], line);
    if (element && /^\w+$/.test(plain)) builder.reference(builder.member(element, plain), line);
    if (bound) this.statements(valueAt, valueAt + value.length);
    else
      for (const { 0: code, index } of value.matchAll(/\{\{[^{]*?\}\}/g))
        this.statements(valueAt + index + 2, valueAt + index + code.length - 2);
  }

  /** Expressions, and the small syntax around them: `let item of items; track item.id`, `user$ | async as user`. */
  private statements(start: number, end: number): void {
    const { builder } = this;
    const code = new InfixReader(this, this.writer.tokens(start, end));
    const { tokens } = code;
    let last = UNKNOWN;
    while (tokens.peek()) {
      const declares = tokens.take("let");
      if (tokens.take("as")) builder.declare(tokens.next(), last);
      else if (isName(tokens.peek()) && (declares || tokens.peek(1) === "of")) {
        const name = tokens.next();
        const isLoop = tokens.take("of");
        const value = isLoop || tokens.take("=") ? code.expression() : UNKNOWN;
        builder.declare(name, isLoop ? builder.operator("element", value) : value);
      } else if (!tokens.take(";", ",", ")", "]", "}", ...LEADING)) last = code.expression();
    }
  }
}
