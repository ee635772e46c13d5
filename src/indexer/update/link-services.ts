// Keeps the operations and edges that no single file settles.
//
// The join sees findings without their places: each has its number in its file in place of a line. So an edit that only
// moves code needs no join, and rewrites that file's rows from the stored result. A changed request joins its own
// repository's requests again, and a changed route or address those that it concerns (`wiring/join/reach.ts`). Only rows that
// differ are written.
import { groupBy } from "../../base/collections.ts";
import { type Database, IN_LIST } from "../../base/sqlite.ts";
import type { Catalog } from "../../graph/catalog.ts";
import { connectionOf } from "../../graph/connection.ts";
import { nodeId, repoNameOf } from "../../graph/model.ts";
import { ASKS, type Finding } from "../../wiring/findings.ts";
import { type Joined, joinFindings } from "../../wiring/join/join.ts";
import { CONCERNS_ALL, repositoriesConcerned } from "../../wiring/join/reach.ts";
import type { Placed } from "../../wiring/join/routes.ts";

const NONE = "[]";
const NOTHING_JOINED = JSON.stringify({ operations: [], edges: [], ties: [] });

/** A row of `service_files`. The last four are JSON. */
interface ServiceFile {
  path: string;
  role: string;
  serves: string;
  asks: string;
  places: string;
  joined: string;
}

type Place = [from: number, line: number];
/** The share of the join whose rows lie in one file. */
type Share = Pick<Joined, "operations" | "edges" | "ties">;

export interface LinkedFindings {
  role: string;
  findings: Finding[];
}

/** `found` has the findings of those `touched` files that have any. Returns the other paths whose part of the graph changed. */
export function linkServices(
  db: Database,
  touched: readonly string[],
  found: ReadonlyMap<string, LinkedFindings>,
  generation: number,
): string[] {
  const stored = db.all<ServiceFile>(`SELECT * FROM service_files WHERE path ${IN_LIST}`, JSON.stringify(touched));
  const before = new Map(stored.map((file) => [file.path, file]));
  const stale = new Map<string, string>();
  const asking = new Set<string>();
  const serving = new Set<string>();
  let concernsAll = false;
  for (const path of new Set([...before.keys(), ...found.keys()])) {
    const old = before.get(path) ?? serviceFile(path);
    const now = serviceFile(path, found.get(path));
    if (old.serves !== now.serves) serving.add(repoNameOf(path));
    concernsAll ||= concernsEveryone(old, now);
    if (old.asks !== now.asks || (old.role !== now.role && now.asks !== NONE)) asking.add(repoNameOf(path));
    db.run(
      "REPLACE INTO service_files VALUES (?, ?, ?, ?, ?, ?)",
      path,
      now.role,
      now.serves,
      now.asks,
      now.places,
      old.joined,
    );
    stale.set(path, old.joined);
  }
  const changed =
    concernsAll || serving.size + asking.size > 0 ? join(db, concernsAll ? undefined : { serving, asking }) : [];
  for (const [path, joined] of [...stale, ...changed]) writeRows(db, path, JSON.parse(joined));
  if (stale.size > 0)
    db.run("DELETE FROM service_files WHERE serves = ?1 AND asks = ?1 AND joined = ?2", NONE, NOTHING_JOINED);
  const paths = changed.map(([path]) => path);
  db.run(`UPDATE files SET generation = ? WHERE path ${IN_LIST}`, generation, JSON.stringify(paths));
  return paths;
}

/** All findings, at their places. */
export function storedFindings(db: Database): Placed[] {
  return db.all<ServiceFile>("SELECT * FROM service_files ORDER BY path").flatMap((file) => {
    const places: Record<"serves" | "asks", Place[]> = JSON.parse(file.places);
    return (["serves", "asks"] as const).flatMap((list) =>
      (JSON.parse(file[list]) as Finding[]).map((one, number) => {
        const [from = 0, line = 0] = places[list][number] ?? [];
        return { ...one, from, line, file: file.path, role: file.role };
      }),
    );
  });
}

/** What a file says of the addresses that services have of each other. */
export function tiesIn(catalog: Catalog, path: string): Joined["ties"] {
  const row = connectionOf(catalog).get<ServiceFile>("SELECT joined FROM service_files WHERE path = ?", path);
  return (JSON.parse(row?.joined ?? NOTHING_JOINED) as Share).ties;
}

function serviceFile(path: string, { role, findings }: LinkedFindings = { role: "", findings: [] }): ServiceFile {
  const serves = findings.filter(({ kind }) => !ASKS.has(kind));
  const asks = findings.filter(({ kind }) => ASKS.has(kind));
  const numbered = (list: Finding[]) => JSON.stringify(list.map((one, line) => ({ ...one, from: undefined, line })));
  const placesOf = (list: Finding[]) =>
    list.map((one): Place => ["from" in one ? one.from : 0, "line" in one ? one.line : 0]);
  const places = JSON.stringify({ serves: placesOf(serves), asks: placesOf(asks) });
  return { path, role, serves: numbered(serves), asks: numbered(asks), places, joined: NOTHING_JOINED };
}

