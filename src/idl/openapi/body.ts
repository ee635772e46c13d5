import { listOf, objectOf, textOf } from "../../base/json-values.ts";
import type { JsonSchema } from "../schema.ts";
import { objectShape } from "../tool-schema.ts";
import { type BodyBinding, type FieldEncoding, isJsonMediaType, isTextMediaType } from "./binding.ts";
import type { Documents, Node } from "./documents.ts";
import { serialization, swaggerSerialization } from "./parameters.ts";

export interface Body extends Pick<BodyBinding, "kind" | "mediaType" | "required" | "encodings"> {
  schema: JsonSchema;
}

/** An operation that takes several media types is called with the first of these. */
const PREFERENCE: readonly Body["kind"][] = ["json", "form", "multipart", "text", "binary"];

const FILE_CHOICES: JsonSchema[] = [
  { type: "string", contentEncoding: "base64", description: "The bytes, in base64" },
  {
    type: "object",
    description: "Either text or base64, with a name and a media type if they matter",
    properties: {
      text: { type: "string" },
      base64: { type: "string" },
      filename: { type: "string" },
      content_type: { type: "string" },
    },
    additionalProperties: false,
  },
];

function kindOf(mediaType: string): Body["kind"] {
  if (isJsonMediaType(mediaType)) return "json";
  if (/^application\/x-www-form-urlencoded/i.test(mediaType)) return "form";
  if (/^multipart\//i.test(mediaType)) return "multipart";
  return isTextMediaType(mediaType) ? "text" : "binary";
}

function preferred(mediaTypes: readonly string[]): string | undefined {
  const rank = (type: string) => (type === "application/json" ? -1 : PREFERENCE.indexOf(kindOf(type)));
  return mediaTypes.toSorted((a, b) => rank(a) - rank(b))[0];
}

/** OpenAPI 3's `requestBody`. */
export function readRequestBody(documents: Documents, operation: Node): Body | undefined {
  const { value, document } = documents.follow(operation.value.requestBody, operation.document);
  const content = objectOf(value.content);
  const mediaType = preferred(Object.keys(content));
  if (!mediaType) return undefined;
  const media = objectOf(content[mediaType]);
  const encodings = Object.entries(objectOf(media.encoding)).map(([name, raw]): [string, FieldEncoding] => {
    const encoding = objectOf(raw);
    const contentType = textOf(encoding.contentType).split(",")[0];
    const styled = "style" in encoding || "explode" in encoding;
    return [name, { ...(contentType && { contentType }), ...(styled && serialization(encoding, "query")) }];
  });
  return toBody(
    documents,
    mediaType,
    documents.schema(media.schema, document),
    { value, document },
    new Map(encodings),
  );
}

/** Swagger's `body` parameter, or its `formData` ones. */
export function readSwaggerBody(documents: Documents, declared: readonly Node[], consumes: unknown): Body | undefined {
  const mediaTypes = listOf(consumes).map(String);
  const whole = declared.find(({ value }) => value.in === "body");
  if (whole) {
    const schema = documents.schema(whole.value.schema, whole.document);
    return toBody(documents, preferred(mediaTypes) ?? "application/json", schema, whole, new Map());
  }
  const fields = declared.filter(({ value }) => value.in === "formData");
  if (fields.length === 0) return undefined;
  const required = fields.filter(({ value }) => value.required === true).map(({ value }) => String(value.name));
  const properties = fields.map(({ value, document }) => [String(value.name), documents.schema(value, document)]);
  const kinds = mediaTypes.map(kindOf);
  const isMultipart =
    fields.some(({ value }) => value.type === "file") || (kinds.includes("multipart") && !kinds.includes("form"));
  const lists = fields.filter(({ value }) => value.type === "array");
  return toBody(
    documents,
    isMultipart ? "multipart/form-data" : "application/x-www-form-urlencoded",
    { type: "object", properties: Object.fromEntries(properties), required },
    { value: { required: required.length > 0 }, document: documents.main },
    new Map(lists.map(({ value }) => [String(value.name), swaggerSerialization(value, "query")])),
  );
}

function toBody(
  documents: Documents,
  declaredType: string,
  declaredSchema: JsonSchema,
  { value }: Node,
  encodings: Map<string, FieldEncoding>,
): Body {
  const resolved = documents.definitions.resolve(declaredSchema);
  const isStructured = resolved.type !== "string" && Object.keys(resolved).length > 0;
  const forAnyType = isStructured ? "application/json" : "application/octet-stream";
  const mediaType = declaredType.includes("*") ? concrete(declaredType, forAnyType) : declaredType;
  const kind = kindOf(mediaType);
  const schemas: Record<Body["kind"], () => JsonSchema> = {
    json: () => declaredSchema,
    form: () => (isStructured ? declaredSchema : { type: "object" }),
    multipart: () => withFileFields(documents, declaredSchema, encodings),
    text: () => (resolved.type === "string" ? declaredSchema : { type: "string", description: `${mediaType} text` }),
    binary: () => ({ description: `The content to send as ${mediaType}`, anyOf: FILE_CHOICES }),
  };
  const schema = schemas[kind]();
  const description = textOf(value.description);
  return {
    kind,
    mediaType,
    required: value.required === true,
    schema: { ...schema, ...(description && { description }) },
    ...(encodings.size > 0 && { encodings: Object.fromEntries(encodings) }),
  };
}

function concrete(range: string, forAnyType: string): string {
  if (range.startsWith("text/")) return "text/plain";
  return isJsonMediaType(range) ? "application/json" : forAnyType;
}

/** Offers each file of a multipart body as text or base64, and marks it in `encodings`. */
function withFileFields(documents: Documents, schema: JsonSchema, encodings: Map<string, FieldEncoding>): JsonSchema {
  const shape = objectShape(schema, documents.definitions);
  if (!shape) return { type: "object" };
  const asFile = (reference: JsonSchema, depth: number): JsonSchema | undefined => {
    const { format, contentMediaType, contentEncoding, items, anyOf, description } =
      documents.definitions.resolve(reference);
    const described = description ? { description } : {};
    if (format === "binary" || (contentMediaType && !contentEncoding)) return { ...described, anyOf: FILE_CHOICES };
    if (depth > 3) return undefined;
    const item = items && asFile(items, depth + 1);
    if (item) return { ...described, type: "array", items: item };
    const choice = anyOf?.map((one) => asFile(one, depth + 1)).find(Boolean);
    return choice && { ...choice, ...described };
  };
  const properties = [...shape.properties].map(([name, property]) => {
    const file = asFile(property, 0);
    if (file) encodings.set(name, { ...encodings.get(name), file: true });
    return [name, file ?? property];
  });
  return { type: "object", properties: Object.fromEntries(properties), required: [...shape.required] };
}
