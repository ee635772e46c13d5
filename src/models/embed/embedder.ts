/** Turns text into vectors of length 1, or into zeros when the model knows nothing of it. */
export interface Embedder {
  /** Differs between any two models whose vectors cannot be compared. */
  readonly name: string;
  /** A remote model is slow enough for its vectors to be worth caching, and must never be sent a secret. */
  readonly isRemote: boolean;
  dimensions(): Promise<number>;
  /** Fails rather than keep a search waiting. */
  embedQuery(text: string): Promise<Float32Array>;
  embedDocuments(texts: readonly string[]): Promise<Float32Array[]>;
}

/** For vectors of length 1, their cosine. */
export function similarity(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}

export function normalize(vector: Float32Array): Float32Array {
  const scale = 1 / (Math.sqrt(similarity(vector, vector)) || 1);
  for (let index = 0; index < vector.length; index++) vector[index] = (vector[index] as number) * scale;
  return vector;
}
