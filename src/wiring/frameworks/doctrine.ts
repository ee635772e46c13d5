import { defineFramework } from "../framework.ts";
import { classNamed, DOCTRINE, declareJoinTable } from "../toolkit/tables/entities.ts";
import { classOf, modelFinder } from "../toolkit/tables/models.ts";
import { queryVerbs } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";

const verbs = queryVerbs({
  filters: "find(One)?By|count|(and|or)?[wW]here|(add)?[oO]rderBy|groupBy|having",
  lists: "select|addSelect",
  reads: "find|findAll|createQueryBuilder",
  sets: "set",
});

const modelOf = modelFinder(
  (term) => {
    if (term.name === "getRepository") return DOCTRINE.modelOfClass(classOf(term.args[0]));
    const entity = /^(\w+)Repository$/.exec(classOf(term)?.name ?? "")?.[1];
    return entity ? DOCTRINE.modelOfClass(classNamed(term, entity)) : undefined;
  },
  new RegExp(`${verbs.pattern.source}|^(set\\w+|\\w*[jJ]oin)$`),
);

export const doctrine = defineFramework({
  appliesTo: { family: "php", imports: ["Doctrine.ORM"], dependencies: ["doctrine/orm"] },
  annotations: { Entity: (_annotation, entity, found) => DOCTRINE.declare(entity, found), JoinTable: declareJoinTable },
  calls: {
    ...verbs.rules(modelOf),
    "persist|remove"(call, found) {
      const model = call.receiver?.isA(/(Entity|Object)Manager/) && DOCTRINE.modelOfClass(classOf(call.args[0]));
      if (model) report(found, { relation: "writes", table: model.table });
    },
  },
});
