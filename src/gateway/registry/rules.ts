// What the registry refuses.
import { LoregateError } from "../../base/errors.ts";
import { nearest } from "../../base/nearest.ts";
import { isUrl, keyringSecretsOf, type Source, variablesOf } from "../upstreams/source.ts";
import { isSame } from "./review.ts";
import type { Actor, ServerRecord, ServerState, ToolEntry } from "./state.ts";
import { servedName } from "./tool-names.ts";

const SERVER_NAME = /^[a-z0-9][a-z0-9_-]{0,31}$/;
const RESERVED = ["omni", "results", "api", "app", "mcp", "sse", "messages", "healthz", "metrics"];
const TOOL_NAME = /^[\w-]{1,48}$/;
const TRANSPORTS: Record<string, string[]> = {
  thrift: ["framed", "buffered", "http", "tchannel"],
  mcp: ["http", "sse"],
};
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

export function isServerName(name: string): boolean {
  return SERVER_NAME.test(name) && !RESERVED.includes(name);
}

/** The valid name that is closest to any text. */
export function toServerName(text: string): string {
  const words = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .split(/[^a-z0-9_-]+/);
  const name =
    words
      .filter(Boolean)
      .join("-")
      .replace(/^[_-]+/, "")
      .slice(0, 32) || "server";
  return RESERVED.includes(name) ? `${name}-server` : name;
}

export function checkServerName(name: string): void {
  if (isServerName(name)) return;
  const rule = RESERVED.includes(name)
    ? "is one of loregate's own routes"
    : "must be up to 32 of a-z, 0-9, _ and -, and start with a letter or a digit";
  throw new LoregateError(
    "invalid_arguments",
    `The name "${name.slice(0, 100)}" ${rule}.`,
    `Try "${toServerName(name)}".`,
  );
}

/** A name that an owner gives must be valid, and must not be another tool's, in any case. */
export function checkToolNames(server: string, tools: readonly ToolEntry[]): void {
  const taken = new Map(tools.map((tool) => [tool.name.toLowerCase(), tool]));
  for (const tool of tools) {
    const name = tool.edits?.name;
    if (name === undefined) continue;
    if (!TOOL_NAME.test(name)) {
      const hint = "Use up to 48 letters, digits, _ and -.";
      throw new LoregateError("invalid_arguments", `"${name.slice(0, 100)}" cannot name a tool.`, hint);
    }
    if ((taken.get(name.toLowerCase()) ?? tool) !== tool)
      throw new LoregateError("already_exists", `Another tool of ${server} is named ${name}.`, "Choose another name.");
    taken.set(name.toLowerCase(), tool);
  }
}

/** No message quotes a value, which may hold a token. */
export function checkSource({ kind, definition, address, headers = {}, command, isolation, transport }: Source): void {
  const invalid = (message: string, hint: string) => new LoregateError("invalid_arguments", message, hint);
  if (Object.entries(headers).some(([name, value]) => !HEADER_NAME.test(name) || /[\0\r\n]/.test(value))) {
    throw invalid(
      "A header has a name or a value that HTTP does not allow.",
      'Write it on one line, as "Name: value".',
    );
  }
  if (command && (address || Object.keys(headers).length > 0)) {
    throw invalid(
      "A server that is started as a command has no address and no headers.",
      "Pass its secrets with --env.",
    );
  }
  if (isolation && kind !== "mcp") throw invalid("Only an MCP server has an isolation.", "Leave it out.");
  const transports = TRANSPORTS[kind] ?? [];
  if (transport && !transports.includes(transport)) {
    const hint = transports.length > 0 ? `Choose one of ${transports.join(", ")}.` : "Leave it out.";
    throw invalid(`There is no transport "${transport}" for ${kind}.`, hint);
  }
  if (kind === "mcp" ? !command && !address : !definition && !(kind === "grpc" && address))
    throw invalid(
      "The server's source is missing.",
      `Give it ${kind === "mcp" ? "an address or a command" : "a definition"}.`,
    );
  if (command && kind !== "mcp") throw invalid("Only an MCP server is started as a command.", "Leave it out.");
  const needsUrl = address !== undefined && (kind === "openapi" || kind === "mcp") && !address.startsWith("${");
  if (needsUrl && !(isUrl(address) && URL.canParse(address.replace(/\$\{[^}]*\}/g, "1")))) {
    throw invalid("The address is not a URL.", "Write it in full, such as https://api.example.org/v1.");
  }
}

/** Whoever can set a command, or send a variable or a secret of their choice somewhere, has the gateway's own rights. */
export function checkActor(name: string, before: ServerState | undefined, after: ServerState, by: Actor): void {
  if (by.commandLine) return;
  const command = (state?: ServerState) => (state?.trusted ? state.source.command : undefined);
  if (command(after) && !isSame(command(after), command(before)))
    throw commandLineOnly(name, "approve a command to run");
  const hasMore = (namesIn: (source: Source) => string[]) =>
    namesIn(after.source).some((one) => !(before && namesIn(before.source).includes(one)));
  if (hasMore(variablesOf)) throw commandLineOnly(name, "read another environment variable");
  if (hasMore(keyringSecretsOf)) throw commandLineOnly(name, "read a secret of the keyring");
}

export function commandLineOnly(name: string, what: string): LoregateError {
  return new LoregateError(
    "command_line_only",
    `This change to ${name} would ${what}, which only the command line may do.`,
    "Make it with `loregate registry` on the machine that loregate runs on.",
  );
}

/** Tools by name or by operation. One that does not exist refuses them all. */
export function toolsNamed({ name: server, state }: ServerRecord, names: readonly string[]): ToolEntry[] {
  const known = new Map(state.tools.map((tool) => [tool.operation, tool]));
  for (const tool of state.tools) known.set(tool.name, tool).set(servedName(tool), tool);
  return names.map((name) => {
    const tool = known.get(name);
    if (tool) return tool;
    const guess = nearest(name, known.keys());
    const hint = `${guess ? `Did you mean "${guess}"? ` : ""}\`loregate registry show ${server}\` lists its tools.`;
    throw new LoregateError("not_found", `${server} has no tool "${name.slice(0, 100)}". Nothing was changed.`, hint);
  });
}

export function noSuchServer(name: string, known: Iterable<string>): LoregateError {
  const guess = nearest(name, known);
  const hint = guess
    ? `Did you mean "${guess}"? \`loregate registry list\` names them all.`
    : "Add one with `loregate registry add`.";
  return new LoregateError("not_found", `No server is registered as "${name.slice(0, 100)}".`, hint);
}
