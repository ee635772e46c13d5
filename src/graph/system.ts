// Who calls whom, who hears whom, and what each stores: between the services of a repository, or between repositories.
import { groupBy } from "../base/collections.ts";
import { OF_THE_PAST } from "../base/file-roles.ts";
import type { EdgeKind } from "../languages/facts.ts";
import { folderOf, foldersAbove } from "../languages/linking/project.ts";
import type { Catalog } from "./catalog.ts";
import { connectionOf } from "./connection.ts";
import { deliveries, isOnBroker, type TopicUse } from "./deliveries.ts";
import { edgesFrom, fileDependencies, type Message, serviceCalls } from "./dependencies.ts";
import { compareText, type GraphNode, type IndexedFile, isUnder, type NodeId, repoNameOf } from "./model.ts";
import { perCatalog } from "./per-catalog.ts";
import { addressesIn, deployablesOf, isDeployed, serviceOf, servicesCopying } from "./services.ts";
import { copiesOfThing, isTentative } from "./thing-copies.ts";

export interface ServiceLinks {
  id: string;
  calls: string[];
  notifies: string[];
  stores: string[];
}

const MAX_IMPORT_STEPS = 6;
const runnersOfShared = perCatalog(() => new Map<number, string[]>());
const manifestsOf = perCatalog((catalog) => new Map(catalog.manifests().map((file) => [folderOf(file.path), file])));

/** The services of a repository, or without one the repositories. */
export function partsOf(catalog: Catalog, repo?: string): string[] {
  if (!repo) return catalog.repos.map(({ name }) => name);
  const inner = [...deployablesOf(catalog)].filter((folder) => isUnder(repo, folder));
  return isDeployed(catalog, repo) ? [repo, ...inner] : inner;
}

export function partHolding(catalog: Catalog, repo: string | undefined, { path }: IndexedFile): string {
  return repo && repoNameOf(path) === repo ? serviceOf(catalog, path) : repoNameOf(path);
}

/** Code that lies in no service runs in the nearest that use it, or else in those that it is copied into. */
export function partsRunning(catalog: Catalog, repo: string | undefined, file: IndexedFile): string[] {
  const holder = partHolding(catalog, repo, file);
  if (holder !== repo) return [holder];
  const known = runnersOfShared(catalog);
  const parts = known.get(file.id) ?? partsSharing(catalog, repo, file);
  known.set(file.id, parts);
  return parts;
}

function partsSharing(catalog: Catalog, repo: string, file: IndexedFile): string[] {
  const using = nearestUsing(catalog, repo, file, (one) => [one]);
  if (using) return using;
  // Go builds a package whole. Where only one service imports it, all its files are that one's.
  const packageOf = (one: IndexedFile) =>
    catalog.filesUnder(folderOf(one.path)).filter(({ path }) => folderOf(path) === folderOf(one.path));
  const importing = file.language === "go" ? nearestUsing(catalog, repo, file, packageOf) : undefined;
  if (importing?.length === 1) return importing;
  // A consumer that its framework finds is used by nothing, but its package is.
  const manifest = foldersAbove(file.path).flatMap(
    (folder) => (folder !== repo && manifestsOf(catalog).get(folder)) || [],
  )[0];
  const requiring = manifest && manifest.id !== file.id ? partsRunning(catalog, repo, manifest) : [];
  if (requiring.some((part) => part !== repo)) return requiring;
  const copying = servicesCopying(catalog, file.path);
  return copying.length > 0 ? copying : [repo];
}

function nearestUsing(
  catalog: Catalog,
  repo: string,
  file: IndexedFile,
  builtWith: (file: IndexedFile) => IndexedFile[],
): string[] | undefined {
  const seen = new Set([file.id]);
  let level = [file];
  // What is used only from afar is the repository's own, if that is deployed.
  for (let steps = isDeployed(catalog, repo) ? 1 : MAX_IMPORT_STEPS; steps > 0 && level.length > 0; steps--) {
    level = fileDependencies(catalog, [...new Set(level.flatMap(builtWith))], "in")
      .map(([user]) => user)
      .filter(({ id, role }) => (role === "own" || role === "generated") && !seen.has(id) && seen.add(id));
    const using = level.map((user) => partHolding(catalog, repo, user)).filter((part) => part !== repo);
    if (using.length > 0) return [...new Set(using)];
  }
  return undefined;
}

/** The services whose code leads to these definitions of a library, also through its interfaces and constants. */
function partsReaching(catalog: Catalog, repo: string | undefined, sources: readonly NodeId[]): string[] {
  const seen = new Set(sources);
  const reaching = new Set<string>();
  let level = sources;
  for (let steps = MAX_IMPORT_STEPS; steps > 0 && level.length > 0; steps--) {
    const users = connectionOf(catalog).column<NodeId>(
      `SELECT source FROM edges WHERE target IN (SELECT value FROM json_each(?1)) AND kind IN ('calls', 'references') AND NOT possible
       UNION SELECT target FROM edges WHERE source IN (SELECT value FROM json_each(?1)) AND +kind = 'overrides'`,
      JSON.stringify(level),
    );
    const next: NodeId[] = [];
    for (const { id, file } of catalog.nodes(users).values()) {
      const part = partHolding(catalog, repo, file);
      if (file.role !== "own" || seen.has(id)) continue;
      seen.add(id);
      if (part === repo) next.push(id);
      else reaching.add(part);
    }
    level = next;
  }
  return [...reaching];
}

/** One file of a library may hold the publishers of all services. Each runs in those that call it. */
function partsUsing(catalog: Catalog, repo: string | undefined, { topic, source }: TopicUse): string[] {
  const reaching = partHolding(catalog, repo, topic.file) === repo ? partsReaching(catalog, repo, [source]) : [];
  return reaching.length > 0 ? reaching : partsRunning(catalog, repo, topic.file);
}

