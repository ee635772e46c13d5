// A result may quote a configuration file, where any value of a secret's name is one, however weak it looks.
import { posix } from "node:path";
import { isJsonObject } from "../../../base/json.ts";
import { maskFile } from "../../../base/masking/file.ts";
import { isSecret, secrecyOf } from "../../../base/masking/judge.ts";
import { kindOf } from "../../../base/masking/kinds.ts";
import { redacted } from "../../../base/secrets.ts";

const LONGEST_PATH = 4096;
/** Folders further up say nothing of a file's kind. */
const TELLING_PARTS = 3;
const NAMES_FILE = /(path|file|file_?name|ur[il])s?$/i;
const IS_COMMAND = /^(command|cmd|args)$/i;
/** The header of a diff or of `head`, a line of `grep -n`, or a path alone. One group holds the file. */
const BEGINS_FILE =
  /^(?:(?:---|\+\+\+|Index:|==>) ([^\s:]{1,500})|([^\s:]{0,500}\.\w{1,12}):\d+:|([^\n]{1,500}):\r?$)/gm;
/** A line of a `.env` file, after whatever marks it: a diff's sign, a number, a file's name. */
const ENV_LINE = /^((?:\S{1,500}[:-]\d+[:-])?[^A-Za-z_\n]{0,20}(?:export +)?[A-Za-z_][\w.-]{0,79} ?= ?)(\S.*)/gm;

/** What a call's arguments name as files. */
export function filesNamedIn(value: unknown, key = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => filesNamedIn(item, key));
  if (isJsonObject(value)) return Object.entries(value).flatMap(([name, inner]) => filesNamedIn(inner, name));
  if (typeof value !== "string" || value.length > LONGEST_PATH) return [];
  if (IS_COMMAND.test(key)) return value.split(/[\s"';|&<>]+/).filter((word) => word.includes("."));
  return NAMES_FILE.test(key) ? [value] : [];
}

/** The end of a path or a URL, if it names a file of configuration. */
function configurationAt(place: string): string | undefined {
  const file = place
    .replace(/[?#].*/s, "")
    .split(/[/\\]/)
    .slice(-TELLING_PARTS)
    .join("/");
  const { base } = posix.parse(file);
  // Most names without a dot are folders.
  if (!/\.|(config|credentials|file)$/i.test(base) && !secrecyOf(base)) return undefined;
  return ["env", "config", "settings"].includes(kindOf(file)) ? file : undefined;
}

export const configurationAmong = (files: readonly string[]) => files.map(configurationAt).find(Boolean);

/** The mask for a value in a JSON file of configuration, if it needs one. */
export function maskOfSetting(name: string, value: string): string | undefined {
  const secrecy = secrecyOf(name);
  if (!secrecy || !isSecret(secrecy, value, "config")) return undefined;
  return redacted(secrecy === "password" ? "password" : "secret");
}

/** Masks each part of a text as its file is masked in the index. A part is of the `named` files until a header says otherwise. */
export function maskQuotedFiles(text: string, named: readonly string[]): string {
  let file = configurationAmong(named);
  let masked = "";
  let done = 0;
  for (const { 1: header, 2: hit, 3: alone, index } of text.matchAll(BEGINS_FILE)) {
    const next = header ?? hit ?? alone ?? "";
    if (!named.includes(next) && (alone !== undefined || !next.includes("."))) continue;
    masked += maskPart(file, text.slice(done, index));
    done = index;
    file = configurationAt(next);
  }
  return masked + maskPart(file, text.slice(done));
}

function maskPart(file: string | undefined, text: string): string {
  if (file === undefined) return text;
  if (/(?<!\r)\r\n/.test(text)) {
    const plain = text.replaceAll("\r\n", "\n");
    const masked = maskPart(file, plain);
    return masked === plain ? text : masked.replaceAll("\n", "\r\n");
  }
  const [firstSetting = ""] = /^[^#\s].*/m.exec(text) ?? [];
  if (kindOf(file) !== "env" || /^(export +)?\w+ ?=/.test(firstSetting)) return maskFile(file, text);
  // All of such a file but its names is masked. Here a server's own words stand among the lines, and have to stay.
  return maskFile("file.properties", text).replace(ENV_LINE, (line, name: string, value: string) =>
    /^(["']?\$\{\w+\}["']?|""|'')\s*$/.test(value) ? line : name + redacted("secret"),
  );
}
