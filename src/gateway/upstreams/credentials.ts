// Which of the values that a server is given are credentials, and how they are cut out of what it says.
import { existsSync } from "node:fs";
import { isJsonObject, jsonIn } from "../../base/json.ts";
import { scrubberOf } from "../../base/scrub.ts";
import { redacted } from "../../base/secrets.ts";
import { snakeCase } from "../../base/words.ts";
import { type Source, variablesOf, withKnownVariables } from "./source.ts";

type Scrub = (text: string) => string;
type NamedValue = [name: string, value: string];

const SECRET_NAME =
  /token|secret|passw(or)?d|passphrase|apikey|(^|_)(keys?|pass|pwd|pat|jwt|bearer|auth(orization|entication)?|cookie|session(id)?|sig(nature)?|credentials?)(_|$)/;
/** A setting that has to do with credentials and is none, such as `AUTH_URL` or `JIRA_PROJECT_KEY`. */
const ABOUT_A_SECRET =
  /_(name|user(name)?|email|ur[il]|endpoint|host|domain|path|file|dir|type|mode|method|scopes?|prefix|limit|ttl|timeout)$|(key|client|tenant)_id$|(project|space|issue|sort|partition|primary|public)_keys?$|(max|tokenizer)_|^_*(no|disable|skip)_/;
