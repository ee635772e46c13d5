import type { Database } from "../base/sqlite.ts";
import type { SegmentFile } from "./layout.ts";

export interface SegmentContents {
  files: SegmentFile[];
  /** Rows as in layout.ts. */
  passages: Uint32Array;
}

export function readContents(db: Database, segment: number): SegmentContents {
  const row = db.get<{ files: string; passages: ArrayBuffer }>(
    "SELECT files, passages FROM segment_contents WHERE id = ?",
    segment,
  );
  return { files: JSON.parse(row?.files ?? "[]"), passages: new Uint32Array(row?.passages ?? new ArrayBuffer(0)) };
}
