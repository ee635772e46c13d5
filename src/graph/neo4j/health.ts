import { homeId } from "../../base/home-id.ts";
import type { Reading } from "../reading.ts";
import { connectNeo4j } from "./connection.ts";
import { versionOf } from "./layout.ts";
import { missingSchema, readMarker } from "./update.ts";

const OLDEST = { major: 5, minor: 26 };

export async function checkNeo4j({ home, settings, catalog }: Reading) {
  const connection = connectNeo4j(settings.graph);
  const version = await connection.version();
  const [major = 0, minor = 0] = /(\d+)\.(\d+)/.exec(version)?.slice(1).map(Number) ?? [];
  const server = `${connection.name} (${version})`;
  if (major < OLDEST.major || (major === OLDEST.major && minor < OLDEST.minor)) {
    return { ok: false, detail: `${server} is too old.`, hint: `Upgrade it to ${OLDEST.major}.${OLDEST.minor}.` };
  }
  const hint = "Run `loregate index`.";
  const missing = await missingSchema(connection);
  if (missing.length > 0) return { ok: false, detail: `${server} lacks ${missing.join(", ")}.`, hint };
  const id = homeId(home);
  if ((await readMarker(connection, id))?.version !== versionOf(catalog)) {
    return { ok: false, detail: `${server} is behind the index.`, hint };
  }
  return { ok: true, detail: `${server} is in step with the index, as home ${id}` };
}
