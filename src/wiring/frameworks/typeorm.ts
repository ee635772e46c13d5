// TypeORM, and MikroORM, which reads much the same.
import { Op } from "../../languages/code.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import { declareJoinTable, mapEntities } from "../toolkit/tables/entities.ts";
import { applyStep, stepRules } from "../toolkit/tables/migrations.ts";
import { classOf, modelFinder, spelled } from "../toolkit/tables/models.ts";
import { attributeRule, queryVerbs } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";

const { modelOfClass, declare } = mapEntities({
  entity: /^(Child|View)?Entity$/,
  column: /^(?!Join)\w*Column$|^(Property|PrimaryKey|Enum)$/,
});

const verbs = queryVerbs({
  filters:
    "find(One|All|AndCount)?(By(Ids?)?)?(OrFail)?|count(By)?|exists?(By)?|(and|or)?[wW]here|(add)?([oO]rder|[gG]roup)By|having|sum|average",
  lists: "select|addSelect",
  reads: "createQueryBuilder",
  upserts: "update|nativeUpdate",
  sets: "save|insert|upsert|set|values",
  writes: "delete|remove|softDelete|softRemove|restore|increment|decrement|clear|persist\\w*|nativeDelete",
  assigns: "create",
});

const modelOf = modelFinder(
  (term) => {
    const [first] = term.args;
    // A manager's methods take the entity first.
    const given = first && (verbs.pattern.test(term.name) || /^(getRepository|from|into)$/.test(term.name));
    const base = classOf(term)?.bases.find(({ name }) => name.endsWith("Repository"));
    return (given ? modelOfClass(classOf(first)) : undefined) ?? modelOfClass(classOf(base?.typeArguments[0] ?? term));
  },
  new RegExp(`${verbs.pattern.source}|^(get(One|Many)\\w*|\\w+Join\\w*|skip|take|limit|offset|setParameters?)$`),
);

export const typeorm = defineFramework({
  appliesTo: { family: "typescript", imports: ["typeorm", "@mikro-orm"], dependencies: ["typeorm", "@mikro-orm"] },
  annotations: {
    JoinTable: declareJoinTable,
    "(Child|View)?Entity": (_annotation, entity, found) => declare(entity, found),
  },
  members: { [ANY_NAME]: attributeRule(modelOf) },
  calls: {
    [verbs.pattern.source](call, found) {
      // A list of entities has `find` too, which takes a function.
      const isArray = call.args[0]?.expression[0] === Op.symbol || call.receiver?.isA(/^(Array|Map|Set)$/);
      const own = isArray ? undefined : modelOf(call.receiver);
      const isManager = /^(em|\w*[mM]anager)$/.test(call.receiver?.name ?? "") || call.receiver?.isA(/EntityManager$/);
      const model = own ?? (isManager ? modelOfClass(classOf(call.args[0])) : undefined);
      if (model) verbs.apply(call, model, found, own ? 0 : 1);
    },
    ...stepRules(
      {
        dropTable: "-table",
        renameTable: "-table table",
        "dropColumns?": "table -column",
        renameColumn: "table -column column",
      },
      (call) => call.receiver?.isA(/QueryRunner$/),
    ),
    "createTable|addColumns?"(call, found) {
      if (!call.receiver?.isA(/QueryRunner$/)) return;
      const [first, second] = call.args;
      if (first) applyStep(first.isCall ? first : call, first.isCall ? "name=table" : "table", found);
      const table = spelled(first?.option("name") ?? first);
      for (const column of (second ?? first?.option("columns"))?.items ?? []) {
        const name = spelled(column.option("name") ?? column.entry("name"));
        if (table && name) report(found.at(column), { relation: "declares", table, column: name });
      }
    },
  },
});
