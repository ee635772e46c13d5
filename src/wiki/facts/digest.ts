import { maskSecrets } from "../../base/secrets.ts";
import { IN_LIST } from "../../graph/catalog.ts";
import { folderOf, type IndexedFile, isUnder, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { plainText, shortened } from "../markdown.ts";
import { byText, grouped, totalsOf, tuplesOf } from "../rows.ts";
import { purposeOf, statedPurpose } from "./purpose.ts";

const MAX_EXPORTS = 8;
export const MAX_TESTS = 5;
const MAIN_FILES = { min: 4, max: 12, names: 3 };
const DOC_CHARS = 110;

export interface Export {
  name: string;
  kind: string;
  path: string;
  doc?: string;
  /** How many other files use it. */
  users: number;
}

export interface MainFile {
  path: string;
  /** What it says of itself. */
  doc?: string;
  /** Its most used definitions. */
  names: string[];
}

/** What the files directly in one folder add to a page. It has no line numbers, so that most edits leave it as it is. */
export interface Digest {
  folder: string;
  /** The number of source files in each language. */
  languages: Record<string, number>;
  /** The number of functions and types. */
  size: number;
  purpose?: string;
  packages: { name: string; description?: string; manifest: string; entryPoints: string[] }[];
  exports: Export[];
  /** Those that other files use most; none where the folder has so few that its exports say it all. */
  mainFiles?: MainFile[];
  /** For the test files that use most of its definitions, how many. */
  tests?: Record<string, number>;
  mains: string[];
  operations: string[];
  /** For each other folder, how many of these files use it. */
  uses: Record<string, number>;
}

const IN_FILE = "symbols.id > file.value << 32 AND symbols.id < (file.value + 1) << 32";
const TOP_LEVEL =
  "(parent = file.value << 32 OR (SELECT kind FROM symbols AS owner WHERE owner.id = symbols.parent) = 'namespace')";
const USERS = `SELECT count(DISTINCT source >> 32) FROM edges
  WHERE target = symbols.id AND NOT possible AND source >> 32 != file.value`;

function byUse(a: Export, b: Export): number {
  const isValue = ({ kind }: Export) => Number(kind === "constant" || kind === "variable" || kind === "type");
  const weight = (item: Export) => (item.users + (item.doc ? 1 : 0.5)) / (1 + isValue(item));
  return weight(b) - weight(a) || byText(a.name, b.name) || byText(a.path, b.path);
}

/** A digest for each folder that has something to say among these files. */
export function digestFolders(reading: Reading, files: readonly IndexedFile[]): Digest[] {
  const { db } = reading.catalog;
  const code = files.filter(({ language, source, path }) => language && source === "code" && !path.endsWith(".txt"));
  const ids = JSON.stringify(code.map(({ id }) => id));
  const byFile = <Tuple extends [number, ...unknown[]]>(columns: string, from: string) =>
    grouped(tuplesOf<Tuple>(db, columns, from, ids), ([id]) => id);
  const symbols = `(SELECT value FROM json_each(?)) AS file CROSS JOIN symbols ON ${IN_FILE}`;

  const sizes = byFile<[number, number]>(
    `file.value, (SELECT count(*) FROM symbols WHERE ${IN_FILE} AND kind NOT IN ('constant', 'variable', 'field'))`,
    "(SELECT value FROM json_each(?)) AS file",
  );
  const exports = byFile<[number, string, string, string | null, number]>(
    `file.value, name, kind, doc, (${USERS})`,
    `${symbols} WHERE exported AND kind NOT IN ('namespace', 'field', 'method', 'constructor', 'operation') AND ${TOP_LEVEL}`,
  );
  const starts = byFile<[number, string, string]>(
    "file.value, kind, qualified_name",
    `${symbols} WHERE kind = 'operation' OR (name IN ('main', 'Main') AND kind IN ('function', 'method'))`,
  );
  const packages = byFile<[number, string, string | null, string[]]>(
    "file_id, name, description, json(entry_points)",
    `packages WHERE file_id ${IN_LIST}`,
  );
  const used = byFile<[number, string]>(
    "used.file, files.path",
    `(SELECT DISTINCT file.value AS file, target >> 32 AS other FROM (SELECT value FROM json_each(?)) AS file CROSS JOIN edges
        ON source >= file.value << 32 AND source < (file.value + 1) << 32 WHERE NOT possible AND kind != 'overrides') AS used
     CROSS JOIN files ON files.id = used.other WHERE role IN ('own', 'data', 'generated')`,
  );
  const tested = byFile<[number, string, number]>(
    "tested.file, tested.path, tested.uses",
    `(SELECT file.value AS file, path, count(DISTINCT target) AS uses FROM (SELECT value FROM json_each(?)) AS file
        CROSS JOIN edges ON target > file.value << 32 AND target < (file.value + 1) << 32
        CROSS JOIN files ON files.id = edges.source >> 32
      WHERE NOT possible AND role = 'test' GROUP BY 1, 2) AS tested`,
  );

  return [
    ...grouped(
      files.toSorted((a, b) => byText(a.path, b.path)),
      ({ path }) => folderOf(path),
    ),
  ].flatMap(([folder, inFolder]) => {
    const digest: Digest = {
      folder,
      languages: {},
      size: 0,
      packages: [],
      exports: [],
      mains: [],
      operations: [],
      uses: {},
    };
    for (const { id, path, language, role } of inFolder.filter(({ id }) => sizes.has(id))) {
      if (language && role !== "data" && !packages.has(id))
        digest.languages[language] = (digest.languages[language] ?? 0) + 1;
      digest.size += sizes.get(id)?.[0]?.[1] ?? 0;
      for (const [, name, kind, doc, users] of exports.get(id) ?? []) {
        digest.exports.push({ name, kind, path, doc: doc ?? undefined, users });
      }
      for (const [, kind, name] of starts.get(id) ?? []) {
        if (kind === "operation") digest.operations.push(name);
        else digest.mains.push(path);
      }
      for (const [, name, description, entryPoints] of packages.get(id) ?? []) {
        digest.packages.push({ name, description: tidy(description, 300), manifest: path, entryPoints });
      }
      for (const other of new Set(used.get(id)?.map(([, target]) => folderOf(target)))) {
        if (other !== folder) digest.uses[other] = (digest.uses[other] ?? 0) + 1;
      }
    }
    const tests = inFolder
      .flatMap(({ id }) => tested.get(id) ?? [])
      .filter(([, test]) => isUnder(repoNameOf(folder), test));
    digest.tests = Object.fromEntries(totalsOf(tests.map(([, test, uses]) => [test, uses])).slice(0, MAX_TESTS));
    digest.mainFiles = mainFilesOf(inFolder, digest.exports);
    digest.exports = mostUsed(digest.exports).map((item) => ({ ...item, doc: tidy(item.doc, DOC_CHARS) }));
    digest.operations.sort();
    digest.uses = Object.fromEntries(Object.entries(digest.uses).sort(([a], [b]) => byText(a, b)));
    digest.purpose = purposeOf(reading, folder, inFolder);
    return digest.purpose || inFolder.some(({ id }) => sizes.has(id)) ? digest : [];
  });
}

function mainFilesOf(files: readonly IndexedFile[], exports: readonly Export[]): MainFile[] {
  const byPath = grouped(exports, ({ path }) => path);
  if (byPath.size < MAIN_FILES.min) return [];
  const docs = new Map(files.map((file) => [file.path, file.doc]));
  // By the root, so that one much used name does not outweigh a file of many.
  const weights = totalsOf(exports.map(({ path, users }) => [path, Math.sqrt(users)]));
  return weights.slice(0, MAIN_FILES.max).map(([path]) => ({
    path,
    doc: tidy(statedPurpose(docs.get(path)), DOC_CHARS),
    names: mostUsed(byPath.get(path) ?? [])
      .slice(0, MAIN_FILES.names)
      .map(({ name }) => name),
  }));
}

/** Overloads and re-definitions of one name count once. */
export function mostUsed(exports: readonly Export[]): Export[] {
  const sorted = exports.toSorted(byUse);
  return [...grouped(sorted, ({ name }) => name).values()].slice(0, MAX_EXPORTS).flatMap((same) => same.slice(0, 1));
}

function tidy(text: string | null | undefined, max: number): string | undefined {
  return text ? shortened(plainText(maskSecrets(text)), max) : undefined;
}
