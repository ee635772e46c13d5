// Expressions as they are written. The resolver knows that something is a string; routes need to know which.
import {
  type Expression,
  type ExpressionId,
  LAST_ARGUMENT,
  Meaning,
  Op,
  operandRange,
  UNKNOWN,
} from "../../languages/code.ts";
import { type Call, calleesOf } from "../../languages/linking/calls.ts";
import type { LinkedSymbol, Reference, Resolver, SourceFile, Values } from "../../languages/linking/model.ts";
import { matchArguments } from "../../languages/linking/overloads.ts";
import { isClass, isFunction, isVariable, NOTHING } from "../../languages/linking/values.ts";
import type { NamedUse, Offered } from "../findings.ts";
import { calledName, plainCallee } from "./calls.ts";

/** How often one variable may lead to another. */
export const MOST_STEPS = 12;
const MOST_SPREAD_ENTRIES = 32;

/** How to recognise a framework's routers. */
export interface RouterWords {
  /** Tested on `Term.typeNames`. */
  types: RegExp;
  /** Methods that give their receiver again, beside those that are named after HTTP's. */
  keeps?: RegExp;
  /** Whether a call gives a new router that lies under its receiver. */
  isGroup?(call: Term): boolean;
}

/** What all frameworks together know. */
export interface Context {
  resolver: Resolver;
  offers: { under(key: string): Offered[]; hasAny(key: string): boolean };
  routerWords(file: SourceFile): RouterWords[];
  /** The environment variable or configuration key that an expression reads. */
  settingReadBy(term: Term): NamedUse | undefined;
}

/** A function, seen from one of its calls. */
export interface Frame {
  callee: LinkedSymbol;
  call: Term;
  /** By the position of the parameter. */
  args: Map<number, Term>;
}

export class Term {
  readonly expression: Expression;
  readonly isCall: boolean;

  constructor(
    readonly context: Context,
    readonly file: SourceFile,
    readonly id: ExpressionId,
    readonly frame?: Frame,
  ) {
    this.expression = file.code.expressions[id] as Expression;
    this.isCall = this.expression[0] === Op.call || this.expression[0] === Op.construct;
  }

  get resolver(): Resolver {
    return this.context.resolver;
  }

  /** Another expression of the same file. */
  at(id: ExpressionId = UNKNOWN): Term {
    return new Term(this.context, this.file, id, this.frame);
  }

