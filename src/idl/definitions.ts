import { contentHash } from "../base/hash.ts";
import { objectOf } from "../base/json-values.ts";
import type { Reply } from "./operation.ts";
import { replyShape } from "./reply-shape.ts";
import { type JsonSchema, mapChildren } from "./schema.ts";

const PREFIX = "#/$defs/";
/** Types further from the root than this many schemas stay open, so that a tool's size is not that of its whole API. */
const MAX_NODES = 1500;
const MAX_INLINE_DEPTH = 12;

interface Definition {
  make: () => JsonSchema;
  made?: { schema: JsonSchema; references: string[]; nodes: number };
}

/** The named types of one API. Each is made once, when a tool first needs it, so cycles and unused types cost nothing. */
export class Definitions {
  readonly #names = new Map<string, string>();
  readonly #definitions = new Map<string, Definition>();

  /** A reference to the type that `id` identifies. `label` is how the source calls it. */
  refer(id: string, label: string, make: () => JsonSchema): JsonSchema {
    let name = this.#names.get(id);
    if (name === undefined) {
      name = label.replace(/[^\w.-]+/g, "_") || "type";
      if (this.#definitions.has(name) || name === "__proto__") name += `_${contentHash(id).slice(0, 6)}`;
      this.#names.set(id, name);
      this.#definitions.set(name, { make });
    }
    return { $ref: PREFIX + name };
  }

  /** The schema itself, where it is only a reference. */
  resolve(schema: JsonSchema): JsonSchema {
    const seen = new Set<string>();
    let current = schema;
    while (current.$ref) {
      const { $ref, ...beside } = current;
      if (seen.has($ref)) return beside;
      seen.add($ref);
      current = { ...this.#made($ref).schema, ...beside };
    }
    return current;
  }

  replyOf(schema: JsonSchema): Reply {
    const shape = replyShape(schema, undefined, (value) => ({
      value: this.resolve(objectOf(value)),
      document: undefined,
    }));
    return shape ? { shape } : {};
  }

  /** A finite schema that stands alone. Types that are used once are written in place, the others under `$defs`. */
  bundle(root: JsonSchema): JsonSchema {
    const uses = new Map<string, number>();
    const count = (references: string[]) => {
      for (const reference of references) uses.set(reference, (uses.get(reference) ?? 0) + 1);
    };
    count(survey(root).references);
    const spelledOut = new Set<string>();
    let nodes = 0;
    for (const reference of uses.keys()) {
      if (nodes > MAX_NODES) break;
      const made = this.#made(reference);
      nodes += made.nodes;
      spelledOut.add(reference);
      count(made.references);
    }

    const shared = new Set<string>();
    const write = (schema: JsonSchema, depth: number): JsonSchema => {
      const { $ref, ...beside } = mapChildren(schema, (child) => write(child, depth + 1));
      if (!$ref) return beside;
      if (!spelledOut.has($ref)) return { description: `A ${$ref.slice(PREFIX.length)}`, ...beside };
      const made = this.#made($ref);
      const isSimple = made.nodes === 1 && made.references.length === 0 && !made.schema.enum;
      if (!isSimple && (uses.get($ref) !== 1 || depth > MAX_INLINE_DEPTH)) {
        shared.add($ref);
        return { $ref, ...beside };
      }
      const inline = write(made.schema, depth + 1);
      return beside.properties || beside.allOf || beside.anyOf ? { allOf: [inline, beside] } : { ...inline, ...beside };
    };
    const bundled = write(root, 0);
    const $defs: Record<string, JsonSchema> = {};
    for (const reference of shared) $defs[reference.slice(PREFIX.length)] = write(this.#made(reference).schema, 0);
    return shared.size > 0 ? { ...bundled, $defs: withoutEndlessLoops($defs) } : bundled;
  }

  #made(reference: string): NonNullable<Definition["made"]> {
    const definition = this.#definitions.get(reference.slice(PREFIX.length));
    if (!definition) throw new Error(`${reference} is no known type`);
    if (!definition.made) {
      const schema = definition.make();
      definition.made = { schema, ...survey(schema) };
    }
    return definition.made;
  }
}

function survey(root: JsonSchema): { references: string[]; nodes: number } {
  const found = { references: [] as string[], nodes: 0 };
  const visit = (schema: JsonSchema): JsonSchema => {
    found.nodes++;
    if (schema.$ref) found.references.push(schema.$ref);
    return mapChildren(schema, visit);
  };
  visit(root);
  return found;
}

/** `Pet: anyOf [Cat]` with `Cat: allOf [Pet]` would send a validator round in circles on one value. */
function withoutEndlessLoops($defs: Record<string, JsonSchema>): Record<string, JsonSchema> {
  const states = new Map<string, "open" | "done">();
  const cut = (schema: JsonSchema): JsonSchema => {
    const copy = { ...schema };
    if (copy.$ref && !enter(copy.$ref.slice(PREFIX.length))) delete copy.$ref;
    if (copy.allOf) copy.allOf = copy.allOf.map(cut);
    if (copy.anyOf) copy.anyOf = copy.anyOf.map(cut);
    return copy;
  };
  const enter = (name: string): boolean => {
    if (states.has(name)) return states.get(name) === "done";
    states.set(name, "open");
    $defs[name] = cut($defs[name] ?? {});
    states.set(name, "done");
    return true;
  };
  for (const name of Object.keys($defs)) enter(name);
  return $defs;
}
