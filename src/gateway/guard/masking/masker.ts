import { parseJson } from "../../../base/json.ts";
import { MAY_HOLD_SECRET, type MaskRule, redacted, SECRET_RULES } from "../../../base/secrets.ts";
import { type FieldMeaning, meaningOf, snakeCase } from "./field-names.ts";
import { isJson, type Place, replaceStrings } from "./json-strings.ts";
import { bareNumberRules, emailRule, writtenNumberRules } from "./personal.ts";

export interface MaskingOptions {
  keep?: readonly string[];
  fields?: readonly string[];
  /** The user's own kinds. */
  rules?: readonly MaskRule[];
}

const SHORTEST_SECRET = 6;
const LONGEST_FIELD_NAME = 100;
const REMEMBERED_NAMES = 5000;
/** Encoded bytes, which a chance match would corrupt. Their lines are long, unlike those of a list of keys. */
const BASE64 = /^[A-Za-z0-9+/]{60}[A-Za-z0-9+/\r\n]*={0,2}$/;
/** A field in JSON that is quoted in other text, such as an error's message. */
const QUOTED_FIELD = /"([\w .@-]{1,100})"(\s{0,8}:\s{0,8})"((?:[^"\\\n]|\\.){1,4096})"/g;
const NAMING_KEYS = new Set(["name", "key", "Name", "Key"]);

/** Masks secrets and personal data in text and in JSON, where the names of fields help. */
export class Masker {
  readonly #keep: ReadonlySet<string>;
  readonly #fields: ReadonlySet<string>;
  readonly #own: readonly MaskRule[];
  readonly #secrets: readonly MaskRule[];
  readonly #emails: readonly MaskRule[];
  readonly #writtenNumbers: readonly MaskRule[];
  readonly #bareNumbers: readonly MaskRule[];
  readonly #meanings = new Map<string, FieldMeaning>();

  constructor({ keep = [], fields = [], rules = [] }: MaskingOptions = {}) {
    const wanted = (all: readonly MaskRule[]) => all.filter(({ kind }) => !keep.includes(kind));
    this.#keep = new Set(keep);
    this.#fields = new Set(fields.map(snakeCase));
    this.#own = rules;
    this.#secrets = wanted(SECRET_RULES);
    this.#emails = wanted([emailRule]);
    this.#writtenNumbers = wanted(writtenNumberRules);
    this.#bareNumbers = wanted(bareNumberRules);
  }

  /** Any text. JSON stays JSON, with its numbers as they are. */
  text(text: string): string {
    return isJson(text) ? this.json(text) : this.#prose(text, {});
  }

  value<Value>(value: Value): Value {
    const json = JSON.stringify(value);
    const masked = this.json(json);
    return masked === json ? value : (parseJson(masked) as Value);
  }

  /** Text that is known to be valid JSON. */
  json(json: string): string {
    let maskedKeys = 0;
    return replaceStrings(json, (text, place, isKey) => {
      if (!isKey) return this.#field(text, place);
      place.verdict = this.#meaning(text).verdict ?? place.parent?.verdict;
      const masked = /[@\d]/.test(text) || this.#own.length > 0 ? this.#prose(text, { isIdentifier: true }) : text;
      // Two keys that became the same would lose one of their values.
      return masked === text || maskedKeys++ === 0 ? masked : `${masked} ${maskedKeys}`;
    });
  }

  #field(text: string, place: Place): string {
    const { key, parent } = place;
    if (NAMING_KEYS.has(key)) place.note = text;
    // In {"name": "DB_PASSWORD", "value": "…"} the name is a value too.
    const meaning = this.#meaning(place.note && (key === "value" || key === "Value") ? place.note : key);
    const isPagingToken = place.verdict === "keep" || (key === "token" && this.#meaning(parent?.key ?? "").isPaging);
    if (isPagingToken || (meaning.isPaging && /^eyJ[\w.-]+$/.test(text))) return text;
    if (place.verdict === "mask" || meaning.verdict === "mask") return redacted("field");
    if (meaning.masks?.fits(text)) return this.#keep.has(meaning.masks.kind) ? text : redacted(meaning.masks.kind);
    return /^\s*[[{]/.test(text) && isJson(text) ? this.json(text) : this.#prose(text, meaning);
  }

  #prose(text: string, { isIdentifier }: FieldMeaning): string {
    if (text.length >= 256 && BASE64.test(text.trimEnd())) return text;
    let masked = apply(this.#own, text);
    if (text.length < SHORTEST_SECRET) return masked;
    if (masked.includes('":')) masked = masked.replace(QUOTED_FIELD, this.#quotedField);
    if (MAY_HOLD_SECRET.test(masked)) masked = apply(this.#secrets, masked);
    if (masked.includes("@") || masked.includes("%40")) masked = apply(this.#emails, masked);
    if (!/\d(?:[ ().-]{0,2}\d){5}/.test(masked)) return masked;
    return apply(isIdentifier ? [] : this.#bareNumbers, apply(this.#writtenNumbers, masked));
  }

  readonly #quotedField = (field: string, name: string, colon: string, value: string) => {
    const { masks, verdict } = this.#meaning(name);
    const kind = verdict === "mask" ? "field" : masks?.fits(value) && masks.kind;
    return kind && !this.#keep.has(kind) ? `"${name}"${colon}"${redacted(kind)}"` : field;
  };

  #meaning(name: string): FieldMeaning {
    if (name.length > LONGEST_FIELD_NAME) return {};
    let meaning = this.#meanings.get(name);
    if (!meaning) {
      if (this.#meanings.size >= REMEMBERED_NAMES) this.#meanings.clear();
      meaning = this.#fields.has(snakeCase(name)) ? { verdict: "mask" } : meaningOf(snakeCase(name));
      this.#meanings.set(name, meaning);
    }
    return meaning;
  }
}

function apply(rules: readonly MaskRule[], text: string): string {
  let masked = text;
  for (const rule of rules) masked = rule.mask(masked);
  return masked;
}
