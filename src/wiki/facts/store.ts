import { IN_LIST } from "../../graph/catalog.ts";
import { repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { tuplesOf } from "../rows.ts";
import { type Digest, digestFolders } from "./digest.ts";
import { linksOf } from "./outline.ts";

/** Tests, examples and other people's code are no part of a module's page; manifests and API descriptions are. */
const OWN_FILES = `path IN (
  SELECT wiki_files.path FROM json_each(?) AS wanted CROSS JOIN wiki_files
  ON repo = wanted.value ->> 0 AND folder = wanted.value ->> 1
) AND role IN ('own', 'data') AND (language IS NOT NULL OR stem LIKE 'readme')`;

/** Digests these folders anew. Returns those whose pages would now read differently. */
export function storeDigests(reading: Reading, folders: ReadonlySet<string>): Set<string> {
  const { catalog } = reading;
  const { db } = catalog;
  const files = catalog.filesWhere(
    OWN_FILES,
    JSON.stringify([...folders].map((folder) => [repoNameOf(folder), folder])),
  );
  const after = new Map(digestFolders(reading, files).map((digest) => [digest.folder, digest]));
  const before = new Map(
    tuplesOf<[string, string]>(
      db,
      "folder, digest",
      `folder_digests WHERE folder ${IN_LIST}`,
      JSON.stringify([...folders]),
    ),
  );

  const stale = new Set<string>();
  const written: [Digest, string][] = [];
  for (const folder of new Set([...before.keys(), ...after.keys()])) {
    const [old, digest] = [before.get(folder), after.get(folder)];
    const json = JSON.stringify(digest);
    if (json === old) continue;
    const oldUses = old ? (JSON.parse(old) as Digest).uses : {};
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