  /** The last name in a name, a member, a call or a value of a type. */
  get name(): string {
    const { expressions } = this.file.code;
    if (this.isCall) return calledName(expressions, this.expression);
    const plain = expressions[plainCallee(expressions, this.id)] as Expression;
    if (plain[0] === Op.instance) return this.at(plain[1]).name;
    if (plain[0] === Op.builtin) return plain[1];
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

  /** What stands before the dot of a member or the bracket of a subscript. */
  get owner(): Term | undefined {
    const { expression } = this;
    if (expression[0] === Op.index) return this.at(expression[1]);
    const isOwned = expression[0] === Op.member || (expression[0] === Op.operator && expression[1] === "index");
    return isOwned ? this.at(expression[2]) : undefined;
  }

  /** A member's name, or what stands in a subscript's brackets. */
  get key(): Term | string {
    const { expression } = this;
    if (expression[0] === Op.member) return expression[1];
    return this.at(expression[0] === Op.index ? expression[2] : (expression[3] as ExpressionId | undefined));
  }

  /** The `Order` in `publish<Order>(…)` or `Repository<Order>`. */
  get typeArguments(): Term[] {
    const { expression, isCall } = this;
    if (isCall || expression[0] === Op.instance) return this.at(expression[1] as ExpressionId).typeArguments;
    return expression[0] === Op.index ? expression.slice(2).map((id) => this.at(id)) : [];
  }

  /** The arguments of a call, or the items of a list, an object, a template or a choice. */
  get parts(): Term[] {
    const { expression } = this;
    if (expression[0] === Op.member || expression[0] === Op.instance || expression[0] === Op.select) return [];
    const [first, end] = operandRange(expression);
    return expression.slice(this.isCall ? 2 : first, end).map((id) => this.at(id as ExpressionId));
  }

  /** A call's trailing block or lambda, or else its last argument. */
  get block(): Term | undefined {
    return this.option(LAST_ARGUMENT) ?? this.args.at(-1);
  }

  /** A call's arguments that have no keyword. */
  get args(): Term[] {
    return this.isCall ? this.parts.filter(({ expression }) => expression[0] !== Op.named) : [];
  }

  /** The entries of an object. */
  get entries(): [name: string, value: Term][] {
    return this.entriesWithin(2);
  }

  entry(name: string): Term | undefined {
    return this.entries.findLast(([key]) => key === name)?.[1];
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

  /** A call's keyword arguments, and the entries of the objects that it is passed. */
  get options(): [name: string, value: Term][] {
    return (this.isCall ? this.parts : []).flatMap((argument) => {
      const { expression } = argument;
      return expression[0] === Op.named ? [[expression[1], this.at(expression[2])]] : argument.entries;
    });
  }

  option(...names: string[]): Term | undefined {
    return this.options.findLast(([name]) => names.includes(name))?.[1];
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
    return new Term(this.context, symbol.file, this.resolver.project.valueOf(symbol) ?? UNKNOWN);
  }

  /** What a call's callee names. */
  get callees(): Values {
    return this.isCall ? calleesOf(this.resolver, this.file, this.expression as Call) : NOTHING;
  }

  /** The one function of the project that a call runs. */
  get soleCallee(): Reference | undefined {
    const callees = this.resolver.read(this.callees);
    const callee = callees.length === 1 ? callees[0] : undefined;
    return callee?.kind === "symbol" && isFunction(callee.symbol) ? callee : undefined;
  }

  /** That function, with the call's arguments. */
  enter(): Frame | undefined {
    const { resolver, file, expression, soleCallee: callee } = this;
    if (!callee) return undefined;
    const [matches] = matchArguments(resolver, callee, { file, ids: expression.slice(2) as ExpressionId[] });
    const args = new Map(matches.reverse().map(({ position, argument }) => [position, this.at(argument)]));
    return { callee: callee.symbol, call: this, args };
  }

  /** What the caller passes, if this is a parameter of the frame's function. */
  get argument(): Term | undefined {
    const { expression, frame, id } = this;
    if (!frame) return undefined;
    if (expression[0] === Op.parameter)
      return expression[1] === frame.callee.index ? frame.args.get(expression[2]) : undefined;
    // A typed parameter is just a value of its type, which tells it apart only if no other has that type.
    const { parameters = [] } = this.resolver.project.header(frame.callee);
    const position = parameters.indexOf(id);
    // A string that is a parameter says so itself.
    const isUnique = id && position === parameters.lastIndexOf(id) && !/^str(ing)?$/i.test(this.name);
    return isUnique ? frame.args.get(position) : undefined;
  }

  /** One step towards where the value was made. */
  get earlier(): Term | undefined {
    const { expression, argument } = this;
    if (argument) return argument;
    if (expression[0] === Op.instance) return expression[2] === undefined ? undefined : this.at(expression[2]);
    if (expression[0] === Op.operator && expression[1] === "sum") return this.at(expression[3]);
    if (expression[0] === Op.operator && expression[1] !== "widest" && expression[1] !== "common")
      return this.at(expression[2]);
    const passed = this.frame && expression[0] === Op.member ? this.owner?.argument?.entry(expression[1]) : undefined;
    if (passed) return passed;
    const { symbol } = this;
    if (symbol) return isVariable(symbol) ? this.valueOf(symbol) : undefined;
    if (expression[0] !== Op.member) return undefined;
    for (const owner of this.at(expression[2]).values) {
      if (owner.kind !== "record") continue;
      for (const entry of owner.entries.map((id) => owner.file.code.expressions[id] as Expression)) {
        if (entry[0] === Op.named && entry[1] === expression[1]) return new Term(this.context, owner.file, entry[2]);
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
      .flatMap((type) => {
        if (type.kind === "outside") return type.name;
        return "symbol" in type ? type.symbol.name : [];
      });
  }

  /** Whether one of `typeNames` matches. */
  isA(type: RegExp): boolean {
    return this.typeNames.some((name) => type.test(name));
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
