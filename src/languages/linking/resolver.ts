// Evaluates expressions to the symbols and types that they stand for. linker.ts explains the whole.

import { type Expression, type ExpressionId, Flag, Meaning, Op } from "../code.ts";
import { merge } from "./bindings.ts";
import { contextualParameter, resultOfCall } from "./calls.ts";
import { provided } from "./conventions.ts";
import { substitute, typeParametersOf, typesOf } from "./generics.ts";
import { fill, ruleFor } from "./library.ts";
import { ancestorsOf, bindReceiver, firstDeclared, memberOfType, ownInstance, universalMember } from "./members.ts";
import type { Memo, MemoTable } from "./memo.ts";
import type {
  Convention,
  FileScope,
  Found,
  LinkedSymbol,
  Outside,
  Project,
  Reference,
  Resolver,
  Semantics,
  SourceFile,
  Value,
  Values,
} from "./model.ts";
import { existingNamespace, exportedBy, inNamespace, lookUpName } from "./names.ts";
import { joinTypes, select } from "./selection.ts";
import {
  each,
  isClass,
  isFunction,
  isVariable,
  NOTHING,
  outside,
  shortName,
  withMeaning,
  withoutArity,
} from "./values.ts";

const LONGEST_OUTSIDE_NAME = 300;
/** How often an alias, a bound or a spread may lead to another. */
const MOST_STEPS = 12;

/** Whether using it gives what it holds, and not itself: a variable or a getter. `accessor` turns that round. */
function isHolder(value: Value): value is Reference {
  if (value.kind !== "symbol") return false;
  const holds = isVariable(value.symbol) || !!(value.symbol.flags & Flag.getter);
  return value.accessor ? !holds : holds;
}

/** Finds one member in any of these owners. */
type FindIn = (owners: Values, receiver?: Value) => Found;

export class Evaluator implements Resolver {
  readonly memos = new Map<string, Memo<Values>>();

  constructor(
    readonly project: Project,
    readonly conventions: readonly Convention[] = [],
  ) {}

  remember<Key>(table: MemoTable<Key, Values>, key: Key, compute: () => Values): Values {
    return this.project.tracker.remember(table, key, NOTHING, compute);
  }

  evaluate(file: SourceFile, id: ExpressionId): Values {
    const expression = file.code.expressions[id] as Expression;
    if (expression[0] === Op.unknown) return NOTHING;
    if (expression[0] === Op.symbol) return [{ kind: "symbol", symbol: file.symbol(expression[1]) }];
    return this.remember(file.results, id, () => this.compute(file, expression));
  }

  value(file: SourceFile, id: ExpressionId): Values {
    return this.read(this.evaluate(file, id));
  }

  read(values: Values): Values {
    if (values.length < 2) return values[0] && isHolder(values[0]) ? this.resultOf(values[0]) : values;
    return each(values, (value) => (isHolder(value) ? this.resultOf(value) : [value]));
  }

  resultOf({ symbol, bindings }: Reference): Values {
    if (isClass(symbol)) return [{ kind: "instance", symbol, bindings }];
    const held = this.remember(symbol.memos, "value", () => this.value(symbol.file, this.project.valueOf(symbol) ?? 0));
    return substitute(held, bindings);
  }

  instances(types: Values, language?: Semantics): Values {
    return each(this.read(types), (type): Values => {
      if (type.kind === "generic") return [{ ...type, isType: false }];
      if (type.kind === "outside") {
        if (type.isValue) return type.vague ? NOTHING : [type];
        return (
          language?.outsideType?.(type, this) ?? [{ kind: "outside", name: type.name, args: type.args, isValue: true }]
        );
      }
      if (type.kind !== "symbol" || isFunction(type.symbol)) return [type];
      if (type.symbol.kind === "typeParameter")
        return substitute([{ kind: "generic", symbol: type.symbol }], type.bindings);
      return this.resultOf(type);
    });
  }

