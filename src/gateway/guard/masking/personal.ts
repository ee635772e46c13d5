import { type MaskRule, maskRule } from "../../../base/secrets.ts";
import { labelsIdentifier } from "./field-names.ts";

/** A number stands alone: it is no part of a word, a UUID, a version, a path or a decimal, and no value in JSON. */
const ALONE_BEFORE = String.raw`(?<![\w./+-]|": ?)`;
const ALONE_AFTER = String.raw`(?![\w/]|\.\d|-\w)`;

const alone = (...forms: RegExp[]) =>
  new RegExp(`()${ALONE_BEFORE}(${forms.map(({ source }) => source).join("|")})${ALONE_AFTER}`, "g");
const digitsOf = (text: string) => [...text.replace(/\D/g, "")].map(Number);

const LETTER = String.raw`A-Za-z0-9\u00c0-\u024f`;
const EMAIL = new RegExp(
  String.raw`(\\[nrt]|%[0-9A-F]{2}|(?<![${LETTER}_%\\]))([${LETTER}_](?:[${LETTER}_.+'-]|%2B){0,63}(?:@|%40)(?:[${LETTER}-]{1,63}\.){1,8}[A-Za-z]{2,24})(?![A-Za-z0-9])`,
  "g",
);
/** `git@host:repository`, `logo@2x.png` and `package@1.0.beta` only look like addresses. */
const NOT_EMAIL =
  /^(git|hg|org-\d+)(@|%40)|(@|%40)(\dx\.|v?\d+\.(\d|x\b))|\.(png|jpe?g|gif|svg|webp|js|css|json|tgz|service)$/i;

export const emailRule = maskRule(
  "email",
  EMAIL,
  ({ value, before }) => !NOT_EMAIL.test(value) && !/:\/\/([^\s/]*:)?$/.test(before),
);

/** The networks' first digits, with the lengths that they issue. */
const CARD_NETWORKS =
  /^(4(\d{12}|\d{15}|\d{18})|(5[1-5]\d\d|2(22[1-9]|2[3-9]\d|[3-6]\d\d|7[01]\d|720)|35(2[89]|[3-8]\d)|6011|6[25]\d\d|64[4-9]\d)\d{12}|3[47]\d{13}|3(0[0-5]|[689]\d)\d{11})$/;

function isCardNumber(text: string): boolean {
  const digits = digitsOf(text);
  const luhn = digits
    .toReversed()
    .reduce((sum, digit, index) => sum + (index % 2 ? ((digit * 2) % 10) + Number(digit > 4) : digit), 0);
  return luhn % 10 === 0 && CARD_NETWORKS.test(digits.join(""));
}

/** The length of each country's IBANs. */
const IBAN_LENGTHS = {
  15: "NO",
  16: "BE",
  18: "DK FI FK FO GL NL SD",
  19: "MK SI",
  20: "AT BA EE KZ LT LU MN XK",
  21: "CH HR LI LV",
  22: "BG BH CR DE GB GE IE ME RS VA",
  23: "AE GI IL IQ OM SO TL",
  24: "AD CZ ES MD PK RO SA SE SK TN VG",
  25: "LY PT ST",
  26: "IS TR",
  27: "BI DJ FR GR IT MC MR SM",
  28: "AL AZ BY CY DO GT HU LB NI PL SV",
  29: "BR EG PS QA UA",
  30: "JO KW MU YE",
  31: "MT SC",
  32: "LC",
  33: "RU",
};
const IBAN_FORMS = Object.entries(IBAN_LENGTHS).map(
  ([length, countries]) =>
    String.raw`(?:${countries.replaceAll(" ", "|")})\d\d(?:[ -]?[A-Z0-9]){${Number(length) - 4}}`,
);

function isIban(text: string): boolean {
  const plain = text.replace(/[ -]/g, "");
  const number = (plain.slice(4) + plain.slice(0, 4)).replace(/[A-Z]/g, (letter) => String(parseInt(letter, 36)));
  return BigInt(number) % 97n === 1n;
}

