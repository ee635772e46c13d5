import { randomUUID } from "node:crypto";
import { isJsonObject, type JsonObject } from "../../../base/json.ts";
import { objectOf } from "../../../base/json-values.ts";
import { isSlipFor } from "../../../base/nearest.ts";
import type { BodyBinding, FieldEncoding, HttpBinding } from "../../../idl/openapi/binding.ts";
import { bytesOfBase64, wrongArgument } from "../failures.ts";
import { inlineValue, pairs, percentEncode, plainText } from "./styles.ts";

export interface Content {
  bytes: Buffer;
  mediaType: string;
  filename?: string;
}

export function requestBody({ body, parameters }: HttpBinding, args: JsonObject): Content | undefined {
  if (!body) return undefined;
  const whole = body.key === undefined ? undefined : args[body.key];
  const single = body.fields ? singleFields(body, parameters, args) : [];
  if (whole !== undefined && single[0])
    throw wrongArgument(single[0][0], `belongs inside ${body.key}, since that is given`);
  const isOfFields = whole === undefined && body.fields && (single.length > 0 || body.required);
  const value = isOfFields ? Object.fromEntries(single) : whole;
  if (value === undefined) return undefined;
  const { kind, mediaType, listType, encodings = {} } = body;
  if (kind === "binary") return fileContent(value, "body", mediaType);
  if (kind === "text") return { bytes: Buffer.from(plainText(value)), mediaType };
  const fields = Object.entries(objectOf(value)).filter(([, field]) => field !== null);
  if (kind === "multipart") return multipart(fields, mediaType, encodings);
  const isUpload = ([name, field]: [string, unknown]) => encodings[name]?.file && [field].flat().some(hasFormOfFile);
  if (fields.some(isUpload)) return multipart(fields, "multipart/form-data", encodings);
  if (kind === "json") {
    return { bytes: Buffer.from(JSON.stringify(value)), mediaType: (Array.isArray(value) && listType) || mediaType };
  }
  const form = fields.flatMap(([name, field]) => pairs(name, field, formStyle(field, encodings[name])));
  return { bytes: Buffer.from(form.join("&")), mediaType };
}

/** The arguments that are properties of the body, by their names there. */
function singleFields(
  { key: wholeKey, fields = [], open }: BodyBinding,
  parameters: HttpBinding["parameters"],
  args: JsonObject,
): [string, unknown][] {
  const names = new Map(fields);
  return Object.entries(args).flatMap(([key, value]): [string, unknown][] => {
    const name = names.get(key);
    if (name !== undefined) return [[name, value]];
    if (!open || key === wholeKey || parameters.some((parameter) => parameter.key === key)) return [];
    // A service would pass over `dry_run` in silence, and do what `dryRun` was to prevent.
    const known = [...parameters.map((parameter) => [parameter.key, parameter.name] as const), ...fields];
    const meant = known.find(([other, wire]) => !Object.hasOwn(args, other) && isSlipFor(key, wire));
    if (meant) throw wrongArgument(key.slice(0, 100), `is unknown (the nearest is "${meant[0]}")`);
    return [[key, value]];
  });
}

function hasFormOfFile(value: unknown): boolean {
  const { text, base64, filename, content_type, ...others } = objectOf(value);
  return typeof (text ?? base64) === "string" && Object.keys(others).length === 0;
}

function formStyle(value: unknown, { style, explode = true, allowReserved }: FieldEncoding = {}) {
  return { style: style ?? (isJsonObject(value) ? "json" : "form"), explode, allowReserved };
}

function fileContent(value: unknown, path: string, mediaType: string): Content {
  const { text, base64, filename, content_type } =
    typeof value === "string" ? objectOf({ base64: value }) : objectOf(value);
  if ((typeof text === "string") === (typeof base64 === "string"))
    throw wrongArgument(path, "needs either text or base64");
  if (typeof content_type === "string" && /[^ -~]/.test(content_type))
    throw wrongArgument(`${path}.content_type`, "is no media type");
  return {
    bytes:
      typeof text === "string"
        ? Buffer.from(text)
        : bytesOfBase64(String(base64), path, '; send text as {"text": "…"}'),
    mediaType: typeof content_type === "string" ? content_type : mediaType,
    filename: typeof filename === "string" ? filename : undefined,
  };
}

function multipart(fields: [string, unknown][], mediaType: string, encodings: Record<string, FieldEncoding>): Content {
  const boundary = `loregate-${randomUUID()}`;
  const quoted = (name: string) => `"${name.replace(/["\r\n\\]/g, percentEncode)}"`;
  const parts = fields.flatMap(([name, value]) =>
    partsOf(name, value, encodings[name] ?? {}).flatMap(({ bytes, mediaType: type, filename }) => {
      const file = filename === undefined ? "" : `; filename=${quoted(filename)}`;
      const head = `Content-Disposition: form-data; name=${quoted(name)}${file}${type && `\r\nContent-Type: ${type}`}`;
      return [Buffer.from(`--${boundary}\r\n${head}\r\n\r\n`), bytes, Buffer.from("\r\n")];
    }),
  );
  return {
    bytes: Buffer.concat([...parts, Buffer.from(`--${boundary}--\r\n`)]),
    mediaType: `${mediaType.split(";")[0]}; boundary=${boundary}`,
  };
}

function partsOf(name: string, value: unknown, { file, contentType = "", style, explode }: FieldEncoding): Content[] {
  const declared = /^[ -)+-~]+$/.test(contentType) ? contentType : "";
  if (style && !explode && !file && ![value].flat().some(hasFormOfFile)) {
    const joined = decodeURIComponent(inlineValue(name, value, { style, explode: false }, percentEncode));
    return [{ bytes: Buffer.from(joined), mediaType: "" }];
  }
  const isOneDocument = declared.includes("json") && !file;
  return (Array.isArray(value) && !isOneDocument ? value : [value]).map((item) => {
    if (file !== true && (isOneDocument || !hasFormOfFile(item)))
      return {
        bytes: Buffer.from(plainText(item)),
        mediaType: declared || (isJsonObject(item) ? "application/json" : ""),
      };
    const content = fileContent(item, `body.${name}`, declared || "application/octet-stream");
    return { ...content, filename: content.filename ?? name };
  });
}
