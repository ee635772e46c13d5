import { pluralize, singularize, underscore } from "inflection";
import { Meaning, Op } from "../../languages/code.ts";
import type { Value } from "../../languages/linking/model.ts";
import { ancestorNames, findMember, namespaceNamed } from "../../languages/ruby/members.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import { isOwn } from "../toolkit/clients.ts";
import { callsAround } from "../toolkit/code-file.ts";
import { Declaration } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
import { blockRule, isParameter, stepRules } from "../toolkit/tables/migrations.ts";
import { declaringTable, forEachClass, type Model, type ModelFinder, spelled } from "../toolkit/tables/models.ts";
import { queryVerbs, useField } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";
import type { Term } from "../toolkit/term.ts";
import { modelsOf } from "./naming/rails-models.ts";

const isAbstract = (type: Declaration) =>
  type.name === "ApplicationRecord" || type.annotation(/^(abstract_class=|primary_abstract_class)$/);

function superclassOf({ context, symbol, value }: Declaration): Declaration | undefined {
  const parent = value.values
    .flatMap((body) => context.resolver.ownMember(body, "superclass", Meaning.any) ?? [])
    .find((one) => one.kind === "symbol");
  return parent && parent.symbol !== symbol ? new Declaration(context, parent.symbol) : undefined;
}

/** `Shop::Item` is in `items`, unless `Shop` is a model or has a `table_name_prefix`. */
function prefixOf({ context, symbol, value }: Declaration): string {
  const { resolver } = context;
  const [body] = value.values;
  const [, outer = "", name] = (body?.kind === "namespace" && /^\S+ (?:(.*)\.)?([^.]+)\.[^.]+$/.exec(body.key)) || [];
  const meanings = (name && resolver.ownMember(namespaceNamed(outer, symbol.file), name, Meaning.any)) || [];
  // `class Shop::Item` makes `Shop` a namespace too.
  const holder = meanings.find((one) => one.kind === "symbol");
  if (!holder) return "";
  const [method] = findMember(holder, "table_name_prefix", Meaning.function, resolver) ?? [];
  if (method?.kind === "symbol") return spelled(value.valueOf(method.symbol)) ?? "";
  const model = modelOfClass(new Declaration(context, holder.symbol));
  return model ? `${singularize(model.table)}_` : "";
}

/** A subclass shares the table of the model that it inherits from. */
const modelOfClass: (type: Declaration | undefined) => Model | undefined = forEachClass((type): Model | undefined => {
  if (type.symbol.kind !== "class" || isAbstract(type)) return undefined;
  const ancestors = ancestorNames({ kind: "instance", symbol: type.symbol }, type.context.resolver);
  if (!ancestors.some((name) => /^(ActiveRecord\.Base|ApplicationRecord)$/.test(name))) return undefined;
  const given = type.annotation(/^table_name=$/);
  const table = given
    ? spelled(given.args[0])
    : (modelOfClass(superclassOf(type))?.table ?? prefixOf(type) + pluralize(underscore(type.name)));
  return table ? { table } : undefined;
});

const modelOf: ModelFinder = (term) => {
  if (!term) return undefined;
  const { resolver, context } = term;
  const values = term.values.flatMap((value) => (value.kind === "generic" ? resolver.bound(value.symbol) : value));
  const [first, ...others] = values
    .flatMap((value) => modelsOf(value, resolver))
    .map(({ symbol }) => modelOfClass(new Declaration(context, symbol)));
  return others.every((other) => other?.table === first?.table) ? first : undefined;
};

const verbs = queryVerbs({
  filters:
    "where|rewhere|not|having|find_by!?|find_sole_by|exists\\?|joins|count|sum|average|minimum|maximum|in_order_of",
  lists: "select|reselect|pluck|pick|order|reorder|group",
  reads: "all|find|first!?|last!?|take!?|find_each|find_in_batches|in_batches|includes|preload|eager_load|limit|ids",
  sets: "(create|update|insert|insert_all|increment|decrement|toggle|(find_or_create|create_or_find)_by)!?|update_(all|attribute|columns?)|upsert(_all)?|touch(_all)?",
  writes: "save!?|destroy!?|delete|(destroy|delete)_(all|by)",
  assigns: "new|build|assign_attributes|(find_or|first_or)_initialize(_by)?",
});

/** Macros and methods whose symbols are attributes. */
const NAMES_ATTRIBUTES =
  /^(validates(_\w+_of)?|normalizes|encrypts|serialize|store|enum|attribute|attr_readonly|has_secure_token|\[\]=?|(read|write)_attribute)$/;
const AFFIXES =
  /^(find_by_|saved_change_to_|will_save_change_to_)|(_was|_changed|_change|_before_last_save|_previously_\w+|_before_type_cast)?[?!=]?$/g;
