// A tool has the name that its source gives it, and is served under that or under one that its owner chose.
import type { Operation } from "../../idl/operation.ts";
import { withToolNames } from "../../idl/tool-name.ts";
import type { Reading } from "../upstreams/adapter.ts";
import type { ServerRecord, ToolEntry } from "./state.ts";

export interface ToolNames {
  /** As it is served. */
  name: string;
  /** Its operation, and the names that it had before. A rule for one of them holds, so that renaming lifts none. */
  others: readonly string[];
}

export interface RegisteredNames {
  servers: readonly string[];
  toolsOf(server: string): readonly ToolNames[];
}

export const servedName = (tool: ToolEntry) => tool.edits?.name ?? tool.name;

export function toolNamesOf({ state, findings }: ServerRecord): ToolNames[] {
  return state.tools.map((tool) => {
    const given = findings.givenNames?.flatMap(([name, of]) => (of === tool.name ? name : [])) ?? [];
    return { name: servedName(tool), others: [tool.name, tool.operation, ...given] };
  });
}

/** The tools that a name or a pattern in the settings means. */
export function namedBy(written: string, tools: readonly ToolNames[]): ToolNames[] {
  const exact = tools.filter(({ name }) => name === written);
  const formerly = tools.filter(({ name, others }) => name !== written && others.includes(written));
  if (exact.length + formerly.length > 0) return [...exact, ...formerly];
  return tools.filter(({ name, others }) => [name, ...others].some((one) => fitsPattern(written, one)));
}

/** In any letter case, with `*` for any text. */
export function fitsPattern(pattern: string, text: string): boolean {
  const [first = "", ...parts] = pattern.toLowerCase().split("*");
  const last = parts.pop();
  const lower = text.toLowerCase();
  if (last === undefined) return lower === first;
  let at = first.length;
  for (const part of parts) {
    const found = lower.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return lower.startsWith(first) && lower.endsWith(last) && at <= lower.length - last.length;
}

/** Remembers the names in force, which outlast an edit or a rollback that takes them away. */
export function noteGivenNames({ state, findings }: ServerRecord): void {
  const inForce = state.tools.flatMap(({ name, edits }): [string, string][] =>
    edits?.name ? [[edits.name, name]] : [],
  );
  if (inForce.length > 0) findings.givenNames = [...new Map([...(findings.givenNames ?? []), ...inForce])];
}

/** A reading's tools, each with the name that it had before, if it had one. */
export function namedTools(record: ServerRecord | undefined, reading: Reading): Operation[] {
  const tools = record?.state.tools ?? [];
  // A name that an owner gave is held by a stand-in, so that no new tool takes it.
  const given = tools.flatMap(({ edits }) => (edits?.name ? { name: edits.name, operation: ` ${edits.name}` } : []));
  const known = new Map([...tools, ...given].map(({ operation, name }) => [operation, name]));
  return withToolNames([...given, ...reading.operations], known).slice(given.length) as Operation[];
}
