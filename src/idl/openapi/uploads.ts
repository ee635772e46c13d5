// Which fields of a form take a file. Many descriptions call one a string, or say nothing of it.
import type { Definitions } from "../definitions.ts";
import type { JsonSchema } from "../schema.ts";
import { objectShape } from "../tool-schema.ts";
import type { FieldEncoding } from "./binding.ts";

const MOST_WRAPPERS = 3;
const NAMES_A_FILE = /(file|upload|attachment)s?(\[\])?$/i;

export const FILE: JsonSchema = {
  type: "object",
  description: "Either text or base64, with a name and a media type if they matter",
  properties: {
    text: { type: "string" },
    base64: { type: "string" },
    filename: { type: "string" },
    content_type: { type: "string" },
  },
  additionalProperties: false,
};
export const FILE_CHOICES = [{ type: "string", contentEncoding: "base64", description: "The bytes, in base64" }, FILE];

const isFile = ({ format, contentMediaType, contentEncoding }: JsonSchema) =>
  format === "binary" || Boolean(contentMediaType && !contentEncoding);

const isObject = ({ type, properties }: JsonSchema) => type === "object" || properties !== undefined;

/** A plain string, or an object of which nothing is known. */
const isVague = ({ type, format, properties, allOf, anyOf, enum: choices }: JsonSchema) =>
  [type ?? "string"].flat().some((one) => one === "string" || one === "object") &&
  /^(byte|base64|file|)$/.test(String(format ?? "")) &&
  !(properties || allOf || anyOf || choices);

/** A field's schema with `replace` applied to the value that it is, or is a list of. Undefined if that gives none. */
function replaced(
  field: JsonSchema,
  definitions: Definitions,
  replace: (value: JsonSchema) => JsonSchema | undefined,
  depth = 0,
): JsonSchema | undefined {
  const { description, ...schema } = definitions.resolve(field);
  const inner = (part: JsonSchema) =>
    depth > MOST_WRAPPERS ? undefined : replaced(part, definitions, replace, depth + 1);
  const items = schema.items && inner(schema.items);
  const found = replace(schema) ?? (items ? { type: "array", items } : schema.anyOf?.map(inner).find(Boolean));
  return found && { ...found, ...(description && { description }) };
}

/** The fields that are described as files, each with the schema that `choices` give it. */
export function fileFields(
  form: JsonSchema,
  definitions: Definitions,
  choices = FILE_CHOICES,
): Map<string, JsonSchema> {
  const fields = [...(objectShape(form, definitions)?.properties ?? [])].flatMap(([name, field]) => {
    const file = replaced(field, definitions, (value) => (isFile(value) ? { anyOf: choices } : undefined));
    return file ? [[name, file] as const] : [];
  });
  return new Map(fields);
}

/** A form's schema with each file offered as text or base64. Notes in `encodings` what a call has to know. */
export function withFiles(
  form: JsonSchema,
  isMultipart: boolean,
  definitions: Definitions,
  encodings: Map<string, FieldEncoding>,
): JsonSchema {
  const shape = objectShape(form, definitions);
  if (!shape?.properties.size) {
    const description = 'Its fields. A file is {"text" or "base64", "filename", "content_type"}';
    return isMultipart ? { type: "object", description } : form;
  }
  const files = fileFields(form, definitions);
  const note = (name: string, more: FieldEncoding) => encodings.set(name, { ...more, ...encodings.get(name) });
  const orFile = (value: JsonSchema) =>
    isVague(value) ? { anyOf: [value, definitions.refer("\0file", "file", () => FILE)] } : undefined;
  const properties = [...shape.properties].map(([name, field]) => {
    const mayBeFile =
      NAMES_A_FILE.test(name) || (isMultipart ? files.size === 0 : /multipart/i.test(field.description ?? ""));
    const file = files.get(name) ?? (mayBeFile ? replaced(field, definitions, orFile) : undefined);
    if (isMultipart ? files.has(name) : file) note(name, { file: files.has(name) || "or text" });
    // An object of its own must not be taken for a file.
    else if (isMultipart && isObject(definitions.resolve(field))) note(name, { contentType: "application/json" });
    return [name, file ?? field];
  });
  if (!isMultipart && ![...encodings.values()].some(({ file }) => file)) return form;
  return { type: "object", properties: Object.fromEntries(properties), required: [...shape.required] };
}
