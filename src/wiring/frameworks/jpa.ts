// JPA's entities, with those of Spring Data JDBC and Room, and Spring Data's repositories.
import { defineFramework } from "../framework.ts";
import { Declaration } from "../toolkit/declaration.ts";
import { declareJoinTable, JPA } from "../toolkit/tables/entities.ts";
import { classOf, type Model } from "../toolkit/tables/models.ts";
import { useField } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";

const WRITES = /^(save|delete|remove|persist|merge|insert|update)/;
const DERIVED = /^(?:find|read|get|query|search|stream|count|exists|delete|remove)\w*?By(\w+)$/;

function entityOf(repository: Declaration | undefined): Model | undefined {
  const base = repository?.lineage.flatMap(({ bases }) => bases).find(({ name }) => /Repository(Base)?$/.test(name));
  return JPA.modelOfClass(classOf(base?.typeArguments[0]));
}

/** `findByLastNameAndAgeGreaterThan`: the longest field that each condition starts with. */
function fieldsIn(method: string, model: Model): string[] {
  const conditions = DERIVED.exec(method)?.[1]?.split(/(?:And|OrderBy|Or)(?=[A-Z])/) ?? [];
  return conditions.flatMap((condition) => {
    const words = condition.replace(/^./, (first) => first.toLowerCase()).split(/(?=[A-Z_])/);
    return words.map((_, at) => words.slice(0, words.length - at).join("")).find((name) => model.column?.(name)) ?? [];
  });
}

export const jpa = defineFramework({
  appliesTo: {
    family: "jvm",
    imports: ["jakarta.persistence", "javax.persistence", "org.springframework.data.relational", "androidx.room"],
  },
  annotations: {
    "Entity|Table": (_annotation, entity, found) => JPA.declare(entity, found),
    "JoinTable|CollectionTable": declareJoinTable,
  },
  calls: {
    "persist|merge|remove|find|getReference"(call, found) {
      const model = call.receiver?.isA(/EntityManager$|Session$/) && JPA.modelOfClass(classOf(call.args[0]));
      if (model) report(found, { relation: WRITES.test(call.name) ? "writes" : "reads", table: model.table });
    },
  },
});

export const springRepositories = defineFramework({
  appliesTo: { family: "jvm" },
  classes: {
    "\\w*Repository"(repository, found) {
      const model = entityOf(repository);
      for (const method of model ? repository.methods.values() : []) {
        const fields =
          model && !method.annotation(/^Query$/) && !method.name.endsWith("ById") ? fieldsIn(method.name, model) : [];
        for (const field of fields) useField(found.at(method), model as Model, field, "reads");
      }
    },
  },
  calls: {
    "(save|delete|find|count|exists|getReference|getBy|getOne)\\w*"(call, found) {
      const type = call.receiver?.values.flatMap((value) => call.resolver.lineage(value))[0];
      if (type?.kind !== "instance" || type.symbol.kind !== "interface") return;
      const repository = new Declaration(call.context, type.symbol);
      const model = entityOf(repository);
      // A method with a query of its own may read any table.
      if (model && !repository.methods.get(call.name)?.annotation(/^Query$/))
        report(found, { relation: WRITES.test(call.name) ? "writes" : "reads", table: model.table });
    },
  },
});
