// What code calls a table, and which code that is.
import { pluralize, singularize } from "inflection";
import { partsOf } from "../../base/words.ts";
import { modelsByLook, tableKeyOf } from "../../graph/look-alikes.ts";
import type { GraphNode, IndexedFile, NodeId } from "../../graph/model.ts";
import { perCatalog } from "../../graph/per-catalog.ts";
import type { Reading } from "../../graph/reading.ts";
import type { Relation } from "../../graph/relations.ts";
import { mappedTo, relationsAt, relationsTo } from "../../graph/stand-ins.ts";
import { copiesOfThing, thingsKeyed } from "../../graph/thing-copies.ts";
import { languageNamed } from "../../languages/registry.ts";
import { familyOf } from "../../languages/traits.ts";
import { shortNameOf, thingKey } from "../../wiring/thing-names.ts";

export interface TableInCode {
  /** Its own name and its models', in the singular: "order_item". */
  names: string[];
  models: GraphNode[];
  /** The members of models that lead to its rows, or for a table that joins two others, through them. */
  relations: GraphNode[];
  isJoin: boolean;
  /** The stored uses of it and of its models. */
  uses: Relation[];
  /** Whether a file may hold its rows. A page's script beside a server in another language has only copies. */
  isNear(file: IndexedFile): boolean;
}

const familyOfFile = ({ language }: IndexedFile) => {
  const known = languageNamed(language);
  return known && familyOf(known);
};

export const isScript = (file: IndexedFile): boolean => familyOfFile(file) === "typescript";

const known = perCatalog(() => new Map<NodeId, Promise<TableInCode>>());

/** Of a table, or of a column's. */
export function tableInCode(reading: Reading, thing: GraphNode): Promise<TableInCode> {
  const byThing = known(reading.catalog);
  const table = byThing.get(thing.id) ?? lookUpTable(reading, thing);
  byThing.set(thing.id, table);
  return table;
}

async function lookUpTable(reading: Reading, thing: GraphNode): Promise<TableInCode> {
  const { catalog } = reading;
  const repos = new Set(copiesOfThing(catalog, thing).map(({ file }) => file.repoId));
  const tables = thingsKeyed(catalog, tableKeyOf(thing)).flatMap(
    (copies) => copies.find(({ file }) => repos.has(file.repoId)) ?? [],
  );
  const mapped = await mappedTo(reading, tables);
  const models = mapped.length > 0 ? mapped : modelsByLook(catalog, thing);
  const uses = [
    ...(await relationsAt(reading, tables, "in", ["declares", "reads", "writes"])),
    ...(await relationsAt(reading, mapped, "in", ["calls", "references"])),
  ].filter(({ possible }) => !possible);
  const families = uses.flatMap(({ source: { file } }) => (file.role === "test" ? [] : (familyOfFile(file) ?? [])));
  const hasScripts = families.includes("typescript") || families.every((family) => /^(prisma|sql|shell)$/.test(family));
  const names = [
    ...tables.map(({ qualifiedName }) => shortNameOf("table", qualifiedName)),
    ...models.map(({ name }) => name.replace(/(?<=.)(Entity|Model|Record|Row)$/, "")),
  ];
  const joining = thing.kind === "table" && mapped.length === 0 ? await relationsThrough(reading, thing) : [];
  return {
    relations: thing.kind === "table" ? [...(await relationsTo(reading, models)), ...joining] : [],
    isJoin: joining.length > 0,
    names: [...new Set(names.map((name) => singularize(partsOf(name).join("_"))))].filter(Boolean),
    models,
    uses,
    isNear: (file) => repos.has(file.repoId) && (hasScripts || !isScript(file)),
  };
}

/** `user_space` lies behind `User.spaces` and `Space.users`. */
async function relationsThrough(reading: Reading, table: GraphNode): Promise<GraphNode[]> {
  const words = partsOf(shortNameOf("table", table.qualifiedName));
  const modelsNamed = (some: string[]) => {
    const keys = bothNumbers([singularize(some.join("_"))]).map((name) => thingKey("table", name));
    const tables = keys.flatMap((key) => thingsKeyed(reading.catalog, key).flat());
    return mappedTo(
      reading,
      tables.filter(({ file }) => file.repoId === table.file.repoId),
    );
  };
  const leading = async (from: GraphNode[], to: GraphNode[]) =>
    (await relationsTo(reading, from.length > 0 ? to : [])).filter(
      ({ parent, name }) => name === pluralize(name) && from.some(({ id }) => id === parent),
    );
  for (let at = 1; at < words.length; at++) {
    const left = await modelsNamed(words.slice(0, at));
    const right = await modelsNamed(words.slice(at));
    const sides = [await leading(left, right), await leading(right, left)];
    if (sides.some((side) => side.length > 0)) return sides.flat();
  }
  return [];
}

export const bothNumbers = (names: readonly string[]): string[] => [
  ...new Set(names.flatMap((name) => [name, pluralize(name)])),
];
