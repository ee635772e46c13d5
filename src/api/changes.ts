// What the API answers about a change.
import type { Excerpt, Lines, SymbolRow } from "./knowledge.ts";
import type { ReachView } from "./map.ts";

export interface Checkouts {
  repo: string;
  isDirty: boolean;
  worktrees: { name: string; branch?: string }[];
}

export interface ChangedFileRow {
  path: string;
  state: "edited" | "new" | "absent";
  added: number;
  removed: number;
  symbols: SymbolRow[];
}

export interface ProblemView {
  message: string;
  at: Lines;
  cause: Lines;
  isCauseGone: boolean;
  code?: Excerpt;
}

export interface ChangeView {
  problems: ProblemView[];
  files: ChangedFileRow[];
  impact: ReachView;
  notes: string[];
}
