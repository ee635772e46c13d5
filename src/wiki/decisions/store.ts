import path from "node:path";
import { IN_LIST } from "../../base/sqlite.ts";
import { connectionOf } from "../../graph/connection.ts";
import { folderOf, type IndexedFile, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceLines } from "../../graph/source.ts";
import { pathNamed } from "../paths.ts";
import { findPage, mayDescribe, PAGE_NAME, shelfOf, WORKSPACE } from "../shelves/find.ts";
import { parseRecord } from "./record.ts";
import { keysOf, type Tie, tiesOf } from "./ties.ts";

/** After more changed files than this, tying every decision anew is the cheaper way. */
const FEW_FILES = 200;
const RECORDS_FOLDER = /(?:\/(?:docs?|documentation|architecture|design|[^/]*(?:adr|decision)[^/]*))+$/i;

/** Reads the changed decision records, and ties anew those that the changes touch. Returns the paths that this affects. */
export function storeDecisions(reading: Reading, changed: ReadonlySet<string>): string[] {
  const { catalog } = reading;
  const db = connectionOf(catalog);
  const paths = JSON.stringify([...changed]);
  const records = catalog.filesAt(changed).filter(({ source }) => source === "decisions");
  if (records.length === 0 && !db.get("SELECT 1 FROM decisions LIMIT 1")) return [];

  const edited = new Set([
    ...records.map((file) => file.path),
    ...db.column<string>(`SELECT path FROM decisions WHERE path ${IN_LIST}`, paths),
  ]);
  db.run(`DELETE FROM decisions WHERE path ${IN_LIST}`, paths);
  db.insertRows(
    "INSERT INTO decisions",
    records.map((file) => rowOf(reading, file)),
  );

  const affected: string[] = [];
  for (const record of new Set([...edited, ...touchedBy(reading, changed)])) {
    const tiesNow = () => db.tuples<[string]>("path", "decision_ties WHERE decision = ? AND NOT vague", record).flat();
    const before = tiesNow();
    tie(reading, record);
    const after = tiesNow();
    if (edited.has(record) || before.join() !== after.join()) affected.push(...before, ...after, record);
  }
  return affected;
}

function rowOf(reading: Reading, file: IndexedFile): string[] {
  const { title, status, summary, mentions } = parseRecord(file.path, sourceLines(reading, file).join("\n"));
  const folder = shelfOf(reading, file.path)?.moduleId ?? folderOf(file.path).replace(RECORDS_FOLDER, "");
  const id = path.posix.join(folder, path.posix.parse(file.path).name);
  return [file.path, id, title, status, summary, JSON.stringify(mentions)];
}

function touchedBy({ catalog }: Reading, changed: ReadonlySet<string>): string[] {
  const db = connectionOf(catalog);
  if (changed.size > FEW_FILES) return db.values("path", "decisions");
  const isPage = (file: string) => PAGE_NAME.test(path.posix.basename(file)) && file.includes("/private/");
  const pages = [...changed].filter(isPage);
  const code = [...changed].filter((file) => !isPage(file));
  const names = catalog.filesAt(code).flatMap((file) => catalog.symbolsIn(file).map(({ name }) => name));
  const keys = [...code.flatMap((file) => keysOf(file.replace(/\.\w+$/, ""))), ...names, ...pages.map(folderOf)];
  return db.column(
    `SELECT decision FROM decision_keys WHERE key ${IN_LIST}
     UNION SELECT decision FROM decision_ties WHERE path ${IN_LIST}`,
    JSON.stringify(keys),
    JSON.stringify(code),
  );
}

function tie(reading: Reading, record: string): void {
  const { catalog } = reading;
  const db = connectionOf(catalog);
  db.run("DELETE FROM decision_ties WHERE decision = ?", record);
  db.run("DELETE FROM decision_keys WHERE decision = ?", record);
  const [json] = db.column<string>("SELECT mentions FROM decisions WHERE path = ?", record);
  if (json === undefined) return;

  const subjects = subjectsOf(reading, record);
  const owner = catalog.repoOf(record)?.kind === "repository" ? repoNameOf(record) : undefined;
  const folders = subjects.flatMap((subject) => pathNamed(catalog, subject, owner).slice(0, 3));
  const repo = folders[0] ? repoNameOf(folders[0]) : owner;
  const mentions = JSON.parse(json) as string[];
  const ties: Tie[] = [
    ...folders.map((folder) => ({ path: folder, symbol: "", isVague: false })),
    ...mentions.flatMap((mention) => tiesOf(catalog, mention, record, repo)),
  ].sort((a, b) => Number(a.isVague) - Number(b.isVague));
  db.insertRows(
    "INSERT OR IGNORE INTO decision_ties",
    ties.map((found) => [found.path, found.symbol, record, Number(found.isVague)]),
  );

  const lastWords = [...mentions, ...subjects].flatMap((text) => keysOf(text).slice(-2));
  db.insertRows(
    "INSERT OR IGNORE INTO decision_keys",
    [...lastWords, folderOf(record)].map((key) => [key, record]),
  );
}

/** A record in a wiki is about its module, or about the `source` of the module's page. */
function subjectsOf(reading: Reading, record: string): string[] {
  const place = shelfOf(reading, record);
  if (!place || place.moduleId === WORKSPACE || !mayDescribe(reading, place.shelf, place.moduleId)) return [];
  if (reading.catalog.repoOf(place.moduleId)) return [place.moduleId];
  return findPage(reading, place.moduleId).page?.fields.source ?? [];
}
