import { stringify as toToml } from "smol-toml";
import { LoregateError } from "../../base/errors.ts";
import type { Home } from "../../base/home.ts";
import { builtFile } from "../../base/installation.ts";
import type { JsonObject } from "../../base/json.ts";
import { shellWord } from "../../base/shell-word.ts";
import { CLIENTS, type Client, type ClientName, type Launch, type Remote } from "./clients.ts";
import { lastingNode } from "./lasting-node.ts";

export interface SetupOptions {
  /** `omni` or a registered server, in place of the eight tools. */
  server?: string;
  readOnly?: boolean;
  /** Reach a running `serve` instead of starting `stdio`. */
  remote?: { url: string; token: string };
}

export interface ClientSetup {
  client: ClientName;
  title: string;
  /** The server's name in the client. */
  name: string;
  /** The client's settings file on this machine. */
  file: string;
  entry: JsonObject;
  /** What to copy: a command to run (`shell`), or text for the file. */
  text: string;
  language: "shell" | "json" | "toml";
}

/** What connects a client to this home. It holds absolute paths, since clients start servers without the user's PATH. */
export function clientSetup(home: Home, client: ClientName, options: SetupOptions = {}): ClientSetup {
  const { title, file, section, local, remote, projectVariable }: Client = CLIENTS[client];
  const name = options.server ? `loregate-${options.server}` : "loregate";
  const target = options.remote ? remoteOf(options.remote, options) : launchOf(home, options, projectVariable);
  const entry = "url" in target ? remote(target) : local(target);
  const setup = { client, title, name, file: file(), entry };
  const settings = { [section]: { [name]: entry } };
  if (client === "claude-code") return { ...setup, language: "shell", text: claudeCommand(name, target) };
  if (client === "codex") return { ...setup, language: "toml", text: toToml(settings).trim() };
  return { ...setup, language: "json", text: JSON.stringify(settings, null, 2) };
}

/** Takes a server's address with or without its route. */
export function mcpUrl(address: string, { server, readOnly }: SetupOptions): URL {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol) || /^(0\.0\.0\.0|\[::\])$/.test(url.hostname)) {
    const hint = "Give the address at which the other machine reaches `serve`, such as https://desk.example.org:8190.";
    throw new LoregateError("invalid_arguments", `${address} is not a URL that a client can connect to.`, hint);
  }
  url.pathname = `${url.pathname.replace(/(\/mcp|\/sse)?\/?$/, "")}${server ? `/${server}` : ""}/mcp`;
  if (readOnly) url.searchParams.set("access", "read");
  return url;
}

function remoteOf({ url, token }: { url: string; token: string }, options: SetupOptions): Remote {
  return { url: mcpUrl(url, options).href, headers: { Authorization: `Bearer ${token}` } };
}

function launchOf(home: Home, { server, readOnly }: SetupOptions, project?: string): Launch {
  const flags = [...(server ? ["--server", server] : []), ...(readOnly ? ["--read-only"] : [])];
  const args = [builtFile("loregate.js"), "stdio", "--home", home.root, ...flags];
  return { command: lastingNode(), args, ...(project && !server && { env: { LOREGATE_PROJECT_DIR: project } }) };
}

function claudeCommand(name: string, target: Launch | Remote): string {
  const rest =
    "url" in target
      ? ["--transport", "http", name, target.url, "--header", `Authorization: ${target.headers.Authorization}`]
      : [name, "--", target.command, ...target.args];
  return ["claude", "mcp", "add", "--scope", "user", ...rest].map(shellWord).join(" ");
}
