import { LoregateError } from "../../base/errors.ts";
import { maskSecrets } from "../../base/secrets.ts";
import { connectionOf } from "../../graph/connection.ts";
import type { Reading } from "../../graph/reading.ts";
import { openEmbedder } from "../../models/embed/open.ts";
import type { Matches, SearchFilter } from "../matches.ts";
import { withEnglishWords } from "../query.ts";
import { openVectorStore } from "./open.ts";
import { readVectorState, reportTrouble } from "./state.ts";
import type { VectorHit } from "./store.ts";

const NEAREST = 100;

/** The passages that are nearest in meaning, with their cosines. Without vectors it is empty, and a note says why. */
export async function nearestPassages(
  reading: Reading,
  matches: Matches,
  query: string,
  filter: SearchFilter,
): Promise<Map<number, number>> {
  const { catalog } = reading;
  const { corpus } = matches;
  let hits: VectorHit[] = [];
  try {
    if (corpus.files.length > 0) hits = await ask(reading, matches, query, filter);
  } catch (error) {
    if (!(error instanceof LoregateError)) throw error;
    reportTrouble(reading, `${error.message} Search uses keywords alone.`);
  }
  if (hits.length === 0) return new Map();
  const hashes = new Map(catalog.filesAt(hits.map(({ path }) => path)).map(({ path, hash }) => [path, hash]));
  const nearest = new Map<number, number>();
  for (const { path, hash, passage, similarity } of hits) {
    const file = corpus.file(path);
    const isCurrent = matches.includes(file) && hashes.get(path) === hash && passage < file.passages;
    if (isCurrent) nearest.set(file.firstPassage + passage, similarity);
  }
  return nearest;
}

async function ask(reading: Reading, matches: Matches, query: string, filter: SearchFilter): Promise<VectorHit[]> {
  const embedder = await openEmbedder(reading.home, reading.settings);
  if (!embedder) return [];
  const vector = await embedder.embedQuery(embedder.isRemote ? maskSecrets(query) : withEnglishWords(query));
  const state = readVectorState(connectionOf(reading.catalog));
  const absent = `The vectors are not ${reading.settings.vectors.backend === "qdrant" ? "in Qdrant" : "built"} yet`;
  if (state?.model !== embedder.name) throw notBuilt(absent);
  if (state.dimensions !== vector.length) {
    throw notBuilt(`The embedder answered with ${vector.length} dimensions, but the vectors have ${state.dimensions}`);
  }
  const store = await openVectorStore(reading, { model: state.model, dimensions: state.dimensions });
  if (store.identity !== state.store) throw notBuilt(absent);
  if (state.segment === 0) reading.caveats.note("Some files have no vectors yet, and are found by keywords alone.");
  const accepts = (path: string) => matches.includes(matches.corpus.file(path));
  return store.nearest(vector, { ...filter, hidden: reading.catalog.hidden, accepts }, NEAREST);
}

function notBuilt(reason: string): LoregateError {
  return new LoregateError(
    "backend_unavailable",
    `${reason}; \`loregate index\` builds them.`,
    "Run `loregate index`.",
  );
}
