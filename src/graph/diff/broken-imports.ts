import path from "node:path";
import { toText } from "../../base/files.ts";
import { fileNode } from "../catalog.ts";
import { edgesFrom } from "../dependencies.ts";
import type { GraphNode } from "../model.ts";
import type { Reading } from "../reading.ts";
import type { Relation } from "../relations.ts";
import { diskPath, readInside } from "../source.ts";

const IMPORTS = /^\s*(from|import|use|using|#include)\b|\bfrom\s+["']|\brequire\b/;
/** Such a file is imported by its folder's name. */
const STANDS_FOR_FOLDER = new Set(["__init__", "index", "mod"]);

/**
 * The imports that name a deleted file and lead nowhere. The graph has no trace of them, since to the linker they look
 * like imports of a library, so the repository's files are read.
 */
export function brokenImports({ catalog }: Reading, deleted: readonly GraphNode[]): Relation[] {
  const byName = new Map(deleted.map((node) => [importedAs(node.file.path), node]));
  const repo = deleted[0] && catalog.repoOf(deleted[0].file.path);
  if (!repo) return [];
  const languages = new Set(deleted.map(({ file }) => file.language));
  const files = catalog.filesUnder(repo.name).filter(({ language }) => languages.has(language));
  return files.flatMap((file) => {
    const bytes = readInside(repo.root, diskPath(repo, file.path));
    const isResolved = (line: number) => edgesFrom(catalog, [file]).some((edge) => edge.line === line);
    return (bytes ? toText(bytes).split("\n") : []).flatMap((text, index): Relation[] => {
      const target =
        IMPORTS.test(text) &&
        text
          .split(/[^\p{L}\p{N}_-]+/u)
          .map((word) => byName.get(word))
          .find(Boolean);
      if (!target || isResolved(index + 1)) return [];
      return [{ kind: "imports", source: fileNode(file), target, line: index + 1, possible: true, byName: true }];
    });
  });
}

function importedAs(file: string): string {
  const { dir, name } = path.posix.parse(file);
  return STANDS_FOR_FOLDER.has(name) ? path.posix.basename(dir) : name;
}
