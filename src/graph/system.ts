// Who calls whom, who hears whom, and what each stores: between the services of a repository, or between repositories.
import { OF_THE_PAST } from "../base/file-roles.ts";
import type { EdgeKind } from "../languages/facts.ts";
import { IN_PROCESS } from "../wiring/findings.ts";
import type { Catalog } from "./catalog.ts";
import { connectionOf } from "./connection.ts";
import { fileDependencies, serviceCalls } from "./dependencies.ts";
import { compareText, type GraphNode, type IndexedFile, isUnder, type NodeId, repoNameOf } from "./model.ts";
import { deployablesOf, isDeployed, serviceOf, servicesCopying } from "./services.ts";
import { copiesOfThing, isTentative } from "./thing-copies.ts";
import { patternsHearing } from "./topic-patterns.ts";

export interface ServiceLinks {
  id: string;
  calls: string[];
  notifies: string[];
  stores: string[];
}

/** Empty where there is only one. */
export function systemOf(catalog: Catalog, repo?: string): ServiceLinks[] {
  const parts = repo
    ? [
        ...(isDeployed(catalog, repo) ? [repo] : []),
        ...[...deployablesOf(catalog)].filter((folder) => isUnder(repo, folder)),
      ]
    : catalog.repos.map(({ name }) => name);
  if (parts.length < 2) return [];
  const partOf = ({ path }: IndexedFile) =>
    repo && repoNameOf(path) === repo ? serviceOf(catalog, path) : repoNameOf(path);
  /** Code that lies in no service runs in those that use it, or else in those that it is copied into. */
  const runnersOf = (file: IndexedFile): string[] => {
    if (partOf(file) !== repo) return [partOf(file)];
    const users = fileDependencies(catalog, [file], "in").filter(([{ role }]) => role === "own");
    const using = users.map(([user]) => partOf(user)).filter((part) => part !== repo);
    return [using, servicesCopying(catalog, file.path)].find((found) => found.length > 0) ?? [repo];
  };
  const lists = new Map(
    parts.map((id) => [id, { calls: new Set<string>(), notifies: new Set<string>(), stores: new Set<string>() }]),
  );
  const add = (list: "calls" | "notifies" | "stores", file: IndexedFile, name: string) => {
    // A library that serves or listens is no service.
    if (name === repo && !lists.has(name)) return;
    for (const part of runnersOf(file)) if (part !== name) lists.get(part)?.[list].add(name);
  };

  for (const [client, server] of serviceCalls(catalog).calls) add("calls", client, partOf(server));
  for (const table of thingsWith(catalog, "table", ["writes", "declares"])) {
    const copies = copiesOfThing(catalog, table);
    // What only migrations name is gone, or was a step on the way.
    const isInUse = copies.some(({ file }) => !OF_THE_PAST.test(file.path));
    const [standing = table] = copies;
    if (isInUse && !isTentative(standing)) add("stores", table.file, standing.qualifiedName.replace(/^table:/, ""));
  }
  const isShared = ({ signature }: GraphNode) => signature !== IN_PROCESS;
  const subscribers = new Set(
    thingsWith(catalog, "topic", ["subscribes"])
      .filter(isShared)
      .map(({ id }) => id),
  );
  for (const topic of thingsWith(catalog, "topic", ["publishes"]).filter(isShared)) {
    for (const { id, file } of [...copiesOfThing(catalog, topic), ...patternsHearing(catalog, [topic])])
      if (subscribers.has(id)) for (const part of runnersOf(file)) add("notifies", topic.file, part);
  }

  const sorted = (names: Set<string>) => [...names].sort(compareText);
  const all = [...lists].map(([id, { calls, notifies, stores }]) => ({
    id,
    calls: sorted(calls),
    notifies: sorted(notifies),
    stores: sorted(stores),
  }));
  const isLinked = ({ id, calls, notifies }: ServiceLinks) =>
    calls.length + notifies.length > 0 || all.some((other) => other.calls.includes(id) || other.notifies.includes(id));
  const hasCode = (folder: string) =>
    catalog.filesUnder(folder).some(({ language, role }) => language && role === "own");
  const services = all.filter((part) => isLinked(part) || (repo && part.id !== repo && hasCode(part.id)));
  return services.length > 1 ? services : [];
}

/** The nodes of one kind of thing that the project's own files certainly have such an edge to. */
function thingsWith(catalog: Catalog, thing: string, kinds: EdgeKind[]): GraphNode[] {
  const ids = connectionOf(catalog).values<NodeId>(
    "id",
    `symbols WHERE name >= ?1 COLLATE NOCASE AND name < ?1 || char(65535) COLLATE NOCASE AND NOT parent AND EXISTS
       (SELECT 1 FROM edges WHERE target = symbols.id AND NOT possible AND edges.kind IN (SELECT value FROM json_each(?2)))`,
    `${thing}:`,
    JSON.stringify(kinds),
  );
  return [...catalog.nodes(ids).values()].filter(({ file }) => file.role === "own");
}
