import { maskPrivateKeys } from "../secrets.ts";
import { isSecret } from "./judge.ts";
import { type Place, valueAt } from "./named.ts";
import { deeperLines, matchAt, type Span } from "./spans.ts";

// Secrets that no name beside them gives away: their place in a command, a table or a manifest does.

const ARGUMENTS = String.raw`(?= |["'],)(?:[^\n|;]|\\\n){0,300}?[ "']`;
const WORD = String.raw`["']?([^\s"'\x60\\]{1,200})`;
/** The last group of each is the password. */
const PASSWORD_FORMS = [
  String.raw`\b(?:mysql\w{0,8}|mariadb[\w-]{0,8})${ARGUMENTS}-p${WORD}`,
  String.raw`\b(?:curl|wget)${ARGUMENTS}(?:-u ?|--(?:proxy-)?user[ =])["']?[^\s:"']{1,100}:${WORD}`,
  String.raw`\b(?:sshpass|(?:docker|podman|az|helm registry|oc) login|mongo(?:sh|dump|restore)?)${ARGUMENTS}-p ?${WORD}`,
  String.raw`\b(?:redis|valkey)-cli${ARGUMENTS}-a ${WORD}`,
  String.raw`\b(?:sqlcmd|bcp|mosquitto_[ps]ub)${ARGUMENTS}-P ?${WORD}`,
  String.raw`\b(?:IDENTIFIED|identified) (?:(?:WITH|with) \w{1,40} )?(?:BY|by) ["']([^"'\n]{1,200})`,
  String.raw`\b(?:with|encrypted|login) password '([^'\n]{1,200})`,
  // Addresses with a password that are no URLs, and a URL's password that holds an @ or is just "password".
  String.raw`:([^\s:"'\x60]{1,200})@(?:tcp|unix)\(`,
  String.raw`\bjdbc:oracle:\w{1,8}:\w{1,60}\/([^\s@]{1,200})@`,
  String.raw`:\/\/[^\s/:@"']{0,128}:([^\s/"'@]{1,128}@[^\s/"',]{0,128})@`,
  // A key in the place of a URL's user, and hashes of passwords.
  String.raw`:\/\/([\da-f]{32,64})@`,
  String.raw`\$(?:2[abxy]\$\d\d|apr1|argon2id?|[156y])\$([\w./$+=,]{22,200})`,
];
const PASSWORDS = new RegExp(PASSWORD_FORMS.join("|"), "g");

