// What the API answers about the tool gateway.
import type { Caller } from "../base/caller.ts";
import type { AuditEntry } from "../gateway/guard/audit-log.ts";
import type { WaitingCall } from "../gateway/guard/confirmations.ts";
import type { Effect } from "../gateway/registry/effects.ts";
import type { RegistryChange } from "../gateway/registry/state.ts";
import type { PendingChange, Review, ServerSummary, ServerView, ToolView } from "../gateway/registry/views.ts";
import type { Use } from "./knowledge.ts";

export type { ToolResult } from "../gateway/upstreams/adapter.ts";
export type { Source } from "../gateway/upstreams/source.ts";
export type { Effect, PendingChange, RegistryChange, Review };

export interface Session {
  caller: Caller | null;
  signed_in: boolean;
  /** What a command needs after `--home`, unless the home is the default one. */
  home?: string;
}

export interface ServerRow extends ServerSummary {
  description: string;
  /** Whether the caller may change it. Anyone else sees only the tools that they may call. */
  managed: boolean;
}

export type ToolRow = Omit<ToolView, "inputSchema" | "annotations">;

export interface ServerDetail {
  server: ServerRow;
  tools: ToolRow[];
  managed?: Pick<ServerView, "source" | "trusted" | "skipped"> & { review: Review; history: RegistryChange[] };
}

/** What restoring a version would do to the version `seen`. */
export interface Restoration {
  seen: number;
  effects: Effect[];
  changes: Pick<PendingChange, "tool" | "fields">[];
}

export interface ToolDetail {
  server: ServerRow;
  tool: ToolView;
  policy: { allows: readonly string[]; confirm: boolean; rate?: string; mayCall: boolean };
  /** The server's source, while nobody has approved it. */
  untrusted?: ServerView["source"];
  handlers: Use[];
  callers: Use[];
}

/** The arguments travel as JSON text, so that the browser rounds no integer in them. */
type WithArgumentText<Entry> = Omit<Entry, "arguments"> & { arguments: string };

export type WaitingRow = WithArgumentText<WaitingCall>;

export interface AuditPage {
  entries: WithArgumentText<AuditEntry>[];
  /** The `before` of the next page. */
  older?: number;
}
