import { readFileSync } from "node:fs";
import path from "node:path";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import { contentHash } from "../../base/hash.ts";
import { type Embedder, normalize } from "./embedder.ts";
import { type Kernels, memoryOf, newKernels, paddedWidth } from "./kernels.ts";
import { Safetensors } from "./safetensors.ts";

export const WEIGHTS_FILE = "model.safetensors";
export const TOKENIZER_FILE = "tokenizer.json";
/** Model2Vec's name for the table, and that of sentence-transformers. */
const TABLE_NAMES = ["embeddings", "embedding.weight"];
const MAX_REMEMBERED_PIECES = 100_000;
/** Model2Vec cuts a text here, in training and in use. */
const MAX_TOKENS = 512;
/** Where a BERT tokenizer splits a text before it looks anything up: at white space, and around each sign. */
const PIECE = /[\p{L}\p{N}\p{M}]+|\S/gu;

/** A Model2Vec model: a text's vector is the sum of its tokens'. It gets the text as it is written, as in its training. */
export class StaticEmbedder implements Embedder {
  readonly name: string;
  readonly isRemote = false;
  readonly #weights: Safetensors;
  readonly #table: string;
  readonly #dimensions: number;
  #summer: Promise<RowSummer> | undefined;

  constructor(private readonly folder: string) {
    try {
      const vocabulary = contentHash(readFileSync(path.join(folder, TOKENIZER_FILE)));
      this.#weights = new Safetensors(path.join(folder, WEIGHTS_FILE));
      this.name = `static:${contentHash(`${MAX_TOKENS} ${vocabulary}${this.#weights.fingerprint}`).slice(0, 12)}`;
      this.#table = TABLE_NAMES.find((name) => this.#weights.shape(name)?.length === 2) ?? "";
      this.#dimensions = this.#weights.shape(this.#table)?.[1] ?? 0;
      if (this.#dimensions === 0) {
        this.#weights.close();
        throw new Error("it has no table of embeddings");
      }
    } catch (cause) {
      throw unusable(folder, cause);
    }
  }

  async dimensions(): Promise<number> {
    return this.#dimensions;
  }

  async embedQuery(text: string): Promise<Float32Array> {
    return (await this.embedDocuments([text]))[0] as Float32Array;
  }

  async embedDocuments(texts: readonly string[]): Promise<Float32Array[]> {
    this.#summer ??= this.#load();
    const summer = await this.#summer;
    return texts.map((text) => normalize(summer.sum(text)));
  }

  async #load(): Promise<RowSummer> {
    try {
      const { Tokenizer } = await import("@huggingface/tokenizers");
      const description = JSON.parse(readText(path.join(this.folder, TOKENIZER_FILE)));
      const tokenizer = new Tokenizer(description, {});
      const unknown = description.model.unk_id ?? tokenizer.token_to_id(description.model.unk_token);
      const tokensOf = (word: string): number[] =>
        tokenizer.encode(word, { add_special_tokens: false }).ids.filter((id: number) => id !== unknown);
      return new RowSummer(this.#dimensions, tokensOf, (token) => this.#rowOf(token));
    } catch (cause) {
      this.#summer = undefined;
      throw unusable(this.folder, cause);
    }
  }

  /** A model with a quantised vocabulary maps many tokens to one row, each with a weight of its own. */
  #rowOf(token: number): Row {
    const row = this.#weights.row("mapping", token)?.[0] ?? token;
    return { values: this.#weights.row(this.#table, row) ?? [], weight: this.#weights.row("weights", token)?.[0] ?? 1 };
  }
}

interface Row {
  values: ArrayLike<number>;
  weight: number;
}

/** Keeps the rows that were needed so far in the kernels' memory, and knows each word by their addresses. */
class RowSummer {
  readonly #kernels: Kernels = newKernels();
  readonly #rowBytes: number;
  readonly #addresses = new Map<number, number>();
  readonly #pieces = new Map<string, number[]>();
  #end: number;

  constructor(
    private readonly dimensions: number,
    private readonly tokensOf: (word: string) => number[],
    private readonly rowOf: (token: number) => Row,
  ) {
    this.#rowBytes = paddedWidth(dimensions) * 4;
    // The sum goes in the first row.
    this.#end = this.#rowBytes;
  }

  sum(text: string): Float32Array {
    const addresses: number[] = [];
    for (const piece of text.match(PIECE) ?? []) {
      if (addresses.push(...this.#addressesOf(piece)) >= MAX_TOKENS) break;
    }
    const count = Math.min(MAX_TOKENS, addresses.length);
    const listEnd = this.#end + count * 4;
    const memory = memoryOf(this.#kernels, listEnd);
    new Uint32Array(memory, this.#end, count).set(addresses.slice(0, count));
    this.#kernels.sum(this.#end, listEnd, this.#rowBytes, 0);
    return new Float32Array(memory, 0, this.dimensions).slice();
  }

  #addressesOf(piece: string): number[] {
    let known = this.#pieces.get(piece);
    if (!known) {
      if (this.#pieces.size === MAX_REMEMBERED_PIECES) this.#pieces.clear();
      known = this.tokensOf(piece).map((token) => this.#addresses.get(token) ?? this.#store(token));
      // A copy, because a slice would keep its whole file alive.
      this.#pieces.set(piece.length > 12 ? Buffer.from(piece).toString() : piece, known);
    }
    return known;
  }

  #store(token: number): number {
    const address = this.#end;
    this.#end += this.#rowBytes;
    const { values, weight } = this.rowOf(token);
    const row = new Float32Array(memoryOf(this.#kernels, this.#end), address, this.#rowBytes / 4).fill(0);
    for (let index = 0; index < values.length; index++) row[index] = (values[index] as number) * weight;
    this.#addresses.set(token, address);
    return address;
  }
}

function unusable(folder: string, cause: unknown): LoregateError {
  return new LoregateError(
    "backend_unavailable",
    `The embedding model in ${folder} is damaged or incomplete: ${messageOf(cause)}.`,
    `The folder needs the whole ${WEIGHTS_FILE} and ${TOKENIZER_FILE} of a Model2Vec model. \`loregate doctor\` downloads a hub model anew.`,
    { cause },
  );
}
