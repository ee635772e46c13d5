// Which nodes are the same thing. Within a repository, all of one key are, but for a socket's event that is named like a
// broker's topic. Between repositories a name is no proof: most have a table `users` and read `PORT`.

import { groupBy } from "../base/collections.ts";
import { IN_LIST } from "../base/sqlite.ts";
import type { EdgeKind } from "../languages/facts.ts";
import { IN_PROCESS, SOCKETS, TENTATIVE } from "../wiring/findings.ts";
import type { Catalog } from "./catalog.ts";
import { connectionOf } from "./connection.ts";
import { compareText, type GraphNode, type NodeId, repoNameOf } from "./model.ts";
import { perCatalog } from "./per-catalog.ts";

/** What one repository does with a thing. */
interface Party {
  repo: string;
  copies: GraphNode[];
  does: Set<EdgeKind>;
}

const known = perCatalog(() => new Map<string, GraphNode[][]>());

export function keyOfThing({ thingKey = "" }: GraphNode): string {
  return thingKey;
}

/** The things of one key, each as its copies. The first copy of each stands for it: a declaration, if it has one.
 * If that one is tentative, so are all, and there is no such thing. */
export function thingsKeyed(catalog: Catalog, key: string): GraphNode[][] {
  const byKey = known(catalog);
  const things = byKey.get(key) ?? grouped(catalog, catalog.things(key).sort(byStanding));
  byKey.set(key, things);
  return things;
}

/** Reads the copies of many things with one query, for `thingsKeyed` to find. */
export function loadThings(catalog: Catalog, nodes: readonly GraphNode[]): void {
  const byKey = known(catalog);
  const keys = [...new Set(nodes.map(keyOfThing))].filter((key) => !byKey.has(key));
  if (keys.length < 2) return;
  const found = groupBy(catalog.thingsAmong(keys), keyOfThing);
  for (const key of keys) {
    const copies = found.get(key);
    if (copies) byKey.set(key, grouped(catalog, copies.sort(byStanding)));
  }
}

export function copiesOfThing(catalog: Catalog, node: GraphNode): GraphNode[] {
  return thingsKeyed(catalog, keyOfThing(node)).find((copies) => copies.some(({ id }) => id === node.id)) ?? [node];
}

export const isTentative = ({ signature }: GraphNode): boolean => signature === TENTATIVE;

/** The other copies, which may or may not be the same thing. */
export function namesakesOfThing(catalog: Catalog, node: GraphNode): GraphNode[] {
  return thingsKeyed(catalog, keyOfThing(node)).flatMap((copies) =>
    copies.some(({ id }) => id === node.id) || copies.every(isTentative) ? [] : copies,
  );
}

function byStanding(a: GraphNode, b: GraphNode): number {
  const isAside = ({ file }: GraphNode) => Number(file.role !== "own" && file.role !== "data");
  return (
    Number(isTentative(a)) - Number(isTentative(b)) ||
    isAside(a) - isAside(b) ||
    Number(b.exported) - Number(a.exported) ||
    compareText(a.file.path, b.file.path)
  );
}

function grouped(catalog: Catalog, copies: GraphNode[]): GraphNode[][] {
  const isOnBroker = ({ kind, signature }: GraphNode) => kind === "topic" && signature !== IN_PROCESS;
  const isOnSocket = ({ signature }: GraphNode) => SOCKETS.includes(signature);
  const others = copies.filter((copy) => !isOnSocket(copy));
  if (others.length < copies.length && others.some(isOnBroker))
    return [others, copies.filter(isOnSocket)].flatMap((side) => grouped(catalog, side));
  const byRepo = groupBy(copies, ({ file }) => repoNameOf(file.path));
  if (byRepo.size < 2) return [...byRepo.values()];
  const uses = groupBy(
    connectionOf(catalog).tuples<[NodeId, EdgeKind]>(
      "target, kind",
      `edges WHERE target ${IN_LIST} AND NOT possible`,
      JSON.stringify(copies.filter(({ file }) => file.role !== "test").map(({ id }) => id)),
    ),
    ([id]) => id,
  );
  const parties = [...byRepo].map(([repo, own]): Party => {
    return { repo, copies: own, does: new Set(own.flatMap(({ id }) => uses.get(id) ?? []).map(([, kind]) => kind)) };
  });
  const groups = new Map(parties.map((party) => [party, [party]]));
  for (const party of parties) {
    for (const other of suppliersOf(catalog, party, parties)) {
      const merged = [...new Set([...(groups.get(party) ?? []), ...(groups.get(other) ?? [])])];
      for (const member of merged) groups.set(member, merged);
    }
  }
  return [...new Set(groups.values())].map((group) => group.flatMap((party) => party.copies).sort(byStanding));
}

/** The other repositories that this one shares the thing with: those that have the side of it which this one lacks. */
function suppliersOf(catalog: Catalog, party: Party, parties: readonly Party[]): Party[] {
  const { does, copies } = party;
  const others = parties.filter((other) => other !== party);
  const declaring = does.has("declares") ? [] : others.filter((other) => other.does.has("declares"));
  const sole = declaring.length === 1 ? declaring : [];
  switch (copies[0]?.kind) {
    // A message is written to be shared, and its definition is copied about.
    case "field":
      return others;
    case "topic": {
      const media = new Set(
        copies.map(({ signature }) => signature).filter((medium) => medium !== IN_PROCESS && medium !== TENTATIVE),
      );
      const lacked = (["publishes", "subscribes"] as const).filter((side) => !does.has(side));
      return others.filter(
        (other) =>
          lacked.some((side) => other.does.has(side)) && other.copies.some(({ signature }) => media.has(signature)),
      );
    }
    case "table":
    case "column":
      return sole.filter((owner) => fitsSchema(catalog, party, owner));
    // What one repository sets and never reads is meant for another.
    default:
      return others.filter((other) => does.has("reads") && other.does.has("declares") && !other.does.has("reads"));
  }
}

/** Whether most of the columns that a repository names in a table are ones that the table's owner has too. */
function fitsSchema(catalog: Catalog, user: Party, owner: Party): boolean {
  const [table] = keyOfThing(user.copies[0] as GraphNode)
    .replace(/^\w+:/, "")
    .split(".");
  const columns = groupBy(catalog.thingsStarting(`column:${table}.`), ({ file }) => repoNameOf(file.path));
  const owned = new Set(
    columns
      .get(owner.repo)
      ?.filter((copy) => !isTentative(copy))
      .map(keyOfThing),
  );
  const used = columns.get(user.repo) ?? [];
  const guessed = used.filter(isTentative).map(keyOfThing);
  const named = used.filter((copy) => !isTentative(copy)).map(keyOfThing);
  // A repository with a schema of its own has no column but those.
  const borneOut = used.some(({ exported }) => exported) ? [] : guessed.filter((key) => owned.has(key));
  if (borneOut.length === 0 && user.copies.every(isTentative)) return false;
  const telling = [...new Set([...named, ...borneOut])].filter((key) => !key.endsWith(".id"));
  return 2 * telling.filter((key) => owned.has(key)).length > telling.length;
}
