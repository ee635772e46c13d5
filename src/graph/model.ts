import type { FileRole } from "../base/file-roles.ts";
import type { Definition, DefinitionKind, EdgeKind } from "../languages/facts.ts";
import type { Thing } from "../wiring/findings.ts";

export interface Repo {
  id: number;
  name: string;
  /** Its folder on disk. */
  root: string;
  /** A wiki's folder is read like a repository, so that its pages are searched. It is never listed as one. */
  kind: "repository" | "wiki";
  /** The abbreviated commit; null without git, or before the first commit. */
  head: string | null;
  /** 1 when its working tree differs from that commit. */
  dirty: number;
  /** The last update that changed one of its files or their edges. */
  generation: number;
}

/** The values of `sources` in rag_search. */
export type FileSource = "code" | "docs" | "wiki" | "decisions";
export type { FileRole };

export interface IndexedFile {
  id: number;
  repoId: number;
  /** "<repository>/<path in it>" */
  path: string;
  hash: string;
  lines: number;
  /** Null for text that no language reads. */
  language: string | null;
  source: FileSource;
  role: FileRole;
  /** 1 when masking changes the content of that hash. */
  masked: number;
  /** 1 when it differs from the repository's commit. */
  dirty: number;
  doc: string | null;
  /** The last update that changed it or the edges that start in it. */
  generation: number;
}

/** A definition, or a whole file, in the graph: its file's id in the high bits and its key in the low 32. */
export type NodeId = number;

export const KEYS_PER_FILE = 2 ** 32;

/** The id of a file that the index does not have: the last that a node's id has room for. */
export const ABSENT_FILE = 2 ** 21 - 1;

export function nodeId(fileId: number, key = 0): NodeId {
  return fileId * KEYS_PER_FILE + key;
}

export function fileIdOf(id: NodeId): number {
  return Math.floor(id / KEYS_PER_FILE);
}

/** SQL: whether a node's id belongs to the file of that id. */
export function inFile(node: string, file: string): string {
  return `${node} >= ${file} << 32 AND ${node} < (${file} + 1) << 32`;
}

export function isFileNode(id: NodeId): boolean {
  return id % KEYS_PER_FILE === 0;
}

/** A node. That of a file has the kind "file", and its path as the qualified name. */
export interface GraphNode extends Omit<Definition, "key" | "parent" | "kind"> {
  id: NodeId;
  parent: NodeId;
  kind: DefinitionKind | Thing | "file";
  file: IndexedFile;
  /** How a framework calls it, such as "@Scheduled". */
  entry?: string;
  /** Of a thing: what all its copies share (`thingKey`). */
  thingKey?: string;
}

/** The parent of a thing: a variable, table, topic or the like, which is known by its name and lies in no one file. */
export const NO_PARENT = 0;

export function isThing({ parent }: GraphNode): boolean {
  return parent === NO_PARENT;
}

/** The node that a definition would have in that file. */
export function standIn(file: IndexedFile, definition: Definition): GraphNode {
  return { ...definition, id: nodeId(file.id, definition.key), parent: nodeId(file.id, definition.parent), file };
}

/** The key that a node's definition has in its file's facts. */
export function keyOf({ id }: GraphNode): number {
  return id % KEYS_PER_FILE;
}

export interface Edge {
  source: NodeId;
  target: NodeId;
  kind: EdgeKind;
  /** In the source's file. */
  line: number;
  possible: boolean;
}

export function placeOf(path: string, first: number, last = first): string {
  return last > first ? `${path}:${first}-${last}` : `${path}:${first}`;
}

export function repoNameOf(path: string): string {
  const end = path.indexOf("/");
  return end < 0 ? path : path.slice(0, end);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** The bounds, both excluded, of the paths below a folder: "0" follows "/". */
export function pathRange(folder: string): [string, string] {
  return [`${folder}/`, `${folder}0`];
}

export function isUnder(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** An order that is the same on every machine, which `localeCompare` is not. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
