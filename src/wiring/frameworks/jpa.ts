import { partsOf } from "../../base/words.ts";
import { defineFramework } from "../framework.ts";
import type { Declaration } from "../toolkit/declaration.ts";
import { textOf } from "../toolkit/text.ts";

function nameIn(declaration: Declaration, annotation: RegExp): string {
  const given = declaration.annotation(annotation)?.option("name");
  return given ? textOf(given) : partsOf(declaration.name).join("_");
}

export const jpa = defineFramework({
  appliesTo: { family: "jvm", imports: ["jakarta.persistence", "javax.persistence"] },
  annotations: {
    Entity(_annotation, entity, found) {
      const table = nameIn(entity, /^Table$/);
      found.declares("table", table, { handler: entity });
      for (const field of entity.fields.values()) {
        if (field.annotation(/^(Transient|\w+To\w+)$/)) continue;
        found.at(field).declares("column", `${table}.${nameIn(field, /^Column$/)}`, { handler: field });
      }
    },
  },
});
