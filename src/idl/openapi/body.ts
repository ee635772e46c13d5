import { listOf, mapValues, objectOf, textOf } from "../../base/json-values.ts";
import type { Definitions } from "../definitions.ts";
import type { JsonSchema } from "../schema.ts";
import { type BodyBinding, type FieldEncoding, isJsonMediaType, isTextMediaType } from "./binding.ts";
import type { Documents, Node } from "./documents.ts";
import { type Parameter, serialization, swaggerSerialization } from "./parameters.ts";
import { FILE, FILE_CHOICES, fileFields, withFiles } from "./uploads.ts";

export interface Body extends Pick<BodyBinding, "kind" | "mediaType" | "listType" | "required" | "encodings"> {
  schema: JsonSchema;
  /** With `listType`: the schema of a JSON Patch. */
  list?: JsonSchema;
  /** The choice among several types of patch. */
  typeChoice?: Parameter;
  /** The files that a JSON body can have, by going as a multipart form. */
  files?: Map<string, JsonSchema>;
}

/** A body as a description offers it in one media type. */
interface Offer {
  schema(): JsonSchema;
  encodings: Map<string, FieldEncoding>;
}

/** An operation that takes several media types is called with the first of these. */
const PREFERENCE: readonly Body["kind"][] = ["json", "form", "multipart", "text", "binary"];
const JSON_PATCH = /json-patch/i;
/** A strategic merge keeps the other items of a list, which a plain merge drops. */
const JSON_PREFERENCE = [/^application\/json$/, /strategic-merge-patch/i, /merge-patch/i, /^(?!.*json-patch)/i, /./];

const PATCH_STEPS: JsonSchema = {
  type: "array",
  items: {
    type: "object",
    properties: {
      op: { enum: ["add", "remove", "replace", "move", "copy", "test"] },
      path: { type: "string" },
      from: { type: "string" },
      value: {},
    },
    required: ["op", "path"],
  },
};

