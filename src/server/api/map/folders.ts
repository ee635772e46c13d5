// The upper levels of the map: all repositories, and the folders and files in one folder.

import type { MapNode } from "../../../api/map.ts";
import { groupBy } from "../../../base/collections.ts";
import { counted } from "../../../base/words.ts";
import { declaredLinks } from "../../../graph/declared-links.ts";
import { type Dependency, fileDependencies, type Message, serviceCalls } from "../../../graph/dependencies.ts";
import { folderOf, type IndexedFile, isUnder, repoNameOf } from "../../../graph/model.ts";
import type { Reading } from "../../../graph/reading.ts";
import { storedLinks } from "../../../wiki/facts/outline.ts";
import { Drawing, outsideNode } from "./drawing.ts";

type PathLink = [user: string, used: string, weight: number];

const pathsOf = ([user, used]: Dependency | Message): PathLink => [user.path, used.path, 1];

function describe({ catalog }: Reading, node: MapNode, files: number): MapNode {
  const { length: operations } = serviceCalls(catalog).handlers.filter((own) =>
    own.some(({ path }) => isUnder(node.path, path)),
  );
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
  nodeOf: (path: string) => MapNode | undefined,
  drawing: Drawing,
) {
  const declared = declaredLinks(reading).map(
    ({ source, target }): PathLink => [source.file.path, target.file.path, 1],
  );
  for (const [group, remote] of [
    [links, false],
    [declared, false],
    [serviceCalls(reading.catalog).calls.map(pathsOf), true],
  ] as const) {
    for (const [user, used, weight] of group) {
      const from = nodeOf(user);
      const to = nodeOf(used);
      if (from && to) drawing.link(from, to, weight, remote);
    }
  }
  return drawing;
}

export function drawRepositories(reading: Reading): Drawing {
  const { catalog } = reading;
  const drawing = new Drawing();
  const nodes = new Map(
    catalog.repos.map(({ name }) => {
      const node = { id: name, label: name, kind: "repository", detail: "", path: name };
      return [name, drawing.add(describe(reading, node, catalog.countUnder(name)))];
    }),
  );
  return withLinks(reading, storedLinks(reading), (path) => nodes.get(repoNameOf(path)), drawing);
}

/** The project's own code, where the folder has any: tests would tie everything to everything. */
function codeIn({ catalog }: Reading, folder: string): IndexedFile[] {
  const manifests = new Set(catalog.manifests().map(({ id }) => id));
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
  const drawing = new Drawing();
  const holders = new Map<string, MapNode>();
  for (const [name, held] of groupBy(files, ({ path }) => path.slice(shown.length + 1).split("/", 1)[0])) {
    const file = held.find(({ path }) => path === `${shown}/${name}`);
    const path = file?.path ?? commonFolder(held);
    const look = file ? { kind: "file", detail: counted(file.lines, "line") } : { kind: "folder", detail: "" };
    const label = path.slice(shown.length + 1).replace(/\/src(\/.*)?$/, "");
    const node = drawing.add(describe(reading, { id: path, label, path, ...look }, held.length));
    for (const one of held) holders.set(one.path, node);
  }
  const nodeOf = (path: string) => (isUnder(shown, path) ? holders.get(path) : outsideNode(shown, path));
  const entering = fileDependencies(reading.catalog, files, "in").filter(
    ([user]) => user.role === "own" && !holders.has(user.path),
  );
  const links = [...fileDependencies(reading.catalog, files, "out"), ...entering].map(pathsOf);
  return { drawing: withLinks(reading, links, nodeOf, drawing), shown };
}
