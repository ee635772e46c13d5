import { isDeepStrictEqual } from "node:util";
import { parse, stringify } from "smol-toml";
import type { JsonObject } from "../../base/json.ts";
import { objectOf } from "../../base/json-values.ts";
import { type Empties, END_OF_FILE, lineEndOf } from "./json-text.ts";

export function readToml(text: string): JsonObject {
  return structuredClone(parse(text, { integersAsBigInt: "asNeeded" }));
}

/**
 * Replaces the table [section.name], or with no value removes it.
 * No TOML library keeps comments, so it is done in the text, and the result is checked by parsing it.
 */
export function setTable(
  text: string,
  section: string,
  name: string,
  value: JsonObject | undefined,
  empties: Empties,
): string {
  const ourHeading = new RegExp(`^\\s*\\[\\s*${section}\\s*\\.\\s*(["']?)${name}\\1\\s*[.\\]]`);
  let isOurs = false;
  const others = text.split(/(?<=\n)/).filter((line) => {
    if (/^\s*\[/.test(line)) isOurs = ourHeading.test(line);
    return !isOurs || /^\s*#/.test(line);
  });
  const rest = others.join("").trimEnd();
  const table = value ? `${rest && "\n\n"}${stringify({ [section]: { [name]: value } }).trim()}` : "";
  const lineEnd = lineEndOf(text);
  const anyOfOurs = `[${section}.loregate`;
  if (!text.includes(anyOfOurs)) empties[END_OF_FILE] = text.slice(text.trimEnd().length);
  const end = value || rest.includes(anyOfOurs) ? lineEnd : (empties[END_OF_FILE] ?? lineEnd);
  const changed = rest + table.replaceAll("\n", lineEnd) + end;
  const withTable = (settings: JsonObject, set = {}) => ({
    ...settings,
    [section]: { [name]: undefined, ...objectOf(settings[section]), ...set },
  });
  if (!isDeepStrictEqual(withTable(readToml(changed)), withTable(readToml(text), { [name]: value }))) {
    throw new Error(`[${section}.${name}] cannot be edited without changing other settings.`);
  }
  return changed;
}