  self(scope: FileScope): Values {
    const { owner } = scope;
    return owner ? [{ kind: "generic", symbol: owner }] : this.value(scope.file, this.project.shape(scope).target ?? 0);
  }

  bound(symbol: LinkedSymbol): Values {
    return this.remember(symbol.memos, "bound", () => {
      if (symbol.kind !== "typeParameter") return [ownInstance(this, symbol)];
      const { fallback } = this.project.header(symbol);
      const declared = this.value(symbol.file, this.project.valueOf(symbol) ?? 0);
      const known = declared.length > 0 || !fallback ? declared : this.instances(this.evaluate(symbol.file, fallback));
      return each(known, (value) => (value.kind === "generic" ? this.bound(value.symbol) : [value]));
    });
  }

  lineage(value: Value): Values {
    if (value.kind === "generic") return this.lineages(this.bound(value.symbol));
    const types: Value[] = [value];
    if (value.kind !== "instance") return types;
    for (const base of ancestorsOf(this, value.symbol)) {
      if (value.bindings?.size) types.push(...substitute([base], value.bindings));
      else types.push(base);
    }
    return types;
  }

  private lineages(values: Values): Values {
    return values.length === 1 ? this.lineage(values[0] as Value) : values.flatMap((value) => this.lineage(value));
  }

  callables(values: Values, member?: string): Values {
    return each(values, (value) => {
      if (value.kind === "record") {
        const called = member ?? value.file.language.callMember;
        return this.read((called && this.ownMember(value, called, Meaning.any)) || NOTHING);
      }
      if (value.kind !== "instance" && (value.kind !== "generic" || value.isType)) return [value];
      const name = member ?? value.symbol.file.language.callMember;
      const own = name ? this.ownMember(value, name, Meaning.any) : undefined;
      return own
        ? this.read(own)
        : this.lineage(value).filter((base) => base.kind === "symbol" || base.kind === "outside");
    });
  }

  ownMember(owner: Value, name: string, meaning: Meaning, receiver = owner, steps = 0): Found {
    if (steps > MOST_STEPS) return undefined;
    const inAny: FindIn = (owners, self) => {
      const found = each(owners, (other) => this.ownMember(other, name, meaning, self ?? other, steps + 1) ?? NOTHING);
      return found.length > 0 ? found : undefined;
    };
    switch (owner.kind) {
      case "instance": {
        const found = memberOfType(this, owner, name, meaning, receiver);
        if (found || !owner.symbol.anonymous) return found;
        // An intersection may hold records and type parameters.
        return inAny(this.lineage(owner).slice(1), receiver);
      }
      case "generic":
        return inAny(this.bound(owner.symbol), receiver);
      case "symbol": {
        const { symbol, bindings } = owner;
        if (isClass(symbol)) return memberOfType(this, { kind: "instance", symbol, bindings }, name, meaning, receiver);
        if (symbol.body !== undefined) return exportedBy(this, symbol.file.scope(symbol.body), name, meaning);
        return isFunction(symbol) ? undefined : inAny(typesOf(this.instances([owner])));
      }
      case "super":
        return this.inheritedMember(owner.scope, name, meaning);
      case "module": {
        const scope = this.project.exportsOf(owner.path);
        const found = scope && exportedBy(this, scope, name, meaning);
        return found?.length ? found : (owner.language.submodule?.(owner.path, name, this) ?? found);
      }
      case "namespace": {
        const found = inNamespace(this, owner, name, new Set());
        return found && withMeaning(found, meaning);
      }
      case "tuple":
        return owner.items[Number(name)];
      case "record":
        return this.recordMember(owner, name, inAny);
      default:
        return undefined;
    }
  }

  /** `super.name`, in the type of this scope. */
  private inheritedMember(scope: FileScope, name: string, meaning: Meaning): Found {
    const [self] = this.self(scope);
    if (!self) return undefined;
    const found = firstDeclared(this, this.lineage(self).slice(1), scope.file.language, name, meaning);
    return found.length > 0 ? bindReceiver(found, undefined, self) : undefined;
  }

