// Knex, with Objection's and Bookshelf's tables, and Kysely.
import { ANY_NAME, defineFramework } from "../framework.ts";
import type { Found } from "../toolkit/found.ts";
import { applyStep, blockRule, isParameter, stepRules } from "../toolkit/tables/migrations.ts";
import { classOf, declaringTable, forEachClass, type Model, modelFinder, spelled } from "../toolkit/tables/models.ts";
import { attributeRule, callsBefore, queryVerbs, tableNamed } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";
import type { Term } from "../toolkit/term.ts";

const CONNECTION = /^(knex|db|trx|tx|database|transaction|transacting)$/i;
const NAMES_TABLE = /^(from|into|table|selectFrom|insertInto|updateTable|deleteFrom)$/;

const verbs = queryVerbs({
  joins: "(inner|left|right|full|cross)?(Outer)?[jJ]oin",
  lists: "select|columns?|first|pluck|returning|groupBy|distinct|whereRef",
  filters: "(or|and)?[wW]here\\w*|having\\w*|orderBy(Raw)?|groupByRaw|joinRaw|count\\w*|sum|avg|min|max|findOne",
  reads: "selectAll|findById",
  sets: "insert\\w*|update|patch\\w*|increment|decrement|values|set|merge",
  writes: "del|delete(ById)?|truncate",
});

const modelOfClass = forEachClass((type): Model | undefined =>
  tableNamed((type.fields.get("tableName") ?? type.methods.get("tableName"))?.value),
);

const isSchema = (call: Term) => [call, ...callsBefore(call)].at(-1)?.receiver?.name === "schema";

function tableOf(call: Term): Model | undefined {
  const { name, args, receiver } = call;
  if (name === "query" && args.length < 2) return modelOfClass(classOf(receiver));
  const start = callsBefore(call).at(-1) ?? call;
  const isOnConnection = !/^(from|into|table)$/.test(name) || CONNECTION.test(start.receiver?.name ?? "");
  const names = NAMES_TABLE.test(name)
    ? isOnConnection
    : CONNECTION.test(call.callee.name) || (!receiver && call.callee.isA(/knex/i));
  return names && args.length === 1 ? tableNamed(args[0]) : undefined;
}

const modelOf = modelFinder(
  (term) => (term.isCall ? tableOf(term) : modelOfClass(classOf(term))),
  new RegExp(`${verbs.pattern.source}|^(limit|offset|transacting|forUpdate|onConflict|modify|clone|execute\\w*)$`),
);

const TABLE_BLOCKS = "createTable|createTableIfNotExists|alterTable|table";
const useInTable = blockRule(TABLE_BLOCKS, isParameter, {
  timestamps: ["created_at", "updated_at"],
  "dropColumns?": "-column*",
  renameColumn: "-column column",
  "index|unique|primary|foreign|dropForeign|dropUnique|dropIndex": "indexed",
  "(?!comment|engine|charset|collate|inherits|check|dropPrimary|dropChecks)\\w+": "column",
});

/** Kysely chains a table's columns to the call that names it. */
function useInChain(roles: string) {
  return (call: Term, found: Found) => {
    const table = callsBefore(call).find(({ name }) => /^(create|alter)Table$/.test(name));
    if (table) applyStep(call, roles, found, spelled(table.args[0]));
  };
}

export const knex = defineFramework({
  appliesTo: {
    family: "typescript",
    imports: ["knex", "kysely", "objection"],
    dependencies: ["knex", "kysely", "objection", "bookshelf", "redbean-node"],
  },
  blocks: TABLE_BLOCKS,
  classes: { Model: declaringTable(modelOfClass) },
  members: { [ANY_NAME]: attributeRule(modelOf) },
  calls: {
    [ANY_NAME]: useInTable,
    ...verbs.rules(modelOf),
    [NAMES_TABLE.source](call, found) {
      const model = isSchema(call) ? undefined : tableOf(call);
      if (!model) return;
      verbs.replay(call, model, found);
      if (call.name === "deleteFrom") report(found, { relation: "writes", table: model.table });
    },
    ...stepRules(
      {
        [TABLE_BLOCKS]: "table",
        "dropTable(IfExists)?": "-table",
        renameTable: "-table table",
        "has(Table|Column)": "other",
      },
      isSchema,
    ),
    inTable: (call, found) => applyStep(call, "other", found),
    "(add|alter|modify)Column": useInChain("column"),
    dropColumn: useInChain("-column"),
    renameColumn: useInChain("-column column"),
  },
});
