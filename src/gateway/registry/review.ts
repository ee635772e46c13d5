// What waits for review is never stored: it is the difference between a server's state and its findings.
import { contentHash } from "../../base/hash.ts";
import { isJsonObject } from "../../base/json.ts";
import { mapValues } from "../../base/json-values.ts";
import type { Operation } from "../../idl/operation.ts";
import type { Reading } from "../upstreams/adapter.ts";
import { type Source, withVariablesAllowed } from "../upstreams/source.ts";
import type { Described, Findings, ServerRecord, ServerState, ToolEntry } from "./state.ts";
import { canonicalJson, hashOf } from "./store.ts";

export type Difference = { key: string } & (
  | { kind: "source"; source: Source }
  | { kind: "server"; described: Described }
  | { kind: "changed"; tool: ToolEntry; hash: string }
  | { kind: "removed"; tool: ToolEntry }
  | { kind: "description"; tool: ToolEntry; description: string }
);

export const isSame = (a: unknown, b: unknown) => canonicalJson(a) === canonicalJson(b);

/** Rejected ones too. */
export function differences({ state, findings }: ServerRecord): Difference[] {
  const found: Difference[] = [];
  const keyOf = (...parts: unknown[]) => contentHash(canonicalJson(parts));
  const { source, reading } = findings;
  if (source && !isSame(source, sourceAsFound(state))) {
    found.push({ key: keyOf(state.discovered, source), kind: "source", source });
  }
  if (reading && !isSame(reading.described, state.described)) {
    found.push({ key: keyOf(state.described, reading.described), kind: "server", described: reading.described });
  }
  const hashes = new Map(reading?.hashes);
  const descriptions = new Map(findings.descriptions);
  for (const tool of state.tools) {
    const hash = reading ? hashes.get(tool.name) : tool.hash;
    if (hash !== tool.hash) {
      const key = keyOf(tool.hash, hash);
      found.push(hash ? { key, kind: "changed", tool, hash } : { key, kind: "removed", tool });
    }
    const description = descriptions.get(tool.name);
    if (description !== undefined && description !== tool.edits?.description) {
      found.push({ key: keyOf(tool.name, description), kind: "description", tool, description });
    }
  }
  return found;
}

export function pendingOf(record: ServerRecord): Difference[] {
  const rejected = new Set(record.findings.rejected);
  return differences(record).filter(({ key }) => !rejected.has(key));
}

export function rejectedOf(record: ServerRecord): Difference[] {
  const rejected = new Set(record.findings.rejected);
  return rejected.size > 0 ? differences(record).filter(({ key }) => rejected.has(key)) : [];
}

/** Names exactly this set of changes, so that a reviewer approves what they saw and nothing newer. */
export function reviewId(pending: readonly Difference[]): string {
  return contentHash(pending.map(({ key }) => key).join()).slice(0, 12);
}

/** A native server runs only what it has now, so its approved text cannot stay in force as an API's can. */
export function withheldTools({ state, findings }: ServerRecord): Set<string> {
  if (state.source.kind !== "mcp" || !findings.reading) return new Set();
  const hashes = new Map(findings.reading.hashes);
  return new Set(state.tools.filter(({ name, hash }) => hashes.get(name) !== hash).map(({ name }) => name));
}

/** Takes in a reading whose tools are named. What was never enabled follows it at once; the rest waits. */
export function takeReading(record: ServerRecord, reading: Reading, tools: readonly Operation[]): string {
  const { state, findings } = record;
  const { description, address, features, skipped, missingCredential } = reading;
  const described = { description, ...(address && { address }), ...(features?.length && { features }) };
  findings.reading = { described, hashes: tools.map((tool) => [tool.name, hashOf(tool)]), skipped, missingCredential };
  if (!state.approved) state.described = described;

  const unseen = new Map(tools.map((tool) => [tool.name, tool]));
  const widened = findings.pinsMeta ? 0 : widenPins(state, unseen);
  findings.pinsMeta = true;
  const pinned = pinLaterFields(state, unseen);
  const counts = { new: 0, updated: 0, gone: 0 };
  state.tools = state.tools.flatMap((entry) => {
    const tool = unseen.get(entry.name);
    unseen.delete(entry.name);
    if (entry.approved || (tool && hashOf(tool) === entry.hash)) return entry;
    counts[tool ? "updated" : "gone"]++;
    return tool ? { ...entry, operation: tool.operation, hash: hashOf(tool) } : [];
  });
  for (const tool of unseen.values()) {
    state.tools.push({
      name: tool.name,
      operation: tool.operation,
      hash: hashOf(tool),
      enabled: false,
      approved: false,
    });
    counts.new++;
  }
  forgetSettled(record);
  const parts = Object.entries(counts).flatMap(([what, count]) => (count > 0 ? `${count} ${what}` : []));
  if (parts.length === 0 && widened > 0) return "pinned the tools' _meta";
  if (parts.length === 0 && pinned > 0) return "pinned what the tools answer";
  return parts.length > 0 ? `disabled tools: ${parts.join(", ")}` : "the server's description";
}

