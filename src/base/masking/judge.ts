import { PAGING_FIELD } from "../secrets.ts";
import type { FileKind } from "./kinds.ts";

/** What a name says of its value. `maybe` leaves it to the value: `STRIPE_KEY` holds a secret, and `SORT_KEY` does not. */
export type Secrecy = "password" | "secret" | "maybe";

/** Every name that `secrecyOf` knows holds one of these. */
export const SECRET_WORD = /pass|pw|secret|token|key|auth|credential|salt|pepper|psk|webhook/gi;

/** Words that may follow the telling one, as in `DB_PASSWORD_PROD`. */
const QUALIFIERS =
  /(_(\d+|base|value|b|base64|encoded|hash|digest|plain|text|raw|string|prod|production|dev|development|test|qa|staging|local|old|new|default|confirmation))+$/;
const PASSWORD =
  /(pass_?(words?|wd|phrase|code)|(^|_|db|root|admin|user|require|store|key|ssh|smtp|bind)(pass|pwd|pw)|masterauth)$/;
const SECRET =
  /(secret|(^|_|auth|api|access)tokens?|(^|_)(psk|pepper)|(api|access|secret|private|signing|encryption|account|auth|master|license|app|shared|subscription|client|hmac|jwt)_?keys?(_data)?)$/;
const MAYBE =
  /(^|_)(keys?|auth|authorization|credentials?|salt|secrets|webhook)$|(^|_)(password|passwd|secret|token|api_?key)_/;
/** Such a name is of where a secret is kept, of a rule for one, or of a key that is no secret. */
const ABOUT_A_SECRET =
  /(^|_)(existing|public|primary|foreign|sort|partition|cache|routing|idempotency|pad|eos|bos|unk|sep|cls|mask|first|second|one|two|single|multi|render|forgot|forgotten)_(secret|pass|password|token|key)|_(id|ids|name|file|path|dir|url|uri|endpoint|ref|arn|type|header|field|length|regex|pattern|algorithm|sha|version)$|^(proxy|fastcgi|uwsgi|grpc|scgi)_pass$/;

export function secrecyOf(written: string): Secrecy | undefined {
  const name = written
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/([A-Za-z])(\d)/g, "$1_$2")
    .replace(/[^A-Za-z\d]+/g, "_")
    .replace(/^_|_$/g, "")
    .toLowerCase();
  const stem = name.replace(QUALIFIERS, "");
  if (PAGING_FIELD.test(stem) || ABOUT_A_SECRET.test(stem)) return undefined;
  if (PASSWORD.test(stem)) return "password";
  if (SECRET.test(stem)) return "secret";
  return MAYBE.test(name) ? "maybe" : undefined;
}

/** The value is elsewhere, or is to be filled in: `${X}`, `$X`, `$(cmd)`, `{{ x }}`, `%(x)s`, `<%= x %>`, `<your key>`, `!Ref x`. */
const REFERENCE =
  /[$#%]\{|\{\{|<%|\$\(|^\$([A-Z_][A-Z\d_]*|[a-z_]+|\d|env:\w+)$|^\$\$?[A-Z_]{2,}\W|^%[\w():]+%?s?$|^\{[\w.[\]'"]*\}$|^<.*>$|^@[\w.-]+@$|^__\w+__$|^![A-Za-z]+( |$)|^(\/|\.\.?\/|~\/)[a-z_.][\w./-]*$(?<![A-Z]\w*\d\w*)|^[a-z][a-z\d+.-]*:\/\/|^(node|npm|npx|yarn|php|python3?|bash|sh) |^(arn|env|file|classpath|vault|os\.environ):|\[redacted:/;
/** A setting about a secret, such as `id-token: write`, or the version of a package that is named after one. */
const NO_VALUE =
  /^(true|false|yes|no|on|off|null|nil|none|undefined|empty|required|optional|read|write|inherit|string|str|text|boolean|hashed|encrypted|-?[01]|\W{0,2}|\*+|x{3,}|\.{3}|v?\d+\.[\dx]+\.[\dx]+(-[\w.]+)?|[\^~<>]=?\d+\.[\dx].*)$/i;
/** In code these are the names of fields and headers, or what a test types. */
const STAND_IN = /pass|pwd|secret|token|key|auth|test|wrong|invalid|foo|bar|dummy|fake|example|your|user|admin/i;
const WORDS = /^[\p{L}_.:|/-]+$/u;

/** Whether a value that stands under such a name, in such a file, is a secret. */
export function isSecret(secrecy: Secrecy, value: string, kind: FileKind): boolean {
  if (NO_VALUE.test(value) || REFERENCE.test(value)) return false;
  if (secrecy === "maybe") return isOpaque(value, kind === "config" || kind === "settings" ? 12 : 16);
  if (kind === "config") return true;
  if (kind === "settings") return !/^[a-z_]+[|:][\w|:,]+$/.test(value);
  if (isOpaque(value, 10)) return true;
  if (secrecy !== "password" || /\s/.test(value) || value.length < 4) return false;
  if (WORDS.test(value)) return kind === "code" && !STAND_IN.test(value) && /^[a-z]+$|^([a-z]+-){2,}/.test(value);
  return /^[!-~]+$/.test(value) && /[\d!@#$%^&*?+]/.test(value) && !/^[#.[]|^\w+\|/.test(value);
}

/** Random text breaks into many short pieces where words break into few. */
function isOpaque(value: string, shortest: number): boolean {
  if (value.length < shortest || /[^!-~]|x{6}|your|example/i.test(value)) return false;
  if (/^[\da-f-]+$/i.test(value)) return /\d/.test(value) && /[a-f]/i.test(value);
  const runs = value.match(/[A-Za-z\d]{6,}/g) ?? [];
  const pieces = runs.flatMap((run) => run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []);
  const isMixed = pieces.length >= 5 && runs.join("").length / pieces.length < 3;
  return isMixed || (value.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) * 6 >= Math.max(24, value.length);
}
