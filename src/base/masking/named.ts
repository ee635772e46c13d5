import { isSecret, SECRET_WORD, type Secrecy, secrecyOf } from "./judge.ts";
import type { FileKind } from "./kinds.ts";
import { deeperLines, lineEnd, matchAt, type Span } from "./spans.ts";

// Finds each name that speaks of a secret, then the value that belongs to it. The patterns below are tried just after
// the name, and end where the value starts. All are bounded, so time is linear in the text.

const LONGEST_NAME = 80;
const NAME_CHARACTER = /[\w.-]/;
const CLOSE = String.raw`(?:\\?["'\x60])?`;
const QUOTE_FOLLOWS = String.raw`(?=[brRu@]?\\?["'\x60])`;
const sticky = (...forms: string[]) => new RegExp(forms.join("|"), "y");

/** `name = `, `"name": `, `name: str = `, `['name'] => `, `name ?= ` */
const ASSIGNS = sticky(
  String.raw`${CLOSE}\]?(?:\??: ?(?:[Ss]tr|[Ss]tring|&(?:'static )?str)\??(?= ?=)| string|\[\])?[ \t]{0,60}(?:=>|(?:[:?]|\|\||\?\?)?=(?![=~])|:(?!:))[ \t]{0,60}(?:\n[ \t]{1,60}(?=["'][^"'\n]{1,300}["'][,;]?\n))?`,
);
/** A quoted value that code gives to a name in another way. */
const GIVES = sticky(
  // getenv("NAME", "x"), define('NAME', 'x'), config("NAME", default="x"), but no list of three names or more
  String.raw`(?<=\(\s{0,20}["':][\w.-]{1,80})["']?,(?!(?:\s{0,40}["'][A-Z]{1,30}(?:_[A-Z]{1,30}){1,8}["'],?){2})\s{0,40}(?:default(?:Value)? ?[=:] ?)?${QUOTE_FOLLOWS}`,
  // env.NAME || "x", getenv("NAME") or "x", ENV.fetch("NAME") { "x" }, var("NAME").unwrap_or("x")
  String.raw`["']?[)\]]?\s{0,20}(?:\|\||\?\?|\?:|or |\.(?:unwrap_or|orElse|getOrElse)\(|\.unwrap_or_else\(\|_\||(?<=["']\) )\{)\s{0,20}${QUOTE_FOLLOWS}`,
  // setPassword("x"), .password("x"), #define NAME "x", and in SQL, PASSWORD 'x'
  String.raw`(?<=(?:\b(?:[sS]et|[wW]ith)\w{1,60}|\.(?:password|apiKey|clientSecret)))\(${QUOTE_FOLLOWS}`,
  String.raw`(?<=#define \w{1,60}|[ \t]PASSWORD|\b(?:store|key)Password)[ \t]{1,40}${QUOTE_FOLLOWS}`,
  // A line to itself in Gradle and other such languages: password "x"
  String.raw`(?<=(?:^|\n)[ \t]{0,40}\w{1,80}) {1,40}(?=["'][^"'\n]{1,200}["'](?:\n|$))`,
  // A tag of a field in Go: Password string `default:"x"`
  String.raw` {1,60}\*?string {1,60}\x60[^\x60\n]{0,200}?[dD]efault:(?=")`,
);
/** `--name x`, and the same as two items of a list. */
const AFTER_FLAG = sticky(
  String.raw`["'],\s{0,40}(?=["'][^-])`,
  String.raw`["']?\n[ \t]{0,40}- (?!["']?-)`,
  " +(?![-\\\\<>|&])",
);
/** `ENV NAME x`, and a directive that has its line to itself, such as `requirepass x`. */
const AFTER_DIRECTIVE = sticky(
  String.raw`(?<=(?:^|\n)[ \t]{0,20}(?:ENV|SetEnv|setx?|setenv) +\w{1,80})[ \t]+`,
  String.raw`(?<=(?:^|\n)[ \t]{0,20}[\w-]{1,80})[ \t]+(?=(?:[^\s=:{(]{1,200}|"[^"\n]{1,200}");?(?:\n|$))`,
);
/** `<name>x</name>`, `<entry key="name">x</entry>`, and `<key>name</key><string>x</string>` */
const ELEMENT = sticky(
  String.raw`(?:(?<=<[\w:.-]{1,80})(?: [^<>\n]{0,200})?(?<!\/)>|(?<=(?:name|key)="[\w.-]{1,80})"[^<>/\n]{0,100}>(?:\s{0,80}<value>)?|<\/(?:key|name|param-name)>\s{0,80}<(?:string|value|param-value)>)(?:<!\[CDATA\[)?\s{0,80}(?=[^<]{1,4096}(?:<\/|\]\]>))`,
);
/** The name is itself the value of `name` or `key`, or it opens a block. */
const IS_A_LABEL = /(?<=\b(?:[nN]ame|[kK]ey|ParameterKey|variable|output)["']? ?[:= ] {0,20}["']?[\w.-]{1,80})/y;
const OPENS_BLOCK = /["']?(?::| =) ?(?:\{|(?=\n))/y;
/** The `value` or `default` of the same object: no brace, tag, list item or other name lies between. */
const VALUE_KEY = String.raw`(?<![\w.-])(?:[vV]alue|[dD]efault|ParameterValue)["']? {0,20}[:=] {0,20}`;
const VALUE_BESIDE = sticky(String.raw`(?:(?!\n[ \t]*- |\b(?:name|key)["']? ?[:=])[^}<>]){0,300}?${VALUE_KEY}`);
const VALUE_BEFORE = new RegExp(`(?:[{<]|- )[^{}<>\\n]{0,60}?${VALUE_KEY}(?=[^{}<>\\n]*\\n?[^{}<>\\n-]*$)`);

const QUOTED = /[brRu@]?("""|'''|\\"|["'`])/y;
const DEFAULTED = /\$\{(?!env:|sys:|ssm:|file:|self:|opt:)[\w.-]{1,80}:[-=]?([^{}?+\n][^{}\n]{0,500})\}/dg;
const STARTS_LINE = /(?<=(?:^|\n)[ \t]{0,80}(?:[#;] ?)?(?:- )?["']?[\w.-]{1,80})/y;
/** A separator ends it only before a space or the next name, as in `Pwd=x;Port=1`. */
const BARE = /(?:[^\s"'`\\;&,<>]|[;&,](?![\s"'`\\;&]|$|[\w .-]{1,40}[=:])){1,4096}/y;
/** Outside configuration such a word is an expression, or a part of a sentence. */
const EXPRESSION = /^[$*&@]|->|[([]|^[A-Za-z_]\w*[.?!:]+[A-Za-z_]|^[a-z_]+\d{0,2}$/i;
const BLOCK_SCALAR = /^(?:[|>][+-]?\d?)?$/;

export interface Place {
  text: string;
  kind: FileKind;
  /** Whether an unquoted value runs to the end of its line, as in YAML, and not to the next space, as in a shell. */
  hasLineValues: boolean;
}

/** The values in a text whose names make them secrets. */
export function namedSecrets(place: Place): Span[] {
  const { text } = place;
  const known = new Map<string, Secrecy | undefined>();
  const spans: Span[] = [];
  let end = 0;
  for (const { index } of text.matchAll(SECRET_WORD)) {
    if (index < end) continue;
    let start = index;
    while (start > end && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    for (end = index; NAME_CHARACTER.test(text.charAt(end)); ) end++;
    if (end - start > LONGEST_NAME) continue;
    const name = text.slice(start, end);
    if (!known.has(name)) known.set(name, secrecyOf(name));
    const secrecy = known.get(name);
    if (!secrecy) continue;
    for (const value of valuesOf(place, start, end)) {
      spans.push(...secretParts(text, value, secrecy));
      if (spans.at(-1) && (spans.at(-1) as Span).end > end) end = value.end;
    }
  }
  return spans;
}

/** A value, with the kind of text that it is to be judged as. */
interface Value {
  start: number;
  end: number;
  kind: FileKind;
}

/** All of a value, or of `${NAME:default}` the default alone. */
function secretParts(text: string, { start, end, kind }: Value, secrecy: Secrecy): Span[] {
  const value = text.slice(start, end);
  const mask = secrecy === "password" ? "password" : "secret";
  if (isSecret(secrecy, value, kind)) return [{ start, end, mask }];
  return [...value.matchAll(DEFAULTED)].flatMap(({ 1: fallback = "", indices }) => {
    const [from = 0, to = 0] = indices?.[1] ?? [];
    return isSecret(secrecy, fallback, "config") ? { start: start + from, end: start + to, mask } : [];
  });
}

function valuesOf(place: Place, start: number, end: number): Value[] {
  const { text, kind } = place;
  const isConfig = kind === "config";
  const after = (pattern: RegExp) => matchAt(pattern, text, end);
  if (text.startsWith("${", start - 2)) {
    const close = text.slice(end, end + 500).indexOf("}");
    return text[end] === ":" && close > 0 ? [{ start: start - 2, end: end + close + 1, kind }] : [];
  }
  // The last part of a route, as in `"/login/password" => "login#edit"`.
  if (text[start - 1] === "/" && /["']/.test(text.charAt(end))) return [];
  const element = kind === "code" ? undefined : after(ELEMENT);
  if (element) return [trimmed(text, element, element + text.slice(element, element + 4100).search(/<\/|\]\]>/), kind)];

  const labelled = labelledValues(place, start, end);
  if (labelled) return labelled;
  const assigned = after(ASSIGNS);
  if (assigned && !text.startsWith("//", assigned)) return assignedValues(place, start, end, assigned);
  const given = after(GIVES);
  // What a variable falls back on is configuration, wherever it is written.
  const isVariable = kind === "code" && /^(process\.env\.)?[A-Z][A-Z\d]*_[A-Z\d_]+$/.test(text.slice(start, end));
  if (given) return valueAt(isVariable ? { ...place, kind: "settings" } : place, given, false);
  const spaced = text[start] === "-" ? after(AFTER_FLAG) : isConfig && after(AFTER_DIRECTIVE);
  return spaced && !/^--?(no|ask|with|use|skip)-/.test(text.slice(start, end)) ? valueAt(place, spaced, false) : [];
}

/** The name is itself a value or opens a block, and the secret stands near it: `{ name: DB_PASSWORD, value: x }`. */
function labelledValues(place: Place, start: number, end: number): Value[] | undefined {
  const { text, kind, hasLineValues } = place;
  const isLabel = matchAt(IS_A_LABEL, text, end) !== undefined;
  const block = kind === "config" && matchAt(OPENS_BLOCK, text, end);
  if (!isLabel && !block) return undefined;
  const isIndented = block && text[block - 1] !== "{";
  const limit = isIndented ? (deeperLines(text, start).at(-1)?.end ?? 0) : text.length;
  const beside = matchAt(VALUE_BESIDE, text, end);
  if (beside && beside < limit) return valueAt(place, beside, hasLineValues);
  const from = Math.max(0, start - 300);
  const before = isLabel && VALUE_BEFORE.exec(text.slice(from, start));
  return before ? valueAt(place, from + before.index + before[0].length, hasLineValues) : undefined;
}

/** `NAME = x` and `NAME: x`, where the value begins at `assigned`. */
function assignedValues(place: Place, start: number, end: number, assigned: number): Value[] {
  const { text, kind, hasLineValues } = place;
  // `- "NAME=x"` in YAML, and `"NAME = x",` in a list of TOML.
  const isQuotedEntry =
    hasLineValues && /^ ?= ?$/.test(text.slice(end, assigned)) && /^[- \t]{2}["']$/.test(text.slice(start - 3, start));
  const entry = isQuotedEntry && quotedAt(text, start - 1);
  if (entry) return [{ start: assigned, end: entry.end, kind }];
  // A document quotes a variable as a shell sets it.
  const isSetting = kind === "prose" && assigned === end + 1 && /^[A-Z][A-Z\d_]+=$/.test(text.slice(start, assigned));
  if (isSetting) return valueAt({ ...place, kind: "config" }, assigned, false);
  const isInString = text[assigned - 1] === "=" && /["']/.test(text.charAt(start - 1)) && text[end] === "=";
  const values = valueAt(
    place,
    assigned,
    hasLineValues && !isInString && matchAt(STARTS_LINE, text, end) !== undefined,
  );
  // In code, an unquoted value is text only where it is glued on, as in a command: `NAME=x`.
  return kind === "config" || kind === "prose" || assigned === end + 1 || quotedAt(text, assigned) ? values : [];
}

/** The value that starts here, without its quotes. A list or a block of lines gives several. */
export function valueAt(place: Place, at: number, toLineEnd: boolean): Value[] {
  const { text, kind } = place;
  const quoted = quotedAt(text, at);
  if (quoted) return [{ ...quoted, kind }];
  if (kind === "config" && text[at] === "[") return itemsAt(text, at + 1);
  if (!toLineEnd) {
    const end = matchAt(BARE, text, at) ?? at;
    const word = text.slice(at, end).replace(/(?<!\$\{[^}]*)[)\]}]+$|\.$/, "");
    if (kind !== "config" && EXPRESSION.test(word)) return [];
    return /^[{[]/.test(word) ? [] : [{ start: at, end: at + word.length, kind: kind === "config" ? kind : "prose" }];
  }
  const line = text
    .slice(at, lineEnd(text, at))
    .replace(/(^|\s)#\s.*$/, "")
    .trimEnd();
  const anchor = /^(&[\w-]+|!!\w+) +/.exec(line);
  if (anchor) return valueAt(place, at + anchor[0].length, true);
  if (/^(\*[a-z][\w-]*$|&[\w-]+$|\{)/.test(line)) return [];
  if (line.endsWith("\\")) {
    const next = lineEnd(text, at) + 1;
    return [trimmed(text, at, at + line.length - 1, kind), trimmed(text, next, lineEnd(text, next), kind)];
  }
  if (!BLOCK_SCALAR.test(line)) return [{ start: at, end: at + line.length, kind }];
  const below = deeperLines(text, at);
  if (line === "" && below.some(({ start, end }) => /:( |$)/.test(text.slice(start, end)))) return [];
  return below.flatMap(({ start, end }) =>
    line === "" ? valueAt(place, text.startsWith("- ", start) ? start + 2 : start, true) : { start, end, kind },
  );
}

function quotedAt(text: string, at: number): { start: number; end: number } | undefined {
  QUOTED.lastIndex = at;
  const quote = QUOTED.exec(text)?.[1];
  if (!quote) return undefined;
  const start = QUOTED.lastIndex;
  const spansLines = quote.length === 3 || quote === "`";
  for (let end = start; end < Math.min(text.length, start + 16_384) && (spansLines || text[end] !== "\n"); end++) {
    if (text.startsWith(quote, end)) return { start, end };
    if (text[end] === "\\") end++;
  }
  return undefined;
}

function itemsAt(text: string, from: number): Value[] {
  const items: Value[] = [];
  const next = (at: number) => quotedAt(text, matchAt(/[\s,]{0,200}/y, text, at) ?? at);
  for (let item = next(from); item; item = next(item.end + 1)) items.push({ ...item, kind: "config" });
  return items;
}

function trimmed(text: string, start: number, end: number, kind: FileKind): Value {
  const value = text.slice(start, end);
  return { start: end - value.trimStart().length, end: start + value.trimEnd().length, kind };
}
