import { buffer } from "node:stream/consumers";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { toText } from "../../base/files.ts";
import { isJsonObject, type JsonObject, parseJson } from "../../base/json.ts";
import { readNamedFile } from "../named-file.ts";

/** A call's arguments: JSON, `@FILE`, or `-` for standard input. */
export async function readArguments(given: string): Promise<JsonObject> {
  let text = given;
  if (given === "-") text = toText(await buffer(process.stdin));
  if (given.startsWith("@")) text = readNamedFile(given.slice(1));
  const invalid = (problem: string, hint = `Pass one JSON object, such as '{"id": 7}', or @FILE. Nothing was sent.`) =>
    new LoregateError("invalid_arguments", `The arguments ${problem}`, hint);
  if (text.includes("\0") || (text !== given && text.includes("\uFFFD"))) {
    throw invalid("are not UTF-8 text.", "Save the file as UTF-8. Nothing was sent.");
  }
  let value: unknown;
  try {
    value = parseJson(text);
  } catch (error) {
    throw invalid(`are not JSON: ${messageOf(error)}`);
  }
  if (!isJsonObject(value)) throw invalid("are not an object.");
  return value;
}
