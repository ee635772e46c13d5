// The root of a tool's input: `type: object`, no combinators, and only keys that clients accept.
import { contentHash } from "../base/hash.ts";
import { isJsonObject } from "../base/json.ts";
import { objectOf } from "../base/json-values.ts";
import { Definitions } from "./definitions.ts";
import { replyShape } from "./reply-shape.ts";
import { cleanSchema, type Dialect, type JsonSchema } from "./schema.ts";

const VALID_KEY = /^[A-Za-z0-9_.-]{1,64}$/;
const MAX_PARTS = 500;

export interface ObjectShape {
  properties: Map<string, JsonSchema>;
  required: Set<string>;
  /** What the source says of further properties, if it says anything. */
  additional?: boolean | JsonSchema;
}

/** The properties of an object, gathered from all of its parts and choices. Undefined for what may be no object. */
export function objectShape(root: JsonSchema, definitions: Definitions): ObjectShape | undefined {
  let parts = 0;
  const shapeOf = (reference: JsonSchema, trail: readonly string[]): ObjectShape | undefined => {
    const shape: ObjectShape = { properties: new Map(), required: new Set() };
    if (reference.$ref && trail.includes(reference.$ref)) return shape;
    const schema = definitions.resolve(reference);
    const types = [schema.type ?? "object"].flat().filter((type) => type !== "null");
    if (types.some((type) => type !== "object") || schema.items || ++parts > MAX_PARTS) return undefined;
    const inner = (part: JsonSchema) => shapeOf(part, reference.$ref ? [...trail, reference.$ref] : trail);
    const all = (schema.allOf ?? []).map(inner);
    const any = (schema.anyOf ?? []).filter((choice) => choice.type !== "null").map(inner);
    if (!all.every((part) => part !== undefined) || !any.every((choice) => choice !== undefined)) return undefined;

    const own = { properties: new Map(Object.entries(schema.properties ?? {})), required: new Set(schema.required) };
    const whole: ObjectShape[] = [...all, { ...own, additional: schema.additionalProperties }, eitherOf(any)];
    for (const part of whole) {
      for (const [name, property] of part.properties) {
        const earlier = shape.properties.get(name);
        shape.properties.set(name, earlier ? bothOf(earlier, property) : property);
      }
      for (const name of part.required) shape.required.add(name);
      shape.additional ||= part.additional ?? shape.additional;
    }
    return shape;
  };
  return shapeOf(root, []);
}

/** Subtypes repeat what their parent says. */
function bothOf(first: JsonSchema, second: JsonSchema): JsonSchema {
  const rules = ({ description, ...rest }: JsonSchema) => JSON.stringify(rest);
  const addsNothing = rules(first) === rules(second) || rules(first) === "{}" || rules(second) === "{}";
  return addsNothing ? { ...second, ...first } : { allOf: [first, second] };
}

function eitherOf(choices: readonly ObjectShape[]): ObjectShape {
  const variants = new Map<string, Map<string, JsonSchema>>();
  for (const [name, property] of choices.flatMap((choice) => [...choice.properties])) {
    variants.set(name, (variants.get(name) ?? new Map()).set(JSON.stringify(property), property));
  }
  const merged = (anyOf: JsonSchema[]) => (anyOf.length === 1 && anyOf[0]) || { anyOf };
  return {
    properties: new Map([...variants].map(([name, schemas]) => [name, merged([...schemas.values()])])),
    required: new Set([...(choices[0]?.required ?? [])].filter((name) => choices.every((c) => c.required.has(name)))),
    additional: choices.some((choice) => choice.additional) || undefined,
  };
}

/** A key that clients accept for this name and that is not `taken`: `filter[name]` becomes `filter_name`. */
export function argumentKey(name: string, taken: { has(key: string): boolean }): string {
  const words = name.split(/[^A-Za-z0-9_.-]+/).filter(Boolean);
  const key = VALID_KEY.test(name) ? name : words.join("_");
  if (VALID_KEY.test(key) && !taken.has(key) && key !== "__proto__") return key;
  return `${key.slice(0, 57) || "argument"}_${contentHash(name).slice(0, 6)}`;
}

/** The input schema of a tool whose arguments have this shape. */
export function toolSchema({ properties, required, additional }: ObjectShape, definitions: Definitions): JsonSchema {
  return definitions.bundle({
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.size > 0 && { required: [...required] }),
    ...(additional !== undefined && { additionalProperties: additional }),
  });
}

/** What a JSON pointer such as `/$defs/Node` names in a document. */
export function atPointer(document: unknown, pointer: string): unknown {
  let value = document;
  for (const step of pointer.split("/").slice(1)) {
    const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
    value =
      typeof value === "object" && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  }
  return value;
}

/** The pointer in a reference's fragment, which may be percent-encoded. */
export function pointerOf(reference: string): string {
  const fragment = reference.includes("#") ? reference.slice(reference.indexOf("#") + 1) : "";
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

/** The shape of a schema from elsewhere, whose references stay inside it. */
export function replyShapeOf(raw: unknown): string {
  return replyShape(raw, undefined, (value) => {
    const { $ref } = objectOf(value);
    return { value: objectOf(typeof $ref === "string" ? atPointer(raw, pointerOf($ref)) : value), document: undefined };
  });
}

/**
 * Makes a schema from elsewhere, such as a native tool's, one that clients accept.
 * `renamed` maps each argument that needed another key to the key that the upstream expects.
 */
export function normalizeSchema(raw: unknown): { schema: JsonSchema; renamed: Record<string, string> } {
  const definitions = new Definitions();
  const dialect: Dialect = {
    refer(reference) {
      const pointer = pointerOf(reference);
      const target = /^#(\/|$)/.test(reference) ? atPointer(raw, pointer) : undefined;
      if (!isJsonObject(target)) return {};
      return definitions.refer(pointer, pointer.split("/").at(-1) || "root", () => cleanSchema(target, dialect));
    },
  };
  const shape = objectShape(cleanSchema(raw, dialect), definitions);
  const renamed: Record<string, string> = {};
  const valid: ObjectShape = { properties: new Map(), required: new Set(), additional: shape?.additional };
  const taken = new Set([...(shape?.properties.keys() ?? [])].filter((name) => VALID_KEY.test(name)));
  for (const [name, property] of shape?.properties ?? []) {
    const key = VALID_KEY.test(name) ? name : argumentKey(name, taken);
    taken.add(key);
    if (key !== name) renamed[key] = name;
    valid.properties.set(key, property);
    if (shape?.required.has(name)) valid.required.add(key);
  }
  return { schema: toolSchema(valid, definitions), renamed };
}
