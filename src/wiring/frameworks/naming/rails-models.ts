// What Active Record's finders, associations, scopes and enums define, and which records they give.
import { camelize, singularize } from "inflection";
import { type ExpressionId, Meaning, Op, UNKNOWN, Use } from "../../../languages/code.ts";
import { typesOf } from "../../../languages/linking/generics.ts";
import { ruleFor } from "../../../languages/linking/library.ts";
import type { Found, Instance, Outside, Resolver, Value } from "../../../languages/linking/model.ts";
import { each, NOTHING, outside } from "../../../languages/linking/values.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import type { SymbolDraft } from "../../../languages/reading/drafts.ts";
import { ENUMERABLE } from "../../../languages/ruby/library.ts";
import { ancestorNames, findMember, namespaceNamed } from "../../../languages/ruby/members.ts";
import type { Library } from "../../../languages/traits.ts";
import { callsOf, entriesOf, itemsOf, stringsOf, symbolOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { GIVING, giving } from "../../toolkit/results.ts";
import { type Macro, macrosOf } from "../../toolkit/ruby-macros.ts";

const MODEL_BASE = /^(ActiveRecord\.Base|ApplicationRecord|Mongoid\.Document)$/;
const SERVES_PAGES = /(Controller|Component|View)(\.\w+)?$/;
const RELATION = "Relation";
/** A member that only this unit spells: one record of a model, a relation or an association. */
const RECORD = "(record)";

const words = (list: string) => list.trim().replace(/\s+/g, " ");
const library: Library = {
  ...GIVING,
  [RELATION]: {
    ...ENUMERABLE,
    [words(`all none where not rewhere or and missing associated order reorder reverse_order in_order_of limit offset group
      having distinct select reselect from joins left_joins left_outer_joins includes preload eager_load references merge
      unscoped unscope except only extending lock readonly strict_loading load load_async reload excluding without annotate
      with create_with invert_where page per paginate friendly`)]: "(0) self",
    [words(`find find_by find_by! find_sole_by find_signed find_signed! find_by_token_for sole take take! first! last! new build
      create create! find_or_create_by find_or_create_by! find_or_initialize_by create_or_find_by create_or_find_by!
      first_or_create first_or_create! first_or_initialize`)]: "(0) 0",
    find_each: "(0) Array<0>",
    find_in_batches: "(Array<0>)",
    in_batches: "(self)",
    find_by_sql: "Array<0>",
  },
  Array: { "compact_blank excluding without including": "Array<0>", "third sole": "0" },
};

/** The model of a record, of a model's class or of a relation. */
export function modelsOf(value: Value, resolver: Resolver): Instance[] {
  if (value.kind === "outside")
    return value.name === RELATION ? (value.args?.[0] ?? []).flatMap((row) => modelsOf(row, resolver)) : [];
  if (value.kind !== "instance" && value.kind !== "symbol") return [];
  const isModel = ancestorNames(value, resolver).some((name) => MODEL_BASE.test(name));
  return isModel ? [{ kind: "instance", symbol: value.symbol }] : [];
}

/** Devise and its kin give `current_user` for a model `User`. */
function signedIn(owner: Value, name: string, resolver: Resolver): Found {
  const isOtherClass =
    owner.kind === "instance" &&
    owner.symbol.kind === "class" &&
    !ancestorNames(owner, resolver).some((one) => SERVES_PAGES.test(one));
  if (isOtherClass) return undefined;
  const viewer = "symbol" in owner ? owner.symbol.file : owner.kind === "namespace" && owner.viewer;
  const types = viewer
    ? resolver.ownMember(namespaceNamed("", viewer), camelize(name.replace("current_", "")), Meaning.type)
    : undefined;
  const models = each(types ?? NOTHING, (type) => modelsOf(type, resolver));
  return models.length > 0 ? giving(models) : undefined;
}

function missingMember(owner: Value, name: string, meaning: Meaning, resolver: Resolver): Found {
  if (name === RECORD) return modelsOf(owner, resolver);
  if (meaning !== Meaning.function || (owner.kind === "outside" && owner.name !== RELATION)) return undefined;
  const models = modelsOf(owner, resolver);
  if (owner.kind === "instance" && models.length > 0) {
    // A block in a class's body is taken to run on both the class and an instance.
    if (findMember({ kind: "symbol", symbol: owner.symbol }, name, meaning, resolver)) return undefined;
    // What a model does not define is a column's accessor or Active Record's own, and no namesake in the project.
    return name === "reload" || name === "lock!" ? giving([owner]) : outside(`ActiveRecord.Base.${name}`);
  }
  if (name.startsWith("current_") && models.length === 0) return signedIn(owner, name, resolver);
  if (owner.kind !== "outside" && models.length === 0) return undefined;
  const own = each(typesOf(models), (model) => findMember(model, name, meaning, resolver) ?? NOTHING);
  if (own.length > 0) return own;
  const receiver: Outside = { kind: "outside", name: RELATION, isValue: true, args: [models] };
  const member = /^find_by_\w+!?$/.test(name) && name !== "find_by_sql" ? "find_by" : name;
  return ruleFor(library, receiver, member) ? outside(`${RELATION}.${member}`, { receiver }) : NOTHING;
}

function association(builder: Builder, macro: Macro, name: string): void {
  const isMany = macro.call.name.endsWith("many");
  const makers = isMany ? [] : [`build_${name}`, `create_${name}`, `create_${name}!`, `reload_${name}`];
  const bindings = [name, `${name}=`, ...makers]
    .map((binding) => `#${binding}`)
    .filter((binding) => !macro.hasBinding(binding));
  const symbol = macro.define(name, bindings);
  const [className] = [...macro.names("class_name"), ...macro.names("source_type")];
  const [through] = macro.names("through");
  let record = UNKNOWN;
  if (through) {
    const between = builder.member(macro.calls(macro.instance, through, symbol.index), RECORD, Meaning.function);
    const [source] = macro.names("source");
    const sources = (source ? [source] : [singularize(name), name]).map((one) =>
      builder.member(between, one, Meaning.function),
    );
    record = builder.union(sources.map((callee) => builder.call(callee, [], 0)));
  }
  if (className || !(through || macro.isSet("polymorphic"))) {
    record = macro.constant(className ?? camelize(isMany ? singularize(name) : name));
    macro.references(record, className ?? name, symbol.index);
  }
  record = builder.member(record, RECORD, Meaning.function);
  symbol.code.value = isMany ? builder.literal(RELATION, record) : record;
  adoptBody(builder, macro, symbol, builder.literal(RELATION, record));
}

/** A scope gives records of the class that it is called on, which may be a subclass, or include this module. */
function giveRelation(builder: Builder, symbol: SymbolDraft): void {
  const model = builder.anonymous("typeParameter", 0).expression;
  symbol.code.typeParameters = [model];
  symbol.code.value = builder.literal(RELATION, builder.instance(model));
}

/** The uses in the lambda of a scope or an association are that one's own, and are made on `self`. */
function adoptBody(builder: Builder, macro: Macro, symbol: SymbolDraft, self: ExpressionId): void {
  const body = symbolOf(builder, macro.call.args[1]);
  if (!body || !symbol.definition) return;
  for (let at = body.firstUse; at < body.endOfUses; at += 4) {
    builder.uses[at + 2] = symbol.index;
    symbol.definition.lastLine = Math.max(symbol.definition.lastLine, builder.uses[at + 3] ?? 0);
    const call = builder.at(builder.uses[at + 1] ?? UNKNOWN);
    const callee = call[0] === Op.call ? builder.at(call[1]) : call;
    if (callee[0] === Op.member && builder.at(callee[2])[0] === Op.union && builder.at(callee[2])[1] === macro.type)
      callee[2] = self;
  }
}

function scope(builder: Builder, macro: Macro, name: string): void {
  const symbol = macro.define(name, [`.${name}`]);
  giveRelation(builder, symbol);
  adoptBody(builder, macro, symbol, macro.type);
}

/** `enum :status, [:open, :closed]`, `enum :status, open: 0` or `enum status: { open: 0 }`. */
function enumeration(builder: Builder, macro: Macro): void {
  const valuesIn = (id: ExpressionId | undefined) => [
    ...entriesOf(builder, id).keys(),
    ...itemsOf(builder, id).flatMap((item) => stringsOf(builder, item)),
  ];
  const [first, second] = macro.call.args;
  const [attribute = ""] = [...stringsOf(builder, first), ...macro.options.keys()];
  const isInline = builder.at(second ?? UNKNOWN)[0] === Op.named && !macro.options.has(attribute);
  const values = isInline ? [...macro.options.keys()] : valuesIn(macro.options.get(attribute) ?? second);
  const affix = (option: string) =>
    [option, `_${option}`].flatMap((key) => (macro.isSet(key) ? attribute : macro.names(key)));
  for (const value of values.filter(
    (one) => !/^_?(prefix|suffix|default|scopes|validate|instance_methods)$/.test(one),
  )) {
    const name = [...affix("prefix"), value, ...affix("suffix")].join("_");
    giveRelation(builder, macro.define(name, [`.${name}`, `.not_${name}`, `#${name}?`, `#${name}!`], value));
  }
}

function mark(builder: Builder, _: string, text: string): void {
  for (const macro of macrosOf(
    builder,
    text,
    /^(belongs_to|has_one|has_(and_belongs_to_)?many|embeds_(one|many)|scope|enum)$/,
  )) {
    const [name] = macro.names();
    if (macro.call.name === "enum") enumeration(builder, macro);
    else if (name) (macro.call.name === "scope" ? scope : association)(builder, macro, name);
  }
  for (const { receiver = UNKNOWN, args, owner, line } of callsOf(
    builder,
    /^(includes|preload|eager_load|(left_(outer_)?)?joins)$/,
  )) {
    const names = [...args.flatMap((id) => stringsOf(builder, id)), ...entriesOf(builder, ...args).keys()];
    for (const name of names.filter((one) => /^\w+$/.test(one)))
      builder.uses.push(
        Use.references,
        builder.member(builder.member(receiver, RECORD, Meaning.function), name, Meaning.function),
        owner,
        line,
      );
  }
}

export const railsModels: NamingUnit = { marks: { ruby: mark }, adds: { ruby: { library, missingMember } } };
