// What passes between a process and the thread that holds its connections to PostgreSQL.
import type { MessagePort } from "node:worker_threads";

export type PostgresValue = string | number | null | Uint8Array | readonly (string | null)[];

export interface Query {
  /** Without values, it may be several statements, and the last one's rows come back. */
  sql: string;
  values?: readonly PostgresValue[];
  /** Whether the commit need not wait for the disk. A crash of PostgreSQL may then lose it. */
  isHasty?: boolean;
  /** Queries of one session share a connection, and fail once that is lost. */
  session?: { id: number; opensIn?: "locks" | "transactions"; closes?: boolean };
}

export interface Request extends Query {
  id: number;
  /** The asker has stopped its thread, and waits for `answered`. */
  blocks: boolean;
}

export interface Failure {
  message: string;
  /** PostgreSQL's or the system's. */
  code: string;
}

export interface Outcome {
  rows?: unknown[];
  failure?: Failure;
}

export type Answer = Outcome & { id: number };

export type News =
  | { kind: "answer"; answer: Answer }
  | { kind: "notification"; channel: string; payload: string }
  | { kind: "reachable" }
  | { kind: "unreachable"; failure: Failure };

export interface Address {
  /** With the password. */
  url: string;
  timeoutMs: number;
  applicationName: string;
}

export interface WorkerSetup {
  address: Address;
  /** For the answers to requests that block. */
  port: MessagePort;
  /** Counts those answers. */
  answered: Int32Array;
}

export const CHANNELS = { changes: "loregate_changes", messages: "loregate_messages" };
