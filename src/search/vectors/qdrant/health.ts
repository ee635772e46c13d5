import { homeId } from "../../../base/home-id.ts";
import { connectionOf } from "../../../graph/connection.ts";
import type { Reading } from "../../../graph/reading.ts";
import { readVectorState } from "../state.ts";
import { connectQdrant } from "./connection.ts";
import { FILTERED_FIELDS, QdrantVectors } from "./store.ts";

/** The first with /points/query. */
const OLDEST_MINOR = 10;

export async function checkQdrant({ home, settings, catalog }: Reading) {
  const db = connectionOf(catalog);
  const connection = connectQdrant(settings.vectors);
  const { version } = await connection.contact((client) => client.versionInfo());
  const server = `${connection.name} (${version})`;
  const [major = 0, minor = 0] = version.split(".").map(Number);
  if (major === 1 && minor < OLDEST_MINOR) {
    return { ok: false, detail: `${server} is too old.`, hint: `Upgrade it to 1.${OLDEST_MINOR} or later.` };
  }
  // The version is public, and this is not.
  const { aliases } = await connection.contact((client) => client.getAliases());
  if (settings.embedder.provider === "none") {
    return { ok: false, detail: `${server} is not used.`, hint: "Set embedder.provider to static or ollama." };
  }

  const behind = { ok: false, detail: `${server} is behind the index.`, hint: "Run `loregate index`." };
  const state = readVectorState(db);
  const store = state && new QdrantVectors(connection, homeId(home), state);
  const [lastSegment] = db.column<number>("SELECT coalesce(max(id), 0) FROM segments");
  if (!store || state.store !== store.identity || state.segment !== lastSegment) return behind;
  if (!aliases.some(({ collection_name }) => collection_name === store.collection)) return behind;
  const { points_count, payload_schema } = await connection.contact((client) => client.getCollection(store.collection));
  const unindexed = FILTERED_FIELDS.filter((field) => !payload_schema[field]);
  if (unindexed.length > 0) {
    const detail = `${server} has no index on ${unindexed.join(", ")}.`;
    return { ok: false, detail, hint: "Run `loregate index --rebuild`." };
  }
  return { ok: true, detail: `${server} is in step with the index, with ${points_count} passages in ${store.alias}` };
}