const NATIONAL_IDS = [
  /(?!000|666)\d{3}-(?!00)\d\d-(?!0000)\d{4}/, // United States
  /\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])-[1-8]\d{6}/, // South Korea
  /\d{3}\.\d{3}\.\d{3}-\d\d/, // Brazil
  /[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z](?:\d{6}| \d\d \d\d \d\d )[A-D]/, // United Kingdom
];
const CHINESE_ID = /[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])\d{3}[\dX]/;
const SPANISH_ID = /\d{8}-?[A-Z]/;

function isChineseId(id: string): boolean {
  return [...id].reduce((sum, digit) => (sum * 2 + (digit === "X" ? 10 : Number(digit))) % 11, 0) === 1;
}

const isSpanishId = (id: string) => "TRWAGMYFPDXBNJZSQVHLCKE"[Number(id.slice(0, 8)) % 23] === id.at(-1);

/** Digits alone could be anything, so a phone number needs its country's prefix or a national way of writing. */
const INTERNATIONAL_PHONE =
  /()(?<![\w+]|\w[.-])(\+[1-9]\d{0,2}(?:[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d){6,13})(?![\w:]|\.\d)/g;
const NATIONAL_PHONES = [
  /(?:1[ -])?\([2-9]\d\d\) ?\d{3}[ .-]\d{4}/, // North America
  /(?:1-)?[2-9]\d\d-\d{3}-\d{4}|[2-9]\d\d\.\d{3}\.\d{4}/,
  /0[1-9]\d?-\d{3,4}-\d{4}/, // South Korea, Japan
  /0[1-9]\d \d{4} \d{4}|07\d{3} \d{6}/, // United Kingdom
  /0[1-9](?: \d\d){4}/, // France
  /1[3-9]\d[ -]\d{4}[ -]\d{4}/, // China
];

function isInternationalPhone(text: string): boolean {
  const { length } = digitsOf(text);
  // One dot makes it a signed decimal.
  return length >= 9 && length <= 15 && text.split(".").length !== 2;
}

/** A barcode has its own check digit, and one in ten passes a card's too. */
function isBarcode(text: string): boolean {
  const weighted = digitsOf(text)
    .toReversed()
    .reduce((sum, digit, index) => sum + digit * (index % 2 ? 3 : 1), 0);
  return text.length <= 14 && weighted % 10 === 0;
}

function unlessLabelled(kind: string, pattern: RegExp, accepts = (_value: string) => true): MaskRule {
  return maskRule(kind, pattern, ({ value, before }) => accepts(value) && !labelsIdentifier(before));
}

/** Forms that nothing else has, whatever its field is called. */
export const certainNumberRules: readonly MaskRule[] = [
  maskRule("iban", new RegExp(String.raw`()\b(${IBAN_FORMS.join("|")})\b`, "g"), ({ value }) => isIban(value)),
  maskRule("card", alone(/[2-6]\d{3}(?:[ -]\d{4}){3}/, /3\d{3}[ -]\d{6}[ -]\d{4,5}/), ({ value }) =>
    isCardNumber(value),
  ),
  maskRule("phone", INTERNATIONAL_PHONE, ({ value }) => isInternationalPhone(value)),
];

/** Forms that an order's number or a product's code may have by chance. */
export const likelyNumberRules: readonly MaskRule[] = [
  unlessLabelled("national_id", alone(...NATIONAL_IDS)),
  unlessLabelled("phone", alone(...NATIONAL_PHONES)),
  unlessLabelled("card", alone(/[2-6]\d{12,18}/), (value) => isCardNumber(value) && !isBarcode(value)),
  unlessLabelled("national_id", alone(CHINESE_ID), isChineseId),
  unlessLabelled("national_id", alone(SPANISH_ID), isSpanishId),
];
