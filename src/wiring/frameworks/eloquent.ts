// Laravel's models, its query builder and its migrations.
import { pluralize, underscore } from "inflection";
import { ANY_NAME, defineFramework } from "../framework.ts";
import { callsAround } from "../toolkit/code-file.ts";
import { Declaration } from "../toolkit/declaration.ts";
import { blockRule, stepRules } from "../toolkit/tables/migrations.ts";
import { forEachClass, type Model, type ModelFinder, spelled } from "../toolkit/tables/models.ts";
import { attributeRule, callsBefore, queryVerbs, tableNamed, useField } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";
import type { Term } from "../toolkit/term.ts";
import { modelsOf } from "./naming/laravel-models.ts";

const ATTRIBUTE_LISTS = /^(casts|fillable|guarded|hidden|visible|dates|attributes|primaryKey)$/;

const membersOf = (type: Declaration) => [...type.fields.values(), ...type.methods.values()];

const modelOfClass = forEachClass((type): Model | undefined => {
  if (type.symbol.kind !== "class" || /^(Base)?Model$/.test(type.name)) return undefined;
  const given =
    [...type.fields.values()].find(({ name }) => name === "table")?.value ?? type.annotation(/^Table$/)?.args[0];
  const name = underscore(type.name);
  const usual = type.baseNames.includes("Pivot") ? name : pluralize(name);
  const table = given ? spelled(given) : usual;
  return table ? { table } : undefined;
});

const recordOf: ModelFinder = (term) => {
  const [first, ...others] = (term?.values ?? [])
    .flatMap((value) => modelsOf(value, (term as Term).resolver))
    .map(({ symbol }) => modelOfClass(new Declaration((term as Term).context, symbol)));
  return others.every((other) => other?.table === first?.table) ? first : undefined;
};

const isTable = ({ name, receiver }: Term) => /^(table|from)$/.test(name) && receiver?.name !== "Schema";

const modelOf: ModelFinder = (term) => {
  const start = term?.isCall ? [term, ...callsBefore(term)].find(isTable) : undefined;
  return start ? tableNamed(start.args[0]) : recordOf(term);
};

const verbs = queryVerbs({
  joins: "(left|right|cross)?[jJ]oin",
  lists: "select|addSelect|groupBy|get|first|pluck|(or)?[wW]hereColumn",
  filters:
    "(or)?[wW]here(Not)?(In|Null|Between|Like|Raw|Date|Year|Month|Day|Time|FullText|Json\\w+)?|firstWhere|having(Raw)?|(select|orderBy|groupBy)Raw|orderBy(Desc)?|latest|oldest|value|count|sum|avg|min|max",
  reads: "all|find\\w*|firstOrFail|sole|exists|doesntExist|\\w*[pP]aginate|chunk\\w*|cursor|lazy\\w*|with",
  upserts: "(update|first)OrCreate|createOrFirst|updateOrInsert",
  sets: "create(Many|Quietly)?|forceCreate|update(Quietly)?|insert\\w*|upsert|increment|decrement",
  writes: "save(Quietly|Many)?|delete|forceDelete|destroy|restore|truncate|touch",
  assigns: "fill|forceFill|make|firstOrNew",
});

const TABLE_BLOCKS = "create|table";
const useInTable = blockRule(TABLE_BLOCKS, (receiver) => receiver.name === "Blueprint", {
  "(nullableT|t)imestamps(Tz)?": ["created_at", "updated_at"],
  "softDeletes(Tz)?": ["deleted_at"],
  rememberToken: ["remember_token"],
  id: ["id"],
  "dropColumn|dropConstrainedForeignId": "-column*",
  renameColumn: "-column column",
  rename: "table",
  "index|unique|primary|foreign|fullText|spatialIndex": "indexed",
  "\\w*[mM]orphs": "reference",
  addColumn: "_ column",
  "(?!drop|rename|engine|charset|collation|comment|after)\\w+": "column",
});

export const eloquent = defineFramework({
  appliesTo: { family: "php", imports: ["Illuminate"], dependencies: ["laravel/framework", "illuminate/database"] },
  blocks: TABLE_BLOCKS,
  classes: {
    "Model|User|Authenticatable|\\w*Pivot"(type, found) {
      const isModel = modelsOf({ kind: "instance", symbol: type.symbol }, type.context.resolver).length > 0;
      const model = isModel ? modelOfClass(type) : undefined;
      if (!model) return;
      report(found, { relation: "declares", table: model.table }, type);
      for (const list of membersOf(type).filter(({ name }) => ATTRIBUTE_LISTS.test(name))) {
        const names = [
          ...list.value.entries.map(([key]) => key),
          ...list.value.items.flatMap((one) => spelled(one) ?? []),
        ];
        for (const name of names) useField(found.at(list), model, name, "reads");
      }
    },
  },
  members: { [ANY_NAME]: attributeRule(recordOf) },
  calls: {
    [ANY_NAME](call, found) {
      useInTable(call, found);
      verbs.construct(call, recordOf, found);
    },
    ...verbs.rules(modelOf),
    ...stepRules(
      {
        [TABLE_BLOCKS]: "table",
        "drop(IfExists)?": "-table",
        rename: "-table table",
        dropColumns: "table -column",
        "has(Table|Columns?)": "other",
      },
      (call) => [call, ...callsBefore(call)].at(-1)?.receiver?.name === "Schema",
    ),
    "after|on|constrained"(call, found) {
      const definition = callsBefore(call).at(-1);
      const table = call.name === "after" ? undefined : spelled(call.args[0]);
      if (definition?.receiver?.name !== "Blueprint") return;
      if (table) report(found, { relation: "reads", table });
      const around =
        call.name === "after" ? callsAround(call).find(({ name }) => /^(create|table)$/.test(name)) : undefined;
      const model = tableNamed(around?.args[0]);
      if (model) useField(found, model, spelled(call.args[0]) ?? "", "reads");
    },
  },
});
