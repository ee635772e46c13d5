// RedBean, for Node and PHP. A call names the table, and a bean has a property for each column.
import { snakeCase } from "../../base/words.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import { classOf, declaringTable, forEachClass, type Model, modelFinder } from "../toolkit/tables/models.ts";
import { attributeRule, queryVerbs, tableNamed } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";

const verbs = queryVerbs({
  filters: "find|findOne|findAll|findLike|count",
  reads: "load|loadAll|batch|hasTable",
  writes: "wipe|hunt",
  assigns: "dispense|convertToBeans?",
});

const modelOfClass = forEachClass((type): Model | undefined =>
  type.baseNames.some((name) => /^(BeanModel|(RedBean_)?SimpleModel)$/.test(name))
    ? { table: snakeCase(type.name.replace(/^Model_/, "")) }
    : undefined,
);

const isFacade = (name = "") => /^(R|trx)$/.test(name);

const modelOf = modelFinder((term) => {
  if (verbs.pattern.test(term.name) && isFacade(term.receiver?.name)) return tableNamed(term.args[0]);
  return modelOfClass(classOf(term));
}, /^$/);

export const redbean = defineFramework({
  appliesTo: {
    family: ["typescript", "php"],
    imports: ["redbean-node", "RedBeanPHP"],
    dependencies: ["redbean-node", "gabordemooij/redbean"],
  },
  classes: { "BeanModel|(RedBean_)?SimpleModel": declaringTable(modelOfClass) },
  members: { [ANY_NAME]: attributeRule(modelOf) },
  calls: {
    [verbs.pattern.source](call, found) {
      const model = isFacade(call.receiver?.name) ? tableNamed(call.args[0]) : undefined;
      if (model) verbs.apply(call, model, found, 1);
      if (model && call.name === "dispense") report(found, { relation: "writes", table: model.table });
    },
    "store|trash|storeAll|trashAll"(call, found) {
      const model = isFacade(call.receiver?.name) ? modelOf(call.args[0]) : undefined;
      if (model) report(found, { relation: "writes", table: model.table });
    },
  },
});
