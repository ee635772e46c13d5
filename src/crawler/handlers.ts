// The link from a tool to the code that handles its operation.
import { existsSync } from "node:fs";
import type { Caller } from "../base/caller.ts";
import { isInside } from "../base/files.ts";
import type { ToolSchema } from "../gateway/directory.ts";
import type { Gateway } from "../gateway/gateway.ts";
import type { Viewer } from "../gateway/guard/call.ts";
import { sourceInForce } from "../gateway/registry/views.ts";
import type { Source } from "../gateway/upstreams/source.ts";
import { compareText, type GraphNode, placeOf, repoNameOf } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { indexFile } from "../indexer/update/index-file.ts";
import { identityOf } from "../wiring/operation-names.ts";

const MOST_EDGES = 50_000;

export interface Handler {
  /** The line of the handler's name. */
  at: string;
  node: GraphNode;
}

export interface HandlerPlaces {
  handler?: string;
  other_handlers?: string[];
}

type Place = Pick<Source, "kind" | "definition" | "address">;

/** Each operation by the names that the graph may have for it: code often spells out the base path, or takes any method. */
function spellingsOf({ kind, address = "" }: Place, operations: readonly string[]): Map<string, string[]> {
  const basePath = URL.parse(address)?.pathname.replace(/\/$/, "") ?? "";
  const spellings = new Map<string, string[]>();
  for (const operation of operations) {
    const routes = [operation, operation.replace(" ", () => ` ${basePath}`)];
    const names =
      kind === "openapi" ? [...routes, ...routes.map((route) => route.replace(/^\w+/, "ANY"))] : [operation];
    for (const name of new Set(names.map(identityOf))) spellings.set(name, [...(spellings.get(name) ?? []), operation]);
  }
  return spellings;
}

/** The repository that holds a server's definition. */
function repositoryOf({ catalog }: Reading, { definition }: Place): string | undefined {
  return catalog.repos.find(({ root }) => definition && isInside(root, definition))?.name;
}

/** The handlers of each of a server's operations, the project's own code before tests and examples. */
export async function findHandlers(
  reading: Reading,
  place: Place,
  operations: readonly string[],
): Promise<Map<string, Handler[]>> {
  const { catalog, graph } = reading;
  const { kind } = place;
  const handlers = new Map<string, Handler[]>();
  if (kind === "mcp") return handlers;
  const wanted = spellingsOf(place, operations);
  const nodes = new Map(
    catalog.operations(kind === "openapi" ? undefined : operations).flatMap((node) => {
      const meant = wanted.get(identityOf(node.qualifiedName));
      return meant ? [[node.id, meant] as const] : [];
    }),
  );
  const edges = (await graph.edges([...nodes.keys()], "in", ["handles"], MOST_EDGES)).filter(
    ({ possible }) => !possible,
  );
  const sources = catalog.nodes(edges.map(({ source }) => source));
  const found = edges.flatMap(({ source, target, line }) => {
    const node = sources.get(source);
    if (!node) return [];
    const at = placeOf(node.file.path, line);
    const repository = repoNameOf(node.file.path);
    return (nodes.get(target) ?? []).map((operation) => ({ operation, node, at, repository }));
  });

  // Any service may have a `GET /health`: a route counts where the description lives, or where most of its routes do.
  const handled = new Map<string, Set<string>>();
  for (const { repository, operation } of found)
    handled.set(repository, (handled.get(repository) ?? new Set()).add(operation));
  const home = repositoryOf(reading, place);
  const belongs = (repository: string) =>
    kind !== "openapi" || repository === home || (handled.get(repository)?.size ?? 0) * 2 > operations.length;
  const isSecondary = ({ node }: Handler) => Number(node.file.role !== "own");
  found.sort((a, b) => isSecondary(a) - isSecondary(b) || compareText(a.at, b.at));
  for (const { operation, repository, at, node } of found) {
    const known = handlers.get(operation) ?? [];
    if (belongs(repository) && !known.some((handler) => handler.at === at))
      handlers.set(operation, [...known, { at, node }]);
  }
  return handlers;
}

/** Those of a server's operations that these nodes of the graph stand for. */
export async function operationsAmong(
  reading: Reading,
  place: Place,
  operations: readonly string[],
  nodes: readonly GraphNode[],
): Promise<Set<string>> {
  if (place.kind === "mcp") return new Set();
  const spellings = spellingsOf(place, operations);
  const meantBy = (node: GraphNode) => spellings.get(identityOf(node.qualifiedName)) ?? [];
  const namesakes = nodes.filter((node) => meantBy(node).length > 0);
  if (place.kind !== "openapi" || namesakes.length === 0) return new Set(namesakes.flatMap(meantBy));
  const handlers = [...(await findHandlers(reading, place, operations)).values()].flat();
  const own = new Set([repositoryOf(reading, place), ...handlers.map(({ node }) => repoNameOf(node.file.path))]);
  return new Set(namesakes.filter((node) => own.has(repoNameOf(node.file.path))).flatMap(meantBy));
}

/** Runs `work` on what the caller may see of the index. Undefined in a home that has none. */
export async function withIndex<Result>(
  { home, settings }: Gateway,
  caller: Caller | undefined,
  work: (reading: Reading) => Promise<Result>,
): Promise<Result | undefined> {
  if (!existsSync(indexFile(home))) return undefined;
  const reader = new (await import("../indexer/reader.ts")).IndexReader(home, settings);
  try {
    return await reader.read(caller, work);
  } finally {
    await reader.close();
  }
}

/** These tools of a server, each with the place of its handler where the index knows one. */
export async function withHandlers<Tool extends { operation: string }>(
  gateway: Gateway,
  caller: Caller | undefined,
  server: string,
  tools: readonly Tool[],
): Promise<(Tool & HandlerPlaces)[]> {
  const state = gateway.registry.find(server)?.state;
  const operations = state?.tools.map(({ operation }) => operation) ?? [];
  const handlers =
    state && (await withIndex(gateway, caller, (reading) => findHandlers(reading, sourceInForce(state), operations)));
  return tools.map((tool) => {
    const [handler, ...others] = handlers?.get(tool.operation)?.map(({ at }) => at) ?? [];
    return { ...tool, ...(handler && { handler }), ...(others.length > 0 && { other_handlers: others.slice(0, 5) }) };
  });
}

/** What `get_tool_schema` and `mcp schema` answer. */
export async function schemaWithHandler(
  gateway: Gateway,
  viewer: Viewer,
  server: string,
  tool: string,
): Promise<ToolSchema & HandlerPlaces> {
  const schema = gateway.directory.schema(viewer, server, tool);
  return (await withHandlers(gateway, viewer.caller, server, [schema]))[0] ?? schema;
}
