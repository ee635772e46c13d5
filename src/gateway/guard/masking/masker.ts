import { atOnce, type Steps } from "../../../base/breathe.ts";
import { parseJson } from "../../../base/json.ts";
import { MAY_HOLD_SECRET, type MaskRule, redacted, SECRET_KINDS, SECRET_RULES } from "../../../base/secrets.ts";
import { snakeCase } from "../../../base/words.ts";
import { type FieldMeaning, meaningOf } from "./field-names.ts";
import { isJson, type Place, replacingStrings, STEP_CHARS } from "./json-strings.ts";
import { certainNumberRules, emailRule, likelyNumberRules } from "./personal.ts";
import { configurationAmong, maskOfSetting, maskQuotedFiles } from "./quoted-files.ts";

/** Gives what stands for a personal value: a string, or a number of JSON. */
export type Hide = (kind: string, value: unknown) => string;

/** What is known of the call that a text comes from. */
export interface Occasion {
  hide: Hide;
  /** Those that its arguments name. */
  files: readonly string[];
}

const NO_OCCASION: Occasion = { hide: redacted, files: [] };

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
/** How a PEM file begins in base64. */
const ENCODED_FENCE = "LS0tLS1CRUdJTi";
/** A field in JSON that is quoted in other text, such as an error's message. */
const QUOTED_FIELD = /"([\w .@-]{1,100})"(\s{0,8}:\s{0,8})"((?:[^"\\\n]|\\.){1,4096})"/g;
/** In {"name": "DB_PASSWORD", "value": "…"} and {"rel": "next", "href": "…"}, the name is a value too. */
const NAMING_KEYS = new Set(["name", "key", "Name", "Key", "rel"]);
/** In {"order": {"number": "…"}}, the outer key says what it is. */
const VAGUE_KEYS = new Set(["number", "code", "href", "url"]);
/** Longer text under an identifier's name is no identifier. */
const LONGEST_IDENTIFIER = 40;
/** A link to another page is useless without its token. In text, `next` stands before the link or `rel` after it. */
const LINK_TOKEN = /([?&]token=[^\s&#"'<>\\]+)/;
const LABELLED_LINK_TOKEN =
  /([?&]token=(?:(?<=\b(?:next|prev)[\w ]{0,16}\W{1,6}[^\s"']{1,500})|(?=[^\s>]{1,2048}>; ?rel=\W{0,2}(?:next|prev)))[^\s&#"'<>\\]+)/i;
/** Where no built-in form goes on in the next line, but for a private key. */
const LINE_BREAK = /[^\s:]\r?\n(?![ \t]{0,8}:)/g;
/** Fewer digits under a name such as `mobile` are a count. */
const DIGITS_OF_A_MASKED_NUMBER: Record<string, number> = { password: 4, card: 3, national_id: 6, phone: 9 };

/** Masks secrets and personal data in text and in JSON, where the names of fields help. */
export class Masker {
  readonly #keep: ReadonlySet<string>;
  readonly #fields: ReadonlySet<string>;
  readonly #own: readonly MaskRule[];
  readonly #secrets: readonly MaskRule[];
  readonly #emails: readonly MaskRule[];
  readonly #certainNumbers: readonly MaskRule[];
  readonly #likelyNumbers: readonly MaskRule[];
  readonly #readsFiles: boolean;
  readonly #meanings = new Map<string, FieldMeaning>();

  constructor({ keep = [], fields = [], rules = [] }: MaskingOptions = {}) {
    const wanted = (all: readonly MaskRule[]) => all.filter(({ kind }) => !keep.includes(kind));
    this.#keep = new Set(keep);
    this.#fields = new Set(fields.map(snakeCase));
    this.#own = rules;
    this.#secrets = wanted(SECRET_RULES);
    this.#readsFiles = !keep.some(isSecret);
    this.#emails = wanted([emailRule]);
    this.#certainNumbers = wanted(certainNumberRules);
    this.#likelyNumbers = wanted(likelyNumberRules);
  }

  /** Any text. JSON stays JSON. */
  text(text: string): string {
    return atOnce(this.steps(text, NO_OCCASION));
  }

  /** Text that is known to be valid JSON. */
  json(json: string): string {
    return atOnce(this.steps(json, NO_OCCASION, true));
  }

  /** The same, with pauses in a long text. */
  steps(text: string, occasion: Occasion, isValidJson = isJson(text)): Steps<string> {
    return isValidJson ? this.#json(text, occasion) : this.#lines(text, {}, occasion);
  }

  #json(json: string, occasion: Occasion): Steps<string> {
    const { hide, files } = occasion;
    const isConfiguration = this.#readsFiles && configurationAmong(files) !== undefined;
    const maskedKeys = new Map<Place, Set<string>>();
    const visit = (text: string, place: Place, isKey: boolean) => {
      if (!isKey) return this.#field(text, place, occasion, isConfiguration);
      place.verdict = this.#meaning(text).verdict ?? place.parent?.verdict;
      if (!/[@\d]/.test(text) && this.#own.length === 0) return text;
      // A key of digits alone is an id.
      const masked = this.#prose(text, { isIdentifier: /^\w+$/.test(text) }, hide);
      if (masked === text) return text;
      // Two keys that became the same would lose one of their values.
      const taken = maskedKeys.get(place) ?? new Set();
      const key = taken.has(masked) ? `${masked} ${taken.size + 1}` : masked;
      maskedKeys.set(place, taken.add(key));
      return key;
    };
    return replacingStrings(json, visit, (digits, place) => this.#number(digits, place, hide));
  }

  #field(text: string, place: Place, occasion: Occasion, isConfiguration: boolean): string | Steps<string> {
    const { hide } = occasion;
    const { key, parent } = place;
    if (NAMING_KEYS.has(key)) place.note = text;
    const meaning = this.#meaningAt(place);
    const isPagingToken = place.verdict === "keep" || (key === "token" && this.#meaning(parent?.key ?? "").isPaging);
    if (isPagingToken || (meaning.isPaging && /^eyJ[\w.-]+$/.test(text))) return text;
    if (place.verdict === "mask" || meaning.verdict === "mask") return ownField(key, text, hide);
    const { masks } = meaning;
    if (masks?.fits(text)) return this.#keep.has(masks.kind) ? text : maskOf(masks.kind, text, hide);
    const setting = isConfiguration && maskOfSetting(key, text);
    if (setting) return setting;
    if (meaning.namesFile) place.file = text;
    const isNested = /^\s*[[{]/.test(text) && isJson(text);
    if (!isNested && !meaning.holdsText && !text.includes("\n")) return this.#prose(text, meaning, hide);
    const inFile = place.file ? { hide, files: [place.file, ...occasion.files] } : occasion;
    return isNested ? this.#json(text, inFile) : this.#lines(text, meaning, inFile);
  }

  /** Text that may quote files, and may be long. */
  *#lines(given: string, meaning: FieldMeaning, { hide, files }: Occasion): Steps<string> {
    const text = this.#readsFiles ? maskQuotedFiles(given, files) : given;
    if (text.length <= STEP_CHARS || isEncoded(text)) return this.#prose(text, meaning, hide);
    // These may span lines.
    const whole = apply([...this.#own, ...this.#secrets.filter(({ kind }) => kind === "private_key")], text, hide);
    let masked = "";
    for (let start = 0; start < whole.length; yield) {
      LINE_BREAK.lastIndex = start + STEP_CHARS;
      const end = LINE_BREAK.test(whole) ? LINE_BREAK.lastIndex : whole.length;
      masked += this.#builtIn(whole.slice(start, end), {}, hide);
      start = end;
    }
    return masked;
  }

  /** Only its field's name can show that a number is to be masked. */
  #number(digits: string, place: Place, hide: Hide): string | undefined {
    const { masks, verdict = place.verdict } = this.#meaningAt(place);
    if (verdict === "mask") return ownField(place.key, parseJson(digits), hide);
    if (!masks || verdict === "keep" || this.#keep.has(masks.kind) || !/^\d+$/.test(digits)) return undefined;
    const fits = digits.length >= (DIGITS_OF_A_MASKED_NUMBER[masks.kind] ?? Infinity) && masks.fits(digits);
    return fits ? maskOf(masks.kind, parseJson(digits), hide) : undefined;
  }

  #prose(text: string, meaning: FieldMeaning, hide: Hide): string {
    if (isEncodedKey(text) && !this.#keep.has("private_key")) return redacted("private_key");
    return isEncoded(text) ? text : this.#builtIn(apply(this.#own, text, hide), meaning, hide);
  }

  #builtIn(text: string, { isIdentifier, isPaging }: FieldMeaning, hide: Hide): string {
    if (text.length < SHORTEST_SECRET) return text;
    let masked = text;
    if (masked.includes('":')) masked = this.#quotedFields(masked, hide);
    if (MAY_HOLD_SECRET.test(masked)) masked = this.#secretsBeside(isPaging ? LINK_TOKEN : LABELLED_LINK_TOKEN, masked);
    if (masked.includes("@") || masked.includes("%40")) masked = apply(this.#emails, masked, hide);
    if (!/\d(?:[ ().-]{0,2}\d){5}/.test(masked)) return masked;
    masked = apply(this.#certainNumbers, masked, hide);
    return isIdentifier && text.length <= LONGEST_IDENTIFIER ? masked : apply(this.#likelyNumbers, masked, hide);
  }

  /** Masks the secrets in all but what the pattern's one group matches. */
  #secretsBeside(kept: RegExp, text: string): string {
    if (!text.includes("token=")) return apply(this.#secrets, text, redacted);
    return text
      .split(kept)
      .map((piece, index) => (index % 2 ? piece : apply(this.#secrets, piece, redacted)))
      .join("");
  }

  #quotedFields(text: string, hide: Hide): string {
    return text.replace(QUOTED_FIELD, (field, name: string, colon: string, value: string) => {
      const { masks, verdict } = this.#meaning(name);
      if (verdict === "mask") return `"${name}"${colon}"${ownField(name, value, hide)}"`;
      const isMasked = masks?.fits(value) && !this.#keep.has(masks.kind);
      return masks && isMasked ? `"${name}"${colon}"${maskOf(masks.kind, value, hide)}"` : field;
    });
  }

  #meaningAt({ key, note, parent }: Place): FieldMeaning {
    if (note && (key === "value" || key === "Value")) return this.#meaning(note);
    if (note && (key === "href" || key === "url") && this.#meaning(note).isPaging) return { isPaging: true };
    const own = this.#meaning(key);
    if (!parent || !VAGUE_KEYS.has(key) || own.verdict) return own;
    return this.#meaning(`${parent.key}_${key}`);
  }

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

const isEncoded = (text: string) => text.length >= 256 && BASE64.test(text.trimEnd());

function isEncodedKey(text: string): boolean {
  if (!text.startsWith(ENCODED_FENCE) || !BASE64.test(text)) return false;
  return Buffer.from(text, "base64").includes("PRIVATE KEY");
}

/** A secret gets no tag, so nothing can bring it back. */
function maskOf(kind: string, value: unknown, hide: Hide): string {
  return isSecret(kind) ? redacted(kind) : hide(kind, value);
}

/** A field that the user named. */
function ownField(name: string, value: unknown, hide: Hide): string {
  return isSecret(meaningOf(snakeCase(name)).masks?.kind) ? redacted("field") : hide("field", value);
}

const isSecret = (kind: string | undefined) => SECRET_KINDS.some((secret) => secret === kind);

function apply(rules: readonly MaskRule[], text: string, hide: Hide): string {
  let masked = text;
  for (const rule of rules) masked = rule.mask(masked, isSecret(rule.kind) ? redacted : hide);
  return masked;
}
