import { homeId } from "../../base/home-id.ts";
import type { Reading } from "../../graph/reading.ts";
import { EmbeddedVectors } from "./embedded.ts";
import type { Space, VectorStore } from "./store.ts";

/** The store that the settings name. It is opened for each call, so that has to be cheap. */
export async function openVectorStore({ home, settings, catalog }: Reading, space: Space): Promise<VectorStore> {
  if (settings.vectors.backend === "embedded") return new EmbeddedVectors(catalog, space);
  const [{ connectQdrant }, { QdrantVectors }] = await Promise.all([
    import("./qdrant/connection.ts"),
    import("./qdrant/store.ts"),
  ]);
  return new QdrantVectors(connectQdrant(settings.vectors), homeId(home), space);
}
