import type { JsonObject } from "../../base/json.ts";
import { listOf, objectOf, textOf } from "../../base/json-values.ts";

/** The names of what a request can carry, headers in lower case. */
export interface Carried {
  header: readonly string[];
  query: readonly string[];
}

/** The flags of `registry edit` that would give an operation the credential that it lacks. */
export function missingCredential(operation: JsonObject, root: JsonObject, carried: Carried): string | undefined {
  const schemes = objectOf(root.securityDefinitions ?? objectOf(root.components).securitySchemes);
  const ways = listOf(operation.security ?? root.security).map((requirement) =>
    Object.keys(objectOf(requirement)).flatMap((name) => flagFor(objectOf(schemes[name]), carried) ?? []),
  );
  return ways.every((flags) => flags.length > 0) ? ways[0]?.join(" ") : undefined;
}

/** The OAuth scopes that an operation names itself. Those of the whole API say nothing of one operation. */
export function scopesOf({ security }: JsonObject): string[] {
  return listOf(security).flatMap((requirement) => Object.values(objectOf(requirement)).flatMap(listOf).map(textOf));
}

function flagFor(scheme: JsonObject, carried: Carried): string | undefined {
  const name = textOf(scheme.name).replace(/[^\w.-]/g, "");
  const header = (key: string, value: string) =>
    carried.header.includes(key.toLowerCase()) ? undefined : `--header '${key}: ${value}'`;
  if (scheme.type === "apiKey") {
    if (scheme.in === "query") return carried.query.includes(name) ? undefined : `--base-url 'URL?${name}=\${API_KEY}'`;
    return scheme.in === "cookie" ? header("Cookie", `${name}=\${API_KEY}`) : header(name, `\${API_KEY}`);
  }
  if (!/^(http|basic|oauth2|openIdConnect)$/.test(textOf(scheme.type))) return undefined;
  const isBasic = /^basic$/i.test(textOf(scheme.scheme ?? scheme.type));
  return header("Authorization", isBasic ? `Basic \${LOGIN_IN_BASE64}` : `Bearer \${TOKEN}`);
}
