// Messages as JSON Schemas, by the canonical JSON mapping.
import protobuf from "protobufjs";
import type { Definitions } from "../definitions.ts";
import { clipped } from "../lines.ts";
import type { JsonSchema } from "../schema.ts";
import { qualifiedName } from "./parse.ts";

const INT32: JsonSchema = { type: "integer", minimum: -(2 ** 31), maximum: 2 ** 31 - 1 };
const UINT32: JsonSchema = { type: "integer", minimum: 0, maximum: 2 ** 32 - 1 };
const INT64: JsonSchema = { type: ["string", "integer"], format: "int64" };
const UINT64: JsonSchema = { type: ["string", "integer"], format: "uint64" };
// The strings are "NaN", "Infinity" and "-Infinity".
const FLOAT: JsonSchema = { type: ["number", "string"], format: "double" };
const BYTES: JsonSchema = { type: "string", contentEncoding: "base64" };

const SCALARS = new Map<string, JsonSchema>([
  ...["int32", "sint32", "sfixed32"].map((type) => [type, INT32] as const),
  ...["uint32", "fixed32"].map((type) => [type, UINT32] as const),
  ...["int64", "sint64", "sfixed64"].map((type) => [type, INT64] as const),
  ...["uint64", "fixed64"].map((type) => [type, UINT64] as const),
  ...["float", "double"].map((type) => [type, FLOAT] as const),
  ["bool", { type: "boolean" }],
  ["string", { type: "string" }],
  ["bytes", BYTES],
]);

const WELL_KNOWN = new Map<string, JsonSchema>(
  Object.entries({
    Timestamp: { type: "string", format: "date-time", examples: ["2030-01-31T12:00:00Z"] },
    Duration: { type: "string", description: "Seconds, with an s", examples: ["1.5s"] },
    FieldMask: { type: "string", description: "Paths in camelCase, joined by commas", examples: ["user.displayName"] },
    Struct: { type: "object", additionalProperties: true },
    Value: {},
    ListValue: { type: "array", items: {} },
    NullValue: { type: "null" },
    Any: {
      type: "object",
      properties: { "@type": { type: "string", examples: ["type.googleapis.com/package.Message"] } },
      additionalProperties: true,
    },
    DoubleValue: FLOAT,
    FloatValue: FLOAT,
    Int64Value: INT64,
    UInt64Value: UINT64,
    Int32Value: INT32,
    UInt32Value: UINT32,
    BoolValue: { type: "boolean" },
    StringValue: { type: "string" },
    BytesValue: BYTES,
  }).map(([name, schema]) => [`google.protobuf.${name}`, schema]),
);

/** Whether a type's JSON form is not the object of its fields. */
export function hasOwnJsonForm(type: protobuf.ReflectionObject): boolean {
  return WELL_KNOWN.has(qualifiedName(type));
}

export function typeSchema(type: protobuf.Type | protobuf.Enum, definitions: Definitions): JsonSchema {
  const name = qualifiedName(type);
  const make = () => (type instanceof protobuf.Enum ? enumSchema(type) : messageSchema(type, definitions));
  return WELL_KNOWN.get(name) ?? definitions.refer(name, name, make);
}

function described(schema: JsonSchema, ...notes: (string | null | false | undefined)[]): JsonSchema {
  const description = clipped([...notes, schema.description].filter(Boolean).join("\n").trim(), 1000);
  return description ? { ...schema, description } : schema;
}

function enumSchema({ values, comment, comments }: protobuf.Enum): JsonSchema {
  const names = Object.keys(values);
  const meanings = names.map((name) => comments[name] && `${name}: ${comments[name]}`);
  return described({ anyOf: [{ type: "string", enum: names }, { type: "integer" }] }, comment, ...meanings);
}

/** Further keys are allowed here, since a field also goes by its name in the .proto file. The call checks them. */
function messageSchema(type: protobuf.Type, definitions: Definitions): JsonSchema {
  const fields = type.fieldsArray.filter((field) => !field.declaringField);
  const properties = fields.map((field) => {
    const value = field.resolvedType ? typeSchema(field.resolvedType, definitions) : (SCALARS.get(field.type) ?? {});
    let whole = value;
    if (field.map) whole = { type: "object", additionalProperties: value };
    else if (field.repeated) whole = { type: "array", items: value };
    const rivals = field.partOf?.fieldsArray.map(({ jsonName }) => jsonName) ?? [];
    const choice = rivals.length > 1 && `Set at most one of ${rivals.join(", ")}.`;
    const deprecated = field.options?.deprecated === true && { deprecated: true };
    return [
      field.jsonName,
      { ...described(whole, field.required && "Required.", field.comment, choice), ...deprecated },
    ];
  });
  const required = fields.filter((field) => field.required && field.protoName === field.jsonName);
  const schema = { type: "object", properties: Object.fromEntries(properties) };
  return described(
    required.length > 0 ? { ...schema, required: required.map((f) => f.jsonName) } : schema,
    type.comment,
  );
}
