// Follows the project's types through the containers and functions of a standard library.
import type { Library } from "../traits.ts";
import type { Outside, Values } from "./model.ts";
import { each, NOTHING, outside, shortName } from "./values.ts";

export interface Pattern {
  name: string;
  args: Pattern[];
}

export interface Rule {
  isProperty: boolean;
  callback: Pattern[];
  result: Pattern | undefined;
}

/** By member, then by type: most names have no rule at all. */
type Rules = Map<string, Map<string, Rule>>;

const compiled = new WeakMap<Library, Rules>();

function compile(library: Library): Rules {
  const rules: Rules = new Map();
  for (const [types, members] of Object.entries(library)) {
    for (const [names, text] of Object.entries(members)) {
      const rule = parseRule(text);
      for (const name of names.split(" ")) {
        const byType = rules.get(name) ?? new Map<string, Rule>();
        rules.set(name, byType);
        for (const type of types.split(" ")) byType.set(type, rule);
      }
    }
  }
  compiled.set(library, rules);
  return rules;
}

function parseRule(text: string): Rule {
  const tokens: string[] = text.match(/[\w.]+|[^\s,]/g) ?? [];
  const take = (token: string) => tokens[0] === token && tokens.shift() !== undefined;
  const list = (end: string) => {
    const patterns: Pattern[] = [];
    while (tokens.length > 0 && !take(end)) patterns.push(pattern());
    return patterns;
  };
  const pattern = (): Pattern => {
    const name = tokens.shift() as string;
    if (name === "[") return { name, args: list("]") };
    return { name, args: take("<") ? list(">") : [] };
  };
  return {
    isProperty: take("="),
    callback: take("(") ? list(")") : [],
    result: tokens.length > 0 ? pattern() : undefined,
  };
}

export function ruleFor(library: Library | undefined, type: Outside | undefined, member: string): Rule | undefined {
  const rules = library && (compiled.get(library) ?? compile(library));
  const byType = rules?.get(member);
  return byType && (byType.get(type ? shortName(type) : "") ?? (type && byType.get("*")));
}

/** The rule for calling something outside, and the receiver that its numbers refer to. */
export function callRule(library: Library | undefined, callee: Outside): [Rule | undefined, Outside | undefined] {
  if (callee.isValue) return [ruleFor(library, callee, "()"), callee];
  if (callee.receiver) return [ruleFor(library, callee.receiver, shortName(callee)), callee.receiver];
  const lastTwo = callee.name.split(".").slice(-2).join(".");
  return [ruleFor(library, undefined, callee.name) ?? ruleFor(library, undefined, lastTwo), undefined];
}

/** `letter` answers for A, B, E, F, G, T, R and S. */
export function fill(
  pattern: Pattern | undefined,
  receiver: Outside | undefined,
  letter?: (name: string) => Values,
): Values {
  if (!pattern || pattern.name === "?") return NOTHING;
  const { name } = pattern;
  if (name === "self") return receiver ? [receiver] : NOTHING;
  if (name === "last") return receiver?.args?.at(-1) ?? NOTHING;
  if (/^\d$/.test(name)) return receiver?.args?.[Number(name)] ?? NOTHING;
  if (name.length === 1 && name !== "[") return letter?.(name) ?? NOTHING;
  const args = pattern.args.map((argument) => fill(argument, receiver, letter));
  if (name === "Either") return each(args, (values) => values);
  return name === "["
    ? [{ kind: "tuple", items: args }]
    : outside(name, { isValue: true, args: args.length > 0 ? args : undefined });
}
