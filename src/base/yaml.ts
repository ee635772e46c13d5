// All YAML is read here, by js-yaml: as data, or as a tree that knows where each key and value stands.
import yaml from "js-yaml";

/** Without YAML's timestamps, so that `2024-01-01` stays the text that it is. */
const SCHEMA = yaml.CORE_SCHEMA.extend({ implicit: [Reflect.get(yaml, "types").merge] });
/** Compose's `!reset` and CloudFormation's `!Ref` leave their value as it is. */
const WITH_ANY_TAG = SCHEMA.extend(
  (["scalar", "sequence", "mapping"] as const).map((kind) => new yaml.Type("!", { kind, multi: true })),
);
const MAX_VALUES_FROM_ALIASES = 2_000_000;
const BLANKS_AND_COMMENTS = /(?:\s|#.*)*/y;
const COLON = /[ \t]*:/y;

export interface YamlNode {
  value: unknown;
  /** Offsets in the text. */
  start: number;
  end: number;
  /** Of a mapping's value: its key. */
  key?: YamlNode;
  /** A mapping's values or a list's items, as they are written. An alias has none. */
  children: YamlNode[];
}

type Options = Pick<yaml.LoadOptions, "json" | "listener">;

/** The value of each document. `json` is for other programs' files: a key may repeat, and have a local tag. Throws a `YAMLException`. */
export function readYaml(text: string, options: Options = {}): unknown[] {
  const documents = yaml.loadAll(text, null, { schema: options.json ? WITH_ANY_TAG : SCHEMA, ...options });
  if (text.includes("*") && expandedSize(documents, new Map()) > text.length + MAX_VALUES_FROM_ALIASES) {
    throw new yaml.YAMLException("its aliases repeat without bound");
  }
  return documents;
}

/** The tree of each document. */
export function yamlNodes(text: string, options: Options = {}): YamlNode[] {
  const documents: YamlNode[] = [];
  const open: YamlNode[] = [];
  const after = (pattern: RegExp, offset: number) => {
    pattern.lastIndex = offset;
    return pattern.test(text) ? pattern.lastIndex : undefined;
  };
  const listener: Options["listener"] = (event, { position, result }) => {
    if (event === "open") return void open.push({ value: null, start: position, end: position, children: [] });
    const node = open.pop() as YamlNode;
    const inner = node.children;
    const siblings = open.at(-1)?.children ?? documents;
    // The parser first tries a value as the key of a mapping, and so reports it twice.
    if (inner[0] && Object.is(inner[0].value, result)) return void siblings.push(inner[0]);
    const start = after(BLANKS_AND_COMMENTS, node.start) ?? position;
    if (start < position) Object.assign(node, { start, end: start + text.slice(start, position).trimEnd().length });
    node.value = result;
    if (!Array.isArray(result)) {
      node.children = [];
      for (let at = 0; at < inner.length - 1; at++) {
        const key = inner[at] as YamlNode;
        if (after(COLON, key.end)) node.children.push(Object.assign(inner[++at] as YamlNode, { key }));
      }
    }
    // A block has been read on past the comments that follow it.
    if (!isFlow(text, node)) node.end = node.children.at(-1)?.end ?? node.end;
    siblings.push(node);
  };
  readYaml(text, { ...options, listener });
  return documents;
}

/** Whether it is written in brackets or braces. */
export const isFlow = (text: string, { start }: YamlNode) => /^([&!]\S*\s+)*[[{]/.test(text.slice(start, start + 80));

/** The nodes from the root along these keys and indexes, as far as they are written. */
export function nodesAlong(root: YamlNode | undefined, keys: readonly PropertyKey[]): YamlNode[] {
  if (!root) return [];
  const [first, ...rest] = keys.map(String);
  const next = root.children.findLast(({ key }, index) => String(key ? key.value : index) === first);
  return [root, ...nodesAlong(next, rest)];
}

function expandedSize(value: unknown, sizes: Map<unknown, number>): number {
  if (typeof value !== "object" || value === null) return 1;
  let size = sizes.get(value);
  if (size === undefined) {
    sizes.set(value, Infinity);
    size = Object.values(value).reduce((sum: number, inner) => sum + expandedSize(inner, sizes), 1);
    sizes.set(value, size);
  }
  return size;
}
