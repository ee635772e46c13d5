import { groupBy } from "../../base/collections.ts";
import { HTTP_OPERATION, identityOf, isPerRepository, PROCEDURE } from "../../wiring/operation-names.ts";
import type { Catalog } from "../catalog.ts";
import { connectionOf } from "../connection.ts";
import { compareText, type GraphNode, isThing, repoNameOf } from "../model.ts";
import { perGeneration } from "../per-catalog.ts";
import { serviceOf } from "../services.ts";
import { copiesOfThing } from "../thing-copies.ts";

export function operationTarget(catalog: Catalog, { qualifiedName, file }: GraphNode): string {
  return isPerRepository(qualifiedName) ? `${serviceOf(catalog, file.path)}#${qualifiedName}` : qualifiedName;
}

/**
 * Groups the nodes that stand for the same operation. A route that several services have is each one's own, and a
 * description that lies outside them goes with the route only where one service has it.
 */
export function groupOperations(catalog: Catalog, nodes: readonly GraphNode[]): GraphNode[][] {
  const placeOf = ({ qualifiedName, file }: GraphNode) =>
    isPerRepository(qualifiedName) ? serviceOf(catalog, file.path) : "";
  const namesakes = groupBy(nodes, (node) => `${repoNameOf(placeOf(node))}#${identityOf(node.qualifiedName)}`);
  return [...namesakes.values()].flatMap((all) => {
    const byService = groupBy(all, placeOf);
    const hasRoutesOutside = all.some((node) => !placeOf(node).includes("/") && node.file.language !== null);
    const services = [...byService.keys()].filter((place) => place.includes("/")).length + Number(hasRoutesOutside);
    return services > 1 ? [...byService.values()] : [all];
  });
}

/** A name for each node. */
const namesByIdentity = perGeneration((catalog) =>
  groupBy(connectionOf(catalog).values<string>("qualified_name", "symbols WHERE kind = 'operation'"), identityOf),
);

/** The nodes of the operations of this name. An RPC's package may be left out. */
export function operationsNamed(catalog: Catalog, name: string): GraphNode[] {
  const [, method] = HTTP_OPERATION.exec(name) ?? [];
  if (!method && !PROCEDURE.test(name) && !/^[\w.]+(\/|::)\w+$/.test(name)) return [];
  const wanted = identityOf(name);
  const names = namesByIdentity(catalog);
  const near = () =>
    method ? names.get(wanted.replace(/^\w+/, "ANY")) : [...names.keys()].filter((known) => known.endsWith(`.${name}`));
  return catalog
    .operations(names.get(wanted) ?? near() ?? [])
    .sort((a, b) => compareText(a.file.path, b.file.path) || a.line - b.line);
}

/** Every node that stands for the same operation or thing as this one, itself included. */
export function copiesOf(catalog: Catalog, node: GraphNode): GraphNode[] {
  if (isThing(node)) return copiesOfThing(catalog, node);
  if (node.kind !== "operation" || namesByIdentity(catalog).get(identityOf(node.qualifiedName))?.length === 1)
    return [node];
  const groups = groupOperations(catalog, operationsNamed(catalog, node.qualifiedName));
  return groups.find((group) => group.some(({ id }) => id === node.id)) ?? [node];
}
