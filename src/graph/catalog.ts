import path from "node:path";
import type { Database, SqlValue } from "../base/sqlite.ts";
import { IN_LIST } from "../base/sqlite.ts";
import type { Thing } from "../wiring/findings.ts";
import { shortNameOf } from "../wiring/thing-names.ts";
import { connect } from "./connection.ts";
import {
  fileIdOf,
  type GraphNode,
  type IndexedFile,
  inFile,
  isFileNode,
  NO_PARENT,
  type NodeId,
  nodeId,
  pathRange,
  type Repo,
  repoNameOf,
} from "./model.ts";

// Rows come as JSON, since the driver is slow with each value.
const FILE = `json_object('id', id, 'repoId', repo_id, 'path', path, 'hash', hash, 'lines', lines, 'language', language,
  'source', source, 'role', role, 'masked', masked, 'dirty', dirty, 'doc', doc, 'generation', generation)`;
const FRAMEWORK_CALLS = "FROM framework_calls WHERE symbol = found.id";
const SYMBOL = `id, parent, name, qualified_name, kind, line, first_line, last_line, signature, doc, exported,
  CASE WHEN EXISTS (SELECT 1 ${FRAMEWORK_CALLS}) THEN (SELECT group_concat(DISTINCT how) ${FRAMEWORK_CALLS}) END`;
const STARTING = "name >= ?1 COLLATE NOCASE AND name < ?1 || char(65535) COLLATE NOCASE";

type SymbolRow = [
  id: NodeId,
  parent: NodeId,
  name: string,
  qualifiedName: string,
  kind: GraphNode["kind"],
  line: number,
  firstLine: number,
  lastLine: number,
  signature: string,
  doc: string | null,
  exported: number,
  entry: string | null,
];

/** The repositories, files and symbols of one snapshot of the index. What the caller may not see is absent. */
export class Catalog {
  /** Changes when the index is made anew, so that ids and generations of the old one mean nothing. */
  readonly identity: string;
  /** Grows with every update. With `identity`, the key for whatever is kept in memory between calls. */
  readonly generation: number;
  /** The folders of all repositories, hidden ones too. */
  readonly repoFolders: readonly string[];
  /** Repositories and wikis, by name. */
  readonly roots: readonly Repo[];
  readonly #files = new Map<number, IndexedFile | undefined>();
  readonly #nodes = new Map<NodeId, GraphNode>();

  constructor(
    private readonly db: Database,
    /** The lower-case names of the repositories that are hidden from the caller. */
    readonly hidden: ReadonlySet<string> = new Set(),
  ) {
    connect(this, db);
    const state = db.get<{ identity: string; generation: number }>("SELECT identity, generation FROM state");
    this.identity = state?.identity ?? "";
    this.generation = state?.generation ?? 0;
    const roots = db.all<Repo>(
      "SELECT id, name, root, kind, head, dirty_paths != '[]' AS dirty, generation FROM repos ORDER BY name",
    );
    this.repoFolders = roots.flatMap(({ kind, root }) => (kind === "repository" ? root : []));
    this.roots = roots.filter(({ name }) => !hidden.has(name.toLowerCase()));
  }

  get repos(): Repo[] {
    return this.roots.filter(({ kind }) => kind === "repository");
  }

  /** The repository or wiki that holds a path or module id. */
  repoOf(path: string): Repo | undefined {
    const name = repoNameOf(path);
    return this.roots.find((repo) => repo.name === name);
  }

  /** False for a path or module id in a hidden repository, and for the wiki's pages about one. */
  isVisible(path: string): boolean {
    if (this.hidden.size === 0) return true;
    const [first = "", , module = ""] = path.toLowerCase().split("/", 3);
    return !this.hidden.has(first) && !(this.repoOf(path)?.kind === "wiki" && this.hidden.has(module));
  }

  file(path: string): IndexedFile | undefined {
    return this.filesWhere("path = ?", path)[0];
  }

  fileById(id: number): IndexedFile | undefined {
    return this.#files.has(id) ? this.#files.get(id) : this.filesById([id])[0];
  }

