// Our items in a client's lists of hooks. The user's own stay as they are.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { JSONPath } from "jsonc-parser";
import { readText } from "../../base/files.ts";
import type { Home } from "../../base/home.ts";
import { builtFile } from "../../base/installation.ts";
import type { JsonObject } from "../../base/json.ts";
import { listOf, mapValues, objectOf, textOf } from "../../base/json-values.ts";
import { shellWord } from "../../base/shell-word.ts";
import { dialectOf } from "../hooks/dialects.ts";
import type { ClientFiles } from "./client-files.ts";
import { CLIENTS, type Client, type ClientName } from "./clients.ts";
import { APPEND, removeAt, setAt, valueAt } from "./json-text.ts";
import { lastingNode } from "./lasting-node.ts";

export interface HookSetup {
  file: string;
  /** What a file with only our hooks would hold. */
  settings: { hooks: Record<string, JsonObject[]> };
}

/** A hook that somebody wrote by hand, as `loregate hook CLIENT`, is theirs. */
const OUR_COMMAND = /loregate\.js["']? hook [\w-]+ --home /;

/** Undefined for a client that has no hooks. */
export function hookSetup(home: Home, client: ClientName): HookSetup | undefined {
  const file = hooksFile(client);
  const dialect = dialectOf(client);
  if (!file || !dialect) return undefined;
  const command = commandLine([builtFile("loregate.js"), "hook", client, "--home", home.root]);
  const hooks = mapValues(dialect.events, ({ matcher }) => [dialect.item(command, matcher)]);
  return { file, settings: { ...dialect.header, hooks } };
}

/** The commands of ours that the client runs now. */
export function hookCommandsOf(files: ClientFiles, client: ClientName): string[] {
  const file = hooksFile(client);
  if (!file || !existsSync(file) || !readText(file).includes("loregate.js")) return [];
  return [...new Set(files.read(file, ourHooks).map(({ command }) => command))];
}

export function writeHooks(files: ClientFiles, client: ClientName, { file, settings }: HookSetup): void {
  files.edit(file, (before, empties) => {
    let text = before;
    for (const [key, value] of Object.entries(dialectOf(client)?.header ?? {})) {
      if (valueAt(text, [key]) === undefined) text = setAt(text, [key], value, empties);
    }
    for (const [event, [item]] of Object.entries(settings.hooks)) {
      const present = ourHooks(text).find(({ path }) => path[1] === event);
      // A time-out or a matcher that the user has set on ours stays.
      if (present) text = setAt(text, [...present.path, "command"], commandsIn(item)[0]?.command, empties);
      else text = setAt(text, ["hooks", event, APPEND], item, empties);
    }
    return text;
  });
}

export function removeHooks(files: ClientFiles, client: ClientName): void {
  const file = hooksFile(client);
  if (!file || hookCommandsOf(files, client).length === 0) return;
  files.edit(file, (before, empties) => {
    let text = before;
    for (const { path } of ourHooks(text).toReversed()) {
      const item = path.slice(0, 3);
      text = removeAt(text, commandsIn(valueAt(text, item)).length === 1 ? item : path, empties);
    }
    // The header alone stays only in a file that had it before.
    const { header = {} } = dialectOf(client) ?? {};
    const wasEmpty = Object.keys(empties).length > 0 && isDeepStrictEqual(valueAt(text), header);
    for (const key of wasEmpty ? Object.keys(header) : []) text = removeAt(text, [key], empties);
    return text;
  });
}

function hooksFile(client: ClientName): string | undefined {
  const { hooks }: Client = CLIENTS[client];
  return hooks?.();
}

function ourHooks(text: string): { path: JSONPath; command: string }[] {
  return Object.entries(objectOf(valueAt(text, ["hooks"]))).flatMap(([event, items]) =>
    listOf(items).flatMap((item, index) =>
      commandsIn(item)
        .filter(({ command }) => OUR_COMMAND.test(command))
        .map(({ path, command }) => ({ path: ["hooks", event, index, ...path], command })),
    ),
  );
}

/** An item is one command, or a group of them. */
function commandsIn(item: unknown): { path: JSONPath; command: string }[] {
  const { hooks, command } = objectOf(item);
  if (!hooks) return [{ path: [], command: textOf(command) }];
  return listOf(hooks).map((one, index) => ({ path: ["hooks", index], command: textOf(objectOf(one).command) }));
}

function commandLine(args: readonly string[]): string {
  // On Windows the shell may be bash, cmd or PowerShell, and they share no way to quote a program's name.
  if (process.platform === "win32")
    return ["node", ...args.map((arg) => shellWord(arg.replaceAll("\\", "/")))].join(" ");
  // An exit status could block a tool, also once loregate has been removed.
  return `${[lastingNode(), ...args].map(shellWord).join(" ")} || true`;
}
