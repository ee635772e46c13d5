import { existsSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { findNodeAtLocation, getNodeValue, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { isInside, realFolder } from "../../base/files.ts";
import { expandTilde } from "../../base/home.ts";
import { isJsonObject, type JsonObject } from "../../base/json.ts";
import { listOf, mapValues } from "../../base/json-values.ts";
import { DefinitionError } from "../../idl/operation.ts";
import { mapTexts, type Source } from "../upstreams/source.ts";
import { codexEntries } from "./codex-config.ts";
import { isSame } from "./review.ts";
import { toServerName } from "./rules.ts";

/** Claude and Cursor; VS Code's mcp.json and its settings; Zed. */
const PLACES = [["mcpServers"], ["servers"], ["mcp", "servers"], ["context_servers"]];

const SETTINGS_FOLDER = /^(\.|(Library|AppData)([\\/]|$))/;
const USER_FILE = /(claude_desktop_config|[\\/]\.claude|[\\/]User[\\/](mcp|settings))\.json$/;
const PROJECT_VARIABLE = /\$\{(?:workspaceFolder|workspaceRoot|cwd|(?:env:)?CLAUDE_PROJECT_DIR(?::-[^}]*)?)\}/g;
const RELATIVE_PATH = /(^|=)\.\.?($|[\\/])/;
const SWITCHED_OFF = "it is switched off in that file";
const NEEDS_PROJECT =
  "it works in a project's folder, and this file belongs to no project: name one with --project DIR";

export type ConfiguredServer = { key: string; name: string; line: number } & ({ source: Source } | { reason: string });

/** The servers in an MCP client's configuration file, which may have comments. Nothing in it is expanded or run. */
export function readClientConfig(file: string, text: string, project = projectOf(file)): ConfiguredServer[] {
  const lineAt = (offset: number) => text.slice(0, offset).split("\n").length;
  if (text.includes("\0"))
    throw new DefinitionError(file, 1, "the file is not UTF-8 text.", "Save it as UTF-8, not UTF-16.");
  if (path.extname(file).toLowerCase() === ".toml") {
    return codexEntries(file, text).map(({ key, line, entry }) => ({
      key,
      name: toServerName(key),
      line,
      ...sourceOf(entry, project),
    }));
  }
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const problem = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw new DefinitionError(file, lineAt(errors[0].offset), `this is not JSON: ${problem}.`);
  }
  const objectAt = (place: string[]) =>
    [root && findNodeAtLocation(root, place)].flatMap((node) => (node?.type === "object" ? node : []));
  // Claude Code keeps each project's own servers in its user-level file.
  const projects = objectAt(["projects"]).flatMap((node) => Object.keys(getNodeValue(node)));
  const chosen = projects.filter(
    (folder) => path.isAbsolute(folder) && (!project || realFolder(folder) === realFolder(project)),
  );
  const lists = [
    ...PLACES.flatMap(objectAt).map((list) => ({ list, own: undefined })),
    ...chosen.flatMap((own) => objectAt(["projects", own, "mcpServers"]).map((list) => ({ list, own }))),
  ];
  if (lists.length === 0 && projects.length === 0) {
    throw new DefinitionError(file, 1, 'there is no "mcpServers" object.', "Name an MCP client's configuration file.");
  }
  const servers: ConfiguredServer[] = [];
  for (const { list, own } of lists) {
    const switchedOff = own ? listOf(getNodeValue(list.parent?.parent ?? list).disabledMcpServers) : [];
    for (const { offset, children = [] } of list.children ?? []) {
      const [key, entry] = children.map(getNodeValue);
      const found = switchedOff.includes(key) ? { reason: SWITCHED_OFF } : sourceOf(entry, own ?? project);
      const namesake = servers.find((other) => other.name === toServerName(key));
      const isAnother =
        own && namesake && "source" in namesake && "source" in found && !isSame(namesake.source, found.source);
      const name = toServerName(isAnother ? `${key}-${path.basename(own)}` : key);
      servers.push({ key, name, line: lineAt(offset), ...found });
    }
  }
  return servers;
}

/** None for a file that a client reads in all of a user's projects: the folder that it lies in is no project. */
function projectOf(file: string): string | undefined {
  const folder = path.dirname(path.resolve(file));
  const project = /^\.(vscode|cursor|zed|claude|codex|gemini|roo)$/.test(path.basename(folder))
    ? path.dirname(folder)
    : folder;
  const place = realFolder(project);
  const userHome = realFolder(os.homedir());
  const isInSettings =
    isInside(userHome, place) &&
    SETTINGS_FOLDER.test(path.relative(userHome, place)) &&
    !existsSync(path.join(place, ".git"));
  return isInside(place, userHome) || isInSettings || USER_FILE.test(file) ? undefined : project;
}

function sourceOf(entry: unknown, project: string | undefined): { source: Source } | { reason: string } {
  if (!isJsonObject(entry)) return { reason: "it is not an object" };
  if (entry.disabled === true || entry.enabled === false) return { reason: SWITCHED_OFF };
  const { command } = entry;
  const source = typeof command === "string" && command !== "" ? startedBy(command, entry, project) : reachedAt(entry);
  if ("reason" in source) return source;
  if (!project && JSON.stringify(source).match(PROJECT_VARIABLE)) return { reason: NEEDS_PROJECT };
  return { source: mapTexts(source, (text) => withCommonVariables(text, project ?? "")) };
}

const textsIn = (value: unknown) => (isJsonObject(value) ? mapValues(value, String) : undefined);
/** Whether a path means the same from every folder. One that starts with a variable is taken to. */
const isPlaced = (written: string) => written.startsWith("${") || path.isAbsolute(written);

function startedBy(program: string, entry: JsonObject, project: string | undefined): Source | { reason: string } {
  const { args = [] } = entry;
  if (!Array.isArray(args)) return { reason: '"args" is not a list' };
  let cwd = typeof entry.cwd === "string" ? expandTilde(entry.cwd) : undefined;
  if (cwd === undefined || !isPlaced(cwd)) {
    const isRelative = cwd !== undefined || [program, ...args].some((word) => RELATIVE_PATH.test(String(word)));
    if (!project && isRelative) return { reason: NEEDS_PROJECT };
    cwd = project && path.resolve(project, cwd ?? ".");
  }
  let envFile = typeof entry.envFile === "string" ? expandTilde(entry.envFile) : undefined;
  if (envFile && !isPlaced(envFile)) {
    if (!project) return { reason: NEEDS_PROJECT };
    envFile = path.resolve(project, envFile);
  }
  return { kind: "mcp", command: { program, args: args.map(String), env: textsIn(entry.env), cwd, envFile } };
}

function reachedAt(entry: JsonObject): Source | { reason: string } {
  const address = entry.url ?? entry.serverUrl ?? entry.httpUrl;
  if (typeof address !== "string") return { reason: 'it has neither "command" nor "url"' };
  const transport = (entry.type ?? entry.transport) === "sse" ? "sse" : undefined;
  return { kind: "mcp", address, headers: textsIn(entry.headers), transport };
}

/** Editors have their own ways to write a variable. One that they would ask the user for comes from the environment. */
function withCommonVariables(text: string, project: string): string {
  return text
    .replace(PROJECT_VARIABLE, () => project)
    .replace(/\$\{userHome\}/g, () => os.homedir())
    .replace(/\$\{env:(?=\w+\})/g, () => "${")
    .replace(/\$\{input:([\w.-]+)\}/g, (_, id: string) => `\${${id.toUpperCase().replace(/\W/g, "_")}}`);
}
