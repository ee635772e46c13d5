// Our entries in a client's list of servers. Everything else in its file, comments included, stays as it is.
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { listOf, objectOf, textOf } from "../../base/json-values.ts";
import type { ClientFiles } from "./client-files.ts";
import { CLIENTS, type ClientName } from "./clients.ts";
import { removeAt, setAt, valueAt } from "./json-text.ts";
import type { ClientSetup } from "./setup.ts";
import { readToml, setTable } from "./toml-text.ts";

/** The keys that say how a server is reached. The user's other keys in our entry, such as a time-out, stay. */
const CONNECTION_KEYS = [
  "type",
  "command",
  "args",
  "url",
  "httpUrl",
  "headers",
  "http_headers",
  "bearer_token_env_var",
];

export interface Entry {
  name: string;
  /** The command with its arguments, or the URL. */
  words: string[];
}

/** Those that `connect` writes: a server of the user's may also have a name that starts with ours. */
export function entriesOf(files: ClientFiles, client: ClientName): Entry[] {
  const servers = files.read(CLIENTS[client].file(), (text) =>
    text.includes("loregate") ? serversIn(text, client).servers : {},
  );
  return Object.entries(servers).flatMap(([name, entry]) => {
    const { command, args, url, httpUrl } = objectOf(entry);
    const words = [command, ...listOf(args), url, httpUrl].flat().map(textOf).filter(Boolean);
    const server = /^loregate-([\w-]+)$/.exec(name)?.[1];
    const isGateway =
      server &&
      words.some((word, at) => (word === "--server" && words[at + 1] === server) || word.includes(`/${server}/mcp`));
    return name === "loregate" || isGateway ? { name, words } : [];
  });
}

export function isReadOnlyNow(files: ClientFiles, { client, name }: ClientSetup): boolean {
  const words = entriesOf(files, client).find((entry) => entry.name === name)?.words ?? [];
  return words.some((word) => /^--read-only$|[?&]access=read(&|$)/.test(word));
}

export function writeEntry(files: ClientFiles, { client, file, name, entry }: ClientSetup): void {
  files.edit(file, (text, empties) => {
    const { path, servers } = serversIn(text, client);
    const value = mergedEntry(servers[name], entry);
    if (isToml(client)) return setTable(text, CLIENTS[client].section, name, value, empties);
    return setAt(text, [...path, name], value, empties);
  });
}

export function removeEntry(files: ClientFiles, client: ClientName, name: string): void {
  const { file, section } = CLIENTS[client];
  files.edit(file(), (text, empties) =>
    isToml(client)
      ? setTable(text, section, name, undefined, empties)
      : removeAt(text, [...serversIn(text, client).path, name], empties),
  );
}

function isToml(client: ClientName): boolean {
  return CLIENTS[client].file().endsWith(".toml");
}

function serversIn(text: string, client: ClientName): { path: string[]; servers: JsonObject } {
  const { section } = CLIENTS[client];
  const servers = (isToml(client) ? readToml(text)[section] : valueAt(text, [section])) ?? {};
  if (!isJsonObject(servers)) throw new Error(`"${section}" is not an object.`);
  // opencode 2 still reads the list where opencode 1 had it, but keeps its own one level down.
  if (client === "opencode" && isJsonObject(servers.servers) && !("loregate" in servers)) {
    return { path: [section, "servers"], servers: servers.servers };
  }
  return { path: [section], servers };
}

function mergedEntry(earlier: unknown, entry: JsonObject): JsonObject {
  // A local server's keys are errors on a remote one, and the other way round.
  if (!isJsonObject(earlier) || "command" in earlier !== "command" in entry) return entry;
  const own = Object.fromEntries(Object.entries(earlier).filter(([key]) => !CONNECTION_KEYS.includes(key)));
  const env = entry.env ? { env: { ...objectOf(earlier.env), ...objectOf(entry.env) } } : {};
  return { ...own, ...entry, ...env };
}
