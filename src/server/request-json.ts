import { LoregateError, messageOf } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";
import type { Limits } from "../base/settings/limits.ts";

export function requestTooLarge({ request_bytes }: Limits): LoregateError {
  const hint = "Send less, or raise limits.request_bytes in the settings.";
  return new LoregateError("limit_exceeded", `The request is larger than the limit of ${request_bytes} bytes.`, hint);
}

/** A request's JSON, with its integers exact. The depth is checked first, since later steps recurse. */
export function parseRequestJson(text: string, { json_depth }: Limits): unknown {
  if (nestsDeeperThan(json_depth, text)) {
    const hint = "Flatten it, or raise limits.json_depth in the settings.";
    throw new LoregateError("limit_exceeded", `The request's JSON nests deeper than the limit of ${json_depth}.`, hint);
  }
  try {
    return parseJson(text);
  } catch (error) {
    throw new LoregateError("invalid_json", `The request is not JSON: ${messageOf(error)}`, "Send JSON in UTF-8.");
  }
}

function nestsDeeperThan(limit: number, json: string): boolean {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < json.length && depth <= limit; index++) {
    const character = json[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === "\\" ? 1 : 0;
    else if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
  }
  return depth > limit;
}
