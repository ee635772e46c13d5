import type { Excerpt, FileView, FolderView, Lines, SourceView } from "../../api/knowledge.ts";
import { LoregateError } from "../../base/errors.ts";
import { fileNode } from "../../graph/catalog.ts";
import { ALL_KINDS } from "../../graph/edge-kinds.ts";
import type { IndexedFile } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { MAX_EDGES, relationsOf } from "../../graph/relations.ts";
import { CALLABLE_KINDS } from "../../languages/facts.ts";
import { quote } from "../../pack/quote.ts";
import { moduleOf } from "../../wiki/modules.ts";
import { linkToFile } from "./links.ts";
import { nameOf } from "./names.ts";

type Name = FileView["names"][number];

const MAX_EXCERPT_LINES = 200;

function notIndexed(path: string): LoregateError {
  const hint = "It may have been moved, or skipped: Status lists the skipped files.";
  return new LoregateError("not_found", `${path} is not in the index.`, hint);
}

/** A file or a folder; the empty path lists the repositories. */
export async function sourceAt(reading: Reading, path: string): Promise<SourceView> {
  const { catalog } = reading;
  const file = catalog.file(path);
  if (file?.source === "wiki") return { kind: "elsewhere", to: linkToFile(reading, file) };
  if (file) return fileView(reading, file);
  if (path === "") {
    return {
      kind: "folder",
      path,
      entries: catalog.repos.map(({ name }) => ({ path: name, files: catalog.countUnder(name) })),
    };
  }
  if (catalog.repoOf(path)?.kind === "repository" && catalog.hasFolder(path)) return folderView(reading, path);
  throw notIndexed(path);
}

export function excerptAt(reading: Reading, { path, first, last }: Lines): Excerpt {
  const file = reading.catalog.file(path);
  const quoted = file && first >= 1 && quote(reading, file, first, Math.min(last, first + MAX_EXCERPT_LINES - 1));
  if (!quoted) throw notIndexed(path);
  return { path, first, last: first + quoted.lines.length - 1, lines: quoted.lines };
}

function folderView(reading: Reading, path: string): FolderView {
  const folders = new Map<string, number>();
  const files: FolderView["entries"] = [];
  for (const file of reading.catalog.filesUnder(path)) {
    // The names of a wiki's files could tell of a hidden repository.
    if (file.source === "wiki" || (file.source === "decisions" && !quote(reading, file, 1, 1))) continue;
    const slash = file.path.indexOf("/", path.length + 1);
    const folder = file.path.slice(0, slash);
    if (slash < 0) files.push({ path: file.path, lines: file.lines, about: file.doc ?? undefined });
    else folders.set(folder, (folders.get(folder) ?? 0) + 1);
  }
  const entries = [...[...folders].map(([folder, count]) => ({ path: folder, files: count })), ...files];
  return { kind: "folder", path, module: moduleOf(reading, path), entries };
}

async function fileView(reading: Reading, file: IndexedFile): Promise<FileView> {
  const quoted = quote(reading, file, 1, Infinity);
  if (!quoted) throw notIndexed(file.path);
  const { catalog } = reading;
  const symbols = catalog.symbolsIn(file);
  const depths = new Map([[fileNode(file).id, 0]]);
  // A route that is declared inside a class would part the class from its later members.
  const routesLast = symbols.toSorted((a, b) => Number(a.kind === "operation") - Number(b.kind === "operation"));
  const outline = routesLast.flatMap((node) => {
    const { id, parent, name, kind } = node;
    const depth = depths.get(parent);
    if (depth === undefined || kind === "field") return [];
    if (!CALLABLE_KINDS.has(kind)) depths.set(id, depth + 1);
    return { name, kind, depth, target: nameOf(catalog, node) };
  });
  const ids = [fileNode(file).id, ...symbols.map(({ id }) => id)];
  const uses = relationsOf(reading.catalog, await reading.graph.edges(ids, "out", ALL_KINDS, MAX_EDGES)).filter(
    ({ possible, kind }) => !possible && kind !== "overrides",
  );
  return {
    kind: "file",
    path: file.path,
    module: moduleOf(reading, file.path),
    evidence: quoted.evidence[0],
    lines: quoted.lines,
    outline,
    names: [
      ...uses.map(
        ({ line, target }): Name =>
          target.kind === "file"
            ? [line, target.name.replace(/\.\w+$/, ""), "file", target.file.path]
            : [line, target.name, "symbol", nameOf(catalog, target)],
      ),
      ...symbols.map((node): Name => [node.line, node.name, "symbol", nameOf(catalog, node)]),
    ],
    notes: [...reading.caveats.notes],
  };
}
