// The upper levels of the map: all repositories, and the folders and files in one folder.

import type { MapNode } from "../../../api/map.ts";
import { declaredLinks } from "../../../graph/declared-links.ts";
import { folderOf, type IndexedFile, isUnder, repoNameOf } from "../../../graph/model.ts";
import type { Reading } from "../../../graph/reading.ts";
import { groupOperations } from "../../../graph/targets/operations.ts";
import { grouped, tuplesOf } from "../../../wiki/rows.ts";
import { counted, Drawing, outsideNode } from "./drawing.ts";

type PathLink = [user: string, used: string, weight: number];
type End = [operation: number, path: string];

/** The files that handle operations, and the links to them from the files that call those operations. */
function servicesOf({ catalog }: Reading): { handled: End[]; calls: PathLink[] } {
  const operations = catalog.symbolsWhere("kind = 'operation'");
  // Copies of an operation count as one, and namesakes in different repositories do not.
  const groups = new Map(groupOperations(operations).flatMap((group, index) => group.map(({ id }) => [id, index])));
  const ends = (kind: string) =>
    tuplesOf<[number, string]>(
      catalog.db,
      "target, path",
      `symbols INDEXED BY operations CROSS JOIN edges ON target = symbols.id CROSS JOIN files ON files.id = edges.source >> 32
       WHERE symbols.kind = 'operation' AND edges.kind = ? AND NOT possible AND role = 'own'`,
      kind,
    ).flatMap(([id, path]): End[] => {
      const operation = groups.get(id);
      return operation !== undefined && catalog.isVisible(path) ? [[operation, path]] : [];
    });
  const handled = ends("handles");
  const handlers = grouped(handled, ([operation]) => operation);
  const calls = ends("invokes").flatMap(([operation, client]) =>
    (handlers.get(operation) ?? []).map(([, handler]): PathLink => [client, handler, 1]),
  );
  return { handled, calls };
}

function describe(node: MapNode, files: number, handled: readonly End[]): MapNode {
  const operations = new Set(handled.filter(([, path]) => isUnder(node.path, path)).map(([operation]) => operation))
    .size;
  const size = node.kind === "file" ? node.detail : counted(files, "file");
  if (operations === 0) return { ...node, detail: size };
  return {
    ...node,
    kind: node.kind === "folder" ? "service" : node.kind,
    detail: `${size} · ${counted(operations, "operation")}`,
  };
}

function withLinks(
  reading: Reading,
  links: PathLink[],
  calls: PathLink[],
  nodeOf: (path: string) => MapNode | undefined,
  drawing: Drawing,
) {
  const declared = declaredLinks(reading).map(
    ({ source, target }): PathLink => [source.file.path, target.file.path, 1],
  );
  for (const [group, remote] of [
    [links, false],
    [declared, false],
    [calls, true],
  ] as const) {
    for (const [user, used, weight] of group) {
      const [from, to] = [nodeOf(user), nodeOf(used)];
      if (from && to) drawing.link(from, to, weight, remote);
    }
  }
  return drawing;
}

export function drawRepositories(reading: Reading): Drawing {
  const { catalog } = reading;
  const { handled, calls } = servicesOf(reading);
  const sizes = new Map(
    tuplesOf<[number, number]>(
      catalog.db,
      "repo_id, files",
      "(SELECT repo_id, count(*) AS files FROM files GROUP BY repo_id)",
    ),
  );
  const drawing = new Drawing();
  const nodes = new Map(
    catalog.repos.map(({ id, name }) => {
      const node = { id: name, label: name, kind: "repository", detail: "", path: name };
      return [name, drawing.add(describe(node, sizes.get(id) ?? 0, handled))];
    }),
  );
  const links = tuplesOf<PathLink>(catalog.db, "source, target, files", "folder_links");
  return withLinks(reading, links, calls, (path) => nodes.get(repoNameOf(path)), drawing);
}

/** The project's own code, where the folder has any: tests would tie everything to everything. */
function codeIn({ catalog }: Reading, folder: string): IndexedFile[] {
  const manifests = new Set(catalog.db.column<number>("SELECT file_id FROM packages"));
  const code = catalog
    .filesUnder(folder)
    .filter(({ id, language, source }) => language && source === "code" && !manifests.has(id));
  return code.some(({ role }) => role === "own") ? code.filter(({ role }) => role === "own") : code;
}

function commonFolder(files: readonly IndexedFile[]): string {
  let folder = folderOf(files[0]?.path ?? "");
  for (const { path } of files) while (folder !== "" && !isUnder(folder, path)) folder = folderOf(folder);
  return folder;
}

/** A folder that only leads to one other is passed over, so `shown` may lie deeper than the one asked for. */
export function drawFolder(reading: Reading, folder: string): { drawing: Drawing; shown: string } {
  const files = codeIn(reading, folder);
  const shown = commonFolder(files) || folder;
  const { handled, calls } = servicesOf(reading);
  const drawing = new Drawing();
  const holders = new Map<string, MapNode>();
  for (const [name, held] of grouped(files, ({ path }) => path.slice(shown.length + 1).split("/", 1)[0])) {
    const file = held.find(({ path }) => path === `${shown}/${name}`);
    const path = file?.path ?? commonFolder(held);
    const look = file ? { kind: "file", detail: counted(file.lines, "line") } : { kind: "folder", detail: "" };
    const label = path.slice(shown.length + 1).replace(/\/src(\/.*)?$/, "");
    const node = drawing.add(describe({ id: path, label, path, ...look }, held.length, handled));
    for (const one of held) holders.set(one.path, node);
  }
  const nodeOf = (path: string) => (isUnder(shown, path) ? holders.get(path) : outsideNode(shown, path));
  return { drawing: withLinks(reading, fileLinks(reading, files), calls, nodeOf, drawing), shown };
}

/** Each pair of files with a resolved edge between them, of which one is among these. */
function fileLinks({ catalog }: Reading, files: readonly IndexedFile[]): PathLink[] {
  const touching = (end: string) =>
    `SELECT DISTINCT source >> 32 AS user, target >> 32 AS used FROM (SELECT value FROM json_each(?1)) AS file
     CROSS JOIN edges ON ${end} >= file.value << 32 AND ${end} < (file.value + 1) << 32
     WHERE NOT possible AND kind NOT IN ('overrides', 'handles', 'invokes')`;
  const inside = new Set(files.map(({ id }) => id));
  const from = `(${touching("source")} UNION ${touching("target")})`;
  const pairs = tuplesOf<[number, number]>(catalog.db, "user, used", from, JSON.stringify([...inside]));
  const paths = new Map(
    catalog
      .filesById(pairs.flat())
      .flatMap(({ id, path, role }) => (inside.has(id) || role === "own" ? [[id, path] as const] : [])),
  );
  return pairs.flatMap(([user, used]): PathLink[] => {
    const [from, to] = [paths.get(user), paths.get(used)];
    return from && to ? [[from, to, 1]] : [];
  });
}
