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
  /_(name|user(name)?|email|ur[il]|endpoint|host|domain|path|file|dir|type|mode|method|scopes?|prefix|limit|ttl|timeout)$|(key|client|tenant)_id$|(project|space|issue|sort|partition|primary|public)_keys?$|(max|tokenizer)_/;
/** A password such as `postgres` or `123456`, which ordinary text holds too. */
const WORD = /^([A-Za-z][a-z_-]{3,9}|[A-Z]{4,10}|\d{4,10})$/;
const OPAQUE = /^(?=.*\d)(?=.*[A-Za-z])[^\s/@]{12,}$/;
const SCHEME = /^(Bearer|Basic|Token) +/i;
/** Words after which a value is meant as a credential. */
const LEAD = String.raw`(?:pass(?:word|wd|phrase)?|pwd|secret|token|(?:api|[_-])key|bearer|authorization)(?: is)?[\\"'\s:=,>]{1,8}`;
const IN_URL = /[?&]([^\s=&#?]+)=([^\s&#]+)|:\/\/(?:[^\s/:@]*:)?([^\s/@]+)@/g;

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
  if (!namesSecret(name) || (/^[./]/.test(value) && existsSync(value))) return [];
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
  return given.flatMap(withValuesInside).filter(([, value]) => value !== "" && !value.startsWith("--"));
}

/** A value may hold others: `--key=K`, `X-Key: K`, `{"X-Key": "K"}`, `a=1; session=K` or a URL. */
function withValuesInside([name, value]: NamedValue): NamedValue[] {
  const json = jsonIn(value);
  const fields = Object.entries(isJsonObject(json) ? json : {}).map(([key, inner]): NamedValue => [key, String(inner)]);
  const pairs = value.split(";").flatMap((part): NamedValue[] => {
    const [, key, inner] = /^\s*([\w.-]+)(?:=|:(?!\/\/) *)(.+)$/.exec(part) ?? [];
    return key && inner ? [[key, inner]] : [];
  });
  const inUrls = [...value.matchAll(IN_URL)].map(
    ([, key = "password", inner, login]): NamedValue => [key, inner ?? login ?? ""],
  );
  return [[name, value], ...fields, ...pairs, ...inUrls];
}
