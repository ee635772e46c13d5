import { LoregateError } from "../../base/errors.ts";
import type { Access } from "../../idl/operation.ts";
import { hasReferences, type Isolation, type Source, withVariablesAllowed } from "../upstreams/source.ts";
import { checkSource } from "./rules.ts";
import type { ServerState, ToolEntry } from "./state.ts";

/** An empty text takes an edit back, and removes a header or a variable. */
export interface ServerEdit {
  owner?: string;
  description?: string;
  address?: string;
  /** Where the definition has moved to. It is read with the next crawl. */
  definition?: string;
  transport?: string;
  protocol?: string;
  tls?: boolean;
  caFile?: string;
  multiplexed?: boolean;
  isolation?: Isolation;
  /** 0 takes it back. */
  timeoutSeconds?: number;
  headers?: Record<string, string>;
  env?: Record<string, string>;
  /** A program and its arguments. The variables and the folder stay. */
  command?: string[];
  cwd?: string;
  envFile?: string;
}

export interface ToolEdit {
  name?: string;
  description?: string;
  access?: Access | "";
}

/** Returns what was edited. */
export function editServer(state: ServerState, edit: ServerEdit): string {
  const { owner, description, headers, env, command, cwd, envFile, ...plain } = edit;
  if (owner !== undefined) state.owner = owner || undefined;
  if (description !== undefined) state.description = description || undefined;

  const typed: Source = { kind: state.source.kind, address: [plain.address, command].join(), headers, variables: env };
  const source = hasReferences(typed) ? withVariablesAllowed(state.source) : { ...state.source };
  for (const [key, value] of Object.entries(plain)) {
    if (value !== undefined) Object.assign(source, { [key]: value || undefined });
  }
  if (headers) source.headers = merged(source.headers, headers, (name) => name.toLowerCase());
  if (command && source.kind === "mcp")
    Object.assign(source, { address: plain.address, headers, transport: undefined });
  if (command || env || cwd !== undefined || envFile !== undefined) source.command = editedCommand(source, edit);
  else if (plain.address && source.command) source.command = undefined;
  checkSource(source);
  state.source = source;
  return editedKeys(edit);
}

export function editTool(tool: ToolEntry, edit: ToolEdit): string {
  const { name = tool.edits?.name, description = tool.edits?.description, access = tool.edits?.access } = edit;
  const edits = {
    ...(name && name !== tool.name && { name }),
    ...(description && { description }),
    ...(access && { access }),
  };
  tool.edits = Object.keys(edits).length > 0 ? edits : undefined;
  return `${editedKeys(edit)} of ${tool.name}`;
}

function editedCommand(
  { kind, command: before }: Source,
  { command, env, cwd, envFile }: ServerEdit,
): Source["command"] {
  const [program, ...args] = command ?? (before ? [before.program, ...before.args] : []);
  if (kind !== "mcp" || !program) {
    const hint = "A command, --env, --env-from and --cwd are for an MCP server that loregate starts.";
    throw new LoregateError("invalid_arguments", "This server is not started as a command.", hint);
  }
  return {
    program,
    args,
    env: env ? merged(before?.env, env, (name) => name) : before?.env,
    envFile: (envFile ?? before?.envFile) || undefined,
    cwd: (cwd ?? before?.cwd) || undefined,
  };
}

function editedKeys(edit: object): string {
  return Object.entries(edit)
    .flatMap(([key, value]) => (value === undefined ? [] : key))
    .join(", ");
}

function merged(
  before: Record<string, string> | undefined,
  edits: Record<string, string>,
  identity: (name: string) => string,
) {
  const entries = [...Object.entries(before ?? {}), ...Object.entries(edits)];
  const latest = new Map(entries.map((entry) => [identity(entry[0]), entry]));
  return Object.fromEntries([...latest.values()].filter(([, value]) => value !== ""));
}
