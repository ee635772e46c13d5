import { groupBy } from "../../base/collections.ts";
import { HTTP_OPERATION, identityOf, isPerRepository, PROCEDURE } from "../../wiring/operation-names.ts";
import type { Catalog } from "../catalog.ts";
import { connectionOf } from "../connection.ts";
import { compareText, type GraphNode, isThing, repoNameOf } from "../model.ts";
import { copiesOfThing } from "../thing-copies.ts";

export function operationTarget({ qualifiedName, file }: GraphNode): string {
  return isPerRepository(qualifiedName) ? `${repoNameOf(file.path)}#${qualifiedName}` : qualifiedName;
}

/** Groups the nodes that stand for the same operation. */
export function groupOperations(nodes: readonly GraphNode[]): GraphNode[][] {
  const groups = new Map<string, GraphNode[]>();
  for (const node of nodes) {
    const repo = isPerRepository(node.qualifiedName) ? repoNameOf(node.file.path) : "";
    const key = `${repo}#${identityOf(node.qualifiedName)}`;
    groups.set(key, [...(groups.get(key) ?? []), node]);
  }
  return [...groups.values()];
}

const knownNames = new WeakMap<Catalog, Map<string, string[]>>();

function namesByIdentity(catalog: Catalog): Map<string, string[]> {
  const query = "SELECT DISTINCT qualified_name FROM symbols WHERE kind = 'operation'";
  const names = knownNames.get(catalog) ?? groupBy(connectionOf(catalog).column<string>(query), identityOf);
  knownNames.set(catalog, names);
  return names;
}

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
  if (node.kind !== "operation") return [node];
  const groups = groupOperations(operationsNamed(catalog, node.qualifiedName));
  return groups.find((group) => group.some(({ id }) => id === node.id)) ?? [node];
}
