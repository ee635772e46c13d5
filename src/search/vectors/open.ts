import type { Reading } from "../../graph/reading.ts";
import { EmbeddedVectors } from "./embedded.ts";
import type { Space, VectorStore } from "./store.ts";

/** The store that the settings name. It is opened for each call, so that has to be cheap. */
export async function openVectorStore({ catalog }: Reading, space: Space): Promise<VectorStore> {
  return new EmbeddedVectors(catalog, space);
}
