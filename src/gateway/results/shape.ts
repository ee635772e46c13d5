import { isExactNumber, isJsonObject } from "../../base/json.ts";

const ITEMS_SAMPLED = 50;
const MOST_CHARS = 2400;
/** Ever fewer levels and keys, until the shape is short enough. */
const DETAIL = [
  [5, 100],
  [4, 100],
  [3, 100],
  [2, 100],
  [1, 100],
  [2, 30],
  [1, 30],
  [1, 5],
] as const;

/** The outline of a JSON value, such as `{total: number, items: [100 × {id: number, tags?: [string]}]}`. */
export function shapeOf(value: unknown): string {
  let shape = "";
  for (const [depth, keys] of DETAIL) {
    shape = describe([value], depth, keys);
    if (shape.length <= MOST_CHARS) break;
  }
  return shape;
}

function kindOf(value: unknown): string {
  if (value === null) return "null";
  return isExactNumber(value) ? "number" : typeof value;
}

/** One shape for values that stand in the same place. */
function describe(values: readonly unknown[], depth: number, mostKeys: number): string {
  const arrays = values.filter((value) => Array.isArray(value));
  const objects = values.filter(isJsonObject);
  const plain = values.filter((value) => !Array.isArray(value) && !isJsonObject(value));
  const kinds = new Set<string>(plain.map(kindOf));
  if (arrays.length > 0) {
    const items = arrays.flatMap((array) => array.slice(0, ITEMS_SAMPLED)).slice(0, ITEMS_SAMPLED);
    const length = values.length === 1 && items.length > 0 ? `${arrays[0]?.length} × ` : "";
    const nested = items.some((item) => Array.isArray(item));
    kinds.add(`[${length}${nested && depth <= 0 ? "…" : describe(items, nested ? depth - 1 : depth, mostKeys)}]`);
  }
  if (objects.length > 0) kinds.add(depth <= 0 ? "{…}" : describeObjects(objects, depth, mostKeys));
  return [...kinds].join(" | ");
}

function describeObjects(objects: readonly Record<string, unknown>[], depth: number, mostKeys: number): string {
  const keys = [...new Set(objects.flatMap((object) => Object.keys(object)))];
  const fields = keys.slice(0, mostKeys).map((key) => {
    const holders = objects.filter((object) => Object.hasOwn(object, key));
    const inner = holders.map((object) => object[key]);
    return `${key.slice(0, 80)}${holders.length < objects.length ? "?" : ""}: ${describe(inner, depth - 1, mostKeys)}`;
  });
  if (keys.length > mostKeys) fields.push(`… ${keys.length - mostKeys} more keys`);
  return `{${fields.join(", ")}}`;
}

/** The shape of a result's text, whose value is undefined if it is not JSON. */
export function shapeOfText(text: string, value: unknown): string {
  if (value !== undefined) return shapeOf(value);
  let lines = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < text.length - 1; at = text.indexOf("\n", at + 1)) lines++;
  return `text, ${lines} ${lines === 1 ? "line" : "lines"}`;
}
