import type { Database } from "../../base/sqlite.ts";
import type { Reading } from "../../graph/reading.ts";
import type { Space } from "./store.ts";

export interface VectorState extends Space {
  store: string;
  /** The files of this segment and of all before it have their vectors. */
  segment: number;
}

export function readVectorState(db: Database): VectorState | undefined {
  return db.get<VectorState>("SELECT store, model, dimensions, segment FROM vector_state");
}

/** The static model is an extra that a home may never have had. A server that the user has set up is missed. */
export function reportTrouble({ settings, caveats }: Reading, sentence: string): void {
  if (settings.embedder.provider === "static" && settings.vectors.backend === "embedded") caveats.note(sentence);
  else caveats.degrade(sentence);
}
