// Django's models, queries and migrations.
import { groupBy } from "../../base/collections.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import type { CodeFile } from "../toolkit/code-file.ts";
import { Declaration } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
import { classNamed } from "../toolkit/tables/entities.ts";
import { classOf, isTrue, mapClasses, modelFinder, spelled } from "../toolkit/tables/models.ts";
import { attributeRule, queryVerbs, useField } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";
import type { Term } from "../toolkit/term.ts";
import { isDjangoModel } from "./naming/django-queries.ts";

/** The folder that holds `models.py`, `models/` or `migrations/`. */
const appOf = (path: string): string =>
  /([^/]+)\/(?:models|migrations)\//.exec(path)?.[1] ?? path.split("/").at(-2) ?? "";

function metaOption({ symbol, context }: Declaration, name: string): Term | undefined {
  const { resolver } = context;
  const [id] = (symbol.body !== undefined && resolver.project.bound(symbol.file.scope(symbol.body), "Meta")) || [];
  const [meta] = id ? resolver.evaluate(symbol.file, id) : [];
  const option = meta?.kind === "symbol" ? new Declaration(context, meta.symbol).fields.get(name) : undefined;
  // `class Meta(Base.Meta)` takes over all but this.
  const isInherited = meta?.kind === "symbol" && option?.owner?.symbol !== meta.symbol;
  return name === "abstract" && isInherited ? undefined : option?.value;
}

function columnOf(name: string, field: Term | undefined): string | undefined {
  if (!field || /^(ManyToManyField|Generic\w+)$/.test(field.name)) return undefined;
  return spelled(field.option("db_column")) ?? (/(Key|OneToOneField)$/.test(field.name) ? `${name}_id` : name);
}

function tableOf(type: Declaration): string | undefined {
  if (!isDjangoModel(type.symbol, type.context.resolver) || isTrue(metaOption(type, "abstract"))) return undefined;
  const parent = isTrue(metaOption(type, "proxy")) ? type.lineage[1] : undefined;
  if (parent) return tableOf(parent);
  const app = spelled(metaOption(type, "app_label")) ?? appOf(type.symbol.file.path);
  const given = metaOption(type, "db_table");
  return given ? spelled(given) : `${app}_${type.name.toLowerCase()}`;
}

const { modelOfClass, declare } = mapClasses({
  table: tableOf,
  column: (field) => columnOf(field.name, field.annotations[0]),
});

const verbs = queryVerbs({
  filters: "a?get|filter|exclude",
  lists: "order_by|values(_list)?|only|defer|distinct|latest|earliest",
  reads:
    "all|a?(first|last|count|exists|aggregate|in_bulk)|annotate|iterator|(select|prefetch)_related|select_for_update",
  sets: "a?(create|update|(get|update)_or_create)",
  setsListed: "a?bulk_update",
  writes: "a?(save|delete|bulk_create)",
});

const modelOf = modelFinder(
  (term) => modelOfClass(classOf(term.name === "objects" ? term.owner : term)),
  new RegExp(`${verbs.pattern.source}|^using$`),
);

/** A migration names a model as it was then. Its class says whether it has a table of another name. */
function migrate(call: Term, found: Found): void {
  const text = (name: string, position = -1) => spelled(call.option(name) ?? call.args[position]);
  const app = appOf(call.file.path);
  const tableFor = (model = "") => {
    const type = classNamed(call, model.toLowerCase());
    const own = type && appOf(type.symbol.file.path) === app ? tableOf(type) : undefined;
    return spelled(call.option("options")?.entry("db_table")) ?? own ?? `${app}_${model.toLowerCase()}`;
  };
  const isField = call.name.endsWith("Field");
  const model = isField ? text("model_name", 0) : (text("old_name") ?? text("name", 0));
  if (!model) return;
  const table = tableFor(model);
  const drops = /^(Remove|Delete|Rename)/.test(call.name);
  const declares = (column: string | undefined, at: Found, isDropped: boolean) => {
    if (column) report(at, { relation: "declares", table, column, drops: isDropped });
    // Whether the field was a foreign key is not said.
    if (column && drops)
      report(at, { relation: "declares", table, column: `${column}_id`, drops: isDropped, tentative: true });
  };
  const renamed = drops ? text("new_name", isField ? 2 : 1) : undefined;
  const isKept = !isField && renamed !== undefined && tableFor(renamed) !== `${app}_${renamed.toLowerCase()}`;
  if (!isKept) report(found, { relation: "declares", table, drops: drops && !isField });
  if (!isField && renamed) report(found, { relation: "declares", table: tableFor(renamed) });
  const name = isField ? (text("old_name") ?? text("name", 1)) : undefined;
  const field = call.option("field") ?? call.args[2];
  if (name) declares(drops ? name : columnOf(name, field), found, drops);
  if (name) declares(renamed, found, false);
  for (const [key, value] of (call.option("fields") ?? call.args[1])?.items.map(({ items }) => items) ?? [])
    if (!isField && value) declares(columnOf(spelled(key) ?? "", value), found.at(value), false);
}

/** `Q(…)` and `F(…)` are often built apart from their query. They mean the one model around them that has the field. */
function useLookups(file: CodeFile, found: Found): void {
  const { calls } = file;
  const ownerOf = (call: Term) => file.placeOf(call)?.[0];
  const lookups = calls.filter(({ name }) => name === "Q" || name === "F");
  const queries = groupBy(lookups.length > 0 ? calls.filter(({ name }) => verbs.pattern.test(name)) : [], ownerOf);
  for (const lookup of lookups) {
    const from = ownerOf(lookup);
    const holder = file.declarations.find(({ symbol }) => symbol.key === from)?.owner;
    const near = [modelOfClass(holder), ...(queries.get(from) ?? []).map(({ receiver }) => modelOf(receiver))];
    for (const path of [...lookup.options.map(([key]) => key), spelled(lookup.args[0]) ?? ""]) {
      const [field = ""] = path.split("__");
      const [model, rival] = new Set(near.filter((one) => one?.column?.(field) ?? one?.related?.(field)));
      if (model && !rival) useField(found.at(lookup), model, path, "reads");
    }
  }
}

export const djangoModels = defineFramework({
  appliesTo: { family: "python", imports: ["django"], dependencies: [/^django$/i] },
  classes: {
    "\\w*Model|Abstract\\w*User": declare,
    "ModelForm|\\w*ModelSerializer|FilterSet"(type, found) {
      const model = modelOfClass(classOf(metaOption(type, "model")));
      for (const field of (model && metaOption(type, "fields")?.items) ?? [])
        if (model) useField(found, model, spelled(field) ?? "", "reads");
    },
  },
  file: useLookups,
  members: { [ANY_NAME]: attributeRule(modelOf) },
  calls: {
    ...verbs.rules(modelOf),
    "a?get_(object|list)_or_404"(call, found) {
      const model = modelOf(call.args[0]);
      if (!model) return;
      report(found, { relation: "reads", table: model.table });
      for (const [key] of call.options) useField(found, model, key, "reads");
    },
    "(Create|Delete|Rename)Model|(Add|Alter|Remove|Rename)Field": migrate,
  },
});
