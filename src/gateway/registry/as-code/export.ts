import yaml from "js-yaml";
import { shownSource } from "../../upstreams/secrets.ts";
import type { Registry } from "../registry.ts";
import type { ServerRecord, ToolEntry } from "../state.ts";
import type { Summary } from "../store.ts";
import { exportedSource } from "./exported-source.ts";
import type { RegistryFile, ServerEntry, ToolInFile } from "./file.ts";

/** What a crawl found and nobody has approved is the crawler's: a file neither lists it nor removes it. */
export const isKeptAsCode = ({ state }: ServerRecord) => state.trusted;

/** Without names, the whole registry but for the `hidden` servers. */
export function exportRegistry(
  registry: Registry,
  names: readonly string[],
  hidden?: ReadonlySet<string>,
): RegistryFile {
  const wanted =
    names.length === 0
      ? registry.records().filter(isKeptAsCode)
      : names.toSorted().map((name) => registry.record(name));
  const records = wanted.filter(({ name }) => !hidden?.has(name));
  const complete = names.length === 0 && records.length === wanted.length;
  const servers = Object.fromEntries(records.map((record) => [record.name, entryOf(registry, record)]));
  // `complete` comes last, so that a file that was cut short removes nothing.
  return { format: 1, servers, complete };
}

const HIDDEN = /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;

/** Characters that show as nothing are written as escapes, so that whoever reviews the file sees them. */
export function asYaml(value: unknown): string {
  // A control character makes the library put a text in double quotes, the one style that has escapes.
  const marked = (text: string) =>
    text.replace(HIDDEN, (hidden) => `\0${hidden.codePointAt(0)?.toString(16).padStart(8, "0")}\x01`);
  const replacer = (_: string, inner: unknown) => (typeof inner === "string" ? marked(inner) : inner);
  return yaml
    .dump(value, { lineWidth: -1, noRefs: true, skipInvalid: true, replacer })
    .replace(/\\0([0-9a-f]{8})\\x01/g, "\\U$1");
}

export function entryOf(registry: Registry, { name, state }: ServerRecord): ServerEntry {
  const { owner, enabled, description, described } = state;
  const source = exportedSource(name, state.source);
  const summaries = registry.summaries(state.tools.map(({ hash }) => hash));
  const tools = state.tools.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  // An address that depends on a variable is another on each machine, and may hold that variable's secret.
  const isPortable =
    ![source.definition, ...Object.values(source.variables ?? {})].some((text) => text?.includes("${")) &&
    shownSource({ kind: source.kind, address: described.address }).address === described.address;
  return {
    source,
    owner,
    enabled,
    description,
    says: state.approved ? { ...described, address: isPortable ? described.address : undefined } : undefined,
    tools: Object.fromEntries(tools.map((tool) => [tool.name, toolOf(tool, summaries.get(tool.hash))])),
  };
}

function toolOf({ enabled, edits, hash, operation }: ToolEntry, summary: Summary | undefined): ToolInFile {
  return { enabled, ...edits, hash, says: summary && { operation, ...summary } };
}
