// Values as OpenAPI's parameter styles write them.
import { isJsonObject } from "../../../base/json.ts";
import type { Serialization } from "../../../idl/openapi/binding.ts";

type Escape = (text: string) => string;

const DELIMITERS: Partial<Record<Serialization["style"], string>> = {
  spaceDelimited: "%20",
  pipeDelimited: "%7C",
  tabDelimited: "%09",
};

export const percentEncode: Escape = (text) => encodeURIComponent(Buffer.from(text).toString());
// `&`, `+` and `#` stay encoded, or a value could add parameters of its own or end the query.
const keepReserved: Escape = (text) => percentEncode(text).replace(/%(2[4CF]|3[ABDF]|40|5[BD])/g, decodeURIComponent);

export function plainText(value: unknown): string {
  if (typeof value === "string") return value;
  return value === null ? "" : JSON.stringify(value);
}

/** A value's pieces: a list's items, or an object's keys and values, which `explode` joins as `key=value`. */
function pieces(value: unknown, explode: boolean, encode: Escape): string[] {
  const text = (piece: unknown) => encode(plainText(piece));
  if (Array.isArray(value)) return value.map(text);
  if (!isJsonObject(value)) return [text(value)];
  return Object.entries(value).flatMap((entry) => (explode ? entry.map(text).join("=") : entry.map(text)));
}

/** For a path or a header. */
export function inlineValue(name: string, value: unknown, { style, explode }: Serialization, encode: Escape): string {
  if (style === "json") return encode(JSON.stringify(value));
  const parts = pieces(value, explode, encode);
  if (style === "label") return `.${parts.join(explode ? "." : ",")}`;
  if (style !== "matrix") return parts.join(DELIMITERS[style] ?? ",");
  return pairs(name, value, { style: "form", explode })
    .map((pair) => `;${pair.replace(/=$/, "")}`)
    .join("");
}

/** Encoded `name=value` pairs, for a query, a cookie or a form. */
export function pairs(name: string, value: unknown, { style, explode, allowReserved }: Serialization): string[] {
  const encode = allowReserved ? keepReserved : percentEncode;
  const key = percentEncode(name);
  if (style === "json") return [`${key}=${percentEncode(JSON.stringify(value))}`];
  if (style === "deepObject") return nestedPairs(key, value, encode);
  const parts = pieces(value, explode, encode);
  if (explode) return isJsonObject(value) ? parts : parts.map((part) => `${key}=${part}`);
  return parts.length > 0 ? [`${key}=${parts.join(DELIMITERS[style] ?? ",")}`] : [];
}

function nestedPairs(key: string, value: unknown, encode: Escape): string[] {
  if (!Array.isArray(value) && !isJsonObject(value)) return [`${key}=${encode(plainText(value))}`];
  return Object.entries(value).flatMap(([name, inner]) =>
    nestedPairs(`${key}%5B${percentEncode(name)}%5D`, inner, encode),
  );
}
