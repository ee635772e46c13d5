import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { asLoregateError, type LoregateError } from "../errors.ts";
import { readText } from "../files.ts";
import { expandTilde, type Home } from "../home.ts";
import { turnMemory } from "../turn.ts";
import { parseYamlFile, type Scalar } from "../yaml-file.ts";
import { type Settings, settingsSchema } from "./schema.ts";
import { expandVariables, LATE_KEYS } from "./variables.ts";

const LONGEST_SAVE_MS = 1000;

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
  return parseYamlFile(text, file, { shape: settingsSchema, code: "invalid_settings", prepare: settingOf });
}

function settingOf({ value, key, written, where }: Scalar): unknown {
  // A password of digits keeps its leading zeros.
  if (LATE_KEYS.has(key)) return typeof value !== "string" && /^[\w.+-]+$/.test(written()) ? written() : String(value);
  if (typeof value !== "string" || !value.includes("${")) return value;
  const expanded = expandVariables(value, where());
  return expanded !== value && /^\d+$/.test(expanded) ? Number(expanded) : expanded;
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
