import { Ollama } from "ollama";
import { LoregateError } from "../../base/errors.ts";
import { reasonOf } from "./download.ts";
import { type Embedder, normalize } from "./embedder.ts";

const BATCH = 32;
const MAX_CHARS = 6000;
/** A query that came too late is left to finish, since hanging up would stop the model from loading. */
const LOADING_MS = 20_000;
const BATCH_MS = 180_000;
const PAUSE_AFTER_FAILURE_MS = 10_000;

const RETRIEVAL = "Represent this sentence for searching relevant passages: ";
/** What each family of models was trained to see before a query and before a document. */
const PREFIXES: [family: RegExp, query: string, document: string][] = [
  [/nomic-embed-code|coderank/, "Represent this query for searching relevant code: ", ""],
  [/nomic-embed/, "search_query: ", "search_document: "],
  [/embeddinggemma/, "task: code retrieval | query: ", "title: none | text: "],
  [/qwen3-embedding/, "Instruct: Given a question about a code base, retrieve the code that answers it\nQuery:", ""],
  [/arctic-embed(2|.*v2)/, "query: ", ""],
  [/mxbai-embed|arctic-embed|bge-(small|base|large)/, RETRIEVAL, ""],
  [/\be5\b/, "query: ", "passage: "],
];

export class OllamaEmbedder implements Embedder {
  readonly name: string;
  readonly isRemote = true;
  readonly #queryPrefix: string;
  readonly #documentPrefix: string;
  #failure: { error: LoregateError; until: number } | undefined;

  constructor(
    private readonly url: string,
    private readonly model: string,
    private readonly queryMs: number,
  ) {
    this.name = `ollama:${model}`;
    const [, query = "", document = ""] = PREFIXES.find(([family]) => family.test(model.toLowerCase())) ?? [];
    this.#queryPrefix = query;
    this.#documentPrefix = document;
  }

  async dimensions(): Promise<number> {
    this.#refuseWhilePaused();
    return (await this.#embed(["dimensions"], LOADING_MS))[0]?.length ?? 0;
  }

  async embedQuery(text: string): Promise<Float32Array> {
    this.#refuseWhilePaused();
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(this.#fail(`gave no vector in ${this.queryMs / 1000} s`)), this.queryMs);
    });
    try {
      const [vector] = await Promise.race([this.#embed([this.#queryPrefix + text], this.queryMs + LOADING_MS), late]);
      return vector as Float32Array;
    } finally {
      clearTimeout(timer);
    }
  }

  async embedDocuments(texts: readonly string[]): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (let start = 0; start < texts.length; start += BATCH) {
      const batch = texts.slice(start, start + BATCH).map((text) => this.#documentPrefix + text);
      vectors.push(...(await this.#embed(batch, BATCH_MS)));
    }
    return vectors;
  }

  async #embed(texts: readonly string[], timeoutMs: number): Promise<Float32Array[]> {
    const client = new Ollama({
      host: this.url,
      fetch: (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(timeoutMs) }),
    });
    let vectors: number[][];
    try {
      vectors = await this.#embedFitting(
        client,
        texts.map((text) => text.slice(0, MAX_CHARS)),
      );
    } catch (error) {
      throw this.#fail(`failed: ${reasonOf(error)}`);
    }
    const isWhole = (vector: number[]) =>
      Array.isArray(vector) &&
      vector.length > 0 &&
      vector.length === vectors[0]?.length &&
      vector.every(Number.isFinite);
    if (vectors?.length !== texts.length || !vectors.every(isWhole)) {
      throw this.#fail("answered with the wrong number of vectors, or with vectors of different dimensions");
    }
    this.#failure = undefined;
    return vectors.map((vector) => normalize(Float32Array.from(vector)));
  }

  /** Even when told to truncate, Ollama may refuse a whole batch for one long text: that one is found and shortened. */
  async #embedFitting(client: Ollama, input: string[]): Promise<number[][]> {
    try {
      return (await client.embed({ model: this.model, input, truncate: true })).embeddings;
    } catch (error) {
      const [first = ""] = input;
      if (!/context length|too (long|large)/i.test(reasonOf(error))) throw error;
      if (input.length === 1 && first.length < 100) throw error;
      if (input.length === 1) return this.#embedFitting(client, [first.slice(0, first.length / 2)]);
      const half = input.length >>> 1;
      const front = await this.#embedFitting(client, input.slice(0, half));
      return front.concat(await this.#embedFitting(client, input.slice(half)));
    }
  }

  #refuseWhilePaused(): void {
    if (this.#failure && Date.now() < this.#failure.until) throw this.#failure.error;
  }

  #fail(what: string): LoregateError {
    const error = new LoregateError(
      "backend_unavailable",
      `The embedder, Ollama's ${this.model} at ${new URL(this.url).host}, ${what}.`,
      `Start Ollama and run \`ollama pull ${this.model}\`, or correct \`embedder\` in loregate.yaml.`,
    );
    this.#failure = { error, until: Date.now() + PAUSE_AFTER_FAILURE_MS };
    return error;
  }
}
