// SQL in the strings of any language, and the JPQL and DQL that look like it.
import { familyOf } from "../../languages/traits.ts";
import { defineFramework } from "../framework.ts";
import { readFragment } from "../sql/read.ts";
import { classNamed, DOCTRINE, inTablesOf, JPA } from "../toolkit/tables/entities.ts";
import { reportSql } from "../toolkit/tables/report.ts";
import { CONDITION, STATEMENT, sqlTextOf, tableInFile, usesOfStatement } from "../toolkit/tables/statements.ts";

const ENTITIES = new Map([
  ["jvm", JPA],
  ["php", DOCTRINE],
]);

export const sqlStrings = defineFramework({
  appliesTo: {},
  strings: {
    matching: new RegExp(`${STATEMENT.source}|${CONDITION.source}`, "i"),
    rule(term, found) {
      const entities = ENTITIES.get(familyOf(term.file.language));
      // DQL names a class with its namespace.
      const text = entities ? sqlTextOf(term).replace(/\b(\w+\\+)+(?=[A-Z])/g, "") : sqlTextOf(term);
      const guess = (alias: string) => tableInFile(term, alias);
      const uses = STATEMENT.test(text) ? usesOfStatement(text, guess) : readFragment(text, undefined, guess).uses;
      reportSql(found, entities ? inTablesOf(uses, (name) => entities.modelOfClass(classNamed(term, name))) : uses);
    },
  },
});