function kindOf(mediaType: string): Body["kind"] {
  if (isJsonMediaType(mediaType)) return "json";
  if (/^application\/x-www-form-urlencoded/i.test(mediaType)) return "form";
  if (/^multipart\//i.test(mediaType)) return "multipart";
  return isTextMediaType(mediaType) ? "text" : "binary";
}

/** OpenAPI 3's `requestBody`. */
export function readRequestBody(documents: Documents, operation: Node): Body | undefined {
  const { value, document } = documents.follow(operation.value.requestBody, operation.document);
  const offers = mapValues(objectOf(value.content), (raw): Offer => {
    const media = objectOf(raw);
    const encodings = mapValues(objectOf(media.encoding), (given): FieldEncoding => {
      const encoding = objectOf(given);
      const contentType = textOf(encoding.contentType).split(",")[0];
      const styled = "style" in encoding || "explode" in encoding;
      return { ...(contentType && { contentType }), ...(styled && serialization(encoding, "query")) };
    });
    return { schema: () => documents.schema(media.schema, document), encodings: new Map(Object.entries(encodings)) };
  });
  return chosenBody(documents.definitions, new Map(Object.entries(offers)), value);
}

/** Swagger's `body` parameter, or its `formData` ones. */
export function readSwaggerBody(documents: Documents, declared: readonly Node[], consumes: unknown): Body | undefined {
  const mediaTypes = listOf(consumes).map(String);
  const whole = declared.find(({ value }) => value.in === "body");
  if (whole) {
    const offer = { schema: () => documents.schema(whole.value.schema, whole.document), encodings: new Map() };
    const offers = (mediaTypes.length > 0 ? mediaTypes : ["application/json"]).map((type) => [type, offer] as const);
    return chosenBody(documents.definitions, new Map(offers), whole.value);
  }
  const fields = declared.filter(({ value }) => value.in === "formData");
  if (fields.length === 0) return undefined;
  const required = fields.filter(({ value }) => value.required === true).map(({ value }) => String(value.name));
  const properties = fields.map(({ value, document }) => [String(value.name), documents.schema(value, document)]);
  const kinds = mediaTypes.map(kindOf);
  const isMultipart =
    fields.some(({ value }) => value.type === "file") || (kinds.includes("multipart") && !kinds.includes("form"));
  const lists = fields.filter(({ value }) => value.type === "array");
  const offer: Offer = {
    schema: () => ({ type: "object", properties: Object.fromEntries(properties), required }),
    encodings: new Map(lists.map(({ value }) => [String(value.name), swaggerSerialization(value, "query")])),
  };
  const mediaType = isMultipart ? "multipart/form-data" : "application/x-www-form-urlencoded";
  return chosenBody(documents.definitions, new Map([[mediaType, offer]]), { required: required.length > 0 });
}

function chosenBody(definitions: Definitions, offers: Map<string, Offer>, about: Node["value"]): Body | undefined {
  const schemaOf = (type: string | undefined) => offers.get(type ?? "")?.schema() ?? {};
  const ofJson = (type: string) => (isJsonMediaType(type) ? JSON_PREFERENCE.findIndex((form) => form.test(type)) : 0);
  const rank = (type: string) => PREFERENCE.indexOf(kindOf(type));
  const types = [...offers.keys()].sort((a, b) => rank(a) - rank(b) || ofJson(a) - ofJson(b));
  const multipart = types.find((type) => kindOf(type) === "multipart");
  const files = fileFields(schemaOf(multipart), definitions, [FILE]);
  const isUnfit = (type: string) =>
    kindOf(type) === "form" ? files.size > 0 : kindOf(type) === "json" && schemaOf(type).format === "binary";
  const declaredType = types.find((type) => !isUnfit(type)) ?? types[0];
  if (declaredType === undefined) return undefined;

  const encodings = new Map(offers.get(declaredType)?.encodings);
  const { kind, mediaType, schema } = asArgument(definitions, declaredType, schemaOf(declaredType), encodings);
  if (kind === "json") for (const name of files.keys()) encodings.set(name, { file: "or text" });
  const description = [textOf(about.description), kind === "multipart" && schema.description]
    .filter(Boolean)
    .join("\n");
  return {
    kind,
    mediaType,
    required: about.required === true,
    schema: { ...schema, ...(description && { description }) },
    ...(encodings.size > 0 && { encodings: Object.fromEntries(encodings) }),
    ...(kind === "json" && { files, ...otherPatches(types, mediaType, (type) => definitions.resolve(schemaOf(type))) }),
  };
}

/** What the caller gives for a body of this type. */
function asArgument(
  definitions: Definitions,
  declaredType: string,
  declared: JsonSchema,
  encodings: Map<string, FieldEncoding>,
): Pick<Body, "kind" | "mediaType" | "schema"> {
  const resolved = definitions.resolve(declared);
  const isStructured = resolved.type !== "string" && Object.keys(resolved).length > 0;
  const forAnyType = isStructured ? "application/json" : "application/octet-stream";
  const mediaType = declaredType.includes("*") ? concrete(declaredType, forAnyType) : declaredType;
  const kind = kindOf(mediaType);
  const schemas: Record<Body["kind"], () => JsonSchema> = {
    json: () => declared,
    form: () => (isStructured ? withFiles(declared, false, definitions, encodings) : { type: "object" }),
    multipart: () => withFiles(declared, true, definitions, encodings),
    text: () => (resolved.type === "string" ? declared : { type: "string", description: `${mediaType} text` }),
    binary: () => ({ description: `The content to send as ${mediaType}`, anyOf: FILE_CHOICES }),
  };
  return { kind, mediaType, schema: schemas[kind]() };
}

function concrete(range: string, forAnyType: string): string {
  if (range.startsWith("text/")) return "text/plain";
  if (range.startsWith("multipart/")) return "multipart/form-data";
  return isJsonMediaType(range) ? "application/json" : forAnyType;
}

/** Where a JSON Patch is offered beside an object, a list goes as the one and an object as the other. */
function otherPatches(types: readonly string[], chosen: string, schemaOf: (type: string) => JsonSchema): Partial<Body> {
  const listType = types.find((type) => JSON_PATCH.test(type));
  if (!listType || schemaOf(chosen).type === "array") return {};
  const described = schemaOf(listType);
  // YAML takes JSON as it is.
  const merging = types.filter((type) => /patch\+(json|yaml)/i.test(type) && type !== listType);
  // ASP.NET lists JSON Patch among the types of every body.
  if (chosen === "application/json" && merging.length === 0 && described.type !== "array") return {};
  const forObjects = [...new Set([chosen, ...merging])];
  const schema = { type: "string", enum: [...forObjects, listType], description: "Only if not the body's own" };
  const typeChoice: Parameter = {
    name: "Content-Type",
    in: "header",
    required: false,
    style: "simple",
    explode: false,
    schema,
  };
  return { listType, list: described.type === "array" ? described : PATCH_STEPS, ...(forObjects[1] && { typeChoice }) };
}
