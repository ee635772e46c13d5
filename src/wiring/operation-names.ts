export const HTTP_OPERATION = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE|ANY) +(\/\S*)$/i;

/** What two spellings of one operation share: `GET /pets/{id}` and `get /Pets/:petId/` are the same. */
export function identityOf(name: string): string {
  const [, method, route] = HTTP_OPERATION.exec(name) ?? [];
  if (!method || !route) return name;
  return `${method.toUpperCase()} ${route
    .toLowerCase()
    .replace(/\{[^/]*\}|<[^/]*>|(?<=\/):[^/]+/g, "{}")
    .replace(/(.)\/$/, "$1")}`;
}
