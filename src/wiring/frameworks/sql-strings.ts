// SQL in the strings of any language, and the JPQL and DQL that look like it.
import { familyOf } from "../../languages/traits.ts";
import { defineFramework } from "../framework.ts";
import { readFragment } from "../sql/read.ts";
import { classNamed, DOCTRINE, inTablesOf, JPA } from "../toolkit/tables/entities.ts";
import { reportSql } from "../toolkit/tables/report.ts";
import {
  CONDITION,
  NESTED,
  namesAround,
  STATEMENT,
  SUBQUERY,
  sqlTextOf,
  usesOfStatement,
} from "../toolkit/tables/statements.ts";

const ENTITIES = new Map([
  ["jvm", JPA],
  ["php", DOCTRINE],
]);

export const sqlStrings = defineFramework({
  appliesTo: {},
  strings: {
    matching: new RegExp(`${STATEMENT.source}|${SUBQUERY.source}|${NESTED.source}|${CONDITION.source}`, "i"),
    rule(term, found) {
      const entities = ENTITIES.get(familyOf(term.file.language));
      // DQL names a class with its namespace.
      const text = entities ? sqlTextOf(term).replace(/\b(\w+\\+)+(?=[A-Z])/g, "") : sqlTextOf(term);
      const { aliases, subqueries } = namesAround(term);
      const guess = (alias: string) => aliases.get(alias.toLowerCase());
      const uses = (
        CONDITION.test(text) && !NESTED.test(text)
          ? readFragment(text, undefined, guess).uses
          : usesOfStatement(text, guess)
      ).map((use) =>
        // Cosmos DB calls any container by a letter, as in `FROM c`.
        use.relation === "reads" && (subqueries.has(use.table.toLowerCase()) || use.table.length === 1)
          ? { ...use, tentative: true }
          : use,
      );
      reportSql(found, entities ? inTablesOf(uses, (name) => entities.modelOfClass(classNamed(term, name))) : uses);
    },
  },
});
