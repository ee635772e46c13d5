// The Qdrant server that QDRANT_URL names, or else Qdrant's engine behind qdrant-edge.py, on loopback.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { freePort, serverProcess } from "./server-process.mjs";

const ENGINE = fileURLToPath(new URL("../../.cache/qdrant", import.meta.url));
const SERVER = fileURLToPath(new URL("qdrant-edge.py", import.meta.url));
const KEY = "loregate-on-loopback";

export const hasQdrantEngine = existsSync(ENGINE);

/** The engine keeps its data, and requests.jsonl with each request that it got, in the folder. */
export async function startQdrantEngine(folder) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const server = serverProcess("python3", [SERVER, folder, String(port), KEY], {
    env: { PYTHONPATH: ENGINE },
    isUp: () => fetch(url),
  });
  await server.start();
  return { ...server, port, settings: { backend: "qdrant", url, api_key: KEY } };
}

export async function startQdrant(folder) {
  const { QDRANT_URL: url, QDRANT_API_KEY: api_key } = process.env;
  return url ? { settings: { backend: "qdrant", url, api_key }, stop: async () => {} } : startQdrantEngine(folder);
}