  /** The last entry wins, so `{ save, ...defaults }` looks in `defaults` first. */
  private recordMember({ file, entries, bindings }: Value & { kind: "record" }, name: string, inSpread: FindIn): Found {
    for (const id of entries.toReversed()) {
      const entry = file.code.expressions[id] as Expression;
      if (entry[0] === Op.named && entry[1] !== name) continue;
      const found = entry[0] === Op.named ? this.evaluate(file, entry[2]) : inSpread(this.value(file, id));
      if (found) return substitute(found, bindings);
    }
    return undefined;
  }

  memberOrAccessor(owner: Value, name: string, file: SourceFile, meaning: Meaning): Found {
    return this.ownMember(owner, name, meaning) ?? file.language.missingMember?.(owner, name, meaning, this);
  }

  libraryMember(owner: Value, name: string, file: SourceFile): Found {
    const base = this.outsideBases(owner).find((type) => ruleFor(file.language.library, type, name));
    return base && this.outsideMember(base, name, file);
  }

  member(owners: Values, name: string, file: SourceFile, meaning = Meaning.any): Values {
    const { language } = file;
    return each(owners, (owner) => {
      const own = this.memberOrAccessor(owner, name, file, meaning);
      if (own) return own;
      if (owner.kind === "namespace") return language.dottedNamespaces ? outside(`${owner.key}.${name}`) : NOTHING;
      const bases = this.outsideBases(owner);
      const added = firstDeclared(this, bases, language, name, meaning);
      if (added.length > 0) return bindReceiver(added, undefined, owner);
      const universal = universalMember(this, owner, language, name);
      if (universal) return universal;
      const base = bases.find((type) => ruleFor(language.library, type, name)) ?? bases[0];
      return base ? this.outsideMember(base, name, file) : NOTHING;
    });
  }

  operator(name: string, operands: Values, file?: SourceFile): Values {
    return each(operands, (operand): Values => {
      const defined = file?.language.operator?.(name, operand, this, file);
      if (defined) return defined;
      if (operand.kind === "tuple") return this.tupleOperator(name, operand, file);
      const wanted = Number.isInteger(Number(name)) ? "element" : name;
      const method = file?.language.operatorMembers?.[wanted];
      const own = method && this.ownMember(operand, method, Meaning.any);
      if (own) {
        const results = each(own, (member) => (member.kind === "symbol" ? this.resultOf(member) : NOTHING));
        // A loop's method gives an iterator, not an element.
        return wanted === "element"
          ? each(results, (iterator) => this.outsideOperator(wanted, iterator, file) ?? NOTHING)
          : results;
      }
      const known = this.outsideOperator(wanted, operand, file);
      if (known) return known;
      if (name === "await") return [operand];
      return operand.kind === "outside" ? [{ ...operand, args: undefined, isValue: true, vague: true }] : NOTHING;
    });
  }

  /** A number picks that item, as `a, b = pair` does with "0" and "1". An operator without a rule gives any item. */
  private tupleOperator(name: string, tuple: Value & { kind: "tuple" }, file: SourceFile | undefined): Values {
    const { items } = tuple;
    if (file && (name === "widest" || name === "common")) return joinTypes(this, name, items, file);
    if (name === "await") return [tuple];
    if (name === "first") return items.find((item) => item.length > 0) ?? NOTHING;
    const position = Number(name);
    return Number.isInteger(position) ? (items.at(position) ?? NOTHING) : each(items, (item) => item);
  }

  private outsideOperator(name: string, operand: Value, file: SourceFile | undefined): Found {
    for (const base of this.outsideBases(operand)) {
      const rule = ruleFor(file?.language.library, base, `@${name}`);
      if (rule) return fill(rule.result, base);
    }
    return undefined;
  }

  private outsideBases(value: Value): Outside[] {
    if (value.kind === "tuple")
      return [{ kind: "outside", name: "Array", isValue: true, args: [this.operator("element", [value])] }];
    let selves: Values = [value];
    if (value.kind === "super") selves = this.self(value.scope);
    if (value.kind === "symbol" && isClass(value.symbol)) selves = this.resultOf(value);
    return this.lineages(selves).filter((base) => base.kind === "outside");
  }