/** The calls over a network, each with the parts that make it. */
export function callsByPart(catalog: Catalog, repo: string | undefined): [message: Message, callers: string[]][] {
  return [...groupBy(serviceCalls(catalog).calls, ([client]) => client.id).values()].flatMap((messages) => {
    const [client] = messages[0] as Message;
    const runners = partsRunning(catalog, repo, client);
    if (runners.length < 2) return messages.map((message) => [message, runners]);
    // One file of a library may hold the clients of all services. To import it is not to call them all.
    const callersOf = definitionsCalling(catalog, client);
    const hasOneCallee = new Set(messages.map(([, server]) => serviceOf(catalog, server.path))).size === 1;
    return messages.map((message): [Message, string[]] => {
      const reaching = partsReaching(catalog, repo, callersOf(message));
      return [message, reaching.length === 0 && hasOneCallee ? runners : reaching];
    });
  });
}

/** Those of a file that invoke a message's operation, or that read the address of its receiver and of no other. */
function definitionsCalling(catalog: Catalog, client: IndexedFile): (message: Message) => NodeId[] {
  const edges = edgesFrom(catalog, [client]).filter(
    ({ kind, possible }) => !possible && /^(invokes|reads)$/.test(kind),
  );
  const targets = catalog.nodes(edges.map(({ target }) => target));
  const addresses = addressesIn(catalog, client.path);
  const reads = edges.flatMap(({ source, target }) => {
    const name = targets.get(target)?.qualifiedName.replace(/^(env|config):/, "");
    return addresses.flatMap(([spelt, service]) => (spelt === name ? { source, service } : []));
  });
  return ([, server, via]) => {
    if (via) return edges.flatMap(({ source, target }) => (targets.get(target)?.qualifiedName === via ? source : []));
    const callee = serviceOf(catalog, server.path);
    const readers = groupBy(reads, ({ source }) => source);
    return [...readers].flatMap(([source, own]) => (own.every(({ service }) => service === callee) ? source : []));
  };
}

export function hasOwnCode(catalog: Catalog, folder: string): boolean {
  return catalog.filesUnder(folder).some(({ language, role }) => language && role === "own");
}

/** Empty where there is only one. */
export function systemOf(catalog: Catalog, repo?: string): ServiceLinks[] {
  const parts = partsOf(catalog, repo);
  if (parts.length < 2) return [];
  const lists = new Map(
    parts.map((id) => [id, { calls: new Set<string>(), notifies: new Set<string>(), stores: new Set<string>() }]),
  );
  const runnersOf = (file: IndexedFile) => partsRunning(catalog, repo, file);
  const add = (list: "calls" | "stores", users: string[], name: string) => {
    // A library that serves is no service.
    if (name === repo && !lists.has(name)) return;
    for (const part of users) if (part !== name) lists.get(part)?.[list].add(name);
  };

  for (const [[, server], callers] of callsByPart(catalog, repo)) {
    const holder = partHolding(catalog, repo, server);
    const [callee = holder, rival] = lists.has(holder) ? [] : runnersOf(server);
    if (!rival) add("calls", callers, callee);
  }
  for (const table of tablesWith(catalog, ["writes", "declares"])) {
    const [standing = table] = copiesOfThing(catalog, table);
    add("stores", runnersOf(table.file), standing.qualifiedName.replace(/^table:/, ""));
  }
  const delivered = deliveries(catalog, (use) => partsUsing(catalog, repo, use));
  const inLibrary = delivered.filter(([, , ends]) =>
    ends.every(({ file }) => partHolding(catalog, repo, file) === repo),
  );
  const ways = new Set(inLibrary.map(([sender, hearer, ends]) => `${sender} ${hearer} ${ends.map(({ id }) => id)}`));
  for (const [sender, hearer, ends] of delivered) {
    // Services that share both ends of a library's topic each give it a name of their own, and this is its default.
    const isDefault = ways.has(`${hearer} ${sender} ${ends.map(({ id }) => id)}`);
    if (sender !== hearer && !isDefault && (hearer !== repo || lists.has(hearer)))
      lists.get(sender)?.notifies.add(hearer);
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
  const services = all.filter((part) => isLinked(part) || (repo && part.id !== repo && hasOwnCode(catalog, part.id)));
  return services.length > 1 ? services : [];
}

/** What only migrations name is gone, or was a step on the way. */
export function tablesWith(catalog: Catalog, kinds: EdgeKind[]): GraphNode[] {
  return thingsWith(catalog, "table", kinds).filter((table) => {
    const copies = copiesOfThing(catalog, table);
    return copies.some(({ file }) => !OF_THE_PAST.test(file.path)) && !isTentative(copies[0] ?? table);
  });
}

const deliveriesBetweenServices = perCatalog((catalog) =>
  deliveries(catalog, (use) => partsUsing(catalog, repoNameOf(use.topic.file.path), use)),
);

/** What stays within a process joins no services. */
export function topicsWith(catalog: Catalog, kinds: EdgeKind[]): GraphNode[] {
  const crossing = new Set(deliveriesBetweenServices(catalog).flatMap(([, , topics]) => topics.map(({ id }) => id)));
  return thingsWith(catalog, "topic", kinds).filter((topic) => isOnBroker(topic) || crossing.has(topic.id));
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
  // sqlc's code holds the queries that a service runs.
  const isRun = ({ role, path }: IndexedFile) => role === "own" || (role === "generated" && path.endsWith(".sql.go"));
  return [...catalog.nodes(ids).values()].filter(({ file }) => isRun(file));
}
