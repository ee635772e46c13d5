import { type Expression, type ExpressionId, Meaning, Op, UNKNOWN } from "../code.ts";

const LONGEST_STRING = 200;
const MOST_ITEMS = 64;

/** The part of the builder that makes expressions without knowing where they stand. See `Expression`. */
export class Expressions {
  readonly expressions: Expression[] = [[Op.unknown]];

  add(expression: Expression): ExpressionId {
    return this.expressions.push(expression) - 1;
  }

  at(id: ExpressionId): Expression {
    return this.expressions[id] as Expression;
  }

  member(owner: ExpressionId, name: string, meaning = Meaning.any): ExpressionId {
    return this.add([Op.member, name, owner, meaning]);
  }

  module(specifier: string): ExpressionId {
    return this.add([Op.module, specifier]);
  }

  builtin(name: string): ExpressionId {
    return this.add([Op.builtin, name]);
  }

  /** A value of a built-in type, with values of its type arguments: `literal("int")`, `literal("list", item)`. */
  literal(type: string, ...items: ExpressionId[]): ExpressionId {
    const args = items.map((item) => this.typeOf(item));
    return this.instance(args.some(Boolean) ? this.index(this.builtin(type), args) : this.builtin(type));
  }

  instance(type: ExpressionId): ExpressionId {
    return type && this.add([Op.instance, type]);
  }

  typeOf(value: ExpressionId): ExpressionId {
    return value && this.add([Op.typeOf, value]);
  }

  index(owner: ExpressionId, args: ExpressionId[]): ExpressionId {
    return owner && this.add([Op.index, owner, ...args.slice(0, MOST_ITEMS)]);
  }

  operator(name: string, operand: ExpressionId): ExpressionId {
    return operand && this.add([Op.operator, name, operand]);
  }

  union(items: ExpressionId[]): ExpressionId {
    if (items.length === 1) return items[0] as ExpressionId;
    const known = [...new Set(items)].filter(Boolean).slice(0, MOST_ITEMS);
    return known.length > 1 ? this.add([Op.union, ...known]) : (known[0] ?? UNKNOWN);
  }

  tuple(items: ExpressionId[]): ExpressionId {
    return this.add([Op.tuple, ...items.slice(0, MOST_ITEMS)]);
  }

  record(entries: ExpressionId[]): ExpressionId {
    return this.add([Op.record, ...entries.slice(0, MOST_ITEMS * 16)]);
  }

  named(name: string, value: ExpressionId): ExpressionId {
    return this.add([Op.named, name, value]);
  }

  string(text: string): ExpressionId {
    return this.add([Op.string, text.length > LONGEST_STRING ? "" : text]);
  }

  /** What a variable of a declared type holds. A string keeps its text, which may be the path of a route. */
  declaredOrText(declared: ExpressionId, initial: ExpressionId): ExpressionId {
    const [value, text] = [this.at(declared), this.at(initial)];
    const type = value[0] === Op.instance ? this.at(value[1]) : value;
    const isString = (type[0] === Op.name || type[0] === Op.builtin) && /^(str|[sS]tring)$/.test(type[1]);
    return isString && (text[0] === Op.template || (text[0] === Op.string && text[1])) ? initial : declared;
  }

  template(parts: ExpressionId[]): ExpressionId {
    return this.add([Op.template, ...parts.slice(0, MOST_ITEMS)]);
  }
}
