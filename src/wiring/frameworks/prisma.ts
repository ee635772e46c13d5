// Prisma's schema and client. Generated code is not needed.
import { ANY_NAME, defineFramework } from "../framework.ts";
import { classNamed } from "../toolkit/tables/entities.ts";
import { classOf, type Model, mapClasses, modelFinder, spelled } from "../toolkit/tables/models.ts";
import { attributeRule, queryVerbs } from "../toolkit/tables/queries.ts";
import type { Term } from "../toolkit/term.ts";

const { modelOfClass, declare } = mapClasses({
  table: (type) =>
    type.symbol.kind === "struct" ? (spelled(type.annotation(/^map$/)?.args[0]) ?? type.name) : undefined,
  column: (field) =>
    classOf(field.value)?.symbol.kind === "struct"
      ? undefined
      : (spelled(field.annotation(/^map$/)?.args[0]) ?? field.name),
});

const verbs = queryVerbs({
  filters: "find(Many|First|Unique)(OrThrow)?|count|aggregate|groupBy",
  upserts: "(create|update|delete)(Many)?(AndReturn)?|upsert",
});
const CLIENT = /prisma|^(db|tx|trx|client|database)$/i;

const modelNamed = (near: Term, name: string) => modelOfClass(classNamed(near, name.toLowerCase()));

/** `prisma.user`. Only Prisma has methods such as `findUnique`, so with one of those the client may have any name. */
function modelCalled({ receiver, name }: Term): Model | undefined {
  const client = receiver?.owner;
  if (!receiver || !client) return undefined;
  const isClient = /Unique|Many|^findFirst/.test(name) || CLIENT.test(client.name) || client.isA(/Prisma/);
  return isClient && receiver.symbol?.kind !== "field" ? modelNamed(receiver, receiver.name) : undefined;
}

const modelOf = modelFinder((term) => {
  if (term.isCall) return verbs.pattern.test(term.name) ? modelCalled(term) : undefined;
  const [type] = term.values;
  const name =
    type?.kind === "outside" && type.isValue ? /prisma.*\.([A-Z]\w+?)(GetPayload)?$/.exec(type.name)?.[1] : undefined;
  return name ? modelNamed(term, name) : undefined;
}, /^$/);

export const prismaSchema = defineFramework({ appliesTo: { family: "prisma" }, classes: { [ANY_NAME]: declare } });

export const prisma = defineFramework({
  // In a monorepo, only the package with the schema depends on Prisma.
  appliesTo: { family: "typescript" },
  calls: {
    [verbs.pattern.source](call, found) {
      const model = modelCalled(call);
      if (model) verbs.apply(call, model, found);
    },
  },
});

export const prismaRows = defineFramework({
  appliesTo: { family: "typescript", imports: ["@prisma/client"], dependencies: ["@prisma/client", "prisma"] },
  members: { [ANY_NAME]: attributeRule(modelOf) },
});
