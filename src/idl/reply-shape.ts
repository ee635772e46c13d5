// The fields of a reply in one line, such as `{total, items: [{id, owner: {login}, editor: as items.owner}]}`.
import type { JsonObject } from "../base/json.ts";
import { listOf, objectOf } from "../base/json-values.ts";

/** Levels are opened from the top for as long as the names fit. */
const MOST_CHARS = 1600;
const MOST_FIELDS = 200;
const MOST_WRAPPERS = 4;
/** A name is all that is taken from the definition, so the shape can hold no sentence. */
const NAME = /^\S{1,64}$/;

/** A schema, with the document that its references count from. */
interface Placed<Document> {
  value: unknown;
  document: Document;
}

type Follow<Document> = (value: unknown, document: Document) => { value: JsonObject; document: Document };

interface Field<Document> {
  path: string;
  schemas: Placed<Document>[];
  write(): string;
}

/** Empty where the schema names no field. */
export function replyShape<Document>(value: unknown, document: Document, follow: Follow<Document>): string {
  const root: Field<Document> = { path: "", schemas: [{ value, document }], write: () => "" };
  const queue = [root];
  const firstWith = new Map<string, string>();
  let chars = 0;
  for (const field of queue) {
    const { fields, lists } = contentOf(field.schemas, follow);
    const wrapped = (text: string) => "[".repeat(lists) + text + "]".repeat(lists);
    const names = [...fields.keys()].join(", ");
    const likeness = JSON.stringify([...fields].map(([name, [first]]) => [name, typeOf(first?.value)]));
    const twin = fields.size > 3 && firstWith.get(likeness);
    if (fields.size === 0) field.write = () => (field === root ? "" : wrapped(""));
    else if (twin) field.write = () => wrapped(`as ${twin}`);
    else if (field !== root && chars + names.length > MOST_CHARS) field.write = () => wrapped("{…}");
    else {
      chars += names.length + ": {}, ".length;
      if (!firstWith.has(likeness)) firstWith.set(likeness, field.path || "the whole");
      const inner = [...fields].slice(0, MOST_FIELDS).map(([name, schemas]) => {
        const child = { path: field.path ? `${field.path}.${name}` : name, schemas, write: () => "" };
        queue.push(child);
        return () => [name, child.write()].filter(Boolean).join(": ");
      });
      if (fields.size > MOST_FIELDS) inner.push(() => "…");
      field.write = () => wrapped(`{${inner.map((write) => write()).join(", ")}}`);
    }
  }
  return root.write();
}

/** Enough to tell apart two pages with the same keys around different items. */
function typeOf(schema: unknown): unknown {
  const { $ref, items, anyOf, properties } = objectOf(schema);
  return $ref ?? (items ? [typeOf(items)] : [listOf(anyOf).map(typeOf), Object.keys(objectOf(properties))]);
}

/** The fields of all parts and choices, inside so many lists. `*` stands for the keys of a map. */
function contentOf<Document>(
  schemas: readonly Placed<Document>[],
  follow: Follow<Document>,
  lists = 0,
): { fields: Map<string, Placed<Document>[]>; lists: number } {
  const fields = new Map<string, Placed<Document>[]>();
  const items: Placed<Document>[] = [];
  const references = new Set<unknown>();
  const parts = [...schemas];
  let mayBeText = false;
  for (const part of parts) {
    const { $ref = part.value } = objectOf(part.value);
    if (references.has($ref)) continue;
    references.add($ref);
    const { value, document } = follow(part.value, part.document);
    const placed = (inner: unknown) => ({ value: inner, document });
    const named = Object.entries(objectOf(value.properties));
    if (Object.keys(objectOf(value.additionalProperties)).length > 0) named.push(["*", value.additionalProperties]);
    for (const [name, inner] of named) {
      if (NAME.test(name) && !objectOf(inner).writeOnly) fields.set(name, [...(fields.get(name) ?? []), placed(inner)]);
    }
    if (value.items) items.push(placed(value.items));
    mayBeText ||= value.type === "string";
    for (const keyword of ["allOf", "anyOf", "oneOf"]) parts.push(...listOf(value[keyword]).map(placed));
  }
  // An id that can be expanded into its object usually comes as the id.
  if (mayBeText) fields.clear();
  if (fields.size > 0 || items.length === 0 || lists === MOST_WRAPPERS) return { fields, lists };
  return contentOf(items, follow, lists + 1);
}
