import type { Access } from "../../idl/operation.ts";
import { type Source, variablesOf, withVariablesAllowed } from "../upstreams/source.ts";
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
  headers?: Record<string, string>;
  env?: Record<string, string>;
}

export interface ToolEdit {
  description?: string;
  access?: Access | "";
}

/** Returns what was edited. */
export function editServer(state: ServerState, edit: ServerEdit): string {
  const { owner, description, headers, env, ...plain } = edit;
  if (owner !== undefined) state.owner = owner || undefined;
  if (description !== undefined) state.description = description || undefined;

  const typed: Source = { kind: state.source.kind, address: plain.address, headers, variables: env };
  const source = variablesOf(typed).length > 0 ? withVariablesAllowed(state.source) : { ...state.source };
  for (const [key, value] of Object.entries(plain)) {
    if (value !== undefined) Object.assign(source, { [key]: value || undefined });
  }
  if (headers) source.headers = merged(source.headers, headers, (name) => name.toLowerCase());
  if (env && source.command)
    source.command = { ...source.command, env: merged(source.command.env, env, (name) => name) };
  checkSource(source);
  state.source = source;
  return editedKeys(edit);
}

export function editTool(tool: ToolEntry, edit: ToolEdit): string {
  const { description = tool.edits?.description, access = tool.edits?.access } = edit;
  tool.edits = description || access ? { ...(description && { description }), ...(access && { access }) } : undefined;
  return `${editedKeys(edit)} of ${tool.name}`;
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
