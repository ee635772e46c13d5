// What every reader in idl/ gives. All of it is plain data that survives JSON.
import { LoregateError } from "../base/errors.ts";
import type { JsonSchema } from "./schema.ts";

export type Access = "read" | "write";

/** MCP's hints about a tool. */
export interface Annotations {
  title?: string;
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
}

/** What a definition says of an operation's answer. */
export interface Reply {
  /** Its fields, as `replyShape` writes them. */
  shape?: string;
  /** The HTTP headers that it names, in lower case. */
  headers?: string[];
}

export interface Operation<Binding = unknown> {
  /** A valid tool name, unique in its API. */
  name: string;
  /** `GET /pets/{id}`, `pkg.Service/Method` or `Service::method`. */
  operation: string;
  description: string;
  access: Access;
  inputSchema: JsonSchema;
  annotations: Annotations;
  reply?: Reply;
  /** What an MCP server says of its tool beyond the protocol. */
  _meta?: Record<string, unknown>;
  /** An MCP server's tool that may or must run as a task. */
  taskSupport?: "optional" | "required";
  /** All that a call needs beside the address, so that serving never reads the definition again. */
  binding: Binding;
}

/** An operation that cannot be a tool. */
export interface SkippedOperation {
  operation: string;
  reason: string;
}

export interface Api<Binding = unknown> {
  description: string;
  operations: Operation<Binding>[];
  skipped: SkippedOperation[];
  /** How many operations want a credential that the source lacks, and the flags that would give it. */
  missingCredential?: { operations: number; flags: string };
}

/** A definition's text. `name` is a path or a URL, as messages show it. */
export interface DefinitionFile {
  name: string;
  text: string;
}

/** Finds the file that `from` imports, includes or refers to as `reference`. Undefined when there is none. */
export type ReadImport = (reference: string, from: string) => Promise<DefinitionFile | undefined>;

/** A fault at a line of a definition. */
export class DefinitionError extends LoregateError {
  constructor(
    readonly file: string,
    readonly line: number,
    readonly reason: string,
    hint = "Correct that line and try again. The registry is unchanged.",
  ) {
    super("invalid_definition", `${file}:${line}: ${reason}`, hint);
  }
}

export function missingImport(file: string, line: number, reference: string): DefinitionError {
  const hint = "Name the folder that it counts from with --import-path. The registry is unchanged.";
  return new DefinitionError(file, line, `cannot find the imported file "${reference}"`, hint);
}

/** All services, or the one that is named, with or without its package. */
export function chosenServices<Service>(
  file: string,
  services: readonly Service[],
  nameOf: (service: Service) => string,
  only: string | undefined,
): readonly Service[] {
  if (services.length === 0) {
    throw new DefinitionError(file, 1, "it declares no service", "Name the definition that holds the service.");
  }
  if (only === undefined) return services;
  const exact = services.filter((service) => nameOf(service) === only);
  const chosen = exact.length > 0 ? exact : services.filter((service) => nameOf(service).endsWith(`.${only}`));
  if (chosen.length > 0) return chosen;
  throw new LoregateError("not_found", `${file} has no service ${only}.`, `It has ${services.map(nameOf).join(", ")}.`);
}
