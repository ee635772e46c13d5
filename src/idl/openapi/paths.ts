import type { JsonObject } from "../../base/json.ts";
import { listOf, objectOf, textOf } from "../../base/json-values.ts";
import { DefinitionError, type DefinitionFile } from "../operation.ts";

export const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

/** The document's root, if it is a description in a version that we read. */
export function checkedRoot(file: DefinitionFile, document: unknown): JsonObject {
  const root = objectOf(document);
  const version = String(root.openapi ?? root.swagger ?? "");
  if (/^[23](\.|$)/.test(version)) return root;
  const reason = version
    ? `OpenAPI ${version} is not a version that loregate reads (2.0 and 3.x)`
    : "this is no OpenAPI description: it has no `openapi` or `swagger` key";
  const hint = "Name the description itself, such as openapi.json or openapi.yaml, not a page that shows it.";
  throw new DefinitionError(file.name, 1, reason, hint);
}

export function pathItems(root: JsonObject): [path: string, item: unknown][] {
  return Object.entries(objectOf(root.paths)).filter(([path]) => !path.startsWith("x-"));
}

/** The first address of the description, a path or an operation. Variables without a value take their default. */
export function serverOf(root: JsonObject, values: Readonly<Record<string, string>> = {}): string | undefined {
  if (root.swagger) {
    const schemes = listOf(root.schemes);
    const scheme = ["https:", "http:"].find((known) => schemes.includes(known.slice(0, -1))) ?? "";
    return (root.host ? `${scheme}//${root.host}` : "") + textOf(root.basePath) || undefined;
  }
  const server = objectOf(listOf(root.servers)[0]);
  const filled = textOf(server.url).replace(/\{([^{}]+)\}/g, (placeholder, name: string) => {
    const variable = objectOf(objectOf(server.variables)[name]);
    return String(values[name] ?? variable.default ?? listOf(variable.enum)[0] ?? placeholder);
  });
  return filled || undefined;
}
