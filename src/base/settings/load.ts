import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import * as z from "zod";
import { asLoregateError, LoregateError } from "../errors.ts";
import { readText } from "../files.ts";
import { expandTilde, type Home } from "../home.ts";
import { nearest } from "../nearest.ts";
import { turnMemory } from "../turn.ts";
import { type Settings, settingsSchema } from "./schema.ts";
import { expandVariables, LATE_KEYS } from "./variables.ts";

const LONGEST_SAVE_MS = 1000;
const SINGLE_QUOTES = "Put a path with backslashes in single quotes.";

export function loadSettings(home: Home): Settings {
  return parseSettings(settingsText(home), home.settingsFile);
}

/** In YAML a lone CR ends a line too, but the parser would let a comment run on past it. */
export function settingsText({ settingsFile }: Home): string {
  return existsSync(settingsFile) ? readText(settingsFile).replaceAll("\r", "\n") : "";
}

/** A path in the settings, which counts from the home. */
export function settingsPath(home: Home, written: string): string {
  return path.resolve(home.root, expandTilde(written));
}

export function parseSettings(text: string, file: string): Settings {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const where = (offset = 0) => `${file}:${lineCounter.linePos(offset).line}`;
  const invalid = (offset: number | undefined, problem: string, hint: string) =>
    new LoregateError("invalid_settings", `${where(offset)}: ${problem}`, hint);

  const foreignAt = text.search(/[\0\uFFFD]/);
  if (foreignAt >= 0) throw invalid(foreignAt, "the file is not UTF-8 text.", "Save it as UTF-8.");
  const [unseen] = text.matchAll(/^[ -]*(?:\w+:)?[\u00A0\u3000]/gm);
  if (unseen) throw invalid(unseen.index, "a no-break or wide space is no space in YAML.", "Type a plain space there.");
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const hint = syntaxError.code === "BAD_DQ_ESCAPE" ? SINGLE_QUOTES : "Correct the YAML on that line.";
    throw invalid(syntaxError.pos[0], `${syntaxError.message}.`, hint);
  }
  visit(document, {
    Pair(_, { key, value }) {
      // `wiki:` with nothing under it means the defaults.
      if (isScalar(value) && value.value === null) return visit.REMOVE;
      if (!isScalar(key) || !LATE_KEYS.has(key.value)) return undefined;
      if (isScalar(value)) value.value = value.source;
      return visit.SKIP;
    },
    Scalar(role, node) {
      if (role === "key" || typeof node.value !== "string") return;
      if (/^[a-z]:[^\\/]*\p{Cc}/iu.test(node.value))
        throw invalid(node.range?.[0], "a backslash between double quotes is an escape.", SINGLE_QUOTES);
      const expanded = expandVariables(node.value, where(node.range?.[0]));
      node.value = expanded !== node.value && /^\d+$/.test(expanded) ? Number(expanded) : expanded;
    },
  });

  const { data, error } = settingsSchema.safeParse(document.toJS() ?? {});
  if (data) return data;
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  const keys = issue?.path ?? [];
  if (issue?.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const valid = keysAt(keys);
    const hint = `Did you mean "${nearest(key, valid)}"? The keys here are: ${valid.join(", ")}.`;
    throw invalid(offsetOf(document, [...keys, key]), `unknown key "${[...keys, key].join(".")}".`, hint);
  }
  const problem = `${keys.join(".") || "the file"}: ${issue?.message.replace(/^Invalid \w+: /, "")}.`;
  throw invalid(offsetOf(document, keys), problem, "Correct that value, or remove the key to get the default.");
}

function offsetOf(document: Document, keys: readonly PropertyKey[]): number | undefined {
  if (keys.length === 0) return undefined;
  const parent = document.getIn(keys.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === keys.at(-1))?.key
    : document.getIn(keys, true);
  return isNode(node) ? node.range?.[0] : offsetOf(document, keys.slice(0, -1));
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
