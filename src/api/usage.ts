// What the API answers about how the gateway is used.
export type { ToolsetListing } from "../gateway/directory.ts";
export type { LogLine } from "../gateway/upstream-log.ts";

export interface UsageRow {
  name: string;
  calls: number;
  failed: number;
  mean_ms: number;
  max_ms: number;
  last: string;
  /** The audit log's filters that give these calls. */
  filter: Record<string, string>;
}

export interface UsageView {
  /** Every hour or day of the period, the oldest first. */
  periods: { start: string; calls: number; failed: number }[];
  step: "hour" | "day";
  rows: UsageRow[];
}