/** Once for each server, a tool that differs from its pin by `_meta` alone is pinned with it. Gives their number. */
function widenPins(state: ServerState, tools: ReadonlyMap<string, Operation>): number {
  let widened = 0;
  for (const entry of state.tools) {
    const tool = tools.get(entry.name);
    if (!tool?._meta || entry.hash !== hashOf({ ...tool, _meta: undefined, taskSupport: undefined })) continue;
    entry.hash = hashOf(tool);
    widened++;
  }
  return widened;
}

/** The pins of state format 1 leave out a reply's field names, and whether a tool may run as a task. Neither is prose. */
function pinLaterFields(state: ServerState, tools: ReadonlyMap<string, Operation>): number {
  let pinned = 0;
  for (const entry of state.tools) {
    const tool = tools.get(entry.name);
    if (!tool?.taskSupport && !tool?.reply) continue;
    if (entry.hash !== hashOf({ ...tool, taskSupport: undefined, reply: undefined })) continue;
    entry.hash = hashOf(tool);
    pinned++;
  }
  return pinned;
}

export function applyDifferences(
  record: ServerRecord,
  accepted: readonly Difference[],
  read: (hash: string) => Operation,
) {
  const { state, findings } = record;
  const removed = new Set<ToolEntry>();
  for (const difference of accepted) {
    if (difference.kind === "source") takeSource(state, difference.source);
    else if (difference.kind === "server") state.described = difference.described;
    else if (difference.kind === "removed") removed.add(difference.tool);
    else if (difference.kind === "description") {
      difference.tool.edits = { ...difference.tool.edits, description: difference.description };
    } else Object.assign(difference.tool, { hash: difference.hash, operation: read(difference.hash).operation });
  }
  state.tools = state.tools.filter((tool) => !removed.has(tool));
  dropProposals(findings, accepted);
  forgetSettled(record);
}

export function rejectDifferences({ findings }: ServerRecord, refused: readonly Difference[]): void {
  const lasting = refused.filter(({ kind }) => kind !== "description");
  findings.rejected = [...(findings.rejected ?? []), ...lasting.map(({ key }) => key)];
  dropProposals(findings, refused);
}

/** What the origin said last. Of a server that was typed in, the parts that a client's file can give. */
function sourceAsFound({ discovered, source }: ServerState): Source {
  const { kind, command, address, headers, transport } = source;
  return discovered ?? { kind, command, address, headers, transport };
}

/** Takes over what the origin changed, and keeps the owner's edits to the rest. */
export function takeSource(state: ServerState, found: Source): void {
  const incoming = state.source.literal ? found : withVariablesAllowed(found);
  state.source = withChanges(state.source, sourceAsFound(state), found, incoming) as Source;
  state.discovered = found;
}

/** `ours` with each part that differs from `before` to `after`, as `incoming` spells it. */
export function withChanges(ours: unknown, before: unknown, after: unknown, incoming: unknown): unknown {
  if (isSame(before, after)) return ours;
  if (!isJsonObject(ours) || !isJsonObject(after) || !isJsonObject(incoming)) return incoming;
  const earlier = isJsonObject(before) ? before : {};
  const parts = mapValues({ ...ours, ...after }, (_, key) =>
    withChanges(ours[key], earlier[key], after[key], incoming[key]),
  );
  return Object.fromEntries(Object.entries(parts).filter(([, part]) => part !== undefined));
}

function dropProposals(findings: Findings, decided: readonly Difference[]): void {
  const names = new Set(
    decided.flatMap((difference) => (difference.kind === "description" ? difference.tool.name : [])),
  );
  findings.descriptions &&= findings.descriptions.filter(([name]) => !names.has(name));
}

/** A rejection holds while the difference lasts. If it goes and comes back, it is reviewed anew. */
function forgetSettled(record: ServerRecord): void {
  if (!record.findings.rejected?.length) return;
  const open = new Set(differences(record).map(({ key }) => key));
  record.findings.rejected = record.findings.rejected.filter((key) => open.has(key));
}
