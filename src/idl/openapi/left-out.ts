// The parts of a description that look like operations and cannot be tools.
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { objectOf } from "../../base/json-values.ts";
import type { SkippedOperation } from "../operation.ts";
import { METHODS } from "./paths.ts";

const SENT_BY_THE_API = "the API sends it, and does not answer it";

function listed(entries: unknown, label: (key: string) => string, reason: string): SkippedOperation[] {
  return Object.keys(objectOf(entries)).map((key) => ({ operation: label(key), reason }));
}

export function leftOutOfPath(path: string, item: JsonObject): SkippedOperation[] {
  const keys = Object.entries({ ...item, ...objectOf(item.additionalOperations) });
  return keys.flatMap(([key, value]) => {
    const operation = `${key.toUpperCase()} ${path}`;
    if (METHODS.includes(key)) {
      return listed(objectOf(value).callbacks, (name) => `callback ${name} of ${operation}`, SENT_BY_THE_API);
    }
    if (!isJsonObject(value) || !(value.responses || value.operationId || value.summary)) return [];
    return { operation, reason: `"${key}" is none of the methods ${METHODS.join(", ")}` };
  });
}

export function leftOutOfRoot(root: JsonObject): SkippedOperation[] {
  return [
    ...listed(root["x-ms-paths"], (path) => path, "it is under x-ms-paths, and only paths is read"),
    ...listed(root.webhooks ?? root["x-webhooks"], (name) => `webhook ${name}`, SENT_BY_THE_API),
  ];
}
