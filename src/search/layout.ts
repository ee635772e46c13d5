import type { FileRole, FileSource } from "../graph/model.ts";

/** A passage is a row of unsigned 32-bit numbers, with these columns. */
export const FIRST_LINE = 0;
export const LAST_LINE = 1;
/** The key of the definition that it belongs to, or FILE_KEY. */
export const OWNER = 2;
/** Its number of terms, above 8 bits of traits. */
export const LENGTH_AND_TRAITS = 3;
export const PASSAGE_COLUMNS = 4;

/** Traits. A preamble is what stands before a file's first definition: a licence, imports, the file's own comment. */
export const IS_PREAMBLE = 1;
export const IS_TEST = 2;

/** A posting is a passage's number above 8 bits: how often the term occurs, and where else. */
export const COUNT_MASK = 31;
export const IN_NAME = 32;
/** These two stand on a file's first passage. */
export const IN_FILE_NAME = 64;
export const IN_FOLDER = 128;

export interface SegmentFile {
  id: number;
  path: string;
  source: FileSource;
  role: FileRole;
  /** How many passages it has. They follow those of the file before it. */
  passages: number;
}

/** The stems of files that speak for their folder. */
export const STANDS_FOR_FOLDER = /^(index|mod|lib|main|__init__|readme)$/i;
