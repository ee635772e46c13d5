import { toText } from "../../base/files.ts";
import { isJsonObject, type JsonObject, jsonIn } from "../../base/json.ts";

/** As bytes, because the driver ends the process on stored text that is not UTF-8. */
export const ARGUMENTS_COLUMN = "CAST(arguments AS BLOB) AS arguments";

/** Undefined for a row that is damaged. */
export function storedArguments(stored: ArrayBuffer | string): JsonObject | undefined {
  const value = jsonIn(typeof stored === "string" ? stored : toText(Buffer.from(stored)));
  return isJsonObject(value) ? value : undefined;
}
