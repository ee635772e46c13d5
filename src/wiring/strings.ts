// Keeps the literals that a framework asks for. Readers give a literal no line, so it is sought in the text.
import { type ExpressionId, Op, Use } from "../languages/code.ts";
import type { Builder } from "../languages/reading/builder.ts";
import { HOLE } from "./findings.ts";

const MOST_PARTS = 256;
/** The start of a literal that is spelt in the source as it reads. */
const UNESCAPED_START = /[^\s\\"'`][^\n\t\\"'`]{0,40}/;

export function keepStrings(builder: Builder, text: string, wanted: readonly RegExp[]): void {
  if (wanted.length === 0) return;
  const { expressions } = builder;
  const isPart = new Set<ExpressionId>();
  for (const expression of expressions)
    if (expression[0] === Op.template) for (const part of expression.slice(1)) isPart.add(part);
  let offset = 0;
  let line = 1;
  /** Literals mostly come in the order of the text. */
  const lineOf = (literal: string): number | undefined => {
    const { 0: start = "", index = 0 } = UNESCAPED_START.exec(literal) ?? {};
    let at = text.indexOf(start, offset);
    if (at < 0) at = text.lastIndexOf(start, offset);
    if (at < 0 || !start) return undefined;
    line += at < offset ? -lineBreaksIn(text.slice(at, offset)) : lineBreaksIn(text.slice(offset, at));
    offset = at + 1;
    return Math.max(1, line - lineBreaksIn(literal.slice(0, index)));
  };
  for (const [id, expression] of expressions.entries()) {
    if ((expression[0] !== Op.string && expression[0] !== Op.template) || isPart.has(id)) continue;
    const parts = flatParts(builder, id);
    const whole = parts.map((part) => literalOf(builder, part) ?? HOLE).join("");
    if (!wanted.some((pattern) => pattern.test(whole))) continue;
    // The kept text gets a line break wherever the source has one between two parts.
    let first = 0;
    let reached = 0;
    const padded = parts.flatMap((part) => {
      const literal = literalOf(builder, part);
      if (literal === undefined) return part;
      builder.wantedStrings.add(part);
      const at = lineOf(literal) ?? (reached || line);
      const breaks = first ? Math.max(0, at - reached) : 0;
      first ||= at;
      reached = Math.max(at, reached) + lineBreaksIn(literal);
      return breaks > 0 ? [builder.string("\n".repeat(breaks)), part] : part;
    });
    const around = builder.symbols.findLast(
      ({ definition }) => definition && definition.firstLine <= first && first <= definition.lastLine,
    );
    builder.uses.push(Use.observed, builder.add([Op.template, ...padded]), around?.index ?? -1, first);
    isPart.add(expressions.length - 1);
    for (const part of padded) isPart.add(part);
  }
}

const lineBreaksIn = (text: string): number => text.split("\n").length - 1;

function literalOf(builder: Builder, id: ExpressionId): string | undefined {
  const expression = builder.at(id);
  return expression[0] === Op.string ? expression[1] : undefined;
}

/** `a + b + c` nests to the left, thousands deep in generated code. */
function flatParts(builder: Builder, id: ExpressionId): ExpressionId[] {
  const [parts, waiting]: [ExpressionId[], ExpressionId[]] = [[], [id]];
  for (let next = waiting.pop(); next !== undefined && parts.length < MOST_PARTS; next = waiting.pop()) {
    const expression = builder.at(next);
    if (expression[0] === Op.template) waiting.push(...expression.slice(1).reverse());
    else parts.push(next);
  }
  return parts;
}
