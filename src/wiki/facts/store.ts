import { IN_LIST } from "../../base/sqlite.ts";
import { connectionOf } from "../../graph/connection.ts";
import { type IndexedFile, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { unparsedLanguageOf } from "../../languages/unparsed.ts";
import { type Digest, digestFolders } from "./digest.ts";
import { linksOf } from "./outline.ts";
import { tellsOfProject } from "./project/project.ts";

/** Tests, examples and other people's code are no part of a module's page; manifests and API descriptions are. */
function isOwn({ role, language, path }: IndexedFile): boolean {
  if (tellsOfProject(path)) return role === "own" || role === "data";
  if (unparsedLanguageOf({ path, language })) return role === "own";
  return (role === "own" || role === "data") && (language !== null || /\/readme(\.[^./]+)?$/i.test(path));
}

/** Digests these folders anew. Returns those whose pages would now read differently. */
export function storeDigests(reading: Reading, folders: ReadonlySet<string>): Set<string> {
  const { catalog } = reading;
  const db = connectionOf(catalog);
  const paths = db.values<string>("path", `wiki_files WHERE folder ${IN_LIST}`, JSON.stringify([...folders]));
  const files = catalog.filesAt(paths).filter(isOwn);
  const after = new Map(digestFolders(reading, files).map((digest) => [digest.folder, digest]));
  const before = new Map(
    db.tuples<[string, string]>(
      "folder, digest",
      `folder_digests WHERE folder ${IN_LIST}`,
      JSON.stringify([...folders]),
    ),
  );

  const stale = new Set<string>();
  const written: [Digest, string][] = [];
  for (const folder of new Set([...before.keys(), ...after.keys()])) {
    const old = before.get(folder);
    const digest = after.get(folder);
    const json = JSON.stringify(digest);
    if (json === old) continue;
    const former = old ? (JSON.parse(old) as Digest) : undefined;
    const oldUses = former?.uses ?? {};
    // A compose file says how the folders that it builds are run.
    const built = [former, digest].map((one) => one?.project?.containers ?? []);
    if (JSON.stringify(built[0]) !== JSON.stringify(built[1]))
      for (const container of built.flat()) stale.add(container.folder ?? folder);
    stale.add(folder);
    for (const other of Object.keys({ ...oldUses, ...digest?.uses })) {
      if (oldUses[other] !== digest?.uses[other]) stale.add(other);
    }
    if (old) {
      db.run("DELETE FROM folder_digests WHERE folder = ?", folder);
      db.run("DELETE FROM folder_links WHERE source = ?", folder);
    }
    if (digest) written.push([digest, json]);
  }
  db.insertRows(
    "INSERT INTO folder_digests",
    written.map(([{ folder }, json]) => [folder, repoNameOf(folder), json]),
  );
  db.insertRows(
    "INSERT INTO folder_links",
    written.flatMap(([digest]) => linksOf(digest)),
  );
  return stale;
}
