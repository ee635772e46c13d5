import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { YAMLException } from "js-yaml";
import * as z from "zod";
import { asLoregateError, LoregateError } from "../errors.ts";
import { readText } from "../files.ts";
import { expandTilde, type Home } from "../home.ts";
import { isJsonObject } from "../json.ts";
import { nearest } from "../nearest.ts";
import { turnMemory } from "../turn.ts";
import { nodesAlong, type YamlNode, yamlNodes } from "../yaml.ts";
import { type Settings, settingsSchema } from "./schema.ts";
import { expandVariables, LATE_KEYS } from "./variables.ts";

const LONGEST_SAVE_MS = 1000;
const SINGLE_QUOTES = "Put a path with backslashes in single quotes.";

export function loadSettings(home: Home): Settings {
  return parseSettings(settingsText(home), home.settingsFile);
}

/** In YAML a lone CR ends a line too. */
export function settingsText({ settingsFile }: Home): string {
  return existsSync(settingsFile) ? readText(settingsFile).replaceAll("\r", "\n") : "";
}

/** A path in the settings, which counts from the home. */
export function settingsPath(home: Home, written: string): string {
  return path.resolve(home.root, expandTilde(written));
}

export function parseSettings(text: string, file: string): Settings {
  const where = (offset = 0) => `${file}:${text.slice(0, offset).split("\n").length}`;
  const invalid = (offset: number | undefined, problem: string, hint: string) =>
    new LoregateError("invalid_settings", `${where(offset)}: ${problem}`, hint);

  const foreignAt = text.search(/[\0\uFFFD]/);
  if (foreignAt >= 0) throw invalid(foreignAt, "the file is not UTF-8 text.", "Save it as UTF-8.");
  const [unseen] = text.matchAll(/^[ -]*(?:\w+:)?[\u00A0\u3000]/gm);
  if (unseen) throw invalid(unseen.index, "a no-break or wide space is no space in YAML.", "Type a plain space there.");
  let documents: YamlNode[];
  try {
    documents = yamlNodes(text);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const hint = /escape|hexadecimal/.test(error.reason) ? SINGLE_QUOTES : "Correct the YAML on that line.";
    throw invalid(error.mark?.position, `${error.reason}.`, hint);
  }
  const [root, second] = documents;
  if (second) throw invalid(second.start, "a second document begins.", "Remove the line of three hyphens.");
  const nodeAt = (keys: readonly PropertyKey[]) => nodesAlong(root, keys).at(-1);
  const offsetOf = (keys: readonly PropertyKey[]) => (nodeAt(keys)?.key ?? nodeAt(keys))?.start;

  const prepared = (value: unknown, keys: readonly PropertyKey[]): unknown => {
    if (Array.isArray(value)) return value.map((item, index) => prepared(item, [...keys, index]));
    if (isJsonObject(value)) {
      // `wiki:` with nothing under it means the defaults.
      const written = Object.entries(value).filter(([, inner]) => inner !== null);
      return Object.fromEntries(written.map(([key, inner]) => [key, prepared(inner, [...keys, key])]));
    }
    if (LATE_KEYS.has(keys.at(-1))) {
      // A password of digits keeps its leading zeros.
      const source = text.slice(nodeAt(keys)?.start, nodeAt(keys)?.end);
      return typeof value !== "string" && /^[\w.+-]+$/.test(source) ? source : String(value);
    }
    if (typeof value !== "string") return value;
    if (/^[a-z]:[^\\/]*\p{Cc}/iu.test(value))
      throw invalid(offsetOf(keys), "a backslash between double quotes is an escape.", SINGLE_QUOTES);
    const expanded = value.includes("${") ? expandVariables(value, where(offsetOf(keys))) : value;
    return expanded !== value && /^\d+$/.test(expanded) ? Number(expanded) : expanded;
  };

  const { data, error } = settingsSchema.safeParse(prepared(root?.value ?? {}, []));
  if (data) return data;
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  const keys = issue?.path ?? [];
  if (issue?.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const valid = keysAt(keys);
    const hint = `Did you mean "${nearest(key, valid)}"? The keys here are: ${valid.join(", ")}.`;
    throw invalid(offsetOf([...keys, key]), `unknown key "${[...keys, key].join(".")}".`, hint);
  }
  const problem = `${keys.join(".") || "the file"}: ${issue?.message.replace(/^Invalid \w+: /, "")}.`;
  throw invalid(offsetOf(keys), problem, "Correct that value, or remove the key to get the default.");
}

function keysAt(keys: readonly PropertyKey[]): string[] {
  type Schema = z.core.JSONSchema.JSONSchema;
  const object = (schema: unknown): Schema => {
    const given = (schema ?? {}) as Schema;
    return given.anyOf?.find(({ type }) => type === "object") ?? given;
  };
  const root = z.toJSONSchema(settingsSchema, { unrepresentable: "any" });
  const found = keys.reduce<Schema>(
    (schema, key) => object(schema.properties?.[String(key)] ?? schema.items ?? schema.additionalProperties),
    root,
  );
  return Object.keys(found.properties ?? {});
}

/** The settings for a process that stays: an edit applies at once, and a wrong one leaves the last good in force. */
export class LiveSettings {
  /** Why the file as it is now is not in force. */
  problem: LoregateError | undefined;
  readonly #home: Home;
  readonly #wasReadInTurn = turnMemory();
  #stamp: string;
  #settings: Settings;
  #empty: { stamp: string; since: number } | undefined;

  constructor(home: Home) {
    this.#home = home;
    this.#stamp = this.#readStamp();
    this.#settings = loadSettings(home);
  }

  /** The same object for as long as the file is unchanged. */
  get current(): Settings {
    if (this.#wasReadInTurn()) return this.#settings;
    const stamp = this.#readStamp();
    if (stamp === this.#stamp) return this.#settings;
    const seen = this.#stamp;
    try {
      this.#stamp = stamp;
      const text = settingsText(this.#home);
      if (text === "" && this.#mayBeMidSave(stamp)) {
        this.#stamp = seen;
        return this.#settings;
      }
      this.#empty = undefined;
      this.#settings = parseSettings(text, this.#home.settingsFile);
      this.problem = undefined;
    } catch (error) {
      this.problem = asLoregateError(error);
      console.error(`${this.problem.message} ${this.problem.hint} The last good settings stay in force.`);
    }
    return this.#settings;
  }

  /** An editor empties or moves the file before it writes. That moment must not lift the policy. */
  #mayBeMidSave(stamp: string): boolean {
    if (this.#empty?.stamp !== stamp) this.#empty = { stamp, since: Date.now() };
    return Date.now() - this.#empty.since < LONGEST_SAVE_MS;
  }

  #readStamp(): string {
    const stats = statSync(this.#home.settingsFile, { throwIfNoEntry: false });
    return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
  }
}
