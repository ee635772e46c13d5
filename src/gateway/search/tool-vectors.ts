import type { Home } from "../../base/home.ts";
import { maskSecrets } from "../../base/secrets.ts";
import type { Settings } from "../../base/settings/schema.ts";
import { partsOf, wordsOf } from "../../base/words.ts";
import { type Embedder, similarity } from "../../models/embed/embedder.ts";
import { openEmbedder } from "../../models/embed/open.ts";
import { withEnglishWords } from "../../search/query.ts";
import { VectorCache } from "../../search/vectors/cache.ts";
import { type Card, titleOf } from "./card.ts";
import type { Candidate } from "./corpus.ts";
import type { Field } from "./rank.ts";
import type { ToolIndex } from "./tool-index.ts";

const NEAREST = 100;
const EMBEDDED_CHARS = 200;
/** A model finds something nearest to anything. Below this it is no match. */
const LEAST_LIKENESS = 0.25;
/** After an embedder fails, searches go by words alone for this long, so that none waits for it again. */
const REST_MS = 30_000;

/** The tools' vectors, made when they are first searched. Search works without them. */
export class ToolVectors {
  readonly #vectors = new WeakMap<ToolIndex, { model: string; vectors: Float32Array[] }>();
  #failedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly home: Home) {}

  async nearest(
    settings: Settings,
    query: string,
    { indexes, allows }: Omit<Field, "near">,
  ): Promise<Map<Card, Candidate>> {
    if (performance.now() - this.#failedAt < REST_MS) return new Map();
    try {
      const embedder = await openEmbedder(this.home, settings);
      if (!embedder) return new Map();
      const wanted = await embedder.embedQuery(withEnglishWords(maskSecrets(query)));
      await this.#embed(
        embedder,
        indexes.filter((index) => this.#vectors.get(index)?.model !== embedder.name),
      );
      const found: Candidate[] = [];
      for (const index of indexes) {
        this.#vectors.get(index)?.vectors.forEach((vector, place) => {
          const score = similarity(wanted, vector);
          const card = index.cards[place];
          if (card && score > LEAST_LIKENESS && allows(index, card)) found.push({ index, card, score });
        });
      }
      found.sort((a, b) => b.score - a.score).splice(NEAREST);
      const range = (found[0]?.score ?? 1) - LEAST_LIKENESS;
      return new Map(found.map((near) => [near.card, { ...near, score: (near.score - LEAST_LIKENESS) / range }]));
    } catch {
      // `doctor` says what is wrong with the embedder.
      this.#failedAt = performance.now();
      return new Map();
    }
  }

  async #embed(embedder: Embedder, indexes: readonly ToolIndex[]): Promise<void> {
    if (indexes.length === 0) return;
    const texts = indexes.flatMap(({ cards }) =>
      cards.map(({ tool }) =>
        maskSecrets(
          `${titleOf(tool)}. ${wordsOf(tool.name).flatMap(partsOf).join(" ")} ${tool.description.slice(0, EMBEDDED_CHARS)}`,
        ),
      ),
    );
    const cache = embedder.isRemote
      ? new VectorCache(this.home, { model: embedder.name, dimensions: await embedder.dimensions() })
      : undefined;
    try {
      const vectors = await (cache ? cache.embed(embedder, texts) : embedder.embedDocuments(texts));
      for (const index of indexes)
        this.#vectors.set(index, { model: embedder.name, vectors: vectors.splice(0, index.cards.length) });
    } finally {
      cache?.close();
    }
  }
}