  filesById(ids: Iterable<number>): IndexedFile[] {
    const wanted = [...new Set(ids)];
    const unknown = wanted.filter((id) => !this.#files.has(id));
    for (const id of unknown) this.#files.set(id, undefined);
    if (unknown.length > 0) this.filesWhere(`id ${IN_LIST}`, JSON.stringify(unknown));
    return wanted.flatMap((id) => this.#files.get(id) ?? []);
  }

  /** All files below a repository or folder, by path. */
  filesUnder(folder: string): IndexedFile[] {
    return this.filesWhere("path > ? AND path < ? ORDER BY path", ...pathRange(folder));
  }

  filesAt(paths: Iterable<string>): IndexedFile[] {
    return this.filesWhere(`path ${IN_LIST}`, JSON.stringify([...paths]));
  }

  /** The files whose name, less its extension, is one of these, by path. */
  filesWithStem(stems: Iterable<string>): IndexedFile[] {
    return this.filesWhere(`stem ${IN_LIST} ORDER BY path`, JSON.stringify([...stems]));
  }

  /** The files whose path holds a text in any case, the shortest first. */
  filesLike(text: string, limit: number): IndexedFile[] {
    const condition = "source IN ('code', 'docs') AND instr(lower(path), lower(?)) ORDER BY length(path) LIMIT ?";
    return this.filesWhere(condition, text, limit);
  }

  /** The files nearest to the top of a folder, manifests first. */
  topmostFiles(folder: string, limit: number): IndexedFile[] {
    const order = "length(path) - length(replace(path, '/', '')), id NOT IN (SELECT file_id FROM packages), path";
    return this.filesWhere(`path > ? AND path < ? ORDER BY ${order} LIMIT ?`, ...pathRange(folder), limit);
  }

  /** The manifests of all packages, or of those of one name. */
  manifests(packageName?: string): IndexedFile[] {
    return this.filesWhere("id IN (SELECT file_id FROM packages WHERE name = coalesce(?, name))", packageName ?? null);
  }

  /** The paths that start so: much cheaper than their files. */
  pathsStarting(prefix: string): string[] {
    const paths = this.db.values<string>("path", "files WHERE path >= ?1 AND path < ?1 || char(1114111)", prefix);
    return paths.filter((path) => this.isVisible(path));
  }

  countUnder(folder: string): number {
    const query = "SELECT count(*) FROM files WHERE path > ? AND path < ?";
    return this.isVisible(folder) ? (this.db.column<number>(query, ...pathRange(folder))[0] ?? 0) : 0;
  }

  hasDirtyFiles(folder: string): boolean {
    const query = "SELECT 1 FROM files INDEXED BY dirty_files WHERE dirty AND path > ? AND path < ? LIMIT 1";
    return this.db.get(query, ...pathRange(folder)) !== undefined;
  }

  /** The files that hold these nodes, which may themselves be gone. */
  filesHolding(nodes: Iterable<NodeId>): IndexedFile[] {
    return this.filesById([...nodes].map(fileIdOf));
  }

  hasFolder(folder: string): boolean {
    if (!this.isVisible(folder)) return false;
    if (!folder.includes("/")) return this.repoOf(folder) !== undefined;
    return this.db.get("SELECT 1 FROM files WHERE path > ? AND path < ? LIMIT 1", ...pathRange(folder)) !== undefined;
  }

  private filesWhere(condition: string, ...values: SqlValue[]): IndexedFile[] {
    const files = this.db
      .values<IndexedFile>(FILE, `(SELECT * FROM files WHERE ${condition})`, ...values)
      .filter((f) => this.isVisible(f.path));
    for (const file of files) this.#files.set(file.id, file);
    return files;
  }

  node(id: NodeId): GraphNode | undefined {
    return this.nodes([id]).get(id);
  }

  nodes(ids: Iterable<NodeId>): Map<NodeId, GraphNode> {
    const wanted = [...new Set(ids)];
    const nodes = new Map<NodeId, GraphNode>();
    for (const node of this.filesById(wanted.filter(isFileNode).map(fileIdOf)).map(fileNode)) nodes.set(node.id, node);
    const symbols = wanted.filter((id) => !isFileNode(id)).sort((a, b) => a - b);
    const unknown = symbols.filter((id) => !this.#nodes.has(id));
    if (unknown.length > 0) this.symbolsWhere(`id ${IN_LIST}`, JSON.stringify(unknown));
    for (const id of symbols) {
      const node = this.#nodes.get(id);
      if (node) nodes.set(id, node);
    }
    return nodes;
  }

  /** A file's definitions in the order of its text, outer before inner. */
  symbolsIn(file: IndexedFile): GraphNode[] {
    const range = [nodeId(file.id), nodeId(file.id + 1)];
    return this.symbolsWhere("id > ? AND id < ? AND parent ORDER BY first_line, last_line DESC, line, name", ...range);
  }

  /** A file's definitions that nothing but a namespace holds, in the order of its text. */
  topLevelOf(file: IndexedFile): GraphNode[] {
    return this.symbolsWhere(
      `id > ?1 AND id < ?2 AND kind != 'namespace' AND (parent = ?1 OR
         parent IN (SELECT id FROM symbols WHERE id > ?1 AND id < ?2 AND kind = 'namespace')) ORDER BY line, name`,
      nodeId(file.id),
      nodeId(file.id + 1),
    );
  }

  /** Those that lie in the class's own file. */
  methodsOf(owner: NodeId): GraphNode[] {
    const condition = `${inFile("id", "?1")} AND parent = ?2 AND kind = 'method' ORDER BY line, name`;
    return this.symbolsWhere(condition, fileIdOf(owner), owner);
  }

  /** A definition and all that belong to it in its file. */
  withMembers(node: GraphNode): GraphNode[] {
    const members = this.symbolsWhere(
      `id > ?1 AND id < ?2 AND id != ?3 AND (parent = ?3 OR (line BETWEEN ?4 AND ?5 AND instr(qualified_name, ?6) = 1))
       ORDER BY first_line, line, name`,
      ...[
        nodeId(node.file.id),
        nodeId(node.file.id + 1),
        node.id,
        node.firstLine,
        node.lastLine,
        `${node.qualifiedName}.`,
      ],
    );
    return [node, ...members];
  }

  /** The definitions of exactly this short name. */
  symbolsNamed(name: string): GraphNode[] {
    return this.symbolsWhere("name = ?1 COLLATE NOCASE AND name = ?1 AND parent", name);
  }

  /** Each file's node of the things that have this key (`thingKey`). */
  things(key: string): GraphNode[] {
    return this.symbolsWhere("name = ?1 COLLATE NOCASE AND name = ?1 AND NOT parent", key);
  }

  /** The same for many keys at once. It may give more: keys are compared in any case. */
  thingsAmong(keys: readonly string[]): GraphNode[] {
    return this.symbolsWhere(`name COLLATE NOCASE ${IN_LIST} AND NOT parent`, JSON.stringify(keys));
  }

  /** The same for all keys that start and end so. */
  thingsStarting(prefix: string, ending = ""): GraphNode[] {
    const condition = `${STARTING} AND NOT parent AND substr(name, length(name) - length(?2) + 1) = ?2`;
    return this.symbolsWhere(condition, prefix, ending);
  }

  /** Those of them whose names hold one of these signs. */
  thingsHolding(prefix: string, signs: string): GraphNode[] {
    return this.symbolsWhere(`${STARTING} AND NOT parent AND qualified_name GLOB ?2`, prefix, `*[${signs}]*`);
  }

  /** The keys of one repository's things that start so: much cheaper than their nodes. */
  thingKeysIn(repoId: number, prefix: string): string[] {
    const inRepo = "(SELECT repo_id FROM files WHERE files.id = symbols.id >> 32) = ?2";
    const query = `SELECT DISTINCT name FROM symbols WHERE ${STARTING} AND NOT parent AND ${inRepo} ORDER BY 1`;
    return this.db.column<string>(query, prefix, repoId);
  }

  /** The names of these definitions: much cheaper than their nodes. */
  namesOf(ids: readonly NodeId[]): Map<NodeId, string> {
    return new Map(this.db.tuples<[NodeId, string]>("id, name", `symbols WHERE id ${IN_LIST}`, JSON.stringify(ids)));
  }

  /** The first names that start so, in any case: for finding words, and not to be shown. */
  namesStarting(prefix: string, limit: number): string[] {
    const query = `SELECT DISTINCT name COLLATE NOCASE FROM symbols WHERE ${STARTING} AND parent ORDER BY 1 LIMIT ?2`;
    return this.db.column<string>(query, prefix, limit);
  }

  symbolsStarting(prefix: string, limit: number): GraphNode[] {
    const condition = `${STARTING} AND parent LIMIT ?2`;
    return this.symbolsWhere(condition, prefix, limit);
  }

  /** The definition of that id, and then those whose names lie on these lines of its file. */
  symbolsOn(file: { id: number }, first: number, last: number, owner: NodeId): GraphNode[] {
    const condition = `${inFile("id", "?1")} AND parent AND (id = ?2 OR line BETWEEN ?3 AND ?4) ORDER BY id != ?2, line, name`;
    return this.symbolsWhere(condition, file.id, owner, first, last);
  }

  /** All operations, or those of these qualified names. */
  operations(names?: readonly string[]): GraphNode[] {
    if (!names) return this.symbolsWhere("kind = 'operation'");
    return this.symbolsWhere(`kind = 'operation' AND qualified_name ${IN_LIST}`, JSON.stringify(names));
  }

  /** The definition whose name is on that line, or else the innermost one around it. */
  symbolAt(file: IndexedFile, line: number): GraphNode | undefined {
    const condition = `${inFile("id", "?1")} AND first_line <= ?2 AND last_line >= ?2 AND parent
      ORDER BY line = ?2 DESC, kind = 'operation', last_line - first_line, name`;
    const around = this.symbolsWhere(condition, file.id, line);
    const named = new Set(around.flatMap((node) => (node.line === line ? node.id : [])));
    return (
      around.find(({ id, kind, parent }) => named.has(id) && kind !== "operation" && !named.has(parent)) ?? around[0]
    );
  }

  private symbolsWhere(condition: string, ...values: SqlValue[]): GraphNode[] {
    const rows = this.db.tuples<SymbolRow>(SYMBOL, `(SELECT * FROM symbols WHERE ${condition}) AS found`, ...values);
    this.filesById(rows.map((row) => fileIdOf(row[0])));
    const nodes: GraphNode[] = [];
    for (const [
      id,
      parent,
      written,
      qualifiedName,
      kind,
      line,
      firstLine,
      lastLine,
      signature,
      doc,
      exported,
      entry,
    ] of rows) {
      const file = this.#files.get(fileIdOf(id));
      if (!file) continue;
      const name = parent === NO_PARENT ? shortNameOf(kind as Thing, qualifiedName) : written;
      const node: GraphNode = {
        id,
        parent,
        name,
        qualifiedName,
        kind,
        line,
        firstLine,
        lastLine,
        signature,
        file,
        doc: doc || undefined,
        entry: entry?.replaceAll(",", ", "),
        exported: exported === 1,
        thingKey: parent === NO_PARENT ? written : undefined,
      };
      this.#nodes.set(id, node);
      nodes.push(node);
    }
    return nodes;
  }

  /** How many edges end at each of these nodes: a measure for ranking, not a figure to show. */
  useCounts(ids: readonly NodeId[]): Map<NodeId, number> {
    const rows = this.db.all<{ target: NodeId; uses: number }>(
      `SELECT target, count(*) AS uses FROM edges WHERE target ${IN_LIST} GROUP BY target`,
      JSON.stringify(ids),
    );
    return new Map(rows.map(({ target, uses }) => [target, uses]));
  }
}

export function fileNode(file: IndexedFile): GraphNode {
  return {
    id: nodeId(file.id),
    parent: nodeId(file.id),
    name: path.posix.basename(file.path),
    qualifiedName: file.path,
    kind: "file",
    line: 1,
    firstLine: 1,
    lastLine: Math.max(1, file.lines),
    signature: file.path,
    doc: file.doc ?? undefined,
    exported: true,
    file,
  };
}

/** A target that names exactly this node. */
export function targetOf(node: GraphNode): string {
  if (node.parent === NO_PARENT) {
    return `${repoNameOf(node.file.path)}#${node.kind === "field" ? "field:" : ""}${node.qualifiedName}`;
  }
  return node.kind === "file" ? node.file.path : `${node.file.path}:${node.line}`;
}
