// The resolvers of GraphQL's root fields, by the conventions that servers share.
import { defineFramework } from "../framework.ts";
import { type Declaration, declarationOf } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
import { addResolver, ROOT_TYPES } from "../toolkit/graphql.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";

const ROOT_IN_NAME = /query|mutation|subscription/i;
const LIBRARIES = /graphql|apollo|mercurius|pothos|strawberry|graphene|ariadne|gqlgen|HotChocolate|dgs/i;

const rootIn = (name = "") => ROOT_IN_NAME.exec(name)?.[0];

function nameIn(annotation: Term, otherwise: string): string {
  const written = textOf(annotation.option("name", "field", "value") ?? annotation.args[0]);
  return /^\w+$/.test(written) ? written : otherwise;
}

export const graphqlResolvers = defineFramework({
  appliesTo: { imports: [LIBRARIES], dependencies: [LIBRARIES] },
  annotations: {
    // NestJS, TypeGraphQL, Spring and DGS. Spring Data has a `@Query` too.
    "(Dgs)?(Query|Mutation|Subscription)(Mapping)?"(annotation, handler, found) {
      const isResolver = !ROOT_TYPES.test(annotation.name) || handler.owner?.annotation(/^Resolver$/);
      if (isResolver) addResolver(rootIn(annotation.name) ?? "", nameIn(annotation, handler.name), handler, found);
    },
    "ResolveField|FieldResolver|SchemaMapping|BatchMapping|DgsData": (_, handler, found) =>
      found.entry(handler, "GraphQL resolver"),
    // Strawberry's `@strawberry.field` in a class `Query`, and Ariadne's `@query.field("name")`.
    "field|mutation|subscription"(annotation, handler, found) {
      const root = rootIn(annotation.name) ?? rootIn(annotation.receiver?.name) ?? rootIn(handler.owner?.name);
      if (root) addResolver(root, nameIn(annotation, handler.name), handler, found);
      else found.entry(handler, "GraphQL resolver");
    },
  },
  calls: {
    // Pothos and Nexus.
    "(query|mutation|subscription)Field": (call, found) => {
      const name = textOf(call.args[0]);
      if (/^\w+$/.test(name)) addResolver(rootIn(call.name) ?? "", name, call.option("resolve"), found);
    },
  },
  file(file, found) {
    for (const declaration of file.declarations) {
      if (declaration.symbol.body !== undefined) addMethods(declaration, found);
      else addMap(declaration.value, found.at(declaration));
    }
    for (const call of file.calls)
      if (/Server$|Schema$|Yoga$/.test(call.name)) addMap(call.option("resolvers"), found.at(call));
    addMap(file.exported("default"), found);
  },
});

/** graphene's `resolve_user`, gqlgen's `queryResolver.User`, Hot Chocolate's `GetUserAsync` and graphql-ruby's `user`. */
function addMethods(type: Declaration, found: Found): void {
  const root = /^(query|mutation|subscription)(Resolver|Type)?$/i.exec(type.name)?.[1];
  const { name: language } = type.symbol.file.language;
  if (!root || !["python", "go", "csharp", "ruby"].includes(language)) return;
  for (const [name, method] of type.methods) {
    const isOwn = method.symbol.file === type.symbol.file || language === "go";
    const field =
      language === "python"
        ? /^resolve_(\w+)/.exec(name)?.[1]
        : method.name.replace(/^Get(?=[A-Z])|Async$/g, language === "go" ? "$&" : "");
    if (field && isOwn && method.symbol.kind === "method" && !ROOT_TYPES.test(name))
      addResolver(root, field, method, found.at(type).at(method));
  }
}

/** A script's `{ Query: { user() {…} } }`. */
function addMap(map: Term | undefined, found: Found): void {
  if (!map?.id || map.origin().file !== map.file) return;
  for (const [root, fields] of map.entries.filter(([name]) => /^(Query|Mutation|Subscription)$/.test(name))) {
    for (const [name, value] of fields.entries) {
      const handler = declarationOf(value.entry("subscribe") ?? value.entry("resolve") ?? value);
      addResolver(root, name, handler, found.at(handler));
    }
  }
}
