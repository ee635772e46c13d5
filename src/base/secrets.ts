export const SECRET_KINDS = ["private_key", "token", "password", "secret"] as const;

export function redacted(kind: string): string {
  return `[redacted:${kind}]`;
}

/** One way to find a kind of value. Every repetition in a pattern is bounded or anchored, so time is linear in the text. */
export interface MaskRule {
  readonly kind: string;
  /** `hide` gives what stands for a value; by default, its kind alone. */
  mask(text: string, hide?: (kind: string, value: string) => string): string;
}

interface Found {
  value: string;
  /** The pattern's first group, which stays. */
  lead: string;
  /** The few characters before and after the whole match. */
  before: string;
  after: string;
}

const CONTEXT_CHARS = 48;

/** A rule from a global pattern of two groups: what leads up to the value, and the value. */
export function maskRule(kind: string, pattern: RegExp, accepts?: (found: Found) => boolean): MaskRule {
  const mask: MaskRule["mask"] = (text, hide = redacted) =>
    text.replace(pattern, (match: string, lead: string, value: string, at: number) => {
      const end = at + match.length;
      const before = text.slice(Math.max(0, at - CONTEXT_CHARS), at);
      const isMasked = accepts?.({ value, lead, before, after: text.slice(end, end + CONTEXT_CHARS) }) ?? true;
      return isMasked ? lead + hide(kind, value) : match;
    });
  return { kind, mask };
}

/** Names of values that page through a list. They look like secrets, and a caller needs them back unchanged. */
const PAGING_NAME =
  "(?:next|prev|previous|page|paging|pagination|continuation|continue|sync|resume|scroll|skip|delta|starting|forward|backward)[_-]?token|cursor|marker|scroll_?id|last_?evaluated_?key";
export const PAGING_FIELD = new RegExp(`(?:${PAGING_NAME})s?$`, "i");
const PAGING_ASSIGNMENT = new RegExp(String.raw`(?:${PAGING_NAME})[\\"']{0,3}\s{0,4}[:=]{1,2}\s{0,4}[\\"']{0,3}$`, "i");

const KEY_HEADER = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
/** What stands between a key's lines when it is quoted in code, in a comment or in JSON. */
const GAP = String.raw`(?:\\[rn]|\\(?![rn])|\b[bur](?=["'])|\/\/ |[\s"'\x60,+.#*>]){0,120}`;
/** The look-ahead takes the whole gap, so that no part of it is tried as the key. */
const KEY_LINE = new RegExp(
  String.raw`(?=(${GAP}))\1((?:Proc-Type|DEK-Info|Version|Comment): [^\n\\"']{1,100}|[A-Za-z0-9+/=]{32}[A-Za-z0-9+/=]*|[A-Za-z0-9+/=]{1,31}(?=${GAP}(?:=[\w+/]{4}${GAP})?-----END ))`,
  "y",
);

/** Masks the lines between a key's two fences, and leaves the code around them, so a header alone hides nothing. */
export function maskPrivateKeys(text: string): string {
  if (!text.includes("PRIVATE KEY")) return text;
  let masked = "";
  let done = 0;
  for (const header of text.matchAll(KEY_HEADER)) {
    if (header.index < done) continue;
    KEY_LINE.lastIndex = header.index + header[0].length;
    for (let line = KEY_LINE.exec(text); line; line = KEY_LINE.exec(text)) {
      masked += text.slice(done, line.index) + line[1] + redacted("private_key");
      done = KEY_LINE.lastIndex;
    }
  }
  return masked + text.slice(done);
}

/** Tokens whose issuers give them a prefix. */
const TOKEN_FORMS = [
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /gh[pousr]_\w{30,}/,
  /github_pat_\w{22,}/,
  /gl(?:pat|rt|dt|ptt)-[\w-]{20,}/,
  /x(?:ox[abeprs]|app)-\d[\w-]{10,}/,
  /[sr]k_(?:live|test)_\w{16,}/,
  /whsec_[\w+/]{24,}/,
  /sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{20,})/,
  /AIza[\w-]{35}/,
  /ya29\.[\w-]{30,}/,
  /GOCSPX-[\w-]{24,}/,
  /npm_[A-Za-z0-9]{36}/,
  /pypi-AgE[\w-]{40,}/,
  /hf_[A-Za-z0-9]{30,}/,
  /SG\.[\w-]{22}\.[\w-]{43}/,
  /shp(?:at|ca|pa|ss)_[a-f0-9]{32}/,
  /do[por]_v1_[a-f0-9]{64}/,
  /dckr_pat_[\w-]{24,}/,
  /hv[sbr]\.[\w-]{24,}/,
  /lgt_[\w-]{43}/,
  /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
];
/** V8 uses its stack for each round of `x{8,}`, and overflows it on a few megabytes. `x{8}x*` takes none. */
const withoutStack = ({ source }: RegExp) => source.replace(/(\[[^\]]+\]|\\w)\{(\d+),\}/g, "$1{$2}$1*");
/** A token starts a word, or follows an escape such as `\n` or `%20`. */
const PREFIXED_TOKEN = new RegExp(
  String.raw`(^|[^\w-]|\\[nrt]|%[0-9A-F]{2})(${TOKEN_FORMS.map(withoutStack).join("|")})`,
  "g",
);

