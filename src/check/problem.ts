import { OF_THE_PAST } from "../base/file-roles.ts";
import { partsOf } from "../base/words.ts";
import type { IndexedFile } from "../graph/model.ts";

export interface Problem {
  /** The place to mend, as "<repository>/<path>:<line>". */
  at: string;
  /** The changed place. */
  cause: string;
  message: string;
}

/** Whether a use in this file is one that somebody would mend. */
export function isMaintained({ source, role, path }: IndexedFile): boolean {
  return source === "code" && role !== "generated" && role !== "vendored" && !OF_THE_PAST.test(path);
}

/** A name of several words is seldom spelt by chance. */
export function isDistinctive(name: string): boolean {
  return partsOf(name).length > 1 && name.length >= 6;
}
