import { parseEnv } from "node:util";
import { LoregateError, messageOf } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";
import { mapValues } from "../../base/json-values.ts";
import { expandVariables } from "../../base/settings/variables.ts";

export const SOURCE_KINDS = ["openapi", "grpc", "thrift", "mcp"] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

/** Who shares one connection to an MCP server. */
export const ISOLATIONS = ["shared", "caller", "session"] as const;
export type Isolation = (typeof ISOLATIONS)[number];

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
  command?: { program: string; args: string[]; env?: Record<string, string>; envFile?: string; cwd?: string };
  /** MCP: without it, `shared`. */
  isolation?: Isolation;
  /** In place of `limits.reply_seconds`. */
  timeoutSeconds?: number;
  /** It comes from a crawled file or a heartbeat, so `${VAR}` in it is plain text. */
  literal?: boolean;
  /** The crawler found its definition, whose imports may reach only the files under `importPaths`. */
  crawled?: boolean;
}

/** `${NAME}`, `${NAME:-default}`, or `$${`, which stands for a plain `${`. */
const VARIABLE = /\$\$\{|\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

const CALLER = "caller";

/** The source with each text that may hold variables changed. */
export function mapTexts(source: Source, change: (text: string) => string): Source {
  const { definition, address, command, variables, headers } = source;
  const each = (record: Record<string, string>) => mapValues(record, (text) => change(text));
  return {
    ...source,
    ...(definition && !isFilePath(definition) && { definition: change(definition) }),
    ...(address && { address: change(address) }),
    ...(variables && { variables: each(variables) }),
    ...(headers && { headers: each(headers) }),
    ...(command && {
      command: {
        program: change(command.program),
        args: command.args.map((arg) => change(arg)),
        ...(command.env && { env: each(command.env) }),
        ...(command.envFile && { envFile: change(command.envFile) }),
        ...(command.cwd && { cwd: change(command.cwd) }),
      },
    }),
  };
}

export function isUrl(text: string): boolean {
  return /^https?:\/\//i.test(text);
}

/** A definition that begins with a variable may turn out to be a URL. */
export const isFilePath = (place: string) => !isUrl(place) && !place.startsWith("${");

/** Whether its tools can be read without running a command or contacting an address. */
export function isReadFromDisk({ definition }: Source): boolean {
  return definition !== undefined && isFilePath(definition);
}

/** A source with the environment's values in it, for an adapter. Its headers reach the adapter with each call. */
export function resolveSource({ headers: _, ...source }: Source, server: string): Source {
  return withEnvFile(source.literal ? source : mapTexts(source, (text) => expand(text, server)));
}

/** For a message about a source, which must not fail over a variable that is missing. */
export function withKnownVariables(source: Source): Source {
  const known = (match: string, name = "", fallback = "") => (name ? process.env[name] || fallback : match.slice(1));
  const filledIn = source.literal ? source : mapTexts(source, (text) => text.replace(VARIABLE, known));
  try {
    return withEnvFile(filledIn);
  } catch {
    return filledIn;
  }
}

/** The file is read at each start, so that its values are never stored. */
function withEnvFile(source: Source): Source {
  const { command } = source;
  if (!command?.envFile) return source;
  try {
    const fromFile = parseEnv(readText(command.envFile)) as Record<string, string>;
    return { ...source, command: { ...command, env: { ...fromFile, ...command.env } } };
  } catch (cause) {
    const hint = "Create it, or name another with `loregate registry edit NAME --env-from FILE`.";
    throw new LoregateError("missing_variable", `Cannot read the server's variables: ${messageOf(cause)}`, hint);
  }
}

/** `caller` is given for a header. */
export function expand(text: string, server: string, caller?: string): string {
  return text.replace(VARIABLE, (match, name?: string, fallback?: string) => {
    if (name === undefined) return match.slice(1);
    if (name === CALLER && caller !== undefined) return caller;
    return fallback === undefined ? expandVariables(match, `The server ${server}`) : process.env[name] || fallback;
  });
}

/** Text by text, as they are filled in: a reference that one text leaves open must not hide that of the next. */
function referencesIn(source: Source, pattern: RegExp): string[] {
  const texts: string[] = [];
  mapTexts(source, (text) => {
    texts.push(text);
    return text;
  });
  const names = texts.flatMap((text) => [...text.matchAll(pattern)].flatMap(([, name]) => name ?? []));
  return source.literal ? [] : [...new Set(names)];
}

/** The environment variables that a source reads. */
export function variablesOf(source: Source): string[] {
  return referencesIn(source, VARIABLE).filter((name) => name !== CALLER);
}

export function keyringSecretsOf(source: Source): string[] {
  return referencesIn(source, /(?<!\$)\$\{keyring:([^${}]*)\}/g);
}

/** Whether anything in it is filled in: a variable, a secret of the keyring or the caller. */
export function hasReferences(source: Source): boolean {
  return JSON.stringify(source).includes("${");
}

/** Those that it needs and the environment lacks. */
export function unsetVariablesOf(source: Source): string[] {
  const text = JSON.stringify(source);
  return variablesOf(source).filter((name) => text.includes(`\${${name}}`) && !process.env[name]);
}

/** The same source in a form that a person's variables can be added to, while those that it came with stay text. */
export function withVariablesAllowed({ literal, ...source }: Source): Source {
  return literal ? mapTexts(source, (text) => text.replace(/\$(?=\{)/g, "$$$$")) : source;
}
