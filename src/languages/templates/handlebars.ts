// Reads Handlebars and Mustache. A word is a helper if code registers one of that name, and else a field of the context.
import { type ExpressionId, Meaning, UNKNOWN } from "../code.ts";
import { endOf } from "../markup/brackets.ts";
import type { Builder } from "../reading/builder.ts";
import { findLocal } from "../reading/scopes.ts";
import { DATA, DEFINED, FUNCTION } from "./topics.ts";
import { TemplateWriter } from "./writer.ts";

/** Names may hold dashes and slashes here. */
const TOKEN = /"[^"]*"|'[^']*'|[()|]|[^\s()|="'~{}]+=?/g;
const SIGN = /^[~{]*\s*(!--|!<|#>|[!#/>^&]|else\b)?/;
const BUILT_IN = /^(if|unless|each|with|lookup|log|true|false|null|as|\d.*)$/;

export function readHandlebars(builder: Builder, text: string): void {
  const writer = new TemplateWriter(builder, text);
  const reader = new HandlebarsReader(builder, writer);
  for (let start = text.indexOf("{{"); start >= 0; ) {
    const [head = "", sign = ""] = SIGN.exec(text.slice(start + 2, start + 40)) ?? [];
    const end = endOf(text, "}}", start, sign === "!--" ? endOf(text, "--", start, start + 5) : start);
    if (text[start - 1] !== "\\" && sign !== "!" && sign !== "!--") reader.mustache(sign, start + 2 + head.length, end);
    start = text.indexOf("{{", end + 2);
  }
}

class HandlebarsReader {
  /** The innermost comes last. A block that keeps its context adds none. */
  private readonly contexts: (ExpressionId | undefined)[];
  private words: { word: string; line: number }[] = [];

  constructor(
    private readonly builder: Builder,
    private readonly writer: TemplateWriter,
  ) {
    this.contexts = [writer.provided(DATA, "")];
  }

  mustache(sign: string, start: number, end: number): void {
    const { builder, writer, contexts } = this;
    const line = writer.lineAt(start);
    const matches = [...writer.text.slice(start, end).matchAll(TOKEN)];
    this.words = matches.map(({ 0: word, index }) => ({ word, line: writer.lineAt(start + index) })).reverse();
    const head = this.peek();
    if (sign === "/") {
      if (contexts.length > 1) contexts.pop();
      writer.close(line);
      return;
    }
    let subject: ExpressionId = UNKNOWN;
    if (/[<>]/.test(sign) && head !== "(") {
      this.words.pop();
      const [given, named] = this.arguments();
      const data = given[0] ?? this.context(0);
      writer.render(
        {
          topic: DEFINED,
          name: head.replace(/["']/g, ""),
          data: named.length > 0 ? builder.record([data, ...named]) : data,
        },
        line,
      );
    } else subject = this.command(/^(each|foreach|with)$/.test(head));
    if (!sign.startsWith("#") && (sign !== "^" || !head)) return;
    const keepsContext = sign !== "#" || /^(if|unless)$/.test(head);
    const item = writer.named(/each$/.test(head) ? builder.operator("element", subject) : subject, "");
    writer.open(head);
    contexts.push(keepsContext ? undefined : item);
    const [, first, ...others] = this.words
      .map(({ word }) => word)
      .toReversed()
      .filter((word) => word !== "|");
    if (first) writer.declare(first, item);
    for (const name of others) writer.declare(name, UNKNOWN);
  }

  private peek(): string {
    return this.words.at(-1)?.word ?? "";
  }

  private context(levelsUp: number): ExpressionId {
    return this.contexts.filter(Boolean).at(-1 - levelsUp) ?? UNKNOWN;
  }

  private command(givesFirstArgument = false): ExpressionId {
    const { builder } = this;
    const { word = "", line = 0 } = this.words.at(-1) ?? {};
    if (!/^[\w-]+$/.test(word) || word === "this" || findLocal(builder.scope, word, Meaning.any))
      return this.arguments()[0][0] ?? UNKNOWN;
    this.words.pop();
    const [given, named] = this.arguments();
    const result = BUILT_IN.test(word) ? UNKNOWN : builder.call(builder.provided(FUNCTION, word), given, line);
    if (given.length + named.length === 0) return this.path(word, line);
    return givesFirstArgument ? (given[0] ?? UNKNOWN) : result;
  }

  private arguments(): [given: ExpressionId[], named: ExpressionId[]] {
    const given: ExpressionId[] = [];
    const named: ExpressionId[] = [];
    while (this.peek() && this.peek() !== ")" && this.peek() !== "as") {
      const key = this.peek().endsWith("=") ? this.words.pop()?.word.slice(0, -1) : undefined;
      if (key) named.push(this.builder.named(key, this.operand()));
      else given.push(this.operand());
    }
    return [given, named];
  }

  private operand(): ExpressionId {
    const { word = "", line = 0 } = this.words.pop() ?? {};
    if (word !== "(") return /^["']/.test(word) ? this.builder.string(word.slice(1, -1)) : this.path(word, line);
    const value = this.command();
    if (this.peek() === ")") this.words.pop();
    return value;
  }

  private path(written: string, line: number): ExpressionId {
    const { builder, writer } = this;
    const names = written.split(/[./]/).filter((name) => name && name !== "this");
    const [first = ""] = names;
    if (BUILT_IN.test(written) || (first.startsWith("@") && first !== "@root")) return UNKNOWN;
    const isLocal = findLocal(builder.scope, first, Meaning.any) !== undefined;
    let value: ExpressionId;
    if (isLocal) value = builder.name(first);
    else if (first === "@root") value = this.contexts[0] ?? UNKNOWN;
    else value = this.context(written.split("../").length - 1);
    for (const name of names.slice(isLocal || first === "@root" ? 1 : 0)) value = writer.attribute(value, name, line);
    return value;
  }
}
