import { parse, TomlError } from "smol-toml";
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { listOf, mapValues, objectOf, textOf } from "../../base/json-values.ts";
import { DefinitionError } from "../../idl/operation.ts";

/** The servers in Codex's config.toml, each as the other clients would write it. */
export function codexEntries(file: string, text: string): { key: string; line: number; entry: unknown }[] {
  const servers = parsed(file, text).mcp_servers;
  if (!isJsonObject(servers))
    throw new DefinitionError(file, 1, "there is no [mcp_servers] table.", "Name an MCP client's configuration file.");
  const lines = text.split("\n").map((line) => line.replace(/["'\s]/g, ""));
  return Object.entries(servers).map(([key, entry]) => ({
    key,
    line:
      Math.max(
        0,
        lines.findIndex((line) => line.startsWith(`[mcp_servers.${key}]`)),
      ) + 1,
    entry: isJsonObject(entry) ? translated(entry) : entry,
  }));
}

function parsed(file: string, text: string): JsonObject {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of its message quotes the file, which may hold keys.
    throw new DefinitionError(file, error.line, `${error.message.split("\n")[0]}.`);
  }
}

/** Codex fills in no variable in a text, and has keys that name variables instead. */
function translated(entry: JsonObject): JsonObject {
  const plain = (value: unknown) => String(value).replace(/\$(?=\{)/g, "$$$$");
  const variable = (name: unknown) => `\${${name}}`;
  const passedOn = listOf(entry.env_vars).map((item) => textOf(item) || textOf(objectOf(item).name));
  const env = {
    ...Object.fromEntries(passedOn.map((name) => [name, variable(`${name}:-`)])),
    ...mapValues(objectOf(entry.env), plain),
  };
  const headers = {
    ...mapValues(objectOf(entry.http_headers), plain),
    ...mapValues(objectOf(entry.env_http_headers), variable),
    ...(entry.bearer_token_env_var ? { Authorization: `Bearer ${variable(entry.bearer_token_env_var)}` } : {}),
  };
  const unlessEmpty = (record: object) => (Object.keys(record).length > 0 ? record : undefined);
  const args = Array.isArray(entry.args) ? entry.args.map(plain) : entry.args;
  return { ...entry, args, env: unlessEmpty(env), headers: unlessEmpty(headers) };
}
