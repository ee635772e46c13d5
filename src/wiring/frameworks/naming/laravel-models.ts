// Which models Eloquent's queries, relations, scopes, accessors, factories and collections give.
import { camelize, underscore } from "inflection";
import { type ExpressionId, Meaning, UNKNOWN, Use } from "../../../languages/code.ts";
import type { Found, Instance, Outside, Resolver, Value, Values } from "../../../languages/linking/model.ts";
import { each, isClass, NOTHING, outside, shortName } from "../../../languages/linking/values.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import type { SymbolDraft } from "../../../languages/reading/drafts.ts";
import type { Library } from "../../../languages/traits.ts";
import {
  argumentsOf,
  callsOf,
  entriesOf,
  itemsOf,
  nameOf,
  resultsOf,
  stringsOf,
  symbolOf,
} from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { classesOf, type DraftClass, wholeNameOf } from "../../toolkit/php-drafts.ts";
import { GIVING, giving } from "../../toolkit/results.ts";

const MODEL_BASE = /^Illuminate\.(Database\.Eloquent\.(Model|Relations\.\w*Pivot)|Foundation\.Auth\.User)$/;
const QUERY =
  /^(Illuminate\.(Contracts\.)?Database\.Eloquent\.(Relations\.)?)?(Builder|Relation|(Has|BelongsTo|Morph)\w*)$/;
const FACTORY = "Illuminate.Database.Eloquent.Factories.Factory";
const RELATES = /^(has(One|Many)(Through)?|belongsTo(Many)?|morph(One|Many|ToMany|edByMany))$/;
const GIVES_ONE =
  /^(first|find(?!Many)|sole|create(?!Many)|forceCreate|make(?!Many)|updateOrCreate|newModelInstance|getModel)/;
const GIVES_MANY = /^(get|all|cursor|lazy\w*|(simple|cursor)?[pP]aginate|(find|create|make)Many|hydrate)$/;
/** Their callback is passed the same query. */
const REFINES = /^(where|orWhere|whereNot|when|unless|tap)$/;
const GIVES_QUERY =
  /^(query|newQuery\w*|where|orWhere|with|only|order|reorder|latest|oldest|ofMany|inRandom|select|addSelect|distinct|(left|right|cross)?[jJ]oin|group|having|limit|take|skip|offset|forPage|has$|orHas|doesntHave|using|as$|lock|sharedLock|union|clone|getQuery|from|scopes|chaperone|one$)/;
/** A member that only this unit spells: one model of a query, a relation or a model's class. */
const MODEL = "(model)";

const library: Library = {
  ...GIVING,
  Related: {
    "hasOne hasOneThrough belongsTo morphOne": "HasOne<T>",
    "hasMany hasManyThrough belongsToMany morphMany morphToMany morphedByMany": "HasMany<T>",
  },
  "Collection LazyCollection Enumerable LengthAwarePaginator Paginator CursorPaginator": {
    "first last firstWhere firstOrFail sole find get pop shift random": "(last) last",
    "each filter reject sort sortBy sortByDesc unique keyBy where whereIn whereNotIn whereNotNull values reverse shuffle take skip slice merge concat diff only except load loadMissing fresh push add prepend collect getCollection through":
      "(last) Collection<last>",
    "map transform": "(last) Collection<R>",
    flatMap: "(last) Collection<S>",
    "contains every some sum max min mapWithKeys": "(last)",
    "groupBy chunk": "(last) Collection<Collection<last>>",
    partition: "(last) [Collection<last>,Collection<last>]",
    "all items": "Array<last>",
  },
  "": { collect: "Collection<E>", "Collection.make Collection.wrap": "Collection<E>", tap: "(A) A", optional: "(A) A" },
};

const valueOfType = (name: string, models: Values): Values => outside(name, { isValue: true, args: [models] });

function outsideBase(value: Value, isWanted: (name: string) => boolean, resolver: Resolver): Outside | undefined {
  return resolver.lineage(value).find((type): type is Outside => type.kind === "outside" && isWanted(type.name));
}