const SECRET_NAME =
  "(?:pass(?:word|wd|phrase)|_pwd|_pass|secret|token|(?:api|access|secret|private|signing|encryption|account|auth)[_-]?key|secret_key_base)";
const QUOTED_VALUE = new RegExp(
  String.raw`(${SECRET_NAME}(?:\\?["']\]?)?(?:: ?(?:str|string|&str))?[ \t]{0,16}(?::=|=>|[:=])[ \t]{0,4}[br]?\\?["'\x60])([^"'\x60\s\\]{6,512})(?=\\?["'\x60])`,
  "gi",
);
/** As in .env, .properties, YAML, a command line or a connection string. */
const BARE_VALUE = new RegExp(
  String.raw`(${SECRET_NAME}(?:=|: | = ))([^\s"'\x60\\;&,()[\]{}<>]{6,512})(?=[ \t;&"']|\\n|$)`,
  "gim",
);
/** In a URL, which may stand in brackets or at the end of a sentence. */
const QUERY_VALUE = new RegExp(String.raw`([?&][\w-]{0,32}${SECRET_NAME}=)([\w.~%+/=-]{5,2048}[\w=])`, "gi");

const PLACEHOLDER =
  /^[$%<{[#@]\W?[A-Za-z_(]|[$#%]\{|\{\{|^(.)\1+$|x{6}|\*{3}|\.{3}|your|example|placeholder|changeme|redacted/i;

function looksLikeSecret({ value, lead, before }: Found): boolean {
  if (PLACEHOLDER.test(value) || value.includes("://") || PAGING_ASSIGNMENT.test(before + lead)) return false;
  if (/^_?p(ass|wd)/i.test(lead)) return /[a-z]/i.test(value) ? /[\d!@#$%^&*?+]/.test(value) : /^\d+$/.test(value);
  return value.length >= 10 && /\d/.test(value) && /[a-z]/i.test(value) && !readsAsWords(value);
}

/** Random text breaks into many short pieces where words break into few. */
function readsAsWords(value: string): boolean {
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  return pieces.every((piece) => !/^\d{4}/.test(piece)) && pieces.join("").length / pieces.length >= 3.5;
}

/** Unquoted, a value in code is the name of a variable. */
function looksLikeBareSecret(found: Found): boolean {
  const { value, lead } = found;
  const isVariable =
    /pass|secret|token|key/i.test(value) || ((value.includes(".") || lead.endsWith(" = ")) && readsAsWords(value));
  return !(isVariable && /^\*?[A-Za-z_][\w.]*$/.test(value)) && looksLikeSecret(found);
}

export const SECRET_RULES: readonly MaskRule[] = [
  { kind: "private_key", mask: maskPrivateKeys },
  maskRule("token", PREFIXED_TOKEN, ({ lead, before }) => !PAGING_ASSIGNMENT.test(before + lead)),
  maskRule("token", /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)([\w/-]{30}[\w/-]*)/g),
  maskRule(
    "token",
    /(\b(?:Bearer|Basic) )([\w.~+/-]{12}[\w.~+/-]*={0,2})/g,
    ({ value }) => /[\d=]/.test(value) && !readsAsWords(value),
  ),
  maskRule(
    "password",
    /(:\/\/[^\s/:@]{0,128}:)([^\s/@"'\\]{3,256})(?=@)/g,
    ({ value }) => !PLACEHOLDER.test(value) && !/^(%s|pass(word)?)$/i.test(value),
  ),
  maskRule(
    "secret",
    QUERY_VALUE,
    ({ value, lead }) => /\d/.test(value) && !PLACEHOLDER.test(value) && !PAGING_ASSIGNMENT.test(lead),
  ),
  maskRule("secret", QUOTED_VALUE, looksLikeSecret),
  maskRule("secret", BARE_VALUE, looksLikeBareSecret),
];

/** Every rule above needs one of these, and most short texts have none. */
export const MAY_HOLD_SECRET =
  /(?:^|[^\w-])[\w-]{15}|pass|pwd|secret|token|key|bearer|basic|hooks|@(?<=:[^\s/@]{3,256}@)|eyJ|whsec_/i;

/** Masks keys, tokens and passwords in source text. Every line stays on its line. */
export function maskSecrets(text: string): string {
  return SECRET_RULES.reduce((masked, rule) => rule.mask(masked), text);
}
