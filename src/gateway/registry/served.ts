import type { Access, Operation } from "../../idl/operation.ts";
import type { JsonSchema } from "../../idl/schema.ts";
import type { Feature } from "../upstreams/adapter.ts";
import type { Source } from "../upstreams/source.ts";

/** A tool as it was approved, with its owner's edits. */
export interface ServedTool {
  readonly name: string;
  readonly operation: string;
  readonly access: Access;
  readonly description: string;
  /** The hash of its approved definition. */
  readonly pin: string;
  /** With its schema and binding, which are read from disk on first use. */
  definition(): Operation;
}

/** An enabled server. The object is replaced when anything about the server changes. */
export interface ServedServer {
  readonly name: string;
  readonly description: string;
  readonly owner: string | undefined;
  /** With the address that is in force. */
  readonly source: Source;
  readonly features: readonly Feature[];
  /** Another value asks for new connections. */
  readonly restart: string | undefined;
  /** Those that are enabled and not withheld. */
  readonly tools: ReadonlyMap<string, ServedTool>;
  /** Enabled tools of a native server that no longer has them as they were approved. */
  readonly withheld: ReadonlyMap<string, ServedTool>;
  /** By tool name, read at once and not kept. */
  inputSchemas(): Map<string, JsonSchema | undefined>;
}
