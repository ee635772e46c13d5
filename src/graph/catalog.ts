import path from "node:path";
import { maskSecrets } from "../base/secrets.ts";
import type { Database, SqlValue } from "../base/sqlite.ts";
import type { DefinitionKind } from "../languages/facts.ts";
import {
  fileIdOf,
  type GraphNode,
  type IndexedFile,
  isFileNode,
  type NodeId,
  nodeId,
  type Repo,
  repoNameOf,
} from "./model.ts";

const FILES =
  "SELECT id, repo_id AS repoId, path, hash, lines, language, source, role, dirty, doc, generation FROM files";
const SYMBOLS = `SELECT id, parent, name, qualified_name AS qualifiedName, kind, line, first_line AS firstLine,
  last_line AS lastLine, signature, doc, exported FROM symbols`;
export const IN_LIST = "IN (SELECT value FROM json_each(?))";

interface SymbolRow extends Omit<GraphNode, "doc" | "exported" | "file"> {
  kind: DefinitionKind;
  doc: string | null;
  exported: number;
}

/** The repositories, files and symbols of one snapshot of the index. What the caller may not see is absent. */
export class Catalog {
  /** Changes when the index is made anew, so that ids and generations of the old one mean nothing. */
  readonly identity: string;
  /** Grows with every update. With `identity`, the key for whatever is kept in memory between calls. */
  readonly generation: number;
  /** Repositories and wikis, by name. */
  readonly roots: readonly Repo[];
  readonly #files = new Map<number, IndexedFile | undefined>();

  /** Rows that are read from `db` directly must pass `isVisible`, or come back through this class. */
  constructor(
    readonly db: Database,
    /** The lower-case names of the repositories that are hidden from the caller. */
    readonly hidden: ReadonlySet<string> = new Set(),
  ) {
    const state = db.get<{ identity: string; generation: number }>("SELECT identity, generation FROM state");
    this.identity = state?.identity ?? "";
    this.generation = state?.generation ?? 0;
    this.roots = db
      .all<Repo>("SELECT id, name, root, kind, head, generation FROM repos ORDER BY name")
      .filter(({ name }) => !hidden.has(name.toLowerCase()));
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

  hasFolder(folder: string): boolean {
    if (!this.isVisible(folder)) return false;
    if (!folder.includes("/")) return this.repoOf(folder) !== undefined;
    return this.db.get("SELECT 1 FROM files WHERE path > ? AND path < ? LIMIT 1", ...pathRange(folder)) !== undefined;
  }

  filesWhere(condition: string, ...values: SqlValue[]): IndexedFile[] {
    const files = this.db
      .all<IndexedFile>(`${FILES} WHERE ${condition}`, ...values)
      .filter((f) => this.isVisible(f.path));
    for (const file of files) {
      file.doc &&= maskSecrets(file.doc);
      this.#files.set(file.id, file);
    }
    return files;
  }

  node(id: NodeId): GraphNode | undefined {
    return this.nodes([id]).get(id);
  }

  nodes(ids: Iterable<NodeId>): Map<NodeId, GraphNode> {
    const wanted = [...new Set(ids)];
    const files = this.filesById(wanted.filter(isFileNode).map(fileIdOf)).map(fileNode);
    const symbols = this.symbolsWhere(`id ${IN_LIST}`, JSON.stringify(wanted.filter((id) => !isFileNode(id))));
    return new Map([...files, ...symbols].map((node) => [node.id, node]));
  }

  /** A file's definitions in the order of its text, outer before inner. */
  symbolsIn(file: IndexedFile): GraphNode[] {
    const range = [nodeId(file.id), nodeId(file.id + 1)];
    return this.symbolsWhere("id > ? AND id < ? ORDER BY first_line, last_line DESC, line, name", ...range);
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
    return this.symbolsWhere("name = ?1 COLLATE NOCASE AND name = ?1", name);
  }

  /** The definition whose name is on that line, or else the innermost one around it. */
  symbolAt(file: IndexedFile, line: number): GraphNode | undefined {
    return this.symbolsWhere(
      `id > ?1 AND id < ?2 AND first_line <= ?3 AND last_line >= ?3
       ORDER BY line = ?3 DESC, kind = 'operation',
         line = ?3 AND parent IN (SELECT id FROM symbols WHERE id > ?1 AND id < ?2 AND line = ?3),
         last_line - first_line, name LIMIT 1`,
      nodeId(file.id),
      nodeId(file.id + 1),
      line,
    )[0];
  }

  symbolsWhere(condition: string, ...values: SqlValue[]): GraphNode[] {
    const rows = this.db.all<SymbolRow>(`${SYMBOLS} WHERE ${condition}`, ...values);
    this.filesById(rows.map(({ id }) => fileIdOf(id)));
    return rows.flatMap((row) => {
      const file = this.#files.get(fileIdOf(row.id));
      const doc = row.doc ? maskSecrets(row.doc) : undefined;
      return file ? { ...row, file, doc, signature: maskSecrets(row.signature), exported: row.exported === 1 } : [];
    });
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

/** The bounds, both excluded, of the paths below a folder: "0" follows "/". */
export function pathRange(folder: string): [string, string] {
  return [`${folder}/`, `${folder}0`];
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
  return node.kind === "file" ? node.file.path : `${node.file.path}:${node.line}`;
}