/** Each form needs one of these, which most files lack. */
const MAY_HOLD_PASSWORD =
  / -[pPua]|["']-[pPua]|--(?:proxy-)?user|IDENTIFIED|identified |password '|@tcp|@unix|jdbc:oracle|:\/\/[^\s/]{1,260}@|\$(?:2[abxy]|apr1|argon2id?|[156y])\$/;

export function passwordsByForm({ text }: Place): Span[] {
  if (!MAY_HOLD_PASSWORD.test(text)) return [];
  return [...text.matchAll(PASSWORDS)].flatMap((match) => {
    const value = match.slice(1).find(Boolean) ?? "";
    const start = match.index + match[0].lastIndexOf(value);
    const isPassword = isSecret("password", value, "config") && !/^%[sv]$/.test(value);
    return isPassword ? { start, end: start + value.length, mask: "password" } : [];
  });
}

const ENCODED = /(?<![\w+/])[A-Za-z\d+/]{40}[A-Za-z\d+/]*={0,2}/g;
/** "-----BEGIN" */
const ENCODED_KEY_HEADER = "LS0tLS1CRUdJT";
const DECODED_BYTES = 4096;

/** Base64 of a text that holds a secret. Outside configuration, only of a key. */
export function encodedSecrets({ text, kind }: Place, holdsSecret: (decoded: string) => boolean): Span[] {
  if (kind !== "config" && kind !== "settings" && !text.includes(ENCODED_KEY_HEADER)) return [];
  return [...text.matchAll(ENCODED)].flatMap(({ 0: encoded, index }) => {
    const decoded = Buffer.from(encoded.slice(0, DECODED_BYTES), "base64").toString("latin1");
    if (/[^\t-\r -~]/.test(decoded) || !(decoded.includes("PRIVATE KEY") || holdsSecret(decoded))) return [];
    // It may be wrapped over several lines.
    const end = matchAt(/(?:\n[ \t]*[A-Za-z\d+/]{4,100}={0,2}(?=\n|$)){0,500}/y, text, index + encoded.length);
    return { start: index, end: end ?? index, mask: "secret" };
  });
}

const IS_KUBERNETES_SECRET = /\bkind["']?: *["']?Secret\b/;
const DATA_KEY = /\b(?:data|stringData)["']?: {0,20}(?:(\{)|(?:#.{0,200})?$)/gm;
const ENTRY_KEY = /[\s,]*["']?[\w.-]{1,253}["']?: */y;

/** Every value of a Kubernetes Secret, whatever its key. */
export function kubernetesSecrets(place: Place): Span[] {
  const { text } = place;
  if (!IS_KUBERNETES_SECRET.test(text)) return [];
  let offset = 0;
  return text.split(/^(?=---)/m).flatMap((document) => {
    const start = offset;
    offset += document.length;
    if (!IS_KUBERNETES_SECRET.test(document)) return [];
    return [...document.matchAll(DATA_KEY)]
      .flatMap(({ 0: key, 1: brace, index }) =>
        brace ? valuesInBraces(place, start + index + key.length) : valuesBelow(place, start + index + 1),
      )
      .filter((value) => isSecret("secret", text.slice(value.start, value.end), "config"))
      .map((value): Span => ({ ...value, mask: "secret" }));
  });
}

function valuesBelow(place: Place, at: number): { start: number; end: number }[] {
  let done = 0;
  return deeperLines(place.text, at).flatMap(({ start }) => {
    const value = start >= done && matchAt(ENTRY_KEY, place.text, start);
    const values = value ? valueAt(place, value, true) : [];
    done = values.at(-1)?.end ?? done;
    return values;
  });
}

function valuesInBraces(place: Place, from: number): { start: number; end: number }[] {
  const values = [];
  for (let at = matchAt(ENTRY_KEY, place.text, from); at; ) {
    const [value] = valueAt(place, at, false);
    if (!value) break;
    values.push(value);
    at = matchAt(ENTRY_KEY, place.text, value.end + 1);
  }
  return values;
}

const ENV_NAME = /^(\s*(?:#\s*)?(?:export\s+)?[A-Za-z_][\w.-]{0,79}\s*(?:=(?!=)|: )\s*)(.*)$/;
const ONLY_A_REFERENCE = /^["']?\$\{\w+\}["']?\s*$|^(""|'')?\s*$/;

/** All of a `.env` file but the names that it sets. Comments go too, since old values are kept in them. */
export function envValues(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  let openQuote: string | undefined;
  // The lines of an unquoted key may end in `=`, and so look like names.
  const withoutKeys = maskPrivateKeys(text).split("\n");
  for (const [index, line] of text.split("\n").entries()) {
    const isInKey = openQuote !== undefined || withoutKeys[index]?.startsWith("[redacted:");
    const [, name = isInKey ? "" : (/^\s*#*/.exec(line)?.[0] ?? ""), value = line.slice(name.length)] =
      (!isInKey && ENV_NAME.exec(line)) || [];
    if (!ONLY_A_REFERENCE.test(value))
      spans.push({ start: start + name.length, end: start + line.length, mask: "secret" });
    const quote = openQuote ?? (name.includes("#") ? undefined : /^["'`]/.exec(value)?.[0]);
    const rest = value.slice(openQuote ? 0 : 1).replace(/\\./g, "");
    openQuote = quote && !rest.includes(quote) ? quote : undefined;
    start += line.length + 1;
  }
  return spans;
}
