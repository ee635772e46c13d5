import { pluralize } from "inflection";
import { partsOf } from "../../base/words.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import { isOwn } from "../toolkit/clients.ts";
import type { Declaration } from "../toolkit/declaration.ts";
import { classNamed } from "../toolkit/tables/entities.ts";
import { classOf, mapClasses, spelled } from "../toolkit/tables/models.ts";
import { callsBefore, queryVerbs, tableNamed } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";

const snake = (name: string) =>
  partsOf(name)
    .join("_")
    .replace(/_(?=\d)/g, "");
const tagOf = (field: Declaration) => spelled(field.annotation(/^gorm$/)?.args[0]) ?? "";
const embedsModel = (type: Declaration) => type.outsideBases.some((name) => /gorm\.Model$/.test(name));

const isBase = ({ name }: Declaration) => /^(Base\w*|Common\w*|\w*Base|Model)$/.test(name);

const isMigrated = (type: Declaration) => classNamed(type, type.name)?.symbol === type.symbol;

/** Tags without a key are mostly those of a part that models embed. Only a query shows that it has a table. */
function hasOwnTable(type: Declaration): boolean {
  const isKey = (field: Declaration) => /^id$/i.test(field.name) || /primary_?key/i.test(tagOf(field));
  const hasKey = type.outsideBases.length > 0 || [...type.fields.values()].some(isKey);
  return hasKey || type.methods.has("TableName") || isMigrated(type);
}

const { modelOfClass, declare } = mapClasses({
  table(type) {
    if (type.symbol.kind !== "struct") return undefined;
    // A struct that embeds a model only carries it.
    const embedsNone = !type.lineage.slice(1).some((base) => !isBase(base));
    const given = type.methods.get("TableName");
    const inherited = type.lineage[1]?.methods.get("TableName");
    if (given && given.symbol !== inherited?.symbol) return spelled(given.value);
    const isMapped = embedsModel(type) || [...type.fields.values()].some((field) => /^[^-]/.test(tagOf(field)));
    return isMigrated(type) || (isMapped && embedsNone && !isBase(type)) ? pluralize(snake(type.name)) : undefined;
  },
  column(field) {
    const tag = tagOf(field);
    const held = classOf(field.value);
    const isRelation = held?.symbol.kind === "struct" && !held.methods.has("Scan") && !tag.includes("serializer");
    const given = /(?:^|;)\s*column:(\w+)/i.exec(tag)?.[1];
    return (
      given ?? (/^-(:all)?$/.test(tag) || isRelation || !/^[A-Z]/.test(field.name) ? undefined : snake(field.name))
    );
  },
});

const verbs = queryVerbs({
  filters: "Where|Or|Not|Order|Group|Having|Joins|Pluck",
  lists: "Select|Distinct",
  reads: "Find|First|Take|Last|Count|Scan|Rows?|FindInBatches|FirstOrInit|Related",
  sets: "Update(Column)?s?",
  writes: "Create(InBatches)?|Save|Delete|FirstOrCreate",
});

export const gorm = defineFramework({
  appliesTo: {
    family: "go",
    imports: ["gorm.io/gorm", "github.com/jinzhu/gorm"],
    dependencies: ["gorm.io/gorm", "github.com/jinzhu/gorm"],
  },
  classes: {
    [ANY_NAME](type, found) {
      if (modelOfClass(type) && hasOwnTable(type)) declare(type, found);
      const table = embedsModel(type) ? modelOfClass(type)?.table : undefined;
      for (const column of ["id", "created_at", "updated_at", "deleted_at"])
        if (table) report(found, { relation: "declares", table, column });
    },
  },
  calls: {
    // The model is often named only by the call that runs the query.
    "Find(InBatches)?|First(OrInit|OrCreate)?|Take|Last|Count|Scan|Rows?|Pluck|Related|Update(Column)?s?|Create(InBatches)?|Save|Delete"(
      call,
      found,
    ) {
      if (isOwn(call)) return;
      const source = callsBefore(call).find(({ name }) => name === "Model" || name === "Table");
      const given = (call.name === "Related" ? call : (source ?? call)).args[0];
      const model = source?.name === "Table" ? tableNamed(given) : modelOfClass(classOf(given));
      // A text names columns, also those that no field has.
      if (model) verbs.replay(call, { table: model.table }, found);
    },
  },
});
