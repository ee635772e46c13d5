// Relations that may be true: what types leave open, and what matches by name alone.

import path from "node:path";
import { IN_LIST } from "../base/sqlite.ts";
import type { Language } from "../languages/language.ts";
import { languageNamed } from "../languages/registry.ts";
import { familyOf } from "../languages/traits.ts";
import { fileNode } from "./catalog.ts";
import { connectionOf } from "./connection.ts";
import { reposUsing } from "./dependencies.ts";
import { type GraphNode, type IndexedFile, type NodeId, nodeId, repoNameOf } from "./model.ts";
import type { Reading } from "./reading.ts";
import { lookUp, MAX_EDGES, type Relation } from "./relations.ts";
import type { Direction } from "./store.ts";

const MAX_BY_NAME = 3000;
const MAX_OVERRIDE_DEPTH = 10;
const BY_NAME = { possible: true, byName: true };
const NOT_CALLED_BY_NAME = new Set(["file", "constructor", "operation"]);

/** For each method, those that it overrides ("out") or that override it ("in"), at any distance. */
export async function overrideLine(
  reading: Reading,
  methods: readonly GraphNode[],
  direction: Direction,
): Promise<Map<NodeId, GraphNode[]>> {
  const relatives = new Map<NodeId, GraphNode[]>();
  let origins = new Map(methods.filter(({ kind }) => kind === "method").map(({ id }) => [id, [id]]));
  for (let depth = 0; origins.size > 0 && depth < MAX_OVERRIDE_DEPTH; depth++) {
    const edges = await reading.graph.edges([...origins.keys()], direction, ["overrides"], MAX_EDGES);
    const next = new Map<NodeId, NodeId[]>();
    for (const { source, target } of await lookUp(reading, edges)) {
      const [near, far] = direction === "out" ? [source, target] : [target, source];
      for (const origin of origins.get(near.id) ?? []) {
        const known = relatives.get(origin) ?? [];
        if (far.id === origin || known.some(({ id }) => id === far.id)) continue;
        relatives.set(origin, [...known, far]);
        next.set(far.id, [...(next.get(far.id) ?? []), origin]);
      }
    }
    origins = next;
  }
  return relatives;
}

/** Calls of the methods that these override: at run time they may land here. */
export async function callsThroughBases(reading: Reading, methods: readonly GraphNode[]): Promise<Relation[]> {
  const bases = await overrideLine(reading, methods, "out");
  if (bases.size === 0) return [];
  const overriders = new Map<NodeId, GraphNode[]>();
  for (const method of methods) {
    for (const { id } of bases.get(method.id) ?? []) overriders.set(id, [...(overriders.get(id) ?? []), method]);
  }
  const calls = await lookUp(reading, await reading.graph.edges([...overriders.keys()], "in", ["calls"], MAX_EDGES));
  return calls.flatMap((call) =>
    (overriders.get(call.target.id) ?? [])
      // An override's call of its base never comes back to it.
      .filter(({ id }) => id !== call.source.id)
      .slice(0, 1)
      .map((target) => ({ ...call, target, possible: true, byDispatch: !call.possible })),
  );
}

/** Unresolved calls of this definition's name, in its repository and in those that use that one. */
export async function callsByName(reading: Reading, targets: readonly GraphNode[]): Promise<Relation[]> {
  const { catalog } = reading;
  const callable = new Map(
    targets.filter(({ kind }) => !NOT_CALLED_BY_NAME.has(kind)).map((node) => [node.name, node]),
  );
  const calls = connectionOf(catalog).all<{ source: NodeId; name: string; line: number; member: number }>(
    `SELECT * FROM unresolved WHERE name ${IN_LIST} LIMIT ${MAX_BY_NAME}`,
    JSON.stringify([...callable.keys()]),
  );
  if (calls.length === MAX_BY_NAME) reading.caveats.note(`Only ${MAX_BY_NAME} matches by name were looked at.`);
  const sources = catalog.nodes(calls.map(({ source }) => source));
  const users = new Map(
    [...new Set(targets.map(({ file }) => repoNameOf(file.path)))].map((repo) => [repo, reposUsing(reading, repo)]),
  );
  const reaches = (from: IndexedFile, to: IndexedFile) => users.get(repoNameOf(to.path))?.has(repoNameOf(from.path));
  return calls.flatMap(({ source: id, name, line, member }): Relation[] => {
    const source = sources.get(id);
    const target = callable.get(name);
    const language = source && languageNamed(source.file.language);
    if (!source || !target || !language || !isOfFamily(target.file, language)) return [];
    if (target.kind === "method" && !member && !language.implicitThis && !language.bareMethodCalls) return [];
    return reaches(source.file, target.file) ? [{ kind: "calls", line, source, target, ...BY_NAME }] : [];
  });
}

function isOfFamily(file: IndexedFile, language: Language): boolean {
  const own = languageNamed(file.language);
  return own !== undefined && familyOf(own) === familyOf(language);
}

/** Lines of scripts, workflows and the like that spell out the path of one of these files. */
export function pathUsesOf({ catalog, caveats }: Reading, files: readonly IndexedFile[]): Relation[] {
  const byName = new Map<string, IndexedFile[]>();
  for (const file of files) {
    const name = path.posix.basename(file.path);
    if (!byName.get(name)?.push(file)) byName.set(name, [file]);
  }
  const writtenPaths = connectionOf(catalog).all<{ file_id: number; line: number; written: string; name: string }>(
    `SELECT * FROM written_paths WHERE name ${IN_LIST} LIMIT ${MAX_BY_NAME}`,
    JSON.stringify([...byName.keys()]),
  );
  if (writtenPaths.length === MAX_BY_NAME) caveats.note(`Only ${MAX_BY_NAME} matches by path were looked at.`);
  const sources = catalog.nodes(writtenPaths.map((row) => nodeId(row.file_id)));
  const own = new Set(files.map(({ id }) => id));
  return writtenPaths.flatMap(({ file_id, line, written, name }): Relation[] => {
    const source = sources.get(nodeId(file_id));
    if (!source || own.has(file_id)) return [];
    const file = byName.get(name)?.find((candidate) => canMean(written, source.file, candidate));
    return file ? [{ kind: "references", line, source, target: fileNode(file), ...BY_NAME }] : [];
  });
}

/** Within a repository a path may start anywhere. From another one it has to name the file's repository. */
function canMean(written: string, from: IndexedFile, file: IndexedFile): boolean {
  if (`/${written}`.endsWith(`/${file.path}`)) return true;
  const inRepo = file.path.slice(repoNameOf(file.path).length);
  return from.repoId === file.repoId && (inRepo.endsWith(`/${written}`) || written.endsWith(inRepo));
}
