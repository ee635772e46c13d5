// What code uses in place of a thing: a model for a table, a field for a column, a constant or a key for a variable.
import { distinct } from "../base/collections.ts";
import { partsOf } from "../base/words.ts";
import type { EdgeKind } from "../languages/facts.ts";
import { type GraphNode, isThing, type NodeId } from "./model.ts";
import type { Reading } from "./reading.ts";
import { lookUp, MAX_EDGES, type Relation } from "./relations.ts";
import type { Direction } from "./store.ts";
import { copiesOfThing } from "./thing-copies.ts";

const HOLDS_SETTINGS = /conf|cfg|setting|env|option|const/i;
const HOLDS_A_VALUE: ReadonlySet<string> = new Set(["field", "variable", "constant"]);
const LONGEST_RELATION_LINES = 5;

/** The stored edges at these nodes, and at all copies of those that are things. */
export async function relationsAt(
  reading: Reading,
  nodes: readonly GraphNode[],
  direction: Direction,
  kinds: readonly EdgeKind[],
): Promise<Relation[]> {
  const copies = nodes.flatMap((node) => (isThing(node) ? copiesOfThing(reading.catalog, node) : node));
  const ids = [...new Set(copies.map(({ id }) => id))];
  return ids.length > 0 ? lookUp(reading, await reading.graph.edges(ids, direction, kinds, MAX_EDGES)) : [];
}

export async function mappedTo(reading: Reading, things: readonly GraphNode[]): Promise<GraphNode[]> {
  const mappings = await relationsAt(reading, things, "out", ["mapped_to"]);
  return distinct(
    mappings.map(({ target }) => target),
    ({ id }) => String(id),
  );
}

/** Those of these classes that stand for a table. */
export async function modelsAmong(reading: Reading, classes: readonly NodeId[]): Promise<Set<NodeId>> {
  const mappings = await relationsAt(reading, [...reading.catalog.nodes(classes).values()], "in", ["mapped_to"]);
  return new Set(mappings.filter(({ source }) => source.kind === "table").map(({ target }) => target.id));
}

/** The members of any model that lead to these: `Team.members`, `has_one :icon`, `function owner()`. */
export async function relationsTo(reading: Reading, models: readonly GraphNode[]): Promise<GraphNode[]> {
  const uses = await relationsAt(reading, models, "in", ["references"]);
  const holders = await modelsAmong(
    reading,
    uses.flatMap(({ source }) => [source.id, source.parent]),
  );
  const members = uses.flatMap(({ source, line }) => {
    if (holders.has(source.id)) return reading.catalog.symbolAt(source.file, line) ?? [];
    return holders.has(source.parent) ? source : [];
  });
  const isRelation = ({ kind, signature, name, line, lastLine, parent }: GraphNode) =>
    holders.has(parent) &&
    (kind === "field" ||
      (kind === "method" &&
        lastLine - line < LONGEST_RELATION_LINES &&
        (/^(has_|belongs_to)/.test(signature) || signature.includes(`function ${name}()`))));
  return distinct(members.filter(isRelation), ({ id }) => String(id));
}

/**
 * What takes a variable's value on the line that reads it, as a mapping from that to the variable:
 *
 *     PORT = os.getenv("PORT")     cfg.Port = env("APP_PORT")     'demo' => env("IS_DEMO")
 *
 * A key of another name may not hold the variable if it shares the line or is set elsewhere too.
 */
export async function carriersOf(reading: Reading, uses: readonly Relation[]): Promise<Relation[]> {
  const reads = uses.filter(
    ({ kind, target, source }) => kind === "reads" && target.kind === "env" && source.file.role !== "test",
  );
  const beside = await relationsAt(
    reading,
    reads.map(({ source }) => source),
    "out",
    ["references", "declares"],
  );
  const namedAt = ({ source, line }: Relation) =>
    beside.filter((one) => one.source.id === source.id && one.line === line).map((one) => one.target);
  const holdingNoOther = new Set<NodeId>();
  for (const read of reads) {
    const [key, rival] = namedAt(read).filter(({ kind }) => kind === "config");
    const places = key && !rival ? await relationsAt(reading, [key], "in", ["declares"]) : [];
    if (key && places.filter(({ source }) => source.file.role !== "test").length === 1) holdingNoOther.add(key.id);
  }
  return reads.flatMap((read) => {
    const { source, target, line } = read;
    const defined = reading.catalog.symbolsOn(source.file, line, line, source.id);
    return distinct([source, ...defined, ...namedAt(read)], ({ id }) => String(id)).flatMap((node) => {
      const isNamesake = endsLike(target.name, node.name);
      if (node.kind === "config")
        return { ...read, source: node, possible: read.possible || !(isNamesake || holdingNoOther.has(node.id)) };
      // `const PORT_NAME = "APP_PORT"` holds the name, and `Client{Token: env("BOT_TOKEN")}` has other tokens too.
      const isSetting = HOLDS_SETTINGS.test(`${node.file.path.replace(/^[^/]+/, "")} ${node.qualifiedName}`);
      const isCarrier =
        HOLDS_A_VALUE.has(node.kind) &&
        (node.kind === "field" ? isSetting : node.id === source.id && (isSetting || node.name === target.name));
      return isNamesake && isCarrier ? { ...read, source: node } : [];
    });
  });
}

/** Whether the last words of one name are all of the other. */
function endsLike(one: string, other: string): boolean {
  const hasTail = (words: string[], tail: string[]) =>
    words.some((_, at) => words.slice(at).join("") === tail.join(""));
  const [a = [], b = []] = [one, other].map((name) => name.split(/\W/).flatMap(partsOf));
  return hasTail(a, b) || hasTail(b, a);
}