/** The model of a model's instance or class, or of a query or a relation. */
export function modelsOf(value: Value, resolver: Resolver): Instance[] {
  const [self = value] = value.kind === "symbol" && isClass(value.symbol) ? resolver.resultOf(value) : [];
  const [own] = resolver.lineage(self);
  if (own?.kind === "instance" && outsideBase(own, (name) => MODEL_BASE.test(name), resolver)) return [own];
  const rows = outsideBase(self, (name) => QUERY.test(name), resolver)?.args?.[0] ?? NOTHING;
  return rows.flatMap((row) => resolver.lineage(row).slice(0, 1)).filter((row) => row.kind === "instance");
}

/** A model's own builder, if it has one. */
function buildersOf(models: Values, resolver: Resolver): Values {
  return each(models, (model) => {
    const [maker] = ["newEloquentBuilder", "query"].flatMap(
      (name) => resolver.ownMember(model, name, Meaning.function) ?? [],
    );
    return maker?.kind === "symbol" ? resolver.resultOf(maker).filter(({ kind }) => kind === "instance") : NOTHING;
  });
}

function queryMember(owner: Value, models: Values, name: string, resolver: Resolver): Found {
  const isQuery = outsideBase(owner, (type) => QUERY.test(type), resolver) !== undefined;
  const query =
    isQuery && owner.kind === "outside" ? [owner] : [...(isQuery ? [owner] : []), ...valueOfType("Builder", models)];
  const scopes = each(
    models,
    (model) => resolver.ownMember(model, `scope${camelize(name)}`, Meaning.function) ?? NOTHING,
  );
  const own = [
    ...scopes,
    ...each(buildersOf(models, resolver), (type) => resolver.ownMember(type, name, Meaning.function) ?? NOTHING),
  ];
  if (own.length > 0) return scopes.length > 0 ? [...own, ...giving(query)] : own;
  const many = valueOfType("Collection", models);
  if (name === "getResults")
    return giving(owner.kind === "outside" && /Many|^Builder$/.test(shortName(owner)) ? many : models);
  if (/^(fresh|refresh|load\w*|replicate|(force)?[fF]ill)$/.test(name) || GIVES_ONE.test(name)) return giving(models);
  if (GIVES_MANY.test(name)) return giving(many);
  if (/^(chunk|each)(ById)?$/.test(name)) return giving(NOTHING, name.startsWith("each") ? models : many);
  if (REFINES.test(name) || GIVES_QUERY.test(name)) return giving(query, REFINES.test(name) ? query : NOTHING);
  return isQuery ? NOTHING : undefined;
}

function factoryOf({ symbol }: Instance, resolver: Resolver): Values {
  const factories = { kind: "namespace" as const, key: "Database.Factories", viewer: symbol.file };
  const own = resolver.instances(resolver.ownMember(factories, `${symbol.name}Factory`, Meaning.type) ?? NOTHING);
  return [...valueOfType(FACTORY, [{ kind: "instance", symbol }]), ...own];
}

function missingMember(owner: Value, name: string, meaning: Meaning, resolver: Resolver): Found {
  if (owner.kind === "namespace") return undefined;
  if (RELATES.test(name))
    return outside(`Related.${name}`, { receiver: { kind: "outside", name: "Related", isValue: true } });
  const factory = outsideBase(owner, (type) => type === FACTORY, resolver);
  if (factory && meaning === Meaning.function) {
    const made = factory.args?.[0] ?? NOTHING;
    if (/^(create|make)/.test(name)) return giving(name.includes("Many") ? valueOfType("Collection", made) : made);
    return /^(for|has|state|count|sequence|recycle|after)/.test(name) ? giving([owner]) : NOTHING;
  }
  const models = modelsOf(owner, resolver);
  if (name === MODEL) return models;
  if (models.length === 0 && !outsideBase(owner, (type) => QUERY.test(type), resolver)) return undefined;
  // An attribute may hold anything.
  if (meaning !== Meaning.function) return name.startsWith("$") ? NOTHING : undefined;
  if (name === "factory") return giving(each(models, (model) => factoryOf(model, resolver)));
  return queryMember(owner, models, name, resolver);
}

