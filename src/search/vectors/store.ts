import type { FileSource } from "../../graph/model.ts";

/** One model at one dimension. Vectors of two spaces are never compared. */
export interface Space {
  model: string;
  dimensions: number;
}

export interface FileVectors {
  path: string;
  /** Of the content that was embedded. */
  hash: string;
  source: FileSource;
  /** One for each of the file's passages, in their order: of length 1, or all zeros. */
  vectors: Float32Array[];
}

export interface VectorFilter {
  /** A repository, folder or file. */
  scope?: string | readonly string[];
  sources?: readonly FileSource[];
  /** The lower-case names of repositories to leave out. */
  hidden: ReadonlySet<string>;
  /** All of the above as one test. The caller applies it again, so a store may ignore it. */
  accepts(path: string): boolean;
}

export interface VectorHit {
  path: string;
  hash: string;
  /** The passage's place in its file, from 0. */
  passage: number;
  /** The cosine. */
  similarity: number;
}

/**
 * Where the vectors of one space are kept. What it holds is recorded in the index after each write, and a write
 * may be repeated after a crash. A failure is a LoregateError whose message names the backend.
 */
export interface VectorStore {
  /** Says where the vectors are. When it changes, they are all written again. */
  readonly identity: string;
  /** Whether what was written is still there. Asked once for each update. */
  isIntact(): Promise<boolean>;
  /** Starts from nothing. */
  clear(): Promise<void>;
  /** Replaces all vectors of these paths. */
  put(files: readonly FileVectors[]): Promise<void>;
  remove(paths: readonly string[]): Promise<void>;
  /** Called when an update has left the store in step with the index. */
  publish(): Promise<void>;
  /** Best first. */
  nearest(vector: Float32Array, filter: VectorFilter, limit: number): Promise<VectorHit[]>;
}
