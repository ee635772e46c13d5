import { Caveats } from "../../graph/caveats.ts";
import type { Tier } from "../../graph/provenance.ts";
import type { Reading } from "../../graph/reading.ts";
import { type Entry, Ledger, VERIFIERS, type Verdict } from "./ledger.ts";
import { type Citation, type Statement, statementsIn } from "./parse.ts";
import { definitionOf, locate } from "./spans.ts";

/** "failed" is by the mechanical check; "lapsed" means that its lines have changed. */
export type ClaimState = "unchecked" | "failed" | "lapsed" | Verdict["finding"];

export interface Claim extends Statement {
  state: ClaimState;
  tier: Tier;
  /** The lines that it stands on, where they are now. For those that have changed, their definition. */
  citations: (Citation & { /** Nothing is left to find them by, so this is where they were. */ isLost?: true })[];
  /** Why it failed, or the reason of the verdict that decides. */
  reason?: string;
  /** Light before strong. */
  verdicts: Verdict[];
}

/** The strongest verifier that saw a claim decides. */
export function decidingVerdict(verdicts: readonly Verdict[]): Verdict | undefined {
  return inOrder(verdicts).at(-1);
}

function inOrder(verdicts: readonly Verdict[]): Verdict[] {
  return VERIFIERS.flatMap((name) => verdicts.filter(({ verifier }) => verifier === name));
}

/** Gives the claims on some lines of a page. Nothing is read before it is asked for, and nothing twice. */
export function claimsOf(reading: Reading, moduleId: string, prose: readonly string[], offset: number) {
  // A cited file is not quoted, so the answer need not say that the index is behind on it.
  const quiet = { ...reading, caveats: new Caveats() };
  const claims = new Map<Statement, Claim>();
  let statements: Statement[] | undefined;
  let entries: ReadonlyMap<string, Entry> | undefined;

  return (firstLine = 1, lastLine = Infinity): Claim[] => {
    statements ??= statementsIn(prose, offset);
    const found: Claim[] = [];
    for (let index = firstEndingFrom(statements, firstLine); ; index++) {
      const statement = statements[index];
      if (!statement || statement.firstLine > lastLine) return found;
      entries ??= Ledger.ifPresent(reading.home)?.entries(moduleId) ?? new Map();
      const claim = claims.get(statement) ?? standingOf(quiet, statement, entries.get(statement.key));
      claims.set(statement, claim);
      found.push(claim);
    }
  };
}

function firstEndingFrom(statements: readonly Statement[], line: number): number {
  let low = 0;
  let high = statements.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((statements[middle]?.lastLine ?? 0) < line) low = middle + 1;
    else high = middle;
  }
  return low;
}

function standingOf(reading: Reading, statement: Statement, entry: Entry | undefined): Claim {
  const isVisible = ({ path }: Citation) => reading.catalog.isVisible(path);
  const claim: Claim = { ...statement, state: "unchecked", tier: "none", citations: [], verdicts: [] };
  if (!entry?.spans.every(isVisible)) return { ...claim, citations: statement.cited.filter(isVisible) };

  // Of the lines that a search found for a claim, only those count that its verdict rests on.
  const decisive = entry.spans.filter(({ hash }) => decidingVerdict(entry.verdicts)?.spans.includes(hash));
  const spans = statement.cited.length === 0 && decisive.length > 0 ? decisive : entry.spans;
  const located = spans.map((span) => locate(reading, span));
  claim.citations = spans.map((span, index) => {
    const { path, first, last } = span;
    return located[index] ?? definitionOf(reading, span) ?? { path, first, last, isLost: true };
  });
  claim.verdicts = inOrder(entry.verdicts);
  if (located.includes(undefined)) return { ...claim, state: "lapsed" };
  if (entry.problem) return { ...claim, state: "failed", reason: entry.problem };
  const verdict = claim.verdicts.at(-1);
  if (!verdict) return claim;
  const tier = verdict.finding === "supported" ? verdict.tier : "none";
  return { ...claim, state: verdict.finding, tier, reason: verdict.reason };
}
