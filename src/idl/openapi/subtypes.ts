// A parent with a `discriminator` stands for any of its subtypes, though often only they say that they are one.
import type { JsonObject } from "../../base/json.ts";
import { listOf, objectOf, textOf } from "../../base/json-values.ts";

const MOST_FIELDS_NAMED = 12;

export interface Subtype {
  reference: string;
  /** The values of the discriminator that select it. */
  tags: string[];
  schema: JsonObject;
}

/** The named schemas of one document, by the schema that each extends through `allOf`. */
export type Heirs = Map<unknown, { reference: string; name: string; schema: JsonObject }[]>;
type Find = (reference: string) => JsonObject | undefined;

const prefixOf = (root: JsonObject) => (root.swagger ? "#/definitions/" : "#/components/schemas/");
const stepFor = (name: string) => encodeURIComponent(name.replaceAll("~", "~0").replaceAll("/", "~1"));

export function heirsIn(root: JsonObject, find: Find): Heirs {
  const heirs: Heirs = new Map();
  for (const [name, raw] of Object.entries(objectOf(root.definitions ?? objectOf(root.components).schemas))) {
    const schema = objectOf(raw);
    for (const { $ref } of listOf(schema.allOf).map(objectOf)) {
      const parent = typeof $ref === "string" && find($ref);
      const heir = { reference: prefixOf(root) + stepFor(name), name, schema };
      if (parent) heirs.set(parent, [...(heirs.get(parent) ?? []), heir]);
    }
  }
  return heirs;
}

/** Those of its mapping, and all that descend from it. */
export function subtypesOf(parent: JsonObject, root: JsonObject, heirs: Heirs, find: Find): Subtype[] {
  const found = new Map<JsonObject, Subtype>();
  for (const [tag, target] of Object.entries(objectOf(objectOf(parent.discriminator).mapping))) {
    const reference = /[#/]|\.(json|ya?ml)$/.test(textOf(target)) ? textOf(target) : prefixOf(root) + textOf(target);
    const schema = find(reference);
    if (schema) found.set(schema, { reference, schema, tags: [...(found.get(schema)?.tags ?? []), tag] });
  }
  const lineage = new Set([parent]);
  for (const ancestor of lineage) {
    for (const { reference, name, schema } of heirs.get(ancestor) ?? []) {
      const tag = textOf(schema["x-discriminator-value"] ?? schema["x-ms-discriminator-value"]) || name;
      if (!found.has(schema)) found.set(schema, { reference, schema, tags: [tag] });
      lineage.add(schema);
    }
  }
  return [...found.values()];
}

/** The parent as a schema that needs no discriminator: what it has itself, and the choice of its subtypes. */
export function withSubtypes({ discriminator, ...parent }: JsonObject, subtypes: readonly Subtype[]): JsonObject {
  const name = textOf(objectOf(discriminator).propertyName ?? discriminator);
  if (!name || subtypes.length === 0) return parent;
  const properties = objectOf(parent.properties);
  const { readOnly, ...tag } = objectOf(properties[name]);
  const description = [textOf(tag.description), `One of: ${subtypes.map((one) => labelOf(one, name)).join("; ")}`];
  const told = { ...properties, [name]: { ...tag, description: description.filter(Boolean).join("\n") } };
  if (parent.oneOf || parent.anyOf) return { ...parent, properties: told };
  // The last choice is the parent alone, or a subtype that another file holds.
  const anyOf = [...subtypes.map(({ reference }) => ({ $ref: reference })), {}];
  return { ...withoutChoice(parent), properties: told, anyOf };
}

/** A schema as its heirs have it: without the choice among them, and open to the fields that they add. */
export function withoutChoice({ discriminator, ...parent }: JsonObject): JsonObject {
  if (discriminator) Object.assign(parent, { oneOf: undefined, anyOf: undefined });
  return parent.additionalProperties === false ? { ...parent, additionalProperties: undefined } : parent;
}

/** Such as `lorry (axles, load)`. */
function labelOf({ tags, schema }: Subtype, discriminator: string): string {
  const own = [schema, ...listOf(schema.allOf)].flatMap((part) => Object.keys(objectOf(objectOf(part).properties)));
  const fields = own.filter((field) => field !== discriminator);
  const named = fields.slice(0, MOST_FIELDS_NAMED).join(", ") + (fields.length > MOST_FIELDS_NAMED ? ", …" : "");
  return tags.join(" or ") + (named && ` (${named})`);
}
