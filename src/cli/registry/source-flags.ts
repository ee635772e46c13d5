import path from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { LoregateError } from "../../base/errors.ts";
import { expandTilde } from "../../base/home.ts";
import { ISOLATIONS, type Isolation, isFilePath, type Source } from "../../gateway/upstreams/source.ts";

export interface SourceFlags {
  openapi?: string;
  proto?: string;
  grpc?: string;
  thrift?: string;
  url?: string;
  baseUrl?: string;
  target?: string;
  transport?: string;
  protocol?: "binary" | "compact";
  service?: string;
  multiplexed?: boolean;
  tls?: boolean;
  caFile?: string;
  importPath?: string[];
  variable?: string[];
  header?: string[];
  env?: string[];
  envFrom?: string;
  cwd?: string;
  isolation?: Isolation;
  timeout?: number;
}

/** The flags that go with each way to name a source. */
const COMPANIONS = {
  openapi: ["baseUrl", "variable", "caFile", "header"],
  proto: ["target", "service", "tls", "caFile", "importPath", "header"],
  grpc: ["service", "tls", "caFile", "header"],
  thrift: ["target", "transport", "protocol", "service", "multiplexed", "tls", "caFile", "importPath", "header"],
  url: ["transport", "header", "isolation"],
  command: ["env", "envFrom", "cwd", "isolation"],
} satisfies Record<string, (keyof SourceFlags)[]>;

const collect = (value: string, earlier: string[] = []) => [...earlier, value];
const flagOf = (key: string) => (key === "command" ? "a command" : `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}`);

/** An empty value gives 0, which takes an edit back. */
function seconds(text: string): number {
  if (!/^([1-9]\d{0,4})?$/.test(text)) throw new InvalidArgumentError("Expected whole seconds, from 1 to 99999.");
  return Number(text);
}

export function wrongUsage(message: string, hint: string): LoregateError {
  return new LoregateError("invalid_arguments", message, hint);
}

/** The flags that `add` and `edit` share. */
export function withConnectionFlags(command: Command): Command {
  return command
    .option("--url <url>", "an MCP server's address")
    .option("--base-url <url>", "where an OpenAPI service listens, in place of what its description says")
    .option("--target <host:port>", "where a gRPC or Thrift service listens")
    .option(
      "--transport <name>",
      "Thrift: framed, buffered, http or tchannel; MCP: http or sse (default: whichever answers)",
    )
    .addOption(new Option("--protocol <name>", "Thrift's encoding").choices(["binary", "compact"]))
    .addOption(
      new Option("--isolation <who>", "who shares one connection to an MCP server (new ones: caller)").choices(
        ISOLATIONS,
      ),
    )
    .option(
      "--timeout <seconds>",
      "the longest wait for an answer or for progress (default: limits.reply_seconds)",
      seconds,
    )
    .option("--tls", "connect to a gRPC or Thrift service with TLS")
    .option("--multiplexed", "the Thrift server hosts several services")
    .option("--ca-file <file>", "the certificates to trust in place of the system's")
    .option(
      "--header <header>",
      `"Name: value" for every call, repeatable; \${VAR} reads the environment at each call`,
      collect,
    )
    .option("--env <name=value>", "a variable for a command, repeatable; NAME alone passes on loregate's own", collect)
    .option("--env-from <file>", "a file of NAME=VALUE lines for a command, read at each start")
    .option("--cwd <dir>", "the folder that a command runs in (at first: this one)");
}

export function withSourceFlags(command: Command): Command {
  command
    .option("--openapi <file|url>", "an OpenAPI 2.0, 3.0 or 3.1 description")
    .option("--proto <file>", "a .proto file, with --target")
    .option("--grpc <host:port>", "a gRPC server that has reflection")
    .option("--thrift <file>", "a Thrift IDL file, with --target");
  return withConnectionFlags(command)
    .option("--service <name>", "only this service of a gRPC or Thrift definition")
    .option("--import-path <dir>", "a further folder that imports count from, repeatable", collect)
    .option("--variable <name=value>", "a variable of the OpenAPI server URL, repeatable", collect);
}

export function sourceOf(flags: SourceFlags, [program, ...args]: readonly string[]): Source {
  const given = { ...flags, command: program };
  const ways = (Object.keys(COMPANIONS) as (keyof typeof COMPANIONS)[]).filter((way) => given[way] !== undefined);
  const [way] = ways;
  if (!way || ways.length > 1) {
    const message = way
      ? `${ways.map(flagOf).join(" and ")} each name a source, and a server has one.`
      : "The server's source is missing.";
    throw wrongUsage(message, "Give one of --openapi, --proto, --grpc, --thrift and --url, or a command after --.");
  }
  const allowed: readonly string[] = COMPANIONS[way];
  const stray = Object.values(COMPANIONS)
    .flat()
    .find((key) => flags[key] !== undefined && !allowed.includes(key));
  if (stray)
    throw wrongUsage(
      `${flagOf(stray)} does not go with ${flagOf(way)}.`,
      `That takes ${allowed.map(flagOf).join(", ")}.`,
    );
  const connection = { isolation: flags.isolation, timeoutSeconds: flags.timeout || undefined };
  if (program !== undefined) {
    const env = flags.env && envOf(flags.env);
    return {
      kind: "mcp",
      command: {
        program,
        args,
        env,
        envFile: flags.envFrom && absolute(flags.envFrom),
        cwd: absolute(flags.cwd ?? "."),
      },
      ...connection,
    };
  }
  if ((way === "proto" || way === "thrift") && !flags.target) {
    throw wrongUsage(`${flagOf(way)} needs the service's address.`, "Add --target HOST:PORT.");
  }
  const { transport, protocol, service, multiplexed, tls } = flags;
  const apiKind = way === "openapi" || way === "thrift" ? way : "grpc";
  const kind = way === "url" ? "mcp" : apiKind;
  const definition = flags.openapi ?? flags.proto ?? flags.thrift;
  return {
    kind,
    definition: definition && locate(definition),
    address: flags.url ?? flags.grpc ?? flags.baseUrl ?? flags.target,
    headers: flags.header && headersOf(flags.header),
    variables: flags.variable && pairsOf(flags.variable, "=", "--variable", "NAME=VALUE"),
    importPaths: flags.importPath?.map(absolute),
    caFile: flags.caFile && absolute(flags.caFile),
    ...{ transport, protocol, service, multiplexed, tls },
    ...connection,
  };
}

export function locate(definition: string): string {
  return isFilePath(definition) ? absolute(definition) : definition;
}

export function headersOf(lines: readonly string[]): Record<string, string> {
  return pairsOf(lines, ":", "--header", `'Name: \${VAR}', in single quotes`);
}

export function envOf(pairs: readonly string[]): Record<string, string> {
  return pairsOf(
    pairs.map((pair) => (/^\w+$/.test(pair) ? `${pair}=\${${pair}}` : pair)),
    "=",
    "--env",
    "NAME=VALUE",
  );
}

/** The message leaves the text out, since it may be a token. */
function pairsOf(texts: readonly string[], separator: string, flag: string, form: string): Record<string, string> {
  return Object.fromEntries(
    texts.map((text) => {
      const at = text.indexOf(separator);
      if (at < 1) throw wrongUsage(`A ${flag} has no name before "${separator}".`, `Write it as ${form}.`);
      const value = text.slice(at + 1);
      return [text.slice(0, at).trim(), separator === ":" ? value.trim() : value];
    }),
  );
}

export function absolute(file: string): string {
  return path.resolve(expandTilde(file));
}
