// A schema that would flood an agent's context is given from the top down, and its parts are opened by their paths.
import { LoregateError } from "../base/errors.ts";
import { isJsonObject } from "../base/json.ts";
import { nearest } from "../base/nearest.ts";
import { type JsonSchema, mapChildren } from "../idl/schema.ts";
import { shorten } from "./shorten.ts";

/** About 4,000 and 2,000 tokens. */
const WHOLE_CHARS = 16_000;
const OUTLINE_CHARS = 8000;
const CLOSED = "…";

export interface SchemaPart {
  inputSchema: JsonSchema;
  /** The path of the argument that `inputSchema` describes, if not all of them. */
  part?: string;
  note?: string;
}

/** `path` is empty for the tool's arguments, `a.b` for one inside them, and `*` for all however large. */
export function partOfSchema(tool: string, { $defs = {}, ...root }: JsonSchema, path: string): SchemaPart {
  const types = new Types($defs);
  const isInner = path !== "" && path !== "*";
  const schema = isInner ? types.at(root, path) : root;
  const whole = types.standalone(schema);
  const part = isInner && { part: path };
  if (path === "*" || JSON.stringify(whole).length <= WHOLE_CHARS) return { inputSchema: whole, ...part };
  const { outline, closed = "NAME" } = outlineOf(schema, types);
  const example = `${tool}#${isInner ? `${path}.` : ""}${closed}`;
  const note = `This is an outline: descriptions are shortened, and "${CLOSED}" counts the fields that are not shown. To open a part, ask for the schema of a tool such as "${example}"; "${tool}#*" gives all.`;
  return { inputSchema: outline, ...part, note };
}

class Types {
  constructor(private readonly $defs: Record<string, JsonSchema>) {}

  resolve(schema: JsonSchema, seen = new Set<string>()): JsonSchema {
    const { $ref, ...beside } = schema;
    if (!$ref || seen.has($ref)) return beside;
    return this.resolve({ ...this.$defs[nameIn($ref)], ...beside }, seen.add($ref));
  }

  /** A value's fields, through lists, maps, parts and choices. */
  fieldsOf(schema: JsonSchema): Map<string, JsonSchema[]> {
    const fields = new Map<string, JsonSchema[]>();
    const seen = new Set<unknown>();
    const queue = [schema];
    for (const next of queue) {
      if (seen.has(next.$ref ?? next)) continue;
      seen.add(next.$ref ?? next);
      const { properties = {}, items, additionalProperties, allOf = [], anyOf = [] } = this.resolve(next);
      for (const [name, field] of Object.entries(properties)) fields.set(name, [...(fields.get(name) ?? []), field]);
      queue.push(...[items, additionalProperties].filter(isJsonObject), ...allOf, ...anyOf);
    }
    return fields;
  }

  at(schema: JsonSchema, path: string): JsonSchema {
    const fields = this.fieldsOf(schema);
    // A name may hold dots of its own.
    const [name] = [...fields.keys()]
      .filter((key) => `${path}.`.startsWith(`${key}.`))
      .sort()
      .reverse();
    if (name === undefined) {
      const [step = ""] = path.slice(0, 100).split(".");
      const guess = nearest(step, fields.keys());
      const hint = guess ? `The nearest is "${guess}".` : "Nothing there has fields.";
      throw new LoregateError("not_found", `The schema has no part "${step}" at that place.`, hint);
    }
    const anyOf = fields.get(name) ?? [];
    const field = (anyOf.length === 1 && anyOf[0]) || { anyOf };
    return name === path ? this.resolve(field) : this.at(field, path.slice(name.length + 1));
  }

  /** With the types that it refers to. */
  standalone(schema: JsonSchema): JsonSchema {
    const used = new Map<string, JsonSchema>();
    const visit = (node: JsonSchema): JsonSchema => {
      if (node.$ref) used.set(nameIn(node.$ref), this.$defs[nameIn(node.$ref)] ?? {});
      return mapChildren(node, visit);
    };
    visit(schema);
    for (const type of used.values()) visit(type);
    return used.size > 0 ? { ...schema, $defs: Object.fromEntries(used) } : schema;
  }
}

const nameIn = (reference: string) => reference.slice("#/$defs/".length);

/** Opens the fields that are nearest to the top, for as long as they fit. `closed` is the largest that does not. */
function outlineOf(root: JsonSchema, types: Types): { outline: JsonSchema; closed?: string } {
  const summary = (schema: JsonSchema): JsonSchema => {
    const { description, properties, required, items, additionalProperties, allOf, anyOf, ...rest } =
      types.resolve(schema);
    const words = description ?? allOf?.map((part) => types.resolve(part).description).find(Boolean);
    const described = words && { description: shorten(words).replace(/(?<=.{30}\.) .*/, "") };
    const count = types.fieldsOf(schema).size;
    if (count > 0) return { type: items ? "array" : "object", ...described, [CLOSED]: count };
    const plain = types.resolve(schema);
    return { ...(JSON.stringify(plain).includes('"$ref"') ? rest : plain), ...described };
  };
  const outline = summary(root);
  const queue = [{ path: "", schema: root, shown: outline }];
  let chars = 0;
  let closed: { path: string; size: number } | undefined;
  for (const { path, schema, shown } of queue) {
    const fields = [...types.fieldsOf(schema)].map(([name, anyOf]) => {
      const field = (anyOf.length === 1 && anyOf[0]) || { ...anyOf[0], anyOf };
      return { name, path: path ? `${path}.${name}` : name, schema: field, shown: summary(field) };
    });
    if (fields.length === 0) continue;
    const properties = Object.fromEntries(fields.map((field) => [field.name, field.shown]));
    const size = JSON.stringify(properties).length;
    if (path && chars + size > OUTLINE_CHARS) {
      const wholeSize = JSON.stringify(types.standalone(schema)).length;
      if (wholeSize > (closed?.size ?? 0)) closed = { path, size: wholeSize };
      continue;
    }
    chars += size;
    delete shown[CLOSED];
    Object.assign(shown, around(schema, properties, types));
    queue.push(...fields);
  }
  return { outline, closed: closed?.path };
}

/** The lists and maps that a value's fields stand in. */
function around(schema: JsonSchema, properties: Record<string, JsonSchema>, types: Types, depth = 0): JsonSchema {
  const { items, additionalProperties, required, allOf = [], anyOf = [], ...rest } = types.resolve(schema);
  const inner = (part: JsonSchema) => around(part, properties, types, depth + 1);
  if (rest.properties || depth > 4) return { type: "object", properties, ...(required && { required }) };
  if (items) return { type: "array", items: inner(items) };
  if (isJsonObject(additionalProperties)) return { type: "object", additionalProperties: inner(additionalProperties) };
  const holders = [...allOf, ...anyOf].filter((part) => types.fieldsOf(part).size > 0);
  return holders.length === 1 && holders[0] ? inner(holders[0]) : { type: "object", properties };
}