  private outsideMember(owner: Outside, name: string, file: SourceFile): Values {
    const whole = owner.name.length < LONGEST_OUTSIDE_NAME ? `${owner.name}.${name}` : name;
    if (!owner.isValue) {
      const constant = ruleFor(file.language.library, undefined, `${shortName(owner)}.${name}`);
      if (constant?.isProperty) return fill(constant.result, undefined);
      const namespace = file.language.dottedNamespaces && existingNamespace(this, whole, file);
      return namespace || outside(whole, { vague: owner.vague && !file.language.dottedNamespaces });
    }
    const rule = ruleFor(file.language.library, owner, name);
    if (rule?.isProperty) return fill(rule.result, owner);
    return outside(whole, { receiver: owner, vague: owner.vague });
  }

  private compute(file: SourceFile, expression: Expression): Values {
    const { language } = file;
    switch (expression[0]) {
      case Op.name:
        return lookUpName(this, file.scope(expression[2]), expression[1], expression[3]);
      case Op.member:
        return this.member(this.value(file, expression[2]), expression[1], file, expression[3]);
      case Op.call:
      case Op.construct:
        return resultOfCall(this, file, expression);
      case Op.module:
        return (
          language.resolveModule?.(expression[1], file, this) ??
          existingNamespace(this, expression[1], file) ??
          outside(expression[1])
        );
      case Op.provided:
        return provided(this, expression[2], expression[1], file);
      case Op.builtin:
        return outside(expression[1]);
      case Op.instance:
        return this.instances(this.evaluate(file, expression[1]), language);
      case Op.typeOf:
        return typesOf(this.value(file, expression[1]));
      case Op.index:
        return this.index(file, this.evaluate(file, expression[1]), expression.slice(2));
      case Op.select:
        return select(this, file, expression);
      case Op.operator:
        if (expression[1] === "sum") return this.evaluate(file, expression[2]);
        return this.operator(expression[1], this.value(file, expression[2]), file);
      case Op.union:
        return each(expression.slice(1), (id) => this.evaluate(file, id));
      case Op.tuple:
        return [{ kind: "tuple", items: expression.slice(1).map((id) => this.value(file, id)) }];
      case Op.record:
        return [{ kind: "record", file, entries: expression.slice(1) }];
      case Op.named:
        return this.evaluate(file, expression[2]);
      case Op.string:
      case Op.template:
        return outside(language.stringType ?? "string", { isValue: true });
      case Op.self:
        return this.self(file.scope(expression[1]));
      case Op.super:
        return [{ kind: "super", scope: file.scope(expression[1]) }];
      case Op.parameter:
        return contextualParameter(this, file.symbol(expression[1]), expression[2]);
      default:
        return NOTHING;
    }
  }

  index(file: SourceFile, owners: Values, ids: ExpressionId[]): Values {
    const typeArguments = () => ids.map((id) => this.instances(this.evaluate(file, id), file.language));
    return each(this.read(owners), (owner): Values => {
      if (owner.kind === "outside" && !owner.isValue)
        return [{ ...owner, name: withoutArity(owner.name), args: typeArguments() }];
      if (owner.kind !== "symbol") {
        const key = file.code.expressions[ids[0] ?? 0] as Expression;
        const text = key[0] === Op.string ? key[1] : undefined;
        if (owner.kind !== "record") return this.operator("index", [owner], file);
        if (text !== undefined) return this.ownMember(owner, text, Meaning.any) ?? NOTHING;
        return each(owner.entries, (id) => this.evaluate(owner.file, id));
      }
      const given = typeArguments();
      const parameters = typeParametersOf(this, owner.symbol).slice(0, given.length);
      const bindings = merge(
        owner.bindings,
        new Map(parameters.map((parameter, at) => [parameter, given[at] as Values])),
      );
      return [{ ...owner, bindings, typeArguments: given }];
    });
  }
}
