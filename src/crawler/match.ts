import type { ServerRecord } from "../gateway/registry/state.ts";
import { identityOf } from "./declared.ts";
import { type Copy, mostlyShared } from "./services.ts";
import type { Survey } from "./survey.ts";

export interface Matching {
  /** Crawled servers, each with the copies that it may now be read from. */
  known: { record: ServerRecord; copies: Copy[] }[];
  /** Services that no server stands for. */
  unknown: Copy[][];
  /** Crawled servers whose service is in none of the repositories any more. */
  gone: ServerRecord[];
}

/** Pairs the services that were found with the servers that are registered, by hand or by an earlier crawl. */
export function matchRecords(
  groups: readonly Copy[][],
  records: readonly ServerRecord[],
  { files, repositories }: Survey,
): Matching {
  const byOrigin = new Map(groups.flatMap((group) => group.map((copy) => [copy.origin, { copy, group }] as const)));
  const broken = new Set(
    files.filter(({ problem }) => problem).map(({ repository, name }) => `${repository.name}/${name}`),
  );
  const free = new Set(groups);
  const matching: Matching = { known: [], unknown: [], gone: [] };

  const homeless: ServerRecord[] = [];
  for (const record of records.filter(({ state }) => state.discovered?.crawled)) {
    const origin = record.state.origin ?? "";
    const found = byOrigin.get(origin);
    if (found) {
      // A server stays with its copy, so that a stale one elsewhere never hides a change.
      matching.known.push({ record, copies: [found.copy] });
      free.delete(found.group);
    } else homeless.push(record);
  }
  for (const record of homeless) {
    const origin = record.state.origin ?? "";
    const group = [...free].find(([copy]) => copy && isFormerly(copy, record));
    if (group) free.delete(group);
    const isReadable =
      repositories.some(({ name }) => origin.startsWith(`${name}/`)) && !broken.has(origin.replace(/#[^#/]*$/, ""));
    if (!isReadable) continue;
    if (group) matching.known.push({ record, copies: group });
    else matching.gone.push(record);
  }

  const byHand = records.filter(({ state }) => !state.discovered?.crawled).map(({ state }) => state.source);
  const definitions = new Set(byHand.map(({ definition, service = "" }) => `${definition}#${service}`));
  const nativeServers = new Set(byHand.filter(({ kind }) => kind === "mcp").map(identityOf));
  const isRegistered = ({ kind, identity, key, in: { file } }: Copy) =>
    kind === "mcp"
      ? nativeServers.has(identity)
      : ["", key, key.replace(/^.*\./, "")].some((service) => definitions.has(`${file}#${service}`));
  matching.unknown = [...free].filter((group) => !group.some(isRegistered));
  return matching;
}

/** Whether a service is one that was registered from a file that has moved or gone. */
function isFormerly(copy: Copy, { state: { discovered, tools, origin = "" } }: ServerRecord): boolean {
  if (!discovered || discovered.kind !== copy.kind) return false;
  if (copy.kind === "mcp") return identityOf(discovered) === copy.identity;
  if (copy.kind === "grpc") return discovered.service === copy.key;
  const members = [...new Set(tools.map(({ operation }) => operation.replace(/^\w+ |^\w+::/, "")))];
  const isNamesake =
    copy.kind === "thrift" ? discovered.service === copy.key : origin.startsWith(`${copy.in.repository.name}/`);
  return isNamesake && mostlyShared(members, copy.members);
}
