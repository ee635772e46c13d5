import type { Database } from "../../base/sqlite.ts";
import { IN_LIST } from "../../base/sqlite.ts";
import type { EdgeKind } from "../../languages/facts.ts";
import { fileIdOf, type GraphNode, type NodeId, nodeId, repoNameOf } from "../model.ts";
import type { Statement } from "./connection.ts";
import { filePrefix, nodeKey, OWN_TYPES, repositoryKey } from "./layout.ts";

/** Cypher takes no labels or types as parameters, so they come from our own closed lists of kinds. */
const LABELS: Record<GraphNode["kind"], string> = {
  file: "File",
  function: "Symbol:Function",
  method: "Symbol:Method",
  constructor: "Symbol:Constructor",
  class: "Symbol:Class",
  interface: "Symbol:Interface",
  struct: "Symbol:Struct",
  enum: "Symbol:Enum",
  trait: "Symbol:Trait",
  type: "Symbol:Type",
  namespace: "Symbol:Namespace",
  macro: "Symbol:Macro",
  constant: "Symbol:Constant",
  variable: "Symbol:Variable",
  field: "Symbol:Field",
  component: "Symbol:Component",
  operation: "Operation",
  env: "EnvironmentVariable",
  config: "Setting",
  table: "Table",
  column: "Column",
  topic: "Topic",
};
const ALL_LABELS = [...new Set(Object.values(LABELS).flatMap((labels) => labels.split(":")))];

const NODES_UNDER_PREFIXES = `UNWIND $prefixes AS prefix
  MATCH (node:Loregate) USING INDEX node:Loregate(key) WHERE node.key STARTS WITH prefix`;
/** A node that somebody has tied data of their own to stays for them, but is no longer ours. */
const DELETE_NODE = `
  CALL (node) { MATCH (node)-[edge:${OWN_TYPES}]-(:Loregate) DELETE edge }
  CALL (node) { WITH node WHERE EXISTS { (node)--() } REMOVE node:Loregate, node.key, node.home SET node:Removed }
  WITH node WHERE NOT node:Removed DELETE node`;

type NodeRow = [
  id: NodeId,
  kind: keyof typeof LABELS,
  path: string,
  name: string,
  qualifiedName: string,
  ...place: Place,
];
type Place = [line: number, lastLine: number, signature: string];

/** The Cypher that brings one home's nodes in line with the index. All of it may be repeated from the start. */
export class Statements {
  constructor(
    private readonly db: Database,
    private readonly home: string,
    private readonly version: string,
  ) {}

  repositories(names: readonly string[]): Statement {
    const rows = names.map((name) => ({ key: repositoryKey(this.home, name), name }));
    const cypher = `UNWIND $rows AS row MERGE (node:Loregate {key: row.key})
      ON CREATE SET node:Repository, node.name = row.name, node.home = $home`;
    return { cypher, parameters: { rows, home: this.home } };
  }

  /** Leaves these files with the nodes that they have now, and with no edges that start in them. */
  nodes(files: readonly number[]): Statement[] {
    const rows = this.#rows<NodeRow>(
      `SELECT json_array(id << 32, 'file', path, '', path, 1, lines, '') AS row FROM files WHERE id IN (SELECT value FROM json_each(?1))
       UNION ALL SELECT json_array(symbols.id, kind, files.path, name, qualified_name, line, last_line, signature)
       FROM json_each(?1) AS file CROSS JOIN files ON files.id = file.value
       CROSS JOIN symbols ON symbols.id > file.value << 32 AND symbols.id < (file.value + 1) << 32`,
      files,
    );
    const prefixes = files.map((id) => filePrefix(this.home, id));
    const clear = `${NODES_UNDER_PREFIXES} MATCH (node)-[edge:${OWN_TYPES}]->(:Loregate) DELETE edge`;
    const dropStale = `${NODES_UNDER_PREFIXES} AND node.version <> $version ${DELETE_NODE}`;
    return [
      { cypher: clear, parameters: { prefixes } },
      ...groups(rows, ([, kind]) => kind).map(([kind, group]) => this.#mergeNodes(kind, group)),
      { cypher: dropStale, parameters: { prefixes, version: this.version } },
    ];
  }

