// What the readers of deployment files share.
import path from "node:path";
import { objectOf } from "../../base/json-values.ts";
import type { YamlNode } from "../../base/yaml.ts";
import type { ProxyRule } from "../findings.ts";
import type { TextFound } from "./found.ts";
import { destinationIn } from "./hosts.ts";
import { without } from "./matches.ts";
import { settingOf } from "./placeholders.ts";
import { READ_BY_FRAMEWORK } from "./setting-names.ts";
import { addressKey, offerTopic } from "./settings.ts";

/** Such a setting says who may call a service, and not whom it calls. */
const INCOMING =
  /cors|origin|redirect|callback|public|allowed|external|swagger|openapi|springdoc|logout|return|success|cancel/i;
/** Folders that hold a part of a service, and are not named after it. */
const PART = /\/(src|src\/main|docker|\.docker|deploy|deployment|build|conf|config|conf\.d|etc|templates)$/;

const DEEPEST_KEY = 12;

/** Several units read one file, one after the other. */
let parsed: { text: string; documents: YamlNode[] } | undefined;

/** None of a file that is no YAML, as a Helm template is not. */
export async function nodesIn(text: string): Promise<YamlNode[]> {
  const { yamlNodes } = await import("../../base/yaml.ts");
  try {
    if (parsed?.text !== text) parsed = { text, documents: yamlNodes(text, { json: true }) };
    return parsed.documents;
  } catch {
    return [];
  }
}

export async function mappingsIn(text: string): Promise<Record<string, unknown>[]> {
  return (await nodesIn(text)).map(({ value }) => objectOf(value));
}

/** Each value of a file of configuration under its whole key, such as `routes.0.uri`. */
export async function settingsIn(file: string, text: string): Promise<[key: string, value: unknown][]> {
  if (file.endsWith(".properties"))
    return [...text.matchAll(/^([\w.[\]-]+) *[=:] *(.*)/gm)].map(([, key = "", value = ""]) => [
      key.replace(/\[(\d+)\]/g, ".$1"),
      value.trim(),
    ]);
  const below = (keys: string[], value: unknown): [string, unknown][] => {
    if (typeof value !== "object" || value === null) return [[keys.join("."), value]];
    return keys.length < DEEPEST_KEY ? Object.entries(value).flatMap(([key, held]) => below([...keys, key], held)) : [];
  };
  const plain = file.endsWith(".json") ? without(text, /^[ \t]*\/\/.*/gm) : text;
  return (await mappingsIn(plain)).flatMap((document) => below([], document));
}

/** A configuration server holds each service's settings under that one's name, and those of all as `application`. */
export const SERVED_SETTINGS =
  /\/(?:resources\/(?:shared|config\w+|config(?=\/(?!application|bootstrap)))|config(?:uration)?[/_-](?:repo|files|data)\w*)\/([\w-]+)\.(?:ya?ml|properties)$/;

/** The service whose settings a file keeps for it, "" for all, and undefined if they are its own. */
export function keptFor(file: string): string | undefined {
  return SERVED_SETTINGS.exec(file)?.[1]?.replace(/^application.*|-(dev|prod|docker|local|test|qa|stag\w+)$/, "");
}

export const isHelmTemplate = (path: string, text: string): boolean =>
  path.includes("/templates/") && text.includes("{{");

/** Without its actions a Helm template is mostly YAML. Everything stays where it is. */
export function withoutActions(text: string): string {
  return without(text, /^[ \t]*(\{\{(?:[^{}]|\{[^{}]*\})*\}\}[ \t]*)+$/gm).replace(/\{\{[^{}\n]*\}\}/g, (action) =>
    "_".repeat(action.length),
  );
}

/** What stands under a path of keys. Lists on the way are gone through. */
export function valuesAt(value: unknown, ...keys: string[]): unknown[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, ...keys));
  const [key, ...rest] = keys;
  if (key === undefined) return value === undefined || value === null ? [] : [value];
  return valuesAt(objectOf(value)[key], ...rest);
}

export const textsAt = (value: unknown, ...keys: string[]): string[] =>
  valuesAt(value, ...keys).filter((one) => typeof one === "string");

/** The folder of the service that a Dockerfile or a proxy's configuration belongs to. */
export function serviceFolderOf(file: string): string {
  let folder = path.posix.dirname(file);
  while (PART.test(folder)) folder = path.posix.dirname(folder);
  return folder;
}

/** `owner` is the name of the service that is given the setting, if it is not the file's own. */
export function addSetting(
  name: string,
  value: unknown,
  owner: string | undefined,
  found: TextFound,
  needsReader?: boolean,
): void {
  const to = INCOMING.test(name.replace(/^\w+_PUBLIC_/, "")) ? undefined : destinationIn(name, value);
  if (to) found.add({ kind: "address", to, owner, heldBy: name, needsReader });
  for (const { index } of to && !READ_BY_FRAMEWORK.test(name) ? name.matchAll(/[._]+|$/g) : [])
    found.add({ kind: "offer", key: addressKey(name.slice(0, index)), value: name });
  if (owner !== undefined) offerTopic(settingOf(name), value, found, owner);
}

/** A service can be reached at this port of the developer's machine. Without `service`, it is the file's own. */
export function addPort(written: unknown, found: TextFound, service = ""): void {
  const port = /^\d+$/.exec(String(written).replace(/^\$\{[\w.-]+:-?(\d+)\}$/, "$1"))?.[0];
  if (port) found.add({ kind: "host", name: `:${port}`, means: service });
}

/** A rule in a proxy's own configuration, which also shows that the proxy is deployed. */
export function addProxy(file: string, rule: Omit<ProxyRule, "kind">, found: TextFound): void {
  found.add({ kind: "proxy", ...rule });
  if (rule.to.port === undefined) found.add({ kind: "deployable", folder: serviceFolderOf(file), isWeak: true });
}
