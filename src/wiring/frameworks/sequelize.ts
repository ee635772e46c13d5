// Sequelize's models, by `define`, `init` or decorators, and its migrations.
import { pluralize } from "inflection";
import { snakeCase } from "../../base/words.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import { stepRules } from "../toolkit/tables/migrations.ts";
import {
  classOf,
  isTrue,
  type Model,
  mapClasses,
  modelFinder,
  offeredTerm,
  spelled,
} from "../toolkit/tables/models.ts";
import { attributeRule, queryVerbs } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";
import { MODEL } from "../toolkit/tables/topics.ts";
import type { Term } from "../toolkit/term.ts";

/** What Sequelize adds for timestamps and associations. */
const IMPLICIT = /^((created|updated|deleted)At|[A-Za-z]+Id)$/;

function tableOf(name: string, options: Term | undefined): string {
  const model = spelled(options?.entry("modelName")) ?? name;
  return spelled(options?.entry("tableName")) ?? (isTrue(options?.entry("freezeTableName")) ? model : pluralize(model));
}

const { modelOfClass, declare } = mapClasses({
  table: (type) => type.annotation(/^Table$/) && tableOf(type.name, type.annotation(/^Table$/)?.args[0]),
  column(field) {
    const column = field.annotation(/^(Column|Attribute|(Created|Updated|Deleted)At)$/);
    return column && (spelled(column.option("field", "columnName")) ?? field.name);
  },
});

function definitionOf(call: Term | undefined) {
  if (call?.name !== "define" && call?.name !== "init") return undefined;
  const [attributes, options] = call.args.slice(Number(call.name === "define"));
  const name = call.name === "define" ? spelled(call.args[0]) : classOf(call.receiver)?.name;
  const isSequelize =
    call.name === "define" ? /sequelize|^db$/i.test(call.receiver?.name ?? "") : options?.entry("sequelize");
  if (!name || !attributes || !isSequelize) return undefined;
  const spell = isTrue(options?.entry("underscored")) ? snakeCase : (field: string) => field;
  const columns = attributes.entries.map(
    ([field, value]) => [field, spelled(value.entry("field")) ?? spell(field)] as const,
  );
  const hasKey = attributes.entries.some(([, value]) => value.entry("primaryKey"));
  return { table: tableOf(name, options), columns: new Map(hasKey ? columns : [["id", "id"], ...columns]) };
}

const verbs = queryVerbs({
  filters: "findAll|findOne|findAndCountAll|count|sum|min|max",
  reads: "findByPk|reload",
  sets: "create|bulkCreate|update|upsert|increment|decrement|destroy|findOrCreate",
  writes: "save|restore|truncate",
  assigns: "build",
});

const modelOf = modelFinder(
  (term): Model | undefined => {
    const type = classOf(term);
    // Models are often reached through an object that is filled at run time: `db.User`.
    const name = type?.name ?? (term.isCall || !/^[A-Z]/.test(term.name) ? undefined : term.name);
    const definition = definitionOf(name ? offeredTerm(term.context, term.file, MODEL, name) : term);
    return definition
      ? { table: definition.table, column: (field) => definition.columns.get(field) ?? IMPLICIT.exec(field)?.[0] }
      : modelOfClass(type);
  },
  new RegExp(`${verbs.pattern.source}|^(scope|unscoped)$`),
);

export const sequelize = defineFramework({
  appliesTo: {
    family: "typescript",
    imports: [/^(@sequelize\/|sequelize)/],
    dependencies: [/^(@sequelize\/|sequelize)/],
  },
  annotations: { Table: (_annotation, type, found) => declare(type, found) },
  members: { [ANY_NAME]: attributeRule(modelOf) },
  calls: {
    ...verbs.rules(modelOf),
    "define|init"(call, found) {
      const { table, columns } = definitionOf(call) ?? {};
      if (!table || !columns) return;
      const type = call.name === "init" ? classOf(call.receiver) : undefined;
      report(found, { relation: "declares", table }, type);
      for (const [field, column] of columns)
        report(found, { relation: "declares", table, column }, type?.fields.get(field));
    },
    ...stepRules(
      {
        createTable: "table columns",
        dropTable: "-table",
        renameTable: "-table table",
        "(add|change)Column": "table column",
        removeColumn: "table -column",
        renameColumn: "table -column column",
        addIndex: "table indexed",
      },
      ({ receiver }) => /^(queryInterface|getQueryInterface|qi|query)$/i.test(receiver?.name ?? ""),
    ),
  },
});
