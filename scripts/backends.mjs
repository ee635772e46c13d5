// Starts Neo4j and Qdrant's engine on loopback with empty data, and prints the settings for them. Ctrl-C ends both.
// Run .ci/install/neo4j.sh and .ci/install/qdrant.sh first.
import { dump } from "js-yaml";
import { startNeo4j } from "./backends/neo4j.mjs";
import { startQdrantEngine } from "./backends/qdrant.mjs";
import { scratchFolder } from "./bench/support/measure.mjs";

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit());
const [graph, vectors] = await Promise.all([startNeo4j(scratchFolder()), startQdrantEngine(scratchFolder())]);
console.log(dump({ graph: graph.settings, vectors: vectors.settings }));
