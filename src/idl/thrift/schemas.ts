import type { Definitions } from "../definitions.ts";
import { clipped } from "../lines.ts";
import type { JsonSchema } from "../schema.ts";
import { type BaseType, hasTextKeys, type ThriftType } from "./binding.ts";
import type { Program, Scope } from "./program.ts";
import type { FieldSyntax } from "./syntax.ts";

const signed = (bits: number): JsonSchema => ({
  type: "integer",
  minimum: -(2 ** (bits - 1)),
  maximum: 2 ** (bits - 1) - 1,
});

const BASE_SCHEMAS: Record<BaseType, JsonSchema> = {
  bool: { type: "boolean" },
  i8: signed(8),
  i16: signed(16),
  i32: signed(32),
  i64: { type: ["integer", "string"], format: "int64" },
  // The strings are "NaN", "Infinity" and "-Infinity".
  double: { type: ["number", "string"], format: "double" },
  string: { type: "string" },
  binary: { type: "string", contentEncoding: "base64" },
  uuid: { type: "string", format: "uuid" },
};

const described = (...notes: (string | false)[]) => {
  const description = clipped(notes.filter(Boolean).join("\n"), 1000);
  return description ? { description } : {};
};

/** Thrift types as JSON Schemas. */
export class ThriftSchemas {
  constructor(
    private readonly program: Program,
    readonly definitions: Definitions,
  ) {}

  ofFields(scope: Scope, fields: readonly FieldSyntax[]): JsonSchema {
    const properties = fields.map((syntax) => {
      const field = this.program.field(scope, syntax);
      const fallback = "default" in field && { default: field.default };
      return [field.name, { ...this.ofType(field.type), ...described(syntax.doc), ...fallback }];
    });
    const required = fields.filter((field) => field.presence === "required" && !field.default).map(({ name }) => name);
    return {
      type: "object",
      properties: Object.fromEntries(properties),
      ...(required.length > 0 && { required }),
      additionalProperties: false,
    };
  }

  ofType(type: ThriftType): JsonSchema {
    if ("name" in type) return this.definitions.refer(type.name, type.name, () => this.#ofDeclared(type.name));
    if ("item" in type) return { type: "array", items: this.ofType(type.item) };
    if (type.kind !== "map") return BASE_SCHEMAS[type.kind];
    const value = this.ofType(type.value);
    if (!hasTextKeys(type)) {
      const properties = { key: this.ofType(type.key), value };
      return {
        type: "array",
        items: { type: "object", properties, required: ["key", "value"], additionalProperties: false },
      };
    }
    const names = type.key.kind === "enum" && this.program.enums.get(type.key.name)?.declaration.values;
    const keys = names ? names.map(({ name }) => name).join(", ") : type.key.kind;
    return { type: "object", additionalProperties: value, ...described(keys !== "string" && `Keys: ${keys}`) };
  }

  #ofDeclared(name: string): JsonSchema {
    const struct = this.program.structs.get(name);
    if (struct) {
      const { kind, fields, doc } = struct.declaration;
      const { required, ...optional } = this.ofFields(struct.scope, fields);
      if (kind === "union") return { ...optional, ...described(doc, "Set exactly one field.") };
      return { ...optional, ...(required && { required }), ...described(doc) };
    }
    const { values = [], doc = "" } = this.program.enums.get(name)?.declaration ?? {};
    const names = values.length > 0 ? [{ type: "string", enum: values.map((value) => value.name) }] : [];
    const meanings = values.map((value) => value.doc && `${value.name}: ${value.doc}`);
    return { anyOf: [...names, { type: "integer" }], ...described(doc, ...meanings) };
  }
}