  /** For files whose nodes, like those of all that they use, are written. */
  edges(files: readonly number[]): Statement[] {
    const edges = this.#rows<[NodeId, NodeId, EdgeKind, number, number]>(
      `SELECT json_array(source, target, kind, line, possible) AS row FROM json_each(?) AS file
       CROSS JOIN edges ON source >= file.value << 32 AND source < (file.value + 1) << 32`,
      files,
    );
    const members = this.#rows<[NodeId, NodeId]>(
      `SELECT json_array(symbols.id, max(symbols.parent, file.value << 32)) AS row FROM json_each(?) AS file
       CROSS JOIN symbols ON symbols.id > file.value << 32 AND symbols.id < (file.value + 1) << 32`,
      files,
    );
    const paths = this.#rows<[number, string]>(
      `SELECT json_array(id, path) AS row FROM files WHERE id ${IN_LIST}`,
      files,
    );
    const key = (id: NodeId) => nodeKey(this.home, id);
    return [
      createEdges(
        "PART_OF",
        paths.map(([id, path]) => [key(nodeId(id)), repositoryKey(this.home, repoNameOf(path))]),
      ),
      createEdges(
        "DEFINED_IN",
        members.map((ends) => ends.map(key)),
      ),
      ...groups(edges, ([, , kind]) => kind).map(([kind, group]) =>
        createEdges(
          `${kind.toUpperCase()} {line: toInteger(row[2]), possible: row[3]}`,
          group.map(([source, target, , line, possible]) => [key(source), key(target), line, possible === 1]),
        ),
      ),
    ];
  }

  removeFiles(ids: readonly NodeId[]): Statement {
    const prefixes = ids.map((id) => filePrefix(this.home, fileIdOf(id)));
    return { cypher: `${NODES_UNDER_PREFIXES} ${DELETE_NODE}`, parameters: { prefixes } };
  }

  removeOtherRepositories(names: readonly string[]): Statement {
    const cypher = `${NODES_UNDER_PREFIXES} AND NOT node.name IN $names ${DELETE_NODE}`;
    return { cypher, parameters: { prefixes: [repositoryKey(this.home)], names } };
  }

  #mergeNodes(kind: keyof typeof LABELS, group: readonly NodeRow[]): Statement {
    const rows = group.map(([id, , path, name, qualifiedName, line, lastLine, signature]) => [
      nodeKey(this.home, id),
      id,
      name || path.slice(path.lastIndexOf("/") + 1),
      qualifiedName,
      repoNameOf(path),
      path,
      line,
      lastLine,
      signature || null,
    ]);
    const otherLabels = ALL_LABELS.filter((label) => !LABELS[kind].split(":").includes(label));
    const cypher = `UNWIND $rows AS row MERGE (node:Loregate {key: row[0]}) ON MATCH SET node.rewritten = true
      SET node:${LABELS[kind]}, node += {
        id: toInteger(row[1]), name: row[2], qualifiedName: row[3], repository: row[4], path: row[5],
        line: toInteger(row[6]), lastLine: toInteger(row[7]), signature: row[8], home: $home, version: $version }
      WITH node WHERE node.rewritten REMOVE node.rewritten, node:${otherLabels.join(":")}`;
    return { cypher, parameters: { rows, home: this.home, version: this.version } };
  }

  #rows<Row>(query: string, files: readonly number[]): Row[] {
    const asJson = `SELECT json_group_array(json(row)) FROM (${query})`;
    return JSON.parse(this.db.column<string>(asJson, JSON.stringify(files))[0] ?? "[]");
  }
}

function createEdges(relationship: string, rows: readonly unknown[][]): Statement {
  const cypher = `UNWIND $rows AS row MATCH (source:Loregate {key: row[0]}) MATCH (target:Loregate {key: row[1]})
    CREATE (source)-[:${relationship}]->(target)`;
  return { cypher, parameters: { rows } };
}

function groups<Row, Key>(rows: readonly Row[], keyOf: (row: Row) => Key): [Key, Row[]][] {
  const keys = [...new Set(rows.map(keyOf))];
  return keys.map((key) => [key, rows.filter((row) => keyOf(row) === key)]);
}
