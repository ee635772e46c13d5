// Neo4j Community on loopback, from the jars that .ci/install/neo4j.sh brings.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import neo4j from "neo4j-driver";
import { freePort, serverProcess } from "./server-process.mjs";

const JARS = fileURLToPath(new URL("../../.cache/neo4j/lib", import.meta.url));
const PASSWORD = "loregate-on-loopback";

export const hasNeo4j = existsSync(JARS);

/** Starts it on an empty folder. A brief run is quicker without the optimising compiler. */
export async function startNeo4j(folder, { isBrief = false } = {}) {
  const port = await freePort();
  const url = `bolt://127.0.0.1:${port}`;
  const settings = {
    "server.bolt.enabled": true,
    "server.bolt.listen_address": `127.0.0.1:${port}`,
    "server.http.enabled": false,
    "server.memory.pagecache.size": isBrief ? "64m" : "1g",
    "db.tx_log.preallocate": false,
    "dbms.usage_report.enabled": false,
    "client.allow_telemetry": false,
    "dbms.security.auth_lock_time": "0s",
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    path.join(folder, "neo4j.conf"),
    Object.entries(settings)
      .map(([name, value]) => `${name}=${value}\n`)
      .join(""),
  );
  const withPassword = async (password, cypher, database) => {
    const driver = neo4j.driver(url, neo4j.auth.basic("neo4j", password), { disableLosslessIntegers: true });
    const session = driver.session({ database });
    try {
      return (await session.run(cypher)).records.map((record) => record.toObject());
    } finally {
      await driver.close();
    }
  };
  const query = (cypher) => withPassword(PASSWORD, cypher, "neo4j");
  const setPassword = () =>
    withPassword("neo4j", `ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO '${PASSWORD}'`, "system");
  const tuning = isBrief ? ["-Xmx768m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"] : ["-Xmx2g"];
  const entry = ["org.neo4j.server.CommunityEntryPoint", `--home-dir=${folder}`, `--config-dir=${folder}`];
  const server = serverProcess("java", [...tuning, "-cp", path.join(JARS, "*"), ...entry], {
    isUp: () => query("RETURN 1").catch(() => setPassword().then(() => false)),
  });
  await server.start();
  return { ...server, port, query, settings: { backend: "neo4j", url, password: PASSWORD } };
}
