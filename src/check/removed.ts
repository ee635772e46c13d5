// The names that a change takes away, and the lines that still spell them.

import { distinct } from "../base/collections.ts";
import { roleOf } from "../base/file-roles.ts";
import { fileNode } from "../graph/catalog.ts";
import { ABSENT_FILE, type GraphNode, type IndexedFile, repoNameOf, standIn } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { CALLABLE_KINDS, type Definition, FILE_KEY } from "../languages/facts.ts";
import { languageOf } from "../languages/index.ts";
import { kindsAt } from "../languages/lexical.ts";
import { occurrencesIn } from "../search/mentions/grep.ts";
import type { Sought } from "../search/mentions/mentions.ts";
import { isCode } from "../search/mentions/namesakes.ts";
import { spellingsOf } from "../search/mentions/spellings.ts";
import { isDistinctive } from "./problem.ts";
import { changedLinesOf, namesDefinedIn, type Versions } from "./versions.ts";
import type { Comparison, World } from "./worlds.ts";

export interface Removal {
  /** The definition or the file as it was. */
  node: GraphNode;
  versions: Versions;
  /** The class or the like that held it. */
  owner?: Definition;
  /** Set when the definition stays, and the changed file only stopped importing or exporting it on this line. */
  unboundAt?: number;
}

const MAX_WORDS = 30;

/** Deleted files, and the definitions that their file no longer has. */
export function removalsIn({ reading, changed }: Comparison): Removal[] {
  return [...changed.values()].flatMap((versions): Removal[] => {
    const { before, after } = versions;
    const file = fileOf(reading, versions);
    // What a parser stumbled over is not gone.
    if (!before || (after?.facts?.problem && !before.facts?.problem)) return [];
    const kept = namesDefinedIn(after);
    const definitions = new Map(before.facts?.definitions.map((definition) => [definition.key, definition]));
    const isLocal = ({ parent }: Definition): boolean => {
      const owner = parent === FILE_KEY ? undefined : definitions.get(parent);
      return owner !== undefined && (CALLABLE_KINDS.has(owner.kind) || isLocal(owner));
    };
    const gone = [...definitions.values()].filter(
      (one) => !kept.has(one.qualifiedName) && !["constructor", "namespace"].includes(one.kind) && !isLocal(one),
    );
    return [
      ...(after ? [] : [{ node: fileNode(file), versions }]),
      ...gone.map((one) => ({ node: standIn(file, one), versions, owner: definitions.get(one.parent) })),
    ];
  });
}

/** The definitions that a changed file no longer exports, imports or passes on. */
export function unbindingsIn({ reading: { catalog }, changed, before, after }: Comparison): Removal[] {
  return [...changed.values()].flatMap((versions) => {
    const { path } = versions;
    if (!before.facts(path)?.code || !after.facts(path)) return [];
    const imports = (world: World) => world.links(path).edges.filter(({ kind }) => kind === "imports");
    const kept = new Set(imports(after).map(({ toPath, toKey }) => `${toPath}#${toKey}`));
    const exported = before
      .facts(path)
      ?.definitions.filter(({ key, exported }) => exported && after.definition(path, key)?.exported === false);
    const lost = [
      ...imports(before).filter(({ toPath, toKey }) => !kept.has(`${toPath}#${toKey}`)),
      ...(exported ?? []).map(({ key, line }) => ({ toPath: path, toKey: key, line })),
    ];
    return lost.flatMap(({ toPath, toKey, line }) => {
      const file = catalog.file(toPath);
      const definition = after.definition(toPath, toKey);
      return file && definition ? { node: standIn(file, definition), versions, unboundAt: line } : [];
    });
  });
}

/** A class or component that is renamed takes its members along, so their names are not gone. */
export function withoutMovedMembers({ changed }: Comparison, removals: readonly Removal[]): Removal[] {
  const added = new Set(
    [...changed.values()].flatMap(({ before, after }) => {
      const known = namesDefinedIn(before);
      return after?.facts?.definitions.flatMap((one) => (known.has(one.qualifiedName) ? [] : one.name)) ?? [];
    }),
  );
  const gone = new Set(removals.map(({ node }) => `${node.file.path}#${node.qualifiedName}`));
  return removals.filter(
    ({ node, owner }) => !(owner && gone.has(`${node.file.path}#${owner.qualifiedName}`) && added.has(node.name)),
  );
}

/** As the index has it, or a stand-in for one that is deleted or yet to be made. */
export function fileOf({ catalog }: Reading, { file, path }: Versions): IndexedFile {
  if (file) return file;
  const blank = {
    id: ABSENT_FILE,
    hash: "",
    lines: 0,
    source: "code",
    masked: 1,
    dirty: 1,
    doc: null,
    generation: 0,
  } as const;
  return {
    ...blank,
    path,
    repoId: catalog.repoOf(path)?.id ?? 0,
    language: languageOf(path) ?? null,
    role: roleOf(path.slice(path.indexOf("/") + 1)),
  };
}

export function soughtFor({ node }: Removal): Sought {
  return { spellings: spellingsOf(node), nodes: [node], repo: isCode(node) ? repoNameOf(node.file.path) : undefined };
}

/** Keys, columns and the like: the words of strings and of files without a parser that their file no longer has. */
export function wordsRemoved({ reading, changed }: Comparison): string[] {
  const words = [...changed.values()].flatMap((versions) => {
    const { before, after, file } = versions;
    if (!before || !after || file?.source !== "code" || file.role === "generated" || file.role === "test") return [];
    const removed = [...changedLinesOf(versions, "before")].map((line) => before.lines[line - 1]).join("\n");
    const found = [...removed.matchAll(/[A-Za-z_]\w*(?:-\w+)*/g)].filter(
      ([word]) => isDistinctive(word) && !/^[A-Z][a-z]/.test(word),
    );
    const kinds = kindsAt(
      removed,
      found.map(({ index }) => index),
    );
    const text = after.lines.join("\n");
    const telling = found.filter((_, at) => (before.facts?.code ? kinds[at] === "string" : kinds[at] !== "comment"));
    return distinct(
      telling.map(([word]) => word),
      String,
    ).filter((word) => occurrencesIn(text, [word]).length === 0);
  });
  const unknown = distinct(words, String).filter((word) => reading.catalog.symbolsNamed(word).length === 0);
  if (unknown.length > MAX_WORDS) {
    reading.caveats.note(`Of ${unknown.length} keys and strings that the diff removes, ${MAX_WORDS} were sought.`);
  }
  return unknown.slice(0, MAX_WORDS);
}
