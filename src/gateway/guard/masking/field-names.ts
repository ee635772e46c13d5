import { PAGING_FIELD } from "../../../base/secrets.ts";

/** What a field's name says of its value. */
export interface FieldMeaning {
  /** The kind of value that it holds, and whether a text is one. */
  masks?: { kind: string; fits(value: string): boolean };
  /** For all that is under it: a paging token is kept, and a field that the user named is masked. */
  verdict?: "keep" | "mask";
  /** Its value may be a paging token, as may a `token` inside it. */
  isPaging?: boolean;
  isIdentifier?: boolean;
}

/** Configuration often names the variable that holds a secret. */
const VARIABLE = /^\$(\{\w+\}|[A-Z]+_[A-Z\d_]+)$/;
const anyText = (value: string) =>
  !/^(|\*+|true|false|null|none|required|optional)$/i.test(value) && !VARIABLE.test(value);
/** Not a word, as in {"token": "ETH"} or {"authorization": "approved"}. */
const isOpaque = (value: string) => value.length >= 6 && anyText(value) && !/^[A-Za-z][a-z _-]{0,18}$/.test(value);
const hasDigits = (count: number) => (value: string) => value.replace(/\D/g, "").length >= count;

/** Tested in order against the name in snake case. */
const MASKED_FIELDS: readonly [name: RegExp, kind: string, fits: (value: string) => boolean][] = [
  [/(^|_)(pass_?(word|wd|phrase|code)|pwd(?<=_pwd))(_hash|_digest|_confirmation)?$/, "password", anyText],
  [/(^|_)(private_?key|pem)$/, "private_key", (value) => isOpaque(value) && !/BEGIN (CERTIFICATE|PUBLIC)/.test(value)],
  [/(^|_)secret(_?key)?$/, "secret", anyText],
  [
    /(^|_)((api|access|signing|encryption|account|auth|master|license)_?keys?|connection_?string|recovery_codes?)$/,
    "secret",
    isOpaque,
  ],
  [
    /^(?!(idempotency|client|request|client_request|progress|change|version)_token$)(.*_|access|auth|refresh|api)?token$/,
    "token",
    isOpaque,
  ],
  [
    /^(x_|proxy_)?(authorization|jwt|bearer)$|^(set_)?cookie$/,
    "token",
    (value) => isOpaque(value) && !/^https?:/.test(value),
  ],
  [
    /(^|_)((tele|cell|mobile)?_?phone|mobile|tel|fax|msisdn)(_?(number|no))?s?$/,
    "phone",
    (value) => /^[\d\s()+.x/-]+$/.test(value) && hasDigits(7)(value),
  ],
  [/(^|_)(card_?(number|no)|credit_?card|pan)$/, "card", hasDigits(12)],
  [/(^|_)(cvv|cvc)2?$/, "card", hasDigits(3)],
  [/(^|_)iban$/, "iban", hasDigits(8)],
  [
    /(^|_)(ssn|rrn|nino|cpf|aadhaa?r|my_?number|national_?(id|insurance)|social_?security|passport|resident_registration|tax_?id)(_?(number|no))?$/,
    "national_id",
    hasDigits(6),
  ],
];

const PAGING = /^(next|prev|previous|after|before|page|paging|pagination|continuation|page_info|offset)$/;
const IDENTIFIER = /(^|_)(ids?|uuid|guid|sha|hash|version|timestamp|ts|etag|sku)$/;

export function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[ .:@-]/g, "_")
    .toLowerCase();
}

export function meaningOf(name: string): FieldMeaning {
  if (PAGING_FIELD.test(name)) return { verdict: "keep" };
  const masked = MASKED_FIELDS.find(([pattern]) => pattern.test(name));
  if (masked) return { masks: { kind: masked[1], fits: masked[2] } };
  return { isPaging: PAGING.test(name), isIdentifier: IDENTIFIER.test(name) };
}
