import { type Expression, type ExpressionId, Meaning, Op, UNKNOWN } from "../code.ts";

const MOST_SUMMED = 4;
const MOST_ITEMS = 64;
const STRING_TYPE = /^(str|[sS]tring|URI|Uri)$/;
/** The types of messages and of new rows, whose keys are uses of fields and columns. */
const MESSAGE_TYPE = /(Request|Response|Reply|Result|Event|Message|Insert|(Create|Update)Input)$|^(New|Insert)[A-Z]/;
/** The types under which a value keeps what it says: a path, a service's handlers, a client's base address. */
const KEPT_VALUES = new Map([
  [Op.string, STRING_TYPE],
  [Op.template, STRING_TYPE],
  [Op.record, /[a-z](Server|ServiceImplementation|Handlers)$|^ServiceImpl(ementation)?$/],
  [Op.call, /^AxiosInstance$/],
]);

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

  provided(topic: string, name: string): ExpressionId {
    return this.add([Op.provided, name, topic]);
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
    return this.add([Op.string, text]);
  }

  /** What a variable of a declared type holds. Its initial value stays where services are found by it. */
  declaredOrInitial(declared: ExpressionId, initial: ExpressionId): ExpressionId {
    const value = this.at(initial);
    const isKept = value[1] !== "" && KEPT_VALUES.get(value[0])?.test(this.typeName(declared));
    const mayBeMessage = value[0] === Op.record && MESSAGE_TYPE.test(this.typeName(declared));
    // `kind: Kind.Made = Kind.Made`.
    const isOneMember = value[0] === Op.member && value[1] === this.typeName(declared);
    return isKept ? initial : this.spelled(declared, initial, mayBeMessage || isOneMember || this.isString(declared));
  }

  isString(value: ExpressionId): boolean {
    return STRING_TYPE.test(this.typeName(value));
  }

  /** A value of a declared type that remembers what it was made of. By default, only a string does. */
  spelled(declared: ExpressionId, source: ExpressionId, remembers = this.isString(declared)): ExpressionId {
    if (!source || !remembers) return declared;
    return this.add([Op.instance, this.at(declared)[1] as ExpressionId, source]);
  }

  /** Whether a value of a declared type remembers its items. */
  spellsList(value: ExpressionId): boolean {
    const typed = this.at(value);
    return typed[0] === Op.instance && this.at(typed[2] ?? UNKNOWN)[0] === Op.tuple;
  }

  /** `a + b` without a literal, which may join text as well as add numbers. `value` is what it resolves to. */
  sum(parts: ExpressionId[], value = UNKNOWN): ExpressionId {
    const mayBeText = (id: ExpressionId) => this.at(id)[0] !== Op.instance || this.isString(id);
    if (parts.length > MOST_SUMMED || !parts.every((id) => id && mayBeText(id))) return value;
    return this.add([Op.operator, "sum", value, this.template(parts)]);
  }

  private typeName(value: ExpressionId): string {
    const typed = this.at(value);
    if (typed[0] !== Op.instance) return "";
    const written = this.at(typed[1]);
    const type = written[0] === Op.index ? this.at(written[1]) : written;
    return type[0] === Op.name || type[0] === Op.builtin || type[0] === Op.member ? type[1] : "";
  }

  template(parts: ExpressionId[]): ExpressionId {
    return this.add([Op.template, ...parts.slice(0, MOST_ITEMS)]);
  }
}
