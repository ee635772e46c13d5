// Which models Django's managers, query sets and relations give.
import { type ExpressionId, Op, UNKNOWN } from "../../../languages/code.ts";
import { offered } from "../../../languages/linking/conventions.ts";
import type { Found, LinkedSymbol, Resolver, Value } from "../../../languages/linking/model.ts";
import { isClass, outside } from "../../../languages/linking/values.ts";
import type { Builder } from "../../../languages/reading/builder.ts";
import type { Library } from "../../../languages/traits.ts";
import { argumentsOf, callsOf, entriesOf, nameOf, stringOf } from "../../toolkit/drafts.ts";
import type { NamingUnit } from "../../toolkit/naming.ts";
import { retype } from "../../toolkit/results.ts";
import { MODEL, RELATED } from "../../toolkit/tables/topics.ts";

const MODEL_BASE = /^(django\w*|model_utils|mptt|polymorphic|wagtail)\..*(Model|Abstract\w*User)$/;
const QUERY_SET = "QuerySet";

const library: Library = {
  [QUERY_SET]: {
    "all filter exclude order_by distinct annotate only defer using select_related prefetch_related select_for_update reverse none union iterator":
      "self",
    "get first last create latest earliest aget afirst alast acreate @element @index": "0",
    "get_or_create update_or_create": "[0,bool]",
  },
};

export function isDjangoModel(symbol: LinkedSymbol, resolver: Resolver): boolean {
  return resolver
    .lineage({ kind: "instance", symbol })
    .some((type) => type.kind === "outside" && MODEL_BASE.test(type.name));
}

function missingMember(owner: Value, name: string, _: unknown, resolver: Resolver): Found {
  if ((owner.kind !== "symbol" && owner.kind !== "instance") || !isClass(owner.symbol)) return undefined;
  const { symbol } = owner;
  if ((owner.kind === "symbol") !== (name === "objects") || !isDjangoModel(symbol, resolver)) return undefined;
  if (name === "objects") return outside(QUERY_SET, { isValue: true, args: [[{ kind: "instance", symbol }]] });
  const related = offered(resolver, RELATED, `${symbol.name.toLowerCase()}.${name}`, symbol.file);
  return related.length > 0 ? related : undefined;
}

function mark(builder: Builder, _: string, text: string): void {
  if (!text.includes("django")) return;
  const modelNamed = (id: ExpressionId | undefined) => stringOf(builder, id)?.replace(/.*\./, "").toLowerCase();
  retype(builder, callsOf(builder, /^get_object_or_404$/), ({ args: [model = UNKNOWN] }) =>
    builder.at(model)[0] === Op.call ? builder.operator("element", model) : builder.instance(model),
  );
  retype(builder, callsOf(builder, /^get_model$/), ({ args }) => {
    const name = modelNamed(args.at(-1));
    return name ? builder.provided(MODEL, name) : UNKNOWN;
  });
  // `-> QuerySet` says less than the function's body.
  for (const { code, inferred } of builder.symbols)
    if (code.value && inferred.length > 0 && nameOf(builder, code.value) === QUERY_SET)
      code.value = builder.operator("first", builder.tuple([builder.union(inferred), code.value]));
  const classes = new Map(builder.symbols.map((symbol) => [symbol.definition?.key, symbol]));
  for (const { definition, code } of builder.symbols) {
    const [field] = definition?.kind === "field" ? (code.decorators ?? []) : [];
    const owner = classes.get(definition?.parent);
    if (!field || !owner?.definition) continue;
    const ownName = owner.definition.name.toLowerCase();
    const kind = nameOf(builder, field);
    if (!/^(ForeignKey|OneToOneField|ManyToManyField)$/.test(kind)) continue;
    const args = argumentsOf(builder, field);
    const options = entriesOf(builder, ...args);
    const target = options.get("to") ?? args[0] ?? UNKNOWN;
    const named = modelNamed(target);
    let model = target;
    if (named) model = named === "self" ? owner.expression : builder.provided(MODEL, named);
    const row = builder.instance(model);
    code.value = kind === "ManyToManyField" ? builder.literal(QUERY_SET, row) : row;
    const isOne = kind === "OneToOneField";
    const accessor = stringOf(builder, options.get("related_name")) ?? (isOne ? ownName : `${ownName}_set`);
    const self = builder.instance(owner.expression);
    const targetName = named === "self" ? ownName : (named ?? nameOf(builder, target).toLowerCase());
    builder.offer(RELATED, `${targetName}.${accessor}`, isOne ? self : builder.literal(QUERY_SET, self));
  }
}

/** It follows `models`, which gives each field the call that defines it. */
export const djangoQueries: NamingUnit = { marks: { python: mark }, adds: { python: { library, missingMember } } };