/** A password such as `postgres` or `123456`, which ordinary text holds too. */
const WORD = /^([A-Za-z][a-z_-]{3,9}|[A-Z]{4,10}|\d{4,10})$/;
const OPAQUE = /^(?=.*\d)(?=.*[A-Za-z])[^\s/@]{12,}$/;
const SCHEME = /^(Bearer|Basic|Token) +/i;
/** Words after which a value is meant as a credential. */
const LEAD = String.raw`(?:pass(?:word|wd|phrase)?|pwd|secret|token|(?:api|[_-])key|bearer|authorization)(?: is)?[\\"'\s:=,>]{1,8}`;
const IN_URL = /[?&]([^\s=&#?]+)=([^\s&#]+)|:\/\/(?:[^\s/:@]*:)?([^\s/@]+)@/g;
const SWITCH = /^(true|false|null|none)$/i;
const MOST_NESTED = 3;
const PAIR = /^\s*([\w.-]+)(?:=|:(?!\/\/) *)(.+)$/;
/** As in `host=db password=K` or `db:6379,password=K`. */
const PAIR_IN_LIST = /(?:^|[\s,;])([\w.-]+)=("[^"]*"|'[^']*'|[^\s,;]+)/g;
/** As in the line of `sh -c "serve --token K"`. */
const FLAG_IN_LINE = /\s(--[\w-]+) +("[^"]*"|'[^']*'|[^\s;-][^\s;]*)/g;
/** Parameters of a URL that hold a key when their value looks like one. */
const KEY_PARAMETER = /^(code|appid)$/i;
const NAMES_LOGIN = /^-u$|(user|auth|login|credentials?)$/i;
/** `NAME:PASSWORD`, and no `HOST:PORT`, URL or container's `root:root`. */
const LOGIN = /^(?!(?:root|node|nobody):\w{4,7}$)[\w.@+-]{2,}:(?!\/\/|\d+(?:\/|$))(\S+)$/;
const GO_DSN = /^[\w.-]+:(\S+)@(?:tcp|unix)\(/;
/** Whoever has a webhook's address may post to it. */
const LAST_OF_PATH = /^https?:\/\/[^?]*\/((?=[a-z_-]*[A-Z\d])[\w-]{12,})\/?$/;

/** For a result, which has to stay true: only values with a secret's name. Undefined when there are none. */
export function resultScrubber(source: Source, headers: Readonly<Record<string, string>>): Scrub | undefined {
  const secrets = givenValues(source, headers).flatMap(secretOf);
  const inPlace = (word: string) => String.raw`(?<=${LEAD})${word}(?![\w-]|://)|(?<=://[^\s/:@]{0,128}:)${word}(?=@)`;
  return secrets.length > 0 ? scrubbing(secrets, inPlace) : undefined;
}

/** For an error, which is kept and often quotes the server's whole set-up: also what only looks like a credential. */
export function scrubber(source: Source, headers: Readonly<Record<string, string>> = {}): Scrub {
  const secrets = givenValues(source, headers).flatMap((given) => (OPAQUE.test(given[1]) ? given[1] : secretOf(given)));
  return scrubbing(secrets, (word) => String.raw`(?<![\w-])${word}(?![\w-]|://)`);
}

function scrubbing(secrets: readonly string[], patternOfWord: (word: string) => string): Scrub {
  const scrub = scrubberOf(secrets.filter((secret) => !WORD.test(secret)));
  const words = secrets.filter((secret) => WORD.test(secret));
  if (words.length === 0) return scrub;
  const pattern = new RegExp(words.map(patternOfWord).join("|"), "gi");
  const hideWords = (text: string) =>
    text.replace(pattern, (found) => (words.includes(found) ? redacted("secret") : found));
  return (text) => (words.some((word) => text.includes(word)) ? hideWords(scrub(text)) : scrub(text));
}

export function namesSecret(name: string): boolean {
  const words = snakeCase(name);
  return SECRET_NAME.test(words) && !ABOUT_A_SECRET.test(words);
}

function secretOf([name, value]: NamedValue): string[] {
  if (!namesSecret(name) || SWITCH.test(value) || (/^[./]/.test(value) && existsSync(value))) return [];
  const secret = value.trim().replace(SCHEME, "");
  if (!/^Basic /i.test(value)) return [secret];
  return [
    secret,
    Buffer.from(secret, "base64")
      .toString()
      .replace(/^[^:]*:/, ""),
  ];
}

/** All that the server is given by name: in headers, variables, flags and URLs. */
function givenValues(stored: Source, headers: Readonly<Record<string, string>>): NamedValue[] {
  const source = withKnownVariables(stored);
  const { args = [], env } = source.command ?? {};
  const given: NamedValue[] = [
    ...Object.entries({ ...source.headers, ...headers }),
    ...Object.entries({ ...source.variables, ...env }),
    ...variablesOf(stored).map((name): NamedValue => [name, process.env[name] ?? ""]),
    ...args.map((arg, index): NamedValue => [/^-[^=]+$/.exec(args[index - 1] ?? "")?.[0] ?? "", arg]),
    ["", source.address ?? ""],
    ["", source.definition ?? ""],
  ];
  return given.flatMap((one) => withValuesInside(one)).filter(([, value]) => value !== "" && !value.startsWith("--"));
}

/** The secrets that stand inside a value which is none as a whole, the longest first. */
export function secretsInside(name: string, value: string): string[] {
  const secrets = withValuesInside([name, value]).slice(1).flatMap(secretOf);
  return secrets.filter(Boolean).sort((a, b) => b.length - a.length);
}

/** A value may hold others, and so may those: `--env=KEY=K`, `X-Key: K`, JSON, `a=1; session=K`, a login or a URL. */
function withValuesInside([name, value]: NamedValue, depth = 0): NamedValue[] {
  if (depth === MOST_NESTED) return [[name, value]];
  const json = jsonIn(value);
  const inner = isJsonObject(json) ? leavesOf(name, json) : pairsIn(name, value);
  const inUrls = [...value.matchAll(IN_URL)].map(
    ([, key = "password", query, login]): NamedValue => [
      KEY_PARAMETER.test(key) && OPAQUE.test(query ?? "") ? "key" : key,
      query ?? login ?? "",
    ],
  );
  const [, password] = GO_DSN.exec(value) ?? (NAMES_LOGIN.test(name) ? LOGIN.exec(value) : null) ?? [];
  const [, hookKey] = (/webhook/i.test(name) ? LAST_OF_PATH.exec(value) : null) ?? [];
  const unnamed = [password, hookKey].flatMap((secret): NamedValue[] => (secret ? [["secret", secret]] : []));
  return [[name, value], ...inner.flatMap((one) => withValuesInside(one, depth + 1)), ...inUrls, ...unnamed];
}

/** In `sh -c "KEY=K serve"`, what follows the value is the command, which a reviewer has to see. */
export const isShellLine = (flag: string, value: string) => /^-l?c$/.test(flag) && /^\w+=\S+ /.test(value);

function leavesOf(name: string, json: unknown): NamedValue[] {
  if (Array.isArray(json)) return json.flatMap((item) => leavesOf(name, item));
  return isJsonObject(json) ? Object.entries(json).flatMap((field) => leavesOf(...field)) : [[name, String(json)]];
}

function pairsIn(name: string, value: string): NamedValue[] {
  const parts = isShellLine(name, value) ? [] : value.split(";");
  const matches = [
    ...parts.map((part) => PAIR.exec(part) ?? []),
    ...value.matchAll(PAIR_IN_LIST),
    ...value.matchAll(FLAG_IN_LINE),
  ];
  const pairs = matches.flatMap(([, key, inner]): NamedValue[] =>
    key && inner ? [[key, inner.replace(/^(["'])(.*)\1$/, "$2")]] : [],
  );
  return [...new Map(pairs.map((pair) => [pair.join("="), pair])).values()];
}