const OWN_METHODS = /^(errors|class|reload|to_\w+|\w+\?|try|tap|send|then|each\w*|map|transaction|present|hash)$/;

function useAttribute(call: Term, found: Found): void {
  const { name, args } = call;
  const isWrite = name.endsWith("=") || name === "write_attribute";
  const isMacro = NAMES_ATTRIBUTES.test(name);
  const attribute = name.replace(AFFIXES, "");
  if (!isMacro && name !== "belongs_to") {
    if (verbs.pattern.test(name) || OWN_METHODS.test(attribute) || (args.length > 0 && !/=$|^find_by_/.test(name)))
      return;
    if (isOwn(call)) return;
  }
  const model = modelOf(call.receiver);
  if (!model) return;
  let fields: (string | undefined)[] = [attribute];
  if (name === "belongs_to") fields = [spelled(call.option("foreign_key")) ?? `${spelled(args[0])}_id`];
  else if (isMacro) fields = args.slice(0, name.startsWith("validates") ? undefined : 1).map(spelled);
  for (const field of fields) useField(found, model, field ?? "", isWrite ? "writes" : "reads");
}

const TABLE_BLOCKS = "create_table|change_table";
const useInTable = blockRule(TABLE_BLOCKS, isParameter, {
  timestamps: ["created_at", "updated_at"],
  "references|belongs_to": "reference*",
  "remove_(references|belongs_to)": "-reference*",
  remove: "-column*",
  rename: "-column column",
  "(remove_)?index": "indexed",
  foreign_key: "other",
  "column|change(_default|_null)?": "column",
  "(?!.*(constraint|index|\\?))\\w+": "column*",
});

export const activeRecord = defineFramework({
  appliesTo: { family: "ruby" },
  blocks: `${TABLE_BLOCKS}|has_many|has_one|belongs_to`,
  classes: { [ANY_NAME]: declaringTable(modelOfClass) },
  calls: {
    [ANY_NAME](call, found) {
      useInTable(call, found);
      verbs.construct(call, modelOf, found);
      const association = callsAround(call).find(({ name }) => /^(has_|belongs_to)/.test(name));
      const model = association ? associated(association) : verbs.pattern.test(call.name) && modelOf(call.receiver);
      if (model) verbs.apply(call, model, found);
      else if (!association) useAttribute(call, found);
    },
    "includes|preload|eager_load|(left_(outer_)?)?joins"(call, found) {
      const { resolver } = call;
      const owners = (call.receiver?.values ?? []).flatMap((value) => modelsOf(value, resolver));
      if (owners.length === 1) readAssociations(owners[0], call.parts, found);
    },
    "extract!"({ args: [record, ...fields] }, found) {
      const model = modelOf(record);
      if (model) for (const field of fields) useField(found, model, spelled(field) ?? "", "reads");
    },
    ...stepRules({
      [`${TABLE_BLOCKS}|add_timestamps`]: "table",
      create_virtual_table: "table _ column",
      drop_table: "-table",
      rename_table: "-table table",
      "add_column|change_column(_default|_null|_comment)?": "table column",
      remove_column: "table -column",
      remove_columns: "table -column*",
      rename_column: "table -column column",
      "add_(reference|belongs_to)": "table reference",
      "remove_(reference|belongs_to)": "table -reference",
      "(add|remove)_index": "table indexed column=indexed",
      "(add|remove)_foreign_key": "table other column=indexed",
    }),
  },
});

/** The scope of an association, as in `has_many :hats, -> { where(…) }`, runs on the other model. */
function associated(macro: Term): Model | undefined {
  const { receiver, resolver, args } = macro;
  const [owner] = resolver.instances(receiver?.values ?? []);
  return modelOf(recordsOf(owner, spelled(args[0]), macro));
}

/** What the association of this name gives. */
function recordsOf(owner: Value | undefined, name: string | undefined, near: Term): Term | undefined {
  const [method] = (owner && name ? findMember(owner, name, Meaning.function, near.resolver) : undefined) ?? [];
  return method?.kind === "symbol" ? near.valueOf(method.symbol) : undefined;
}

/** `:user`, or `feed: [:icon]`. */
function readAssociations(owner: Value | undefined, parts: Term[], found: Found): void {
  for (const part of parts) {
    const { expression, resolver } = part;
    if (expression[0] === Op.tuple || expression[0] === Op.record) readAssociations(owner, part.parts, found);
    const records = recordsOf(owner, expression[0] === Op.named ? expression[1] : spelled(part), part);
    const model = modelOf(records);
    if (!model) continue;
    report(found, { relation: "reads", table: model.table });
    const [inner] = (records?.values ?? []).flatMap((value) => modelsOf(value, resolver));
    if (expression[0] === Op.named) readAssociations(inner, [part.at(expression[2])], found);
  }
}
