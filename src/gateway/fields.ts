import { groupBy } from "../base/collections.ts";
import { LoregateError } from "../base/errors.ts";
import { isJsonObject, jsonIn } from "../base/json.ts";
import { withNote } from "./result-notes.ts";
import type { ToolResult } from "./upstreams/adapter.ts";

const MOST_FIELDS = 200;
const LONGEST_PATH = 500;
const MOST_KEYS_NAMED = 40;

/** Dotted paths, each split at its dots. */
export type Selection = readonly (readonly string[])[];

/** Paths that name nothing, each with the keys near it. */
type Unmatched = Map<string, string>;

export const FIELDS_SCHEMA = {
  type: "array",
  items: { type: "string" },
  description: "Return only these dotted paths",
};

/** Undefined when everything is wanted. */
export function parseFields(fields: unknown): Selection | undefined {
  if (fields === undefined || fields === null) return undefined;
  const paths = typeof fields === "string" ? fields.split(",").filter((path) => path.trim()) : fields;
  const isPath = (path: unknown) => typeof path === "string" && path.trim() !== "" && path.length <= LONGEST_PATH;
  if (!Array.isArray(paths) || paths.length > MOST_FIELDS || !paths.every(isPath)) {
    throw new LoregateError(
      "invalid_arguments",
      `_fields must be a list of at most ${MOST_FIELDS} dotted paths.`,
      'For example: ["total", "items.user.login"]. Nothing was sent.',
    );
  }
  // Paths pass through arrays, so `items[].id` and `items[*].id` can only mean `items.id`.
  const split = (path: string) =>
    path
      .trim()
      .replace(/\[\*?\]/g, "")
      .replace(/^\$?\./, "")
      .split(".");
  return paths.length > 0 ? paths.map(split) : undefined;
}

/** The parts of a value that the paths name. */
export function projectValue(value: unknown, selection: Selection): { value: unknown; unmatched: Unmatched } {
  const matched = new Set<number>();
  const nearby = new Map<number, { depth: number; keys: string[] }>();

  function pick(node: unknown, cursors: readonly { path: number; at: number }[]): unknown {
    const ended = cursors.some(({ path, at }) => at === selection[path]?.length);
    // Through nothing, a path cannot be shown to be wrong.
    if (ended || node === null || (Array.isArray(node) && node.length === 0)) {
      for (const { path } of cursors) matched.add(path);
      return node;
    }
    if (Array.isArray(node)) return node.map((item) => pick(item, cursors) ?? null);
    if (!isJsonObject(node)) return undefined;
    const next = new Map<string, { path: number; at: number }[]>();
    for (const { path, at } of cursors) {
      const parts = selection[path] ?? [];
      const steps =
        parts[at] === "*" ? Object.keys(node).map((key) => ({ key, end: at + 1 })) : keysAt(node, parts, at);
      for (const { key, end } of steps) next.set(key, [...(next.get(key) ?? []), { path, at: end }]);
      if (steps.length === 0 && (nearby.get(path)?.depth ?? -1) < at)
        nearby.set(path, { depth: at, keys: Object.keys(node) });
    }
    const entries = [...next].map(([key, inner]) => [key, pick(node[key], inner)] as const);
    return Object.fromEntries(entries.filter(([, inner]) => inner !== undefined));
  }

  const picked = pick(
    value,
    selection.map((_, path) => ({ path, at: 0 })),
  );
  const unmatched = selection.flatMap((parts, path) => {
    const keys = nearby.get(path)?.keys.slice(0, MOST_KEYS_NAMED);
    return matched.has(path) ? [] : [[parts.join("."), keys?.join(", ") ?? ""] as const];
  });
  return { value: picked === undefined ? value : picked, unmatched: new Map(unmatched) };
}

/** A key may hold dots of its own, as `@odata.count` does. */
function keysAt(node: object, parts: readonly string[], at: number): { key: string; end: number }[] {
  for (let end = at + 1, key = parts[at] ?? ""; end <= parts.length; key += `.${parts[end++]}`) {
    if (Object.hasOwn(node, key)) return [{ key, end }];
  }
  return [];
}

/** Projects each JSON text and the structured content. A note names each path that matches nothing. */
export function projectResult(result: ToolResult, selection: Selection): ToolResult {
  const projections: ReturnType<typeof projectValue>[] = [];
  const projected = (value: unknown) => {
    projections.push(projectValue(value, selection));
    return projections.at(-1)?.value;
  };
  let content = result.content.map((block) => {
    const value = block.type === "text" ? jsonIn(block.text) : undefined;
    return value === undefined ? block : { ...block, text: JSON.stringify(projected(value)) };
  });
  const hadJsonText = projections.length > 0;
  const structuredContent = result.structuredContent === undefined ? undefined : projected(result.structuredContent);
  if (structuredContent !== undefined && !hadJsonText) {
    // The text says in other words what the structure does, so it would undo the saving.
    content = [
      { type: "text", text: JSON.stringify(structuredContent) },
      ...content.filter(({ type }) => type !== "text"),
    ];
  }
  const projectedResult = { ...result, content, ...(structuredContent !== undefined && { structuredContent }) };
  const missed = [...(projections[0]?.unmatched ?? [])].filter(([path]) =>
    projections.every(({ unmatched }) => unmatched.has(path)),
  );
  if (missed.length === 0) return projectedResult;
  return withNote(projectedResult, "unmatched", describeUnmatched(new Map(missed)));
}

/** The keys at one place are named once. */
export function describeUnmatched(unmatched: Unmatched): string {
  const byKeys = groupBy(unmatched, ([, keys]) => keys);
  const lines = [...byKeys].map(
    ([keys, paths]) => paths.map(([path]) => path).join(", ") + (keys && ` (the keys there: ${keys})`),
  );
  return lines.join("; ");
}
