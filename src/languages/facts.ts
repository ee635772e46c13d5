// What the rest of loregate knows of a language. Paths are "<repository>/<path in it>"; lines count from 1.

import type { Code, Manifest } from "./code.ts";

export type DefinitionKind =
  | "function"
  | "method"
  | "constructor"
  | "class"
  | "interface"
  | "struct"
  | "enum"
  | "trait"
  | "type"
  | "namespace"
  | "macro"
  | "constant"
  | "variable"
  | "field"
  | "component"
  | "operation";

/** The kinds that have a body which runs, with locals of its own. */
export const CALLABLE_KINDS: ReadonlySet<string> = new Set(["function", "method", "constructor"]);

/** The key that stands for a file's top level. No definition has it. */
export const FILE_KEY = 0;

export interface Definition {
  /** An unsigned 32-bit number, unique in the file, that stays the same while other code is added or moved. */
  key: number;
  /** The key of the class, function or namespace that holds it in this file, or FILE_KEY. */
  parent: number;
  name: string;
  /** With its owners, and without its module: "Invoice.refund". */
  qualifiedName: string;
  kind: DefinitionKind;
  /** The line of the name. */
  line: number;
  /** The whole definition, with its decorators and the comment above it. */
  firstLine: number;
  lastLine: number;
  /** On one line, at most 300 characters. */
  signature: string;
  /** The first paragraph of its documentation, at most 300 characters. */
  doc?: string;
  exported: boolean;
}

/** A package that a manifest describes. */
export interface PackageFacts {
  name: string;
  description?: string;
  /** Commands and main files, as the manifest writes them. */
  entryPoints: string[];
}

/** A pure function of a file's name and text. It is stored as JSON. */
export interface FileFacts {
  /** Its language, where its text settles that and its name does not. */
  dialect?: string;
  /** In the order of the text. */
  definitions: Definition[];
  /** The first paragraph of the file's own documentation. */
  doc?: string;
  package?: PackageFacts;
  /** For each name of a local, the first and last line of each function that declares it. */
  locals?: [name: string, ...lines: number[]][];
  /** Why a part of the file, or all of it, was not understood. `status` shows it. */
  problem?: string;
  /** What `wiring/` found in the text alone. */
  findings?: unknown[];
  /** These two are private to `languages/` and `wiring/`. */
  code?: Code;
  manifest?: Manifest;
}

/** `overrides` runs from a method to the one that it overrides or implements. */
export type EdgeKind =
  | "calls"
  | "imports"
  | "extends"
  | "implements"
  | "references"
  | "depends_on"
  | "handles"
  | "invokes"
  | "overrides"
  | "mapped_to"
  | "delivered_to"
  | "declares"
  | "reads"
  | "writes"
  | "publishes"
  | "subscribes";

export interface LinkedEdge {
  kind: EdgeKind;
  /** The innermost definition around the use, in the linked file. */
  from: number;
  /** Where the relation is written: for a call, the line of the callee's name. */
  line: number;
  toPath: string;
  toKey: number;
  /** Set when the use has this meaning or another: a union, an overload that the arguments do not settle. */
  possible?: boolean;
}

/** A call whose target is unknown. It is a possible caller of every definition with that name. */
export interface UnresolvedCall {
  name: string;
  from: number;
  line: number;
  /** Whether it is written on a receiver, as in `value.name()`. */
  member: boolean;
}

export interface Links {
  edges: LinkedEdge[];
  unresolved: UnresolvedCall[];
  /** For each name, where it was found to mean what. See linking/settled.ts. */
  settled?: Map<string, number[]>;
  /** The hash32 of every key that the result depends on, failed lookups included. See `changedKeys`. */
  lookups: number[];
}

/** All that a linker may ask about other files. */
export interface Workspace {
  /** Undefined for a file that is absent or in no known language. */
  facts(path: string): FileFacts | undefined;
  /** The sorted paths of the files whose `listings` hold this key, in all repositories. */
  listed(key: string): readonly string[];
  /** The sorted paths of the files that have a definition of this name, in all repositories. */
  defining?(name: string): readonly string[];
}
