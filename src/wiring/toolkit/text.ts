// The text of an expression, as far as the code spells it out.
import { Op } from "../../languages/code.ts";
import { isFunction } from "../../languages/linking/values.ts";
import { HOLE, HTTP_METHODS } from "../findings.ts";
import type { Term } from "./term.ts";

const MOST_PARTS = 96;
const MOST_CHOICES = 4;
const LONGEST_TEXT = 1000;
const PLACEHOLDER = /%[sdvq]|\{\w*\}/g;
/** Python's `%` leaves its pattern as it is. */
const UNKNOWN_PARTS = /(\{\}|%(\(\w+\))?(s|d(?![\da-f])))+/g;
const FORMATS = new Set(["format", "Format", "Sprintf", "formatted"]);
/** Calls whose result reads like their first argument, or else like their receiver. */
const KEEP_TEXT = new Set(
  `URL Uri URI create Parse parse Request toString ToString to_string String str as_str clone into to_owned rstrip
   TrimRight TrimEnd TrimSuffix fromUriString fromHttpUrl toUriString build`.split(/\s+/),
);
const JOIN_PATHS = new Set(["urljoin", "JoinPath", "urlJoin"]);

interface Reading {
  partsLeft: number;
  /** Which of the values to take wherever there are several, and the most that were seen. */
  choice: number;
  choices: number;
}

/** One text for each value that a condition may choose. */
export function textsOf(term: Term): string[] {
  const first = { partsLeft: MOST_PARTS, choice: 0, choices: 1 };
  const texts = [textIn(term, first)];
  for (let choice = 1; choice < Math.min(first.choices, MOST_CHOICES); choice++)
    texts.push(textIn(term, { partsLeft: MOST_PARTS, choice, choices: 1 }));
  return [...new Set(texts)];
}

export const textOf = (term: Term | undefined): string =>
  textIn(term, { partsLeft: MOST_PARTS, choice: 0, choices: 1 });

function textIn(term: Term | undefined, reading: Reading): string {
  return term ? read(term, reading).slice(0, LONGEST_TEXT).replaceAll(UNKNOWN_PARTS, HOLE) : HOLE;
}

function read(term: Term, reading: Reading): string {
  if (reading.partsLeft-- <= 0) return HOLE;
  const { expression } = term;
  const inner = (part: Term | undefined) => (part ? read(part, reading) : HOLE);
  const operands = () => expression.slice(1).map((id) => inner(term.at(id as number)));
  if (expression[0] === Op.string) return expression[1];
  if (expression[0] === Op.template) return operands().join("");
  if (expression[0] === Op.union) {
    // `process.env.URL ?? "http://localhost"` is best known by its default.
    const known = operands().filter((text) => text !== HOLE);
    reading.choices = Math.max(reading.choices, known.length);
    return known[reading.choice] ?? known.at(-1) ?? HOLE;
  }
  if (expression[0] === Op.operator && expression[1] === "widest")
    return term.at(expression[2]).items.map(inner).join("");
  if (!term.isCall) return inner(term.earlier);

  const { name, args, receiver } = term;
  if (FORMATS.has(name)) {
    const isOnPattern = name === "formatted" || term.file.language.name === "python";
    const [pattern, ...values] = isOnPattern ? [receiver, ...args] : args;
    let next = 0;
    return inner(pattern).replace(PLACEHOLDER, (mark) => inner(values[Number(/\d+/.exec(mark)?.[0] ?? next++)]));
  }
  if (JOIN_PATHS.has(name)) return args.map(inner).join("/");
  if (name === "URL" && args.length === 2) return `${HOLE}/${inner(args[0])}`;
  if (KEEP_TEXT.has(name)) return inner(/^(rstrip|TrimEnd)$/.test(name) ? receiver : (args[0] ?? receiver));
  const callee = term.callee.symbol;
  if (!callee || !isFunction(callee)) return HOLE;
  // A function that builds an address; one that only adds a base to its argument is read with that argument.
  const built = inner(term.valueOf(callee));
  const given = args.length === 1 ? inner(args[0]) : "";
  return given.startsWith("/") && built.endsWith(HOLE) ? built.slice(0, -HOLE.length) + given : built;
}

/** The HTTP method in `"post"`, `HttpMethod.Post` or `http.MethodPost`. */
export function methodOf(term: Term): string | undefined {
  const named = (text: string) => HTTP_METHODS.find((method) => method === text.replace(/^Method/, "").toUpperCase());
  return named(textOf(term)) ?? (term.isCall ? undefined : named(term.name));
}

export function methodsOf(list: Term | undefined): string[] {
  return list?.items.flatMap((item) => methodOf(item) ?? []) ?? [];
}

/** The method that a name such as `get`, `MapPost` or `HttpPut` stands for. */
export function methodNamed(name: string): string | undefined {
  const word = name.replace(/^(Map|Http)|(Mapping|Exchange|Attribute)$/g, "").toUpperCase();
  return HTTP_METHODS.find((method) => method === word);
}