/** A relation or an accessor is read as a property, which stands for both the method and its value. */
function markMethod(builder: Builder, { scope }: DraftClass, name: string, method: SymbolDraft): void {
  const declared = wholeNameOf(builder, method.code.value);
  const bindProperty = (property: string, value: ExpressionId) => {
    for (const bound of [method.expression, value]) builder.bind(`$${property}`, bound, Meaning.any, scope);
  };
  const resultOf = (callee: ExpressionId) => builder.call(callee, [], 0);
  const chain = (call: ExpressionId | undefined): ExpressionId[] => {
    const callee = builder.at(builder.at(call ?? UNKNOWN)[1] as ExpressionId);
    return call && nameOf(builder, call) && typeof callee?.[2] === "number" ? [call, ...chain(callee[2])] : [];
  };
  const returned = chain(method.inferred[0]);
  // `: HasMany` or `: Collection` says less than the method's body.
  if (/^Illuminate\..*(Relations\.|Builder$|Collection$|Paginator$)/.test(declared))
    method.code.value = builder.operator(
      "first",
      builder.tuple([builder.union(method.inferred), method.code.value ?? UNKNOWN]),
    );
  const accessor = name.match(/^get(\w+)Attribute$/)?.[1];
  if (declared.includes(".Relations.") || returned.some((call) => RELATES.test(nameOf(builder, call)))) {
    bindProperty(name, resultOf(builder.member(resultOf(method.expression), "getResults", Meaning.function)));
  } else if (accessor) bindProperty(underscore(accessor), resultOf(method.expression));
  else if (declared === "Illuminate.Database.Eloquent.Casts.Attribute") {
    const args = argumentsOf(
      builder,
      returned.findLast((call) => argumentsOf(builder, call).length > 0),
    );
    const getter = symbolOf(builder, entriesOf(builder, ...args).get("get") ?? args[0]);
    for (const property of new Set([name, underscore(name)])) bindProperty(property, builder.union(resultsOf(getter)));
  } else if (method.code.decorators?.some((attribute) => nameOf(builder, attribute) === "Scope") && scope.kept) {
    scope.kept.names[scope.kept.names.indexOf(name)] = `scope${camelize(name)}`;
  }
}

function markClass(builder: Builder, type: DraftClass): void {
  const { symbol, scope, members } = type;
  for (const [name, member] of members) if (member.kind === "method") markMethod(builder, type, name, member);
  for (const [name, cast] of entriesOf(builder, ...resultsOf(members.get("$casts") ?? members.get("casts")))) {
    if (!wholeNameOf(builder, cast) || scope.kept?.names.includes(`$${name}`)) continue;
    const instance = builder.instance(cast);
    const converted = builder.call(builder.member(instance, "get", Meaning.function), [], 0);
    builder.bind(`$${name}`, builder.operator("first", builder.tuple([converted, instance])), Meaning.any, scope);
  }
  const ownBuilder = symbol.code.decorators?.find((attribute) => nameOf(builder, attribute) === "UseEloquentBuilder");
  if (ownBuilder)
    builder.bind("newEloquentBuilder", argumentsOf(builder, ownBuilder)[0] ?? UNKNOWN, Meaning.any, scope);
}

function mark(builder: Builder, _: string, text: string): void {
  if (/\bIlluminate\\|\bfunction get\w+Attribute\(|\$this->(has|belongsTo|morph)/.test(text))
    for (const type of classesOf(builder)) markClass(builder, type);
  for (const { receiver, args, owner, line } of callsOf(
    builder,
    /^(with|load|loadMissing|(with|load)Count|(orW|w)here(Doesnt)?Ha(s|ve))$/,
  )) {
    for (const path of receiver
      ? args.flatMap((id) => itemsOf(builder, id)).flatMap((id) => stringsOf(builder, id))
      : []) {
      const relation = builder.member(
        builder.member(receiver ?? UNKNOWN, MODEL),
        `$${path.split(/[.:]/, 1)[0]}`,
        Meaning.value,
      );
      builder.uses.push(Use.references, relation, owner, line);
    }
  }
}

export const laravelModels: NamingUnit = { marks: { php: mark }, adds: { php: { library, missingMember } } };
