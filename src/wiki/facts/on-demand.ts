import { repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { digestFolders } from "./digest.ts";
import { loadOutline } from "./outline.ts";
import { type Facts, factsOf } from "./page.ts";

const MAX_FILES = 100;

/** The facts of any indexed folder, also of one that is no module: a small one, tests, examples. */
export function factsOfFolder(reading: Reading, folder: string): Facts | undefined {
  const { catalog } = reading;
  if (catalog.repoOf(folder)?.kind !== "repository" || !catalog.hasFolder(folder)) return undefined;
  const outline = loadOutline(reading, repoNameOf(folder));
  if (outline.digestsUnder(folder).length > 0) return factsOf(reading, outline, folder);

  const files = catalog.topmostFiles(folder, MAX_FILES);
  // A count of the files that were looked at would pass for the folder's size.
  const digests = digestFolders(reading, files).map((digest) =>
    files.length < MAX_FILES ? digest : { ...digest, languages: {} },
  );
  return factsOf(reading, loadOutline(reading, repoNameOf(folder), digests), folder);
}
