import type { Database } from "../../base/sqlite.ts";
import type { Space } from "./store.ts";

export interface VectorState extends Space {
  store: string;
  /** The files of this segment and of all before it have their vectors. */
  segment: number;
}

export function readVectorState(db: Database): VectorState | undefined {
  return db.get<VectorState>("SELECT store, model, dimensions, segment FROM vector_state");
}
