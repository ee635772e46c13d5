// What one file offers. It is cheap to keep, so a file is read again only when it changes.
import { readText } from "../base/files.ts";
import { objectOf, textOf } from "../base/json-values.ts";
import type { Source, SourceKind } from "../gateway/upstreams/source.ts";
import { formatOf } from "../idl/formats.ts";
import { DefinitionError } from "../idl/operation.ts";

export interface DeclaredService {
  kind: SourceKind;
  /** Tells it from the others in its file: the service, the key of an MCP server, or "" for an OpenAPI description. */
  key: string;
  /** What to call it. */
  title: string;
  /** Equal for all copies of one service. */
  identity: string;
  /** Its methods or paths, by which services of one name are told apart. */
  members: string[];
  /** Thrift's, by language. */
  namespaces?: Record<string, string>;
  /** Of an MCP server. */
  source?: Source;
}

export interface Declared {
  services: DeclaredService[];
  imports: string[];
  problem?: { line: number; reason: string };
}

const NOTHING: Declared = { services: [], imports: [] };
/** Any gRPC server may have these, so they stand for none. */
const GRPC_ITSELF = /^grpc\.(reflection|health|channelz)\./;
const CLIENT_CONFIG = /(^|[./\\_-])mcp([._-](config|settings|servers))?\.json$|claude_desktop_config\.json$/i;
/** They fetch what they run, so the folder that they start in does not say which server it is. */
const PACKAGE_RUNNERS = /^(npx|bunx|pnpx|uvx|pipx|docker)$/;

export async function declaredIn(file: string): Promise<Declared> {
  const text = readText(file);
  try {
    const format = formatOf(file, text);
    if (format && text.includes("\0")) throw new DefinitionError(file, 1, "it is not UTF-8 text");
    if (format) return await (format === "openapi" ? openApiIn(file, text) : servicesIn(file, text));
    const isConfig = CLIENT_CONFIG.test(file) || (/\.json$/i.test(file) && text.includes('"mcpServers"'));
    return isConfig ? await mcpServersIn(file, text) : NOTHING;
  } catch (error) {
    if (!(error instanceof DefinitionError)) throw error;
    return { ...NOTHING, problem: { line: error.line, reason: error.reason } };
  }
}

async function servicesIn(file: string, text: string): Promise<Declared> {
  const found = (await import("../idl/read-outline.ts")).outline(file, text);
  if (!found) return NOTHING;
  const isThrift = found.format === "thrift";
  const services = found.services.map(({ name }): DeclaredService => {
    const key = found.package ? `${found.package}.${name}` : name;
    const members = found.operations.filter(({ service }) => service === name).map((operation) => operation.name);
    const title = name.replace(/([a-z\d])([A-Z])/g, "$1-$2");
    return {
      kind: isThrift ? "thrift" : "grpc",
      key,
      title,
      identity: key,
      members,
      ...(isThrift && { namespaces: found.options }),
    };
  });
  return {
    services: services.filter(({ key, members }) => isThrift || (members.length > 0 && !GRPC_ITSELF.test(key))),
    imports: found.imports,
    problem: found.problem,
  };
}

async function openApiIn(name: string, text: string): Promise<Declared> {
  const { parseDocument } = await import("../idl/openapi/parse.ts");
  const { pathItems } = await import("../idl/openapi/paths.ts");
  const root = objectOf(parseDocument({ name, text }));
  const members = pathItems(root).map(([path]) => path);
  if (!(root.openapi ?? root.swagger) || members.length === 0) return NOTHING;
  const title = textOf(objectOf(root.info).title);
  const imports = [...text.matchAll(/\$ref["']?\s*:\s*["']?([^#"'\s}]+)/g)].map(([, reference = ""]) => reference);
  return { services: [{ kind: "openapi", key: "", title, identity: title, members }], imports: [...new Set(imports)] };
}

async function mcpServersIn(file: string, text: string): Promise<Declared> {
  const { readClientConfig } = await import("../gateway/registry/client-config.ts");
  try {
    const services = readClientConfig(file, text).flatMap((server): DeclaredService[] => {
      if (!("source" in server) || isLoregate(server.source)) return [];
      const { key, source } = server;
      return [{ kind: "mcp", key, title: key, identity: identityOf(source), members: [], source }];
    });
    return { services, imports: [] };
  } catch (error) {
    // Other files only mention the key, and an empty configuration is no fault.
    const isSyntaxError = error instanceof DefinitionError && !error.reason.includes('"mcpServers"');
    if (CLIENT_CONFIG.test(file) && isSyntaxError) throw error;
    return NOTHING;
  }
}

/** What makes two MCP servers the same one. */
export function identityOf({ address = "", command }: Source): string {
  if (!command) return address;
  return JSON.stringify([command.program, command.args, PACKAGE_RUNNERS.test(command.program) ? "" : command.cwd]);
}

function isLoregate({ command }: Source): boolean {
  return [command?.program ?? "", ...(command?.args ?? [])].some((word) =>
    /(^|[\\/])loregate(\.js|@[\w.]+)?$/.test(word),
  );
}
