import { groupBy } from "../../base/collections.ts";
import { fileDependencies } from "../../graph/dependencies.ts";
import { type FileFigures, figuresOf } from "../../graph/figures.ts";
import { compareText, folderOf, type IndexedFile, isUnder, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { unparsedLanguageOf } from "../../languages/unparsed.ts";
import { HTTP_OPERATION } from "../../wiring/operation-names.ts";
import { plainText, shortened } from "../markdown.ts";
import { totalsOf } from "../rows.ts";
import { type Project, projectOf } from "./project/project.ts";
import { purposeOf, statedPurpose } from "./purpose.ts";
import { type Wiring, wiringOf } from "./wiring.ts";

/** Follows the name of a language that is not parsed. */
export const UNPARSED = "?";
const MAX_EXPORTS = 8;
export const MAX_TESTS = 5;
const MAIN_FILES = { min: 4, max: 12, names: 3 };
const STARTS = /\/(main|Program|server|app|manage|[A-Z]\w+Application)\.(?!vue|svelte)\w+$/;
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
  /** The files that are named as a program's first one is. */
  starts: string[];
  operations: string[];
  /** For each file that defines routes, how many. */
  routers: Record<string, number>;
  /** The files that hold the most logic and that others lean on. */
  largest: { path: string; weight: number; doc?: string }[];
  project?: Project;
  wiring?: Wiring;
  /** For each other folder, how many of these files use it. */
  uses: Record<string, number>;
}

function byUse(a: Export, b: Export): number {
  const isValue = ({ kind }: Export) => Number(kind === "constant" || kind === "variable" || kind === "type");
  const weight = (item: Export) => (item.users + (item.doc ? 1 : 0.5)) / (1 + isValue(item));
  return weight(b) - weight(a) || compareText(a.name, b.name) || compareText(a.path, b.path);
}

/** A digest for each folder that has something to say among these files. */
export function digestFolders(reading: Reading, files: readonly IndexedFile[]): Digest[] {
  const code = files.filter(({ language, source, path }) => language && source === "code" && !path.endsWith(".txt"));
  const figures = figuresOf(reading.catalog, code);
  const wiring = wiringOf(
    reading.catalog,
    files.filter(({ source }) => source === "code"),
  );
  const used = groupBy(fileDependencies(reading.catalog, code, "out"), ([user]) => user.id);

  return [
    ...groupBy(
      files.toSorted((a, b) => compareText(a.path, b.path)),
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
      starts: [],
      operations: [],
      routers: {},
      largest: [],
      uses: {},
    };
    for (const file of inFolder) {
      const found = figures.get(file.id);
      const unparsed = unparsedLanguageOf(file);
      if (unparsed) digest.languages[unparsed + UNPARSED] = (digest.languages[unparsed + UNPARSED] ?? 0) + 1;
      if (!found) continue;
      addFile(digest, file, found);
      for (const other of new Set(used.get(file.id)?.map(([, target]) => folderOf(target.path)))) {
        if (other !== folder) digest.uses[other] = (digest.uses[other] ?? 0) + 1;
      }
    }
    const tests = inFolder
      .flatMap(({ id }) => figures.get(id)?.tests ?? [])
      .filter(([test]) => isUnder(repoNameOf(folder), test));
    digest.tests = Object.fromEntries(totalsOf(tests).slice(0, MAX_TESTS));
    digest.mainFiles = mainFilesOf(inFolder, digest.exports);
    digest.exports = mostUsed(digest.exports).map((item) => ({ ...item, doc: tidy(item.doc, DOC_CHARS) }));
    digest.largest = digest.largest.sort((a, b) => b.weight - a.weight).slice(0, MAIN_FILES.max);
    digest.project = projectOf(reading, folder, inFolder);
    digest.wiring = wiring.get(folder);
    digest.operations.sort();
    digest.uses = Object.fromEntries(Object.entries(digest.uses).sort(([a], [b]) => compareText(a, b)));
    digest.purpose = purposeOf(reading, folder, inFolder);
    return digest.purpose || digest.project || inFolder.some((file) => figures.has(file.id) || unparsedLanguageOf(file))
      ? digest
      : [];
  });
}

function addFile(digest: Digest, { path, language, role, doc, lines }: IndexedFile, found: FileFigures): void {
  if (language && role !== "data" && !found.package) digest.languages[language] = (digest.languages[language] ?? 0) + 1;
  digest.size += found.size;
  for (const item of found.exports) digest.exports.push({ ...item, path });
  digest.operations.push(...found.operations);
  if (found.hasMain) digest.mains.push(path);
  if (found.package) {
    digest.packages.push({ ...found.package, description: tidy(found.package.description, 300), manifest: path });
  }
  if (role !== "own") return;
  const routes = found.operations.filter((name) => HTTP_OPERATION.test(name)).length;
  if (routes > 0) digest.routers[path] = routes;
  const users = Math.max(0, ...found.exports.map((item) => item.users));
  // In steps of fifty lines, so that most edits leave it as it is.
  const weight = Math.round(Math.floor(lines / 50) * Math.log2(2 + users));
  if (found.size > 0 && weight > 0) digest.largest.push({ path, weight, doc: tidy(statedPurpose(doc), DOC_CHARS) });
  if (STARTS.test(path)) digest.starts.push(path);
}

function mainFilesOf(files: readonly IndexedFile[], exports: readonly Export[]): MainFile[] {
  const byPath = groupBy(exports, ({ path }) => path);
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
  return [...groupBy(sorted, ({ name }) => name).values()].slice(0, MAX_EXPORTS).flatMap((same) => same.slice(0, 1));
}

function tidy(text: string | null | undefined, max: number): string | undefined {
  return text ? shortened(plainText(text), max) : undefined;
}
