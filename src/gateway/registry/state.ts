import type { Access, Api } from "../../idl/operation.ts";
import type { Feature } from "../upstreams/adapter.ts";
import type { Source } from "../upstreams/source.ts";

/** Who changes the registry. */
export interface Actor {
  /** A caller's id, or "crawler". */
  id: string;
  /** Only there may a command to run be registered, approved or restored. */
  commandLine?: boolean;
  admin?: boolean;
}

export const COMMAND_LINE: Actor = { id: "local", commandLine: true };

/** What an owner set in place of what the source says. */
export interface ToolEdits {
  name?: string;
  description?: string;
  access?: Access;
}

export interface ToolEntry {
  /** As its source gives it. */
  name: string;
  operation: string;
  /** The hash of its definition, as the source gave it. */
  hash: string;
  enabled: boolean;
  /** It has been enabled once, so from then on it changes only through review. */
  approved: boolean;
  edits?: ToolEdits;
}

/** What a source says of the server as a whole. */
export interface Described {
  description: string;
  address?: string;
  features?: Feature[];
}

/** One version of a server. */
export interface ServerState {
  source: Source;
  /** A person has named or approved the source's address or command. Until then neither is used. */
  trusted: boolean;
  /** Where the crawler or a heartbeat found it. */
  origin?: string;
  /** The source as its origin or an imported file gave it, without the owner's edits. */
  discovered?: Source;
  owner?: string;
  enabled: boolean;
  /** It has been enabled once, so from then on what its source says changes only through review. */
  approved: boolean;
  described: Described;
  /** The owner's, in place of the source's. */
  description?: string;
  tools: ToolEntry[];
}

/** What is known beside the version in force. The pending changes are the difference between the two. */
export interface Findings {
  /** The last reading. */
  reading?: { described: Described; hashes: [tool: string, hash: string][] } & Pick<
    Api,
    "skipped" | "missingCredential"
  >;
  /** A reading has covered the tools' `_meta`, which the pins of state format 1 leave out. */
  pinsMeta?: true;
  /** Changes whenever its connections are to be made anew. */
  restart?: string;
  /** What its origin names now. */
  source?: Source;
  /** Proposed in place of the descriptions in force. */
  descriptions?: [tool: string, description: string][];
  /** The keys of the changes that a reviewer turned down. */
  rejected?: string[];
  /** Each name that an owner ever gave a tool. */
  givenNames?: [name: string, tool: string][];
}

export interface ServerRecord {
  name: string;
  version: number;
  state: ServerState;
  findings: Findings;
}

/** An entry of a server's history. */
export interface RegistryChange {
  server: string;
  version: number;
  time: string;
  by: string;
  action:
    | "add"
    | "read"
    | "enable"
    | "disable"
    | "edit"
    | "approve"
    | "reject"
    | "reopen"
    | "apply"
    | "rollback"
    | "remove";
  summary: string;
}

/** What goes into the audit log. A restart makes no version. */
export type RecordedChange = Omit<RegistryChange, "action"> & { action: RegistryChange["action"] | "restart" };

export interface Health {
  /** `silent`: it announced itself with heartbeats, and they have stopped. */
  status: "unknown" | "ok" | "failing" | "silent";
  detail?: string;
  since?: string;
}
