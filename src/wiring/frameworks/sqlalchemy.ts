// SQLAlchemy, with Flask-SQLAlchemy, SQLModel and Alembic.
import { snakeCase } from "../../base/words.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import { isOwn } from "../toolkit/clients.ts";
import type { Declaration } from "../toolkit/declaration.ts";
import { classNamed } from "../toolkit/tables/entities.ts";
import { applyStep } from "../toolkit/tables/migrations.ts";
import { classOf, isTrue, type Model, mapClasses, modelFinder, spelled } from "../toolkit/tables/models.ts";
import { attributeRule, queryVerbs } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";
import type { Term } from "../toolkit/term.ts";

const isSqlModel = (type: Declaration) => type.baseNames.includes("SQLModel");

/** The nearest base that has a table. It keeps its columns, and holds the rows of an heir without a key of its own. */
const mappedBase = (type: Declaration): Declaration | undefined =>
  type.lineage.slice(1).find((base) => modelOfClass(base));

function tableOf(type: Declaration): string | undefined {
  const own = (name: string) => {
    const field = type.fields.get(name);
    return field?.owner?.symbol === type.symbol ? field.value : undefined;
  };
  const isFlask = type.lineage.some(({ bases }) =>
    bases.some((base) => base.name === "Model" && base.receiver?.name === "db"),
  );
  const given = type.fields.get("__tablename__");
  if ((!given && !isFlask && !type.annotation(/^table$/)) || isTrue(own("__abstract__"))) return undefined;
  const base = mappedBase(type);
  const hasKey = [...type.fields.values()].some(
    (field) => field.owner?.symbol === type.symbol && field.annotations.some((made) => made.option("primary_key")),
  );
  if (base && !hasKey) return modelOfClass(base)?.table;
  if (given && (!base || own("__tablename__"))) return spelled(given.value);
  return isFlask ? snakeCase(type.name) : type.name.toLowerCase();
}

const { modelOfClass, declare } = mapClasses({
  table: tableOf,
  column(field, type) {
    const [made] = field.annotations;
    const base = field.owner?.symbol === type.symbol ? undefined : mappedBase(type);
    if (base?.fields.has(field.name) && modelOfClass(base)?.table !== tableOf(type)) return undefined;
    if (/^[rR]elationship$/.test(made?.name ?? "") || field.name.startsWith("_")) return undefined;
    const given = made?.name === "Field" ? undefined : spelled(made?.option("name") ?? made?.args[0]);
    return made || isSqlModel(type) ? (given ?? field.name) : undefined;
  },
  target(field) {
    const [given] = field.annotation(/^[rR]elationship$/)?.args ?? [];
    return classOf(given) ?? (given && classNamed(field, spelled(given)?.toLowerCase() ?? ""));
  },
});

/** `Table("users", metadata, Column("id"))` */
function coreTable(call: Term): Model | undefined {
  const columns = call.name === "Table" ? call.args.filter(({ name }) => name === "Column") : [];
  const table = columns.length > 0 ? spelled(call.args[0]) : undefined;
  const names = columns.map(({ args }) => spelled(args[0]));
  const model: Model | undefined = table ? { table, column: (name) => names.find((one) => one === name) } : undefined;
  return model && { ...model, related: (name) => (name === "c" || name === "columns" ? model : undefined) };
}

const verbs = queryVerbs({
  filters: "filter_by",
  reads: "filter|where|all|first|one\\w*|get|count|\\w+_or_404|paginate|order_by|select",
  sets: "values|update|insert",
  writes: "delete",
});
const STARTS = "query|select|select_from|join|outerjoin|get|get_or_404|insert|update|delete|add|add_all|merge";
const TAKES_MODEL = /^(query|select|get|insert|update|delete|scalars?|exec|execute|paginate|\w+_or_404)$/;

const modelOf = modelFinder(
  (term): Model | undefined => {
    if (!term.isCall) return modelOfClass(classOf(term.name === "query" ? term.owner : term));
    const [first, second] = term.args;
    const isWhole = first && TAKES_MODEL.test(term.name) && (!second || term.name.startsWith("get"));
    return coreTable(term) ?? modelOfClass(classOf(term)) ?? (isWhole ? modelOf(first) : undefined);
  },
  new RegExp(`${verbs.pattern.source}|^(join|outerjoin|options|limit|offset|scalars?|scalar_one\\w*|unique|distinct)$`),
);

/** Each is also a method of a batch, where the table is left out. */
const STEPS: Record<string, string> = {
  create_table: "table column*",
  add_column: "table column",
  drop_column: "table -column",
  alter_column: "table column",
  create_index: "_ table indexed",
  create_foreign_key: "_ table other indexed",
  drop_table: "-table",
  rename_table: "-table table",
  batch_alter_table: "table",
};

export const sqlalchemy = defineFramework({
  appliesTo: {
    family: "python",
    imports: ["sqlalchemy", "flask_sqlalchemy", "sqlmodel", "alembic"],
    dependencies: [/^(flask[-_])?sqlalchemy$|^sqlmodel$/i],
  },
  file(file, found) {
    for (const step of file.path.includes("/versions/") ? file.declarations : [])
      if (/^(up|down)grade$/.test(step.name)) found.entry(step, "migration");
  },
  classes: { [ANY_NAME]: declare },
  members: { [ANY_NAME]: attributeRule(modelOf) },
  calls: {
    ...verbs.rules(modelOf),
    [STARTS](call, found) {
      if (isOwn(call)) return;
      const isOnSession =
        !call.receiver || /session|^(db|sa|sqlalchemy)$/i.test(call.receiver.name) || call.receiver.isCall;
      const relation = /^(insert|update|delete|add|merge)/.test(call.name) ? "writes" : "reads";
      for (const argument of isOnSession ? call.args : []) {
        const model = modelOf(argument) ?? (argument.symbol?.kind === "field" ? modelOf(argument.owner) : undefined);
        if (model) report(found, { relation, table: model.table });
      }
    },
    Table: (call, found) => coreTable(call) && applyStep(call, "table _ column*", found),
    [Object.keys(STEPS).join("|")](call, found) {
      const source = call.receiver?.origin();
      const batch = source?.name === "batch_alter_table" ? spelled(source.args[0]) : undefined;
      if (!batch && call.receiver?.name !== "op") return;
      const roles = call.option("new_column_name") ? "table -column new_column_name=column" : (STEPS[call.name] ?? "_");
      applyStep(call, batch ? roles.replace("table ", "") : roles, found, batch);
    },
  },
});
