import type { IndexedFile } from "../graph/model.ts";
import { type Basis, citeFile, type Evidence, type Tier } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { sourceRange } from "../graph/source.ts";
import { isRecordVisible } from "../wiki/decisions/find.ts";
import { excerptOfFile } from "../wiki/pages/excerpt.ts";

/** Lines, with all that an answer must say about where they came from. */
export interface Quote {
  lines: readonly string[];
  tiers?: readonly (Tier | undefined)[];
  /** By default "source". */
  basis?: readonly Basis[];
  evidence: readonly Evidence[];
}

/** Some lines of any indexed file. Undefined for those of a page or record that the caller is not to get. */
export function quote(reading: Reading, file: IndexedFile, first: number, last: number): Quote | undefined {
  if (file.source === "wiki") return excerptOfFile(reading, file, first, last);
  const isRecord = file.source === "decisions";
  if (isRecord && !isRecordVisible(reading, file.path)) return undefined;
  return {
    lines: sourceRange(reading, file, first, last),
    basis: [isRecord ? "decision" : "source"],
    evidence: [citeFile(reading.catalog, file)],
  };
}
