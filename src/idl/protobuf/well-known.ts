import protobuf from "protobufjs";

const COMMON = ["any", "duration", "empty", "field_mask", "struct", "timestamp", "wrappers"];

/** The well-known files that protobufjs keeps apart from its core. */
const SELDOM_USED = new Map<string, () => Promise<{ default: object }>>([
  ["descriptor", () => import("protobufjs/google/protobuf/descriptor.json", { with: { type: "json" } })],
  ["api", () => import("protobufjs/google/protobuf/api.json", { with: { type: "json" } })],
  ["type", () => import("protobufjs/google/protobuf/type.json", { with: { type: "json" } })],
  ["source_context", () => import("protobufjs/google/protobuf/source_context.json", { with: { type: "json" } })],
]);

/** Adds a file of google/protobuf/, if it is one. */
export async function addWellKnown(root: protobuf.Root, reference: string): Promise<boolean> {
  const name = /^google\/protobuf\/(\w+)\.proto$/.exec(reference)?.[1];
  const json = name && (protobuf.common.get(reference) ?? (await SELDOM_USED.get(name)?.())?.default);
  if (json) addMissing(root, json);
  return Boolean(json);
}

/** The types that an `Any` may hold without an import. */
export function addCommonTypes(root: protobuf.Root): void {
  for (const name of COMMON) addMissing(root, protobuf.common.get(`google/protobuf/${name}.proto`) ?? {});
}

function addMissing(root: protobuf.Root, file: protobuf.INamespace): void {
  const inside = (json: protobuf.INamespace, name: string) => (json.nested?.[name] ?? {}) as protobuf.INamespace;
  const namespace = root.define("google.protobuf");
  const types = Object.entries(inside(inside(file, "google"), "protobuf").nested ?? {});
  namespace.addJSON(Object.fromEntries(types.filter(([name]) => !namespace.nested?.[name])));
}
