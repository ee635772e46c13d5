export const HTTP_OPERATION = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE|ANY) +(\/\S*)$/i;
/** Those of GraphQL and tRPC. */
export const PROCEDURE = /^(Query|Mutation|Subscription|trpc)(\.\w+)+$/;

/** An RPC is one operation wherever its definition is copied. All others are one only within their repository. */
export const isPerRepository = (name: string): boolean => HTTP_OPERATION.test(name) || PROCEDURE.test(name);

/** What two spellings of one operation share: `GET /pets/{id}` and `get /Pets/:petId/` are the same. */
export function identityOf(name: string): string {
  // Resolvers are named in their own language's case.
  if (PROCEDURE.test(name)) return name.toLowerCase().replaceAll("_", "");
  const [, method, route] = HTTP_OPERATION.exec(name) ?? [];
  if (!method || !route) return name;
  return `${method.toUpperCase()} ${route
    .toLowerCase()
    .replace(/\{[^/]*\}|<[^/]*>|(?<=\/):[^/]+/g, "{}")
    .replace(/(.)\/$/, "$1")}`;
}
