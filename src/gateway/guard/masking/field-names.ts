import { PAGING_FIELD } from "../../../base/secrets.ts";
import { snakeCase } from "../../../base/words.ts";

/** What a field's name says of its value. */
export interface FieldMeaning {
  /** The kind of value that it holds, and whether a text is one. */
  masks?: { kind: string; fits(value: string): boolean };
  /** For all that is under it: a paging token is kept, and a field that the user named is masked. */
  verdict?: "keep" | "mask";
  /** Its value may be a paging token, as may a `token` inside it. */
  isPaging?: boolean;
  /** It names a thing and not a person, so a value that looks like a phone number is none. */
  isIdentifier?: boolean;
  /** It says which file the fields after it are about. */
  namesFile?: boolean;
  /** It may hold a file's text, even if that is one line. */
  holdsText?: boolean;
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
const PAGING_LINK = /(^|_)(next|prev|previous)(_page)?(_?(ur[il]|link|href))?$/;
const THING =
  "order|invoice|receipt|tracking|shipment|parcel|part|item|product|article|catalog|model|serial|batch|lot|ticket|case|booking|confirmation|transaction|build|po";
const IDENTIFIER = new RegExp(
  String.raw`(^|_)(ids?|uuid|guid|sha|hash|version|timestamp|ts|etag|(sku|ean|gtin|upc|isbn|issn|asin|mpn|imei|barcode)(s|_?\d+)?|ref(erence)?(_number)?|(${THING})(_?(number|no|nr|num|code))?s?)$`,
);
/** Ids that are a person's own number. */
const PERSONAL_ID = /(^|_)(caller|sender|recipient|phone|citizen|government|personal|resident|patient)_ids?$/;
/** The words that stand right before a value in running text, as in `sku: `, `Order #` or `<ean>`. */
const LABEL = /([A-Za-z][\w-]{0,30}(?: [A-Za-z]{2,9})?)\.?[\\"' :=#>]{1,6}$/;

const namesThing = (name: string) => IDENTIFIER.test(name) && !PERSONAL_ID.test(name);

/** Whether the text before a value says that it is an identifier. */
export function labelsIdentifier(before: string): boolean {
  const [, label] = LABEL.exec(before) ?? [];
  return label !== undefined && namesThing(snakeCase(label));
}

export function meaningOf(name: string): FieldMeaning {
  if (PAGING_FIELD.test(name)) return { verdict: "keep" };
  const masked = MASKED_FIELDS.find(([pattern]) => pattern.test(name));
  if (masked) return { masks: { kind: masked[1], fits: masked[2] } };
  return {
    isPaging: PAGING.test(name) || PAGING_LINK.test(name),
    isIdentifier: namesThing(name),
    namesFile: /(^|_)(path|file|file_?name|uri)$/.test(name),
    holdsText: /(^|_)(content|text|result|stdout|line)s?$/.test(name),
  };
}
