import { HOLE } from "../findings.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import { type Model, modelFinder, offeredTerm, spelled } from "../toolkit/tables/models.ts";
import { attributeRule, callsBefore, queryVerbs } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";
import { MODEL } from "../toolkit/tables/topics.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";

const DEFINES = "(pg|mysql|sqlite|singlestore|create)Table|table";
const IS_DEFINITION = new RegExp(`^(${DEFINES})$`);

/** What a lambda gives, or else the term itself. */
function resultOf(term: Term): Term {
  const [value] = term.resolver.evaluate(term.file, term.id);
  return value?.kind === "symbol" && value.symbol.anonymous ? term.valueOf(value.symbol) : term;
}

function definitionOf(call: Term) {
  const [first, second] = IS_DEFINITION.test(call.name) ? call.args : [];
  const name = spelled(first);
  if (!name || !second) return undefined;
  // `pgTableCreator((name) => `app_${name}`)`
  const [naming] = call.callee.origin().name.endsWith("Creator") ? call.callee.origin().args : [];
  const columns = resultOf(second).entries.map(([field, value]) => {
    const type = callsBefore(value).at(-1) ?? value;
    return { field, type, column: spelled(type.args[0]) ?? field };
  });
  const table = naming ? textOf(resultOf(naming)).replace(HOLE, name) : name;
  return columns.length > 0 ? { table, columns } : undefined;
}

/** `db.query.users`, or `schema.users` where a framework imports the schema unasked. */
const isOffered = ({ owner }: Term) => /^(query|schema|tables)$/.test(owner?.name ?? "");

const verbs = queryVerbs({ filters: "findMany|findFirst", assigns: "values|set" });

const modelOf = modelFinder((term): Model | undefined => {
  const { name } = term;
  if (!term.isCall) return isOffered(term) ? modelOf(offeredTerm(term.context, term.file, MODEL, name)) : undefined;
  if (/^(insert|update|delete|alias)$/.test(name)) return modelOf(term.args[0]);
  // The rows have the table's fields only if no others are selected.
  if (name === "from") return term.receiver?.args.length ? undefined : modelOf(term.args[0]);
  const definition = definitionOf(term);
  const columns = new Map(definition?.columns.map(({ field, column }) => [field, column]));
  return definition && { table: definition.table, column: (field) => columns.get(field) };
}, /^(findMany|findFirst|values|set|where|orderBy|limit|offset|returning|onConflict\w+|get|all|execute)$/);

export const drizzle = defineFramework({
  appliesTo: { family: "typescript", imports: ["drizzle-orm"], dependencies: ["drizzle-orm"] },
  members: { [ANY_NAME]: attributeRule(modelOf) },
  calls: {
    ...verbs.rules(modelOf),
    [DEFINES](call, found) {
      const { table, columns = [] } = definitionOf(call) ?? {};
      if (!table) return;
      report(found, { relation: "declares", table });
      for (const { type, column } of columns) report(found.at(type), { relation: "declares", table, column });
    },
    "from|\\w+Join|\\$count|insert|update|delete"({ name, args, receiver }, found) {
      const made = receiver && args[0]?.origin();
      const model =
        made && (IS_DEFINITION.test(made.name) || made.name === "alias" || isOffered(made)) ? modelOf(made) : undefined;
      if (model)
        report(found, { relation: /^(insert|update|delete)$/.test(name) ? "writes" : "reads", table: model.table });
    },
  },
});
