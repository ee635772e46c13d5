// Expressions as they are written. The resolver knows that something is a string; routes need to know which.
import { type Expression, type ExpressionId, Meaning, Op, UNKNOWN } from "../../languages/code.ts";
import type { LinkedSymbol, Resolver, SourceFile, Values } from "../../languages/linking/model.ts";
import { isClass, isFunction, isVariable } from "../../languages/linking/values.ts";
import { calledName, plainCallee } from "./calls.ts";

/** How often one variable may lead to another. */
export const MOST_STEPS = 12;
const MOST_SPREAD_ENTRIES = 32;

export class Term {
  constructor(
    readonly resolver: Resolver,
    readonly file: SourceFile,
    readonly id: ExpressionId,
  ) {}

  get expression(): Expression {
    return this.file.code.expressions[this.id] as Expression;
  }

  get isCall(): boolean {
    return this.expression[0] === Op.call || this.expression[0] === Op.construct;
  }

  /** Another expression of the same file. */
  at(id: ExpressionId = UNKNOWN): Term {
    return new Term(this.resolver, this.file, id);
  }

  /** The last name in a name, a member, a call or a value of a type. */
  get name(): string {
    const { expressions } = this.file.code;
    if (this.isCall) return calledName(expressions, this.expression);
    const plain = expressions[plainCallee(expressions, this.id)] as Expression;
    if (plain[0] === Op.instance) return this.at(plain[1]).name;
    if (plain[0] === Op.symbol) return this.file.symbol(plain[1]).name;
    if (plain[0] === Op.parameter)
      return this.resolver.project.header(this.file.symbol(plain[1])).parameterNames?.[plain[2]] ?? "";
    return plain[0] === Op.name || plain[0] === Op.member ? plain[1] : "";
  }

  get callee(): Term {
    return this.at(this.isCall ? (this.expression[1] as ExpressionId) : UNKNOWN);
  }

  /** What stands before the last dot of a member or a call. */
  get receiver(): Term | undefined {
    const { expressions } = this.file.code;
    const plain = expressions[plainCallee(expressions, this.isCall ? this.callee.id : this.id)] as Expression;
    return plain[0] === Op.member ? this.at(plain[2]) : undefined;
  }

  /** A call's arguments that have no keyword. */
  get args(): Term[] {
    return this.allArguments.filter(({ expression }) => expression[0] !== Op.named);
  }

  private get allArguments(): Term[] {
    return this.isCall ? this.expression.slice(2).map((id) => this.at(id as ExpressionId)) : [];
  }

  /** The entries of an object. */
  get entries(): [name: string, value: Term][] {
    return this.entriesWithin(2);
  }

  private entriesWithin(spreads: number): [name: string, value: Term][] {
    const record = this.origin();
    if (record.expression[0] !== Op.record) return [];
    return record.expression.slice(1).flatMap((id) => {
      const { expression } = record.at(id);
      if (expression[0] === Op.named) return [[expression[1], record.at(expression[2])]];
      return spreads > 0 && record.expression.length <= MOST_SPREAD_ENTRIES
        ? record.at(id).entriesWithin(spreads - 1)
        : [];
    });
  }

  /** A call's keyword argument, or an entry of an object that it is passed. */
  option(...names: string[]): Term | undefined {
    for (const argument of this.allArguments) {
      const { expression } = argument;
      if (expression[0] === Op.named && names.includes(expression[1])) return this.at(expression[2]);
      const entry =
        expression[0] === Op.named ? undefined : argument.entries.findLast(([name]) => names.includes(name));
      if (entry) return entry[1];
    }
    return undefined;
  }

  /** The items of a list, or else this alone. */
  get items(): Term[] {
    const list = this.origin();
    return list.expression[0] === Op.tuple ? list.expression.slice(1).map((id) => list.at(id)) : [this];
  }

  get values(): Values {
    return this.resolver.value(this.file, this.id);
  }

  /** The definition that it names. A variable stays a variable. */
  get symbol(): LinkedSymbol | undefined {
    const op = this.expression[0];
    if (op !== Op.name && op !== Op.member && op !== Op.select && op !== Op.symbol && op !== Op.index) return undefined;
    return this.resolver.evaluate(this.file, this.id).find((value) => value.kind === "symbol")?.symbol;
  }

  /** What a variable holds or a function returns. */
  valueOf(symbol: LinkedSymbol): Term {
    return new Term(this.resolver, symbol.file, this.resolver.project.valueOf(symbol) ?? UNKNOWN);
  }

  decoratorsOf(symbol: LinkedSymbol): Term[] {
    const { decorators = [] } = this.resolver.project.header(symbol);
    return decorators.map((id) => new Term(this.resolver, symbol.file, id));
  }

  /** One step towards where the value was made. */
  get earlier(): Term | undefined {
    const { expression, symbol } = this;
    if (expression[0] === Op.operator && expression[1] !== "widest") return this.at(expression[2]);
    if (symbol) return isVariable(symbol) ? this.valueOf(symbol) : undefined;
    if (expression[0] !== Op.member) return undefined;
    for (const owner of this.at(expression[2]).values) {
      if (owner.kind !== "record") continue;
      for (const entry of owner.entries.map((id) => owner.file.code.expressions[id] as Expression)) {
        if (entry[0] === Op.named && entry[1] === expression[1]) return new Term(this.resolver, owner.file, entry[2]);
      }
    }
    return undefined;
  }

  /** The expression that made the value, through variables and entries of objects in any file. */
  origin(steps = MOST_STEPS): Term {
    return (steps > 0 && this.earlier?.origin(steps - 1)) || this;
  }

  /** The whole names of its types, or of the calls that made it, such as "express.Router". */
  get typeNames(): string[] {
    return this.values
      .flatMap((value) => this.resolver.lineage(value))
      .flatMap((type) => (type.kind === "outside" ? type.name : "symbol" in type ? type.symbol.name : []));
  }

  /** The function or class that runs when this is called, through wrappers such as `auth(handler)`. */
  target(budget = { steps: MOST_STEPS * 4 }): LinkedSymbol | undefined {
    if (budget.steps-- <= 0) return undefined;
    const runs = (symbol: LinkedSymbol | undefined) =>
      symbol && (isFunction(symbol) || isClass(symbol)) ? symbol : undefined;
    if (!this.isCall) {
      const named = this.symbol;
      const found = runs(named) ?? this.earlier?.target(budget) ?? this.servingMethod();
      // `const list = wrap(async () => …)` has only the constant's name.
      return named && isVariable(named) && (!found || found.anonymous) ? found && named : found;
    }
    if (this.name === "bind" || this.name === "as_view") return this.receiver?.target(budget);
    for (const argument of this.args.toReversed()) {
      const wrapped = argument.target(budget);
      if (wrapped && isFunction(wrapped)) return wrapped;
    }
    return this.servingMethod() ?? runs(this.callee.symbol);
  }

  private servingMethod(): LinkedSymbol | undefined {
    if (this.file.language.name !== "go") return undefined;
    const methods = this.values.flatMap((value) => this.resolver.ownMember(value, "ServeHTTP", Meaning.any) ?? []);
    return methods.find((method) => method.kind === "symbol")?.symbol;
  }
}
