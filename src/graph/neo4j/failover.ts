import { LoregateError } from "../../base/errors.ts";
import { homeId } from "../../base/home-id.ts";
import { connectionOf } from "../connection.ts";
import type { Edge } from "../model.ts";
import type { Reading } from "../reading.ts";
import { EmbeddedGraph, type GraphStore } from "../store.ts";
import { connectNeo4j } from "./connection.ts";
import { isLater, versionOf } from "./layout.ts";
import { Neo4jGraph, OutOfStep } from "./store.ts";

/** Neo4j, and from its first failure in a call on, the edges that the index keeps for its own updates. */
export function neo4jOrEmbedded(
  { home, settings, catalog, caveats }: Omit<Reading, "graph">,
  isBeingUpdated: () => boolean,
): GraphStore {
  const connection = connectNeo4j(settings.graph);
  const remote = new Neo4jGraph(connection, homeId(home), versionOf(catalog));
  const report = ({ message }: LoregateError) => caveats.degrade(`${message} The embedded graph answered.`);
  // Also an answer that needs no edges says so, or the state would seem to come and go.
  if (connection.outage) report(connection.outage);
  let hasFailed = connection.outage !== undefined;

  const ask = async (question: (store: GraphStore) => Promise<Edge[]>) => {
    try {
      if (!hasFailed) return await question(remote);
    } catch (error) {
      hasFailed = true;
      if (error instanceof LoregateError) report(error);
      else if (!(error instanceof OutOfStep)) throw error;
      else if (!isBeingUpdated() && !isLater(error.version, catalog)) {
        caveats.degrade(
          `${connection.name} is behind the index, so the embedded graph answered. Run \`loregate index\`.`,
        );
      }
    }
    return question(new EmbeddedGraph(connectionOf(catalog)));
  };
  return {
    edges: (...question) => ask((store) => store.edges(...question)),
    edgesAcross: (...question) => ask((store) => store.edgesAcross(...question)),
  };
}
