import { existsSync, readFileSync, realpathSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify, type ParseError, parse as parseJsonc, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml, stringify as toToml } from "smol-toml";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { readText, writeFileAtomically } from "../../base/files.ts";
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { listOf, objectOf, textOf } from "../../base/json-values.ts";
import { CLIENTS } from "./clients.ts";
import type { ClientSetup } from "./setup.ts";

/** The keys that say how a server is reached. The user's other keys in our entry, such as a time-out, stay. */
const CONNECTION_KEYS = ["type", "command", "args", "url", "headers", "http_headers", "bearer_token_env_var"];

/** Puts the entry into the client's own file. Everything else in it, comments included, stays as it is. */
export function writeSetup(setup: ClientSetup): void {
  const exists = existsSync(setup.file);
  let merged: string;
  try {
    const before = exists ? new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(setup.file)) : "";
    merged = (setup.language === "toml" ? mergeToml : mergeJson)(before, CLIENTS[setup.client].section, setup);
  } catch (cause) {
    const message = `Cannot add loregate to ${setup.file}: ${messageOf(cause)}`;
    const hint = "The file is unchanged. Correct it, or leave out --write and add the set-up yourself.";
    throw new LoregateError("invalid_client_settings", message, hint, { cause });
  }
  // The file may be a link into the user's dotfiles.
  writeFileAtomically(exists ? realpathSync(setup.file) : setup.file, merged);
}

/** Whether the entry that the client's file has now is a read-only one. `writeSetup` reports a file that is broken. */
export function isReadOnlyNow({ client, file, language, name }: ClientSetup): boolean {
  try {
    const settings: unknown = (language === "toml" ? parseToml : parseJsonc)(readText(file));
    const { args, url } = objectOf(serversIn(settings, CLIENTS[client].section)[name]);
    return [...listOf(args), url].some((word) => /^--read-only$|[?&]access=read(&|$)/.test(textOf(word)));
  } catch {
    return false;
  }
}

function serversIn(settings: unknown, section: string): JsonObject {
  const servers = isJsonObject(settings) && (settings[section] ?? {});
  if (!isJsonObject(servers)) throw new Error(`it is not an object whose "${section}" is one too.`);
  return servers;
}

function mergedEntry(earlier: unknown, entry: JsonObject): JsonObject {
  // A local server's keys are errors on a remote one, and the other way round.
  if (!isJsonObject(earlier) || "url" in earlier !== "url" in entry) return entry;
  return { ...Object.fromEntries(Object.entries(earlier).filter(([key]) => !CONNECTION_KEYS.includes(key))), ...entry };
}

function mergeJson(text: string, section: string, { name, entry }: ClientSetup): string {
  const errors: ParseError[] = [];
  const settings: unknown = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [problem] = errors;
  if (problem) {
    throw new Error(
      `${printParseErrorCode(problem.error)} on line ${text.slice(0, problem.offset).split("\n").length}.`,
    );
  }
  const value = mergedEntry(serversIn(settings ?? {}, section)[name], entry);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  return applyEdits(text, modify(text, [section, name], value, { formattingOptions }));
}

/** No TOML library keeps comments, so our tables are replaced as text, and the result is checked by parsing it. */
function mergeToml(text: string, section: string, { name, entry }: ClientSetup): string {
  const read = (toml: string) => structuredClone(parseToml(toml, { integersAsBigInt: "asNeeded" }));
  const before = read(text);
  const servers = serversIn(before, section);
  const value = mergedEntry(servers[name], entry);
  const ourHeading = new RegExp(`^\\s*\\[\\s*${section}\\s*\\.\\s*(["']?)${name}\\1\\s*[.\\]]`);
  let isOurs = false;
  const others = text.split(/\r?\n/).filter((line) => {
    if (/^\s*\[/.test(line)) isOurs = ourHeading.test(line);
    return !isOurs || /^\s*#/.test(line);
  });
  const merged = `${others.join("\n").trimEnd()}\n\n${toToml({ [section]: { [name]: value } }).trim()}\n`.trimStart();
  if (!isDeepStrictEqual(read(merged), { ...before, [section]: { ...servers, [name]: value } })) {
    throw new Error(`[${section}.${name}] cannot be replaced without changing other settings.`);
  }
  return text.includes("\r\n") ? merged.replaceAll("\n", "\r\n") : merged;
}
