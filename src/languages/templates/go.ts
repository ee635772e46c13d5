// Reads Go's templates. A command is a function or a method followed by its arguments, and `.` is the current value.
import { type ExpressionId, Meaning, Op, UNKNOWN } from "../code.ts";
import { endOf } from "../markup/brackets.ts";
import type { Builder } from "../reading/builder.ts";
import { findLocal } from "../reading/scopes.ts";
import { isName, type Tokens, textOf } from "./tokens.ts";
import { DATA, DEFINED, FUNCTION } from "./topics.ts";
import { TemplateWriter } from "./writer.ts";

const DOT = ".";
const ROOT = "$";
const ENDS = new Set(["", ")", "|"]);
const COMMENT = /^-?\s*\/\*/;
const BUILT_IN =
  /^(not|len|eq|ne|lt|le|gt|ge|print|printf|println|html|js|urlquery|call|true|false|nil|break|continue)$/;

export function readGoTemplate(builder: Builder, text: string): void {
  const writer = new TemplateWriter(builder, text);
  const reader = new GoTemplateReader(builder, writer);
  reader.enter("");
  for (let start = text.indexOf("{{"); start >= 0; ) {
    const isComment = COMMENT.test(text.slice(start + 2, start + 12));
    const end = endOf(text, "}}", start, isComment ? endOf(text, "*/", start) : start);
    if (!isComment) reader.action(writer.tokens(start + 2, end));
    start = text.indexOf("{{", end + 2);
  }
}

class GoTemplateReader {
  constructor(
    private readonly builder: Builder,
    private readonly writer: TemplateWriter,
  ) {}

  /** Starts the file, or the template of a name in it. */
  enter(name: string): void {
    const data = this.writer.provided(DATA, name);
    this.writer.declare(DOT, data);
    this.writer.declare(ROOT, data);
  }

  action(tokens: Tokens): void {
    const { builder, writer } = this;
    tokens.take("-");
    const isElse = tokens.take("else");
    const word = /^(end|if|range|with|define|block|template)$/.test(tokens.peek()) ? tokens.next() : "";
    const { line } = tokens;
    if (isElse || word === "end") writer.close(line);
    if (word === "end") return;
    if (word === "define" || word === "block" || word === "template") {
      const name = textOf(tokens.next()) ?? "";
      if (word !== "define") writer.render({ topic: DEFINED, name, data: this.pipeline(tokens) }, line);
      if (word === "template") return;
      builder.offer(DEFINED, name, writer.openDefinition(word, name, `${word} "${name}"`, line).expression);
      this.enter(name);
      return;
    }
    const names = variablesOf(tokens);
    const value = this.pipeline(tokens);
    const held = writer.named(word === "range" ? builder.operator("element", value) : value, names.at(-1) ?? "");
    if (word || isElse) writer.open(word);
    if (word === "range" || word === "with") writer.declare(DOT, held);
    for (const name of names) writer.declare(name, name === names.at(-1) ? held : UNKNOWN);
  }

  private pipeline(tokens: Tokens): ExpressionId {
    let value = this.command(tokens, []);
    while (tokens.take("|")) value = this.command(tokens, [value]);
    return value;
  }

  private command(tokens: Tokens, piped: ExpressionId[]): ExpressionId {
    const name = /^[\p{L}_]/u.test(tokens.peek()) && !tokens.touches(DOT) ? tokens.next() : "";
    const { line } = tokens;
    const operands: ExpressionId[] = [];
    while (!ENDS.has(tokens.peek())) operands.push(this.operand(tokens));
    return name ? this.call(name, [...operands, ...piped], line) : (operands[0] ?? UNKNOWN);
  }

  private call(name: string, args: ExpressionId[], line: number): ExpressionId {
    const { builder } = this;
    const [first = UNKNOWN, second = UNKNOWN] = args;
    const textAt = (id: ExpressionId) => (builder.at(id)[0] === Op.string ? String(builder.at(id)[1]) : "");
    if (name === "and" || name === "or") return builder.union(args);
    if (name === "slice") return first;
    if (name === "index") return builder.index(first, [second]);
    if (BUILT_IN.test(name)) return UNKNOWN;
    // Helm's and Hugo's ways to render a template.
    if (/^(include|partial|partialCached)$/.test(name) && textAt(first))
      this.writer.render({ topic: DEFINED, name: textAt(first), data: second }, line);
    const result = builder.call(builder.provided(FUNCTION, name), args, line);
    if (name !== "dict") return result;
    return builder.record(
      args.flatMap((key, at) => (at % 2 === 0 ? builder.named(textAt(key), args[at + 1] ?? UNKNOWN) : [])),
    );
  }

  private operand(tokens: Tokens): ExpressionId {
    const { builder, writer } = this;
    const token = tokens.next();
    const text = textOf(token);
    if (text !== undefined) return builder.string(text);
    let value: ExpressionId = UNKNOWN;
    if (token === "(") {
      value = this.pipeline(tokens);
      tokens.take(")");
    } else if (token === DOT || token.startsWith(ROOT)) {
      value = findLocal(builder.scope, token, Meaning.any) ? builder.name(token) : UNKNOWN;
    } else if (isName(token)) value = this.call(token, [], tokens.line);
    let isField = token === DOT || (tokens.isJoined && tokens.take(DOT));
    while (isField && tokens.isJoined && isName(tokens.peek())) {
      value = writer.attribute(value, tokens.next(), tokens.line);
      isField = tokens.isJoined && tokens.take(DOT);
    }
    return value;
  }
}

/** `$i, $item :=` */
function variablesOf(tokens: Tokens): string[] {
  const count = tokens.peek(1) === "," ? 2 : 1;
  if (!tokens.peek().startsWith(ROOT) || !/^:?=$/.test(tokens.peek(count * 2 - 1))) return [];
  return Array.from({ length: count }, () => [tokens.next(), tokens.next()][0] as string);
}
