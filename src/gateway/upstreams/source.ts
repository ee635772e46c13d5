import { expandVariables } from "../../base/settings/variables.ts";

export const SOURCE_KINDS = ["openapi", "grpc", "thrift", "mcp"] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

/** Where a server's tools are described, and where its calls go. Stored as it was typed, `${VAR}` included. */
export interface Source {
  kind: SourceKind;
  /** The absolute path or the URL of an OpenAPI, Protobuf or Thrift file. Without it the upstream describes itself. */
  definition?: string;
  /** Further folders that a definition's imports count from. */
  importPaths?: string[];
  /** A base URL, HOST:PORT, or an MCP server's URL. OpenAPI falls back on the address in its description. */
  address?: string;
  /** Sent with every call; metadata for gRPC. */
  headers?: Record<string, string>;
  /** Thrift: framed, buffered, http or tchannel. MCP: http or sse, and by default whichever answers. */
  transport?: string;
  /** Thrift: binary or compact. */
  protocol?: string;
  /** Only this service of the definition. */
  service?: string;
  /** Thrift: the server hosts several services, and each call names its own. */
  multiplexed?: boolean;
  tls?: boolean;
  /** A file with the certificates to trust in place of the system's. */
  caFile?: string;
  /** OpenAPI: values for the variables in the description's server URL. */
  variables?: Record<string, string>;
  /** An MCP server that is started as a process. */
  command?: { program: string; args: string[]; env?: Record<string, string>; cwd?: string };
  /** It comes from a crawled file or a heartbeat, so `${VAR}` in its definition, address and command is plain text. */
  literal?: boolean;
}

/** A source with the environment's values in it, for an adapter. Its headers reach the adapter with each call. */
export function resolveSource(source: Source, server: string): Source {
  const { headers: _, ...rest } = source;
  if (source.literal) return rest;
  const expand = (text: string) => expandVariables(text, `The server ${server}`);
  const { address, command, variables } = source;
  return {
    ...rest,
    ...(address && { address: expand(address) }),
    ...(variables && { variables: mapValues(variables, expand) }),
    ...(command && {
      command: { ...command, args: command.args.map(expand), env: mapValues(command.env ?? {}, expand) },
    }),
  };
}

export function resolveHeaders(source: Source, server: string): Record<string, string> {
  return mapValues(source.headers ?? {}, (value) => expandVariables(value, `The server ${server}`).trim());
}

export function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));
}
