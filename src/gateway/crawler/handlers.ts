// The link from a tool to the code that handles its operation.
import { existsSync } from "node:fs";
import type { Caller } from "../../base/caller.ts";
import { isInside } from "../../base/files.ts";
import { compareText, type GraphNode, placeOf, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { indexFile } from "../../indexer/index-file.ts";
import type { ToolSchema } from "../directory.ts";
import type { Gateway } from "../gateway.ts";
import type { Viewer } from "../guard/call.ts";
import type { Source } from "../upstreams/source.ts";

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

/** The graph names an HTTP operation with its repository, and each description names its parameters as it likes. */
export function comparable(operation: string): string {
  return operation
    .replace(/^[^\s#]*#/, "")
    .replace(/\{[^}]*\}/g, "{}")
    .replace(/(?<=\S)\/$/, "");
}

/** The handlers of each of a server's operations, the project's own code before tests and examples. */
export async function findHandlers(
  { catalog, graph }: Reading,
  { kind, definition }: Pick<Source, "kind" | "definition">,
  operations: readonly string[],
): Promise<Map<string, Handler[]>> {
  const handlers = new Map<string, Handler[]>();
  if (kind === "mcp") return handlers;
  const wanted = new Map(operations.map((operation) => [comparable(operation), operation]));
  const nodes = new Map(
    (kind === "openapi"
      ? catalog.symbolsWhere("kind = 'operation' AND qualified_name LIKE '% /%'")
      : catalog.symbolsWhere(
          "kind = 'operation' AND qualified_name IN (SELECT value FROM json_each(?))",
          JSON.stringify(operations),
        )
    ).flatMap((node) => {
      const operation = wanted.get(comparable(node.qualifiedName));
      return operation ? [[node.id, operation] as const] : [];
    }),
  );
  const edges = (await graph.edges([...nodes.keys()], "in", ["handles"], MOST_EDGES)).filter(
    ({ possible }) => !possible,
  );
  const sources = catalog.nodes(edges.map(({ source }) => source));
  const found = edges.flatMap(({ source, target, line }) => {
    const [node, operation] = [sources.get(source), nodes.get(target)];
    return node && operation
      ? { operation, node, at: placeOf(node.file.path, line), repository: repoNameOf(node.file.path) }
      : [];
  });

  // Any service may have a `GET /health`: a route counts where the description lives, or where most of its routes do.
  const handled = new Map<string, Set<string>>();
  for (const { repository, operation } of found)
    handled.set(repository, (handled.get(repository) ?? new Set()).add(operation));
  const home = catalog.repos.find(({ root }) => definition && isInside(root, definition))?.name;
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

/** Runs `work` on what the caller may see of the index. Undefined in a home that has none. */
export async function withIndex<Result>(
  { home, settings }: Gateway,
  caller: Caller | undefined,
  work: (reading: Reading) => Promise<Result>,
): Promise<Result | undefined> {
  if (!existsSync(indexFile(home))) return undefined;
  const reader = new (await import("../../indexer/reader.ts")).IndexReader(home, settings);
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
    state && (await withIndex(gateway, caller, (reading) => findHandlers(reading, state.source, operations)));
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
