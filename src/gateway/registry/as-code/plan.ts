// How a registry differs from a file. Nothing here contacts or starts a server.
import { type Source, withVariablesAllowed } from "../../upstreams/source.ts";
import type { Registry } from "../registry.ts";
import { isSame, withChanges } from "../review.ts";
import type { ServerRecord } from "../state.ts";
import type { FieldChange } from "../views.ts";
import { asYaml, entryOf, isKeptAsCode } from "./export.ts";
import { exportedSource } from "./exported-source.ts";
import type { RegistryFile, ServerEntry, ToolInFile } from "./file.ts";

export interface PlannedChange {
  server: string;
  action: "add" | "change" | "remove";
  fields: FieldChange[];
}

export function planOf(registry: Registry, { servers, complete }: RegistryFile): PlannedChange[] {
  const changes = Object.entries(servers).flatMap(([server, wanted]): PlannedChange[] => {
    const record = registry.find(server);
    const fields = fieldsOf(server, record && entryOf(registry, record), wanted, record);
    return fields.length > 0 ? [{ server, action: record ? "change" : "add", fields }] : [];
  });
  const unnamed = complete
    ? registry.records().filter((record) => isKeptAsCode(record) && !Object.hasOwn(servers, record.name))
    : [];
  return [...changes, ...unnamed.map(({ name }): PlannedChange => ({ server: name, action: "remove", fields: [] }))];
}

/** A credential that was typed in stays, for as long as the file has the variable that `export` wrote in its place. */
export function sourceWanted(server: string, { source }: ServerEntry, record: ServerRecord | undefined): Source {
  const stored = record?.state.source;
  if (stored?.kind !== source.kind) return source.kind === "mcp" ? { isolation: "caller", ...source } : source;
  const exported = exportedSource(server, stored);
  const written = { ...source, isolation: source.isolation ?? exported.isolation };
  return isSame(exported, written)
    ? stored
    : (withChanges(withVariablesAllowed(stored), exported, written, written) as Source);
}

function fieldsOf(server: string, now: ServerEntry | undefined, wanted: ServerEntry, record: ServerRecord | undefined) {
  const fields: FieldChange[] = [];
  const text = (value: unknown) => (value === undefined ? "" : asYaml(value).trimEnd());
  const note = (field: string, before: unknown, after: unknown, differs = !isSame(before, after)) =>
    differs && fields.push({ field, before: text(before), after: text(after) });

  const source = sourceWanted(server, wanted, record);
  note("source", now?.source, exportedSource(server, source), !isSame(source, record?.state.source));
  note("owner", now?.owner, wanted.owner);
  note("enabled", now?.enabled ?? false, wanted.enabled);
  note("description", now?.description, wanted.description);
  if (wanted.says) note("says", now?.says, { ...wanted.says, address: wanted.says.address ?? now?.says?.address });
  const present = new Map(Object.entries(now?.tools ?? {}));
  const listed = new Map(Object.entries(wanted.tools));
  for (const name of new Set([...present.keys(), ...listed.keys()])) {
    const before = present.get(name);
    const after = { enabled: false, hash: before?.hash, says: before?.says, ...listed.get(name) };
    if (after.name === name) after.name = undefined;
    if (before || after.enabled) note(`tools.${name}`, binding(before), binding(after));
  }
  return fields;
}

/** A disabled tool's pin binds nothing, so a source may change it without making the file wrong. */
function binding(tool: ToolInFile | undefined): Partial<ToolInFile> {
  const { enabled = false, name, description, access, hash, says } = tool ?? {};
  return { enabled, name, description, access, ...(enabled && { hash, says }) };
}