/** A file that starts or ceases to serve may be its repository's only one, and make that a service which others name. */
function concernsEveryone(old: ServiceFile, now: ServiceFile): boolean {
  if (old.serves === NONE && now.serves === NONE) return false;
  if (old.role !== now.role || old.serves === NONE || now.serves === NONE) return true;
  const shared = ({ serves }: ServiceFile) =>
    JSON.stringify(
      (JSON.parse(serves) as Finding[]).flatMap((one) => (CONCERNS_ALL.has(one.kind) ? { ...one, line: 0 } : [])),
    );
  return old.serves !== now.serves && shared(old) !== shared(now);
}

/** Stores each file's new share, of all repositories or of those concerned. Returns the paths whose share changed, with the old one. */
function join(db: Database, edited?: Record<"serving" | "asking", Set<string>>): [path: string, joined: string][] {
  const files = db.all<Omit<ServiceFile, "places">>(
    "SELECT path, role, serves, asks, joined FROM service_files ORDER BY path",
  );
  const placed = (list: string, { path, role }: Pick<ServiceFile, "path" | "role">) =>
    (JSON.parse(list) as Finding[]).map((one): Placed => ({ ...one, file: path, role }));
  const served = files.map((file) => placed(file.serves, file));
  let repositories = edited?.serving;
  if (repositories && repositories.size > 0) {
    const before = files.flatMap(({ joined }) =>
      joined.startsWith('{"operations":[]') ? [] : (JSON.parse(joined) as Share).operations,
    );
    repositories = repositoriesConcerned({ edited: repositories, before, served: served.flat(), asks: files });
  }
  const isWanted = (path: string) =>
    !repositories || repositories.has(repoNameOf(path)) || edited?.asking.has(repoNameOf(path));
  const findings = files.flatMap((file, at) => [
    ...(served[at] ?? []),
    ...(isWanted(file.path) ? placed(file.asks, file) : []),
  ]);
  const joined = joinFindings(findings);
  if (!repositories) {
    db.run("DELETE FROM deployables");
    db.insertRows(
      "INSERT INTO deployables",
      joined.services.map(({ folder, copies }) => [folder, JSON.stringify(copies)]),
    );
  }
  const operations = groupBy(joined.operations, ({ file }) => file);
  const edges = groupBy(joined.edges, ({ source }) => source.path);
  const ties = groupBy(joined.ties, ({ file }) => file);
  const old = new Map(files.map(({ path, joined }) => [path, joined]));
  // A handler's file gets a row too, since its edge has to follow when the handler moves.
  return [...new Set([...old.keys(), ...edges.keys()])].filter(isWanted).flatMap((path): [string, string][] => {
    const share: Share = {
      operations: operations.get(path) ?? [],
      edges: edges.get(path) ?? [],
      ties: ties.get(path) ?? [],
    };
    const [json, before = NOTHING_JOINED] = [JSON.stringify(share), old.get(path)];
    if (json === before) return [];
    db.run(
      "INSERT INTO service_files VALUES (?1, '', ?2, ?2, '{}', ?3) ON CONFLICT DO UPDATE SET joined = ?3",
      ...[path, NONE, json],
    );
    return [[path, before]];
  });
}

/** Replaces the rows that `old` gave a file by those of its stored share. */
function writeRows(db: Database, path: string, old: Share): void {
  const idOf = (file: string, key = 0) => {
    const [id] = db.column<number>("SELECT id FROM files WHERE path = ?", file);
    return id === undefined ? undefined : nodeId(id, key);
  };
  db.run("DELETE FROM service_ties WHERE path = ?", path);
  const own = idOf(path);
  const row = db.get<ServiceFile>("SELECT places, joined FROM service_files WHERE path = ?", path);
  if (own === undefined || !row) return;
  const { operations, edges, ties }: Share = JSON.parse(row.joined);
  const places: Record<"serves" | "asks", Place[]> = JSON.parse(row.places);
  const spanOf = (key: number) =>
    db.get<{ line: number; first: number; last: number }>(
      "SELECT line, first_line AS first, last_line AS last FROM symbols WHERE id = ?",
      own + key,
    );

  for (const { key } of old.operations) db.run("DELETE FROM symbols WHERE id = ? AND kind = 'operation'", own + key);
  db.run(
    "DELETE FROM edges WHERE source >= ?1 AND source < ?1 + ?2 AND kind IN ('handles', 'invokes')",
    own,
    nodeId(1),
  );
  const symbols = operations.map(({ key, name, line: number, handler }) => {
    const [, line = 1] = places.serves[number] ?? [];
    const span = handler?.path === path ? spanOf(handler.key) : undefined;
    const { first, last } = span && span.first <= line && line <= span.last ? span : { first: line, last: line };
    return [own + key, own, name, name, "operation", line, first, last, name, null, 1];
  });
  // Of an edge that is found twice on a line, the certain one stays.
  const rows = edges
    .toSorted((a, b) => Number(a.possible) - Number(b.possible))
    .flatMap(({ kind, source, target, line: number, possible }) => {
      const [from, line] = number === undefined ? [source.key, spanOf(source.key)?.line] : (places.asks[number] ?? [0]);
      const to = idOf(target.file, target.key);
      return line && to ? [[own + from, to, kind, line, Number(possible)]] : [];
    });
  db.insertRows("INSERT OR IGNORE INTO symbols", symbols);
  db.insertRows("INSERT OR IGNORE INTO edges", rows);
  db.insertRows(
    "INSERT OR IGNORE INTO service_ties",
    ties.map(({ from, to }) => [path, from, to]),
  );
}
