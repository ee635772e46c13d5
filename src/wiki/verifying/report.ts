import type { Tier } from "../../graph/provenance.ts";
import type { Failure } from "../run.ts";

export interface Problem {
  module: string;
  /** The claim's place in its page. */
  at: string;
  /** "failed" is by the mechanical check. */
  state: "lapsed" | "failed" | "contradicted";
  text: string;
  reason?: string;
  /** The lines that contradict it, or that have changed. */
  lines: string[];
}

export interface VerifyReport {
  pages: number;
  /** How many of `claims` are notes. */
  noted: number;
  claims: Record<Tier, number>;
  problems: Problem[];
  /** The false claims that were taken out of generated pages, and what replaced them. */
  corrections: { module: string; text: string; reason: string; replacement?: string }[];
  verdicts: number;
  notes: string[];
  failures: Failure[];
}
