import { contentHash } from "../../base/hash.ts";
import type { Home } from "../../base/home.ts";
import type { Database } from "../../base/sqlite.ts";
import { hasState, openState } from "../../base/state.ts";
import type { Tier } from "../../graph/provenance.ts";
import type { Span } from "./spans.ts";

/** The verifiers of the settings, from the lightest to the strongest. */
export const VERIFIERS = ["local", "haiku", "sonnet"] as const;
export type VerifierName = (typeof VERIFIERS)[number];
export const FINDINGS = ["supported", "contradicted", "not_shown"] as const;

export interface Verdict {
  verifier: VerifierName;
  model: string;
  /** The tier that this model's support gives. */
  tier: Tier;
  finding: (typeof FINDINGS)[number];
  reason: string;
  /** The hashes of the spans that it rests on. */
  spans: string[];
  /** ISO 8601. */
  time: string;
}

/** A claim of a page, tied to the lines that it stands on. */
export interface Anchor {
  key: string;
  /** A hash of the claim's text and its spans' text: what a verdict is about. */
  subject: string;
  spans: Span[];
  /** What the mechanical check found. */
  problem?: string;
  /** The model that wrote it. */
  writer?: string;
  /** Whether it is already the second try at a contradicted claim. */
  isRewrite?: boolean;
}

export interface Entry extends Anchor {
  verdicts: Verdict[];
}

const MIGRATIONS = [
  `CREATE TABLE claims (
     module TEXT NOT NULL, key TEXT NOT NULL, subject TEXT NOT NULL, anchor TEXT NOT NULL, PRIMARY KEY (module, key)
   );
   CREATE TABLE verdicts (
     subject TEXT NOT NULL, verifier TEXT NOT NULL, verdict TEXT NOT NULL, PRIMARY KEY (subject, verifier)
   );
   CREATE TABLE fruitless_writes (module TEXT PRIMARY KEY, inputs TEXT NOT NULL);`,
];

export function subjectOf(text: string, spans: readonly Span[]): string {
  return contentHash(JSON.stringify([text.replace(/\s+/g, " "), spans.map(({ hash }) => hash).sort()]));
}

const ledgers = new Map<string, Ledger>();

/** The claims and verdicts in state/. Tiers come from here alone. */
export class Ledger {
  private constructor(private readonly db: Database) {}

  /** One for each home and process. */
  static open(home: Home): Ledger {
    const ledger = ledgers.get(home.root) ?? new Ledger(openState(home, "claims", MIGRATIONS));
    ledgers.set(home.root, ledger);
    return ledger;
  }

  /** Reading a page does not make the database. */
  static ifPresent(home: Home): Ledger | undefined {
    return hasState(home, "claims") ? Ledger.open(home) : undefined;
  }

  entries(moduleId: string): Map<string, Entry> {
    const verdicts = "SELECT json_group_array(json(verdict)) FROM verdicts WHERE subject = claims.subject";
    const rows = this.db.tuples<[Anchor, Verdict[]]>(
      `json(anchor), json((${verdicts}))`,
      "claims WHERE module = ?",
      moduleId,
    );
    return new Map(rows.map(([anchor, found]) => [anchor.key, { ...anchor, verdicts: found }]));
  }

  /** Changes whenever a claim or a verdict is recorded, since a row that is replaced gets a new number. */
  revision(): string {
    const stampOf = (table: string) => `(SELECT count(*) || ' ' || coalesce(max(rowid), 0) FROM ${table})`;
    return this.db.column<string>(`SELECT ${stampOf("claims")} || ' ' || ${stampOf("verdicts")}`).join();
  }

  verdicts(subject: string): Verdict[] {
    return this.db.tuples<[Verdict]>("json(verdict)", "verdicts WHERE subject = ?", subject).flat();
  }

  anchor(moduleId: string, anchors: readonly Anchor[]): void {
    const rows = anchors.map((anchor) => [moduleId, anchor.key, anchor.subject, JSON.stringify(anchor)]);
    this.db.transaction(() => this.db.insertRows("INSERT OR REPLACE INTO claims", rows));
  }

  /** Forgets the anchors of claims that the page no longer has. Verdicts stay, for a claim that comes back. */
  keepOnly(moduleId: string, keys: readonly string[]): void {
    const statement = "DELETE FROM claims WHERE module = ? AND key NOT IN (SELECT value FROM json_each(?))";
    this.db.run(statement, moduleId, JSON.stringify(keys));
  }

  record(subject: string, verdict: Verdict): void {
    this.db.run("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?)", subject, verdict.verifier, JSON.stringify(verdict));
  }

  /** Whether no claim written from these inputs survived, so that asking again would be of no use. */
  wasFruitless(moduleId: string, inputs: string): boolean {
    return (
      this.db.get("SELECT 1 FROM fruitless_writes WHERE module = ? AND inputs = ?", moduleId, inputs) !== undefined
    );
  }

  noteFruitless(moduleId: string, inputs: string): void {
    this.db.run("INSERT OR REPLACE INTO fruitless_writes VALUES (?, ?)", moduleId, inputs);
  }
}
