// Reads Thymeleaf's attributes and inlined expressions.
import { type ExpressionId, Meaning, UNKNOWN } from "../code.ts";
import { closingBracket, endOf } from "../markup/brackets.ts";
import { type Attribute, type Tag, walkMarkup } from "../markup/walk.ts";
import type { Builder } from "../reading/builder.ts";
import { findLocal } from "../reading/scopes.ts";
import { type Dialect, InfixReader } from "./infix.ts";
import { VARIABLE } from "./topics.ts";
import { TemplateWriter } from "./writer.ts";

const ATTRIBUTE = /^(?:th:|layout:|data-th-|data-layout-)(.+)/;
const EXPRESSION = /(?:(\w+)\s*=\s*)?([$*])\{/g;
/** Before `::`, or all of a fragment expression. */
const FRAGMENT_FILE = /(?:^|~\{)\s*([\w/.-]+)\s*(?=::|\}|\(|$)/g;
/** The name that `th:object` is declared under. */
const SELECTED = "*";
const DECLARING = ["each", "object", "with"];

export function readThymeleaf(builder: Builder, text: string): void {
  new ThymeleafReader(builder, text).read();
}

class ThymeleafReader implements Dialect {
  private readonly writer: TemplateWriter;
  private isSelecting = false;

  constructor(
    readonly builder: Builder,
    private readonly text: string,
  ) {
    this.writer = new TemplateWriter(builder, text);
  }

  read(): void {
    const { text } = this;
    walkMarkup(text, {
      marks: /<|\[[[(](?=[$*]\{)/g,
      open: (tag) => this.open(tag),
      code: (at) => {
        const end = endOf(text, "}", at) + 1;
        this.expressions(at, end);
        return end;
      },
    });
  }

  root(name: string, _: ExpressionId[] | undefined, line: number): ExpressionId {
    const { builder, writer } = this;
    if (name.startsWith("#") || name === "T") return UNKNOWN;
    const isSelected = this.isSelecting && findLocal(builder.scope, SELECTED, Meaning.any);
    return isSelected ? writer.attribute(builder.name(SELECTED), name, line) : writer.provided(VARIABLE, name);
  }

  attribute(owner: ExpressionId, name: string, _: ExpressionId[] | undefined, line: number): ExpressionId {
    return this.writer.attribute(owner, name, line);
  }

  filter(value: ExpressionId): ExpressionId {
    return value;
  }

  private open({ attributes, start }: Tag): (() => void) | undefined {
    const { writer } = this;
    const own = attributes.flatMap((attribute) => {
      const word = ATTRIBUTE.exec(attribute.name)?.[1];
      return word && attribute.value
        ? [{ word, attribute, rank: DECLARING.includes(word) ? DECLARING.indexOf(word) : DECLARING.length }]
        : [];
    });
    const declares = own.some(({ word }) => DECLARING.includes(word));
    if (declares) writer.open("element");
    for (const { word, attribute } of own.sort((first, second) => first.rank - second.rank))
      this.directive(word, attribute);
    return declares ? () => writer.close(writer.lineAt(start)) : undefined;
  }

  private directive(word: string, { value = "", valueAt }: Attribute): void {
    const { builder, writer } = this;
    const values = this.expressions(valueAt, valueAt + value.length);
    const first = values[0]?.[1] ?? UNKNOWN;
    if (word === "object") writer.declare(SELECTED, first);
    else if (word === "each") writer.declare(/\w+/.exec(value)?.[0] ?? "", builder.operator("element", first));
    else if (word === "with") for (const [name, held] of values) writer.declare(name, held);
    else if (/^(replace|insert|include|decorate|decorator)$/.test(word)) {
      for (const { 1: name = "", index } of value.matchAll(FRAGMENT_FILE))
        if (name !== "this") writer.render({ name, shares: true }, writer.lineAt(valueAt + index));
    }
  }

  /** Each `${…}` and `*{…}`, with the name that it is assigned to. */
  private expressions(start: number, end: number): [name: string, value: ExpressionId][] {
    const code = this.text.slice(start, end);
    const values: [string, ExpressionId][] = [];
    let readUpTo = 0;
    for (const { 0: opening, 1: name = "", 2: sign, index } of code.matchAll(EXPRESSION)) {
      const from = index + opening.length;
      if (from <= readUpTo || !code.includes("}", from)) continue;
      readUpTo = closingBracket(`${code}}`, from - 1);
      this.isSelecting = sign === "*";
      values.push([
        name,
        new InfixReader(this, this.writer.tokens(start + from, start + readUpTo)).list()[0] ?? UNKNOWN,
      ]);
    }
    return values;
  }
}
