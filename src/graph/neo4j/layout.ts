import type { Catalog } from "../catalog.ts";
import { STORED_KINDS } from "../edge-kinds.ts";
import { fileIdOf, KEYS_PER_FILE, type NodeId } from "../model.ts";

export const CONSTRAINTS = {
  loregate_key: "FOR (node:Loregate) REQUIRE node.key IS UNIQUE",
  loregate_home: "FOR (index:LoregateIndex) REQUIRE index.home IS UNIQUE",
};
export const INDEXES = { loregate_name: "FOR (node:Loregate) ON (node.name)" };

export const OWN_TYPES = [...STORED_KINDS.map((kind) => kind.toUpperCase()), "DEFINED_IN", "PART_OF"].join("|");

/** All nodes of a file share this beginning, so one index finds both a node and a file's nodes. */
export function filePrefix(home: string, fileId: number): string {
  return `${home}/${fileId}/`;
}

export function nodeKey(home: string, id: NodeId): string {
  return filePrefix(home, fileIdOf(id)) + (id % KEYS_PER_FILE);
}

export function repositoryKey(home: string, name = ""): string {
  return `${home}/repository/${name}`;
}

/** Which state of the index a home's nodes show. While they are being written, they show none. */
export function versionOf({ identity, generation }: Catalog): string {
  return `${identity}@${generation}`;
}

export function isLater(version: string | null | undefined, catalog: Catalog): boolean {
  const [identity, generation] = version?.split("@") ?? [];
  return identity === catalog.identity && Number(generation) > catalog.generation;
}
