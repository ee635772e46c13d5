// How far a page, a claim or a decision can be trusted, in words and marks. The exported site uses these too.
import { BadgeCheck, Circle, CircleHelp, CircleX, History, type LucideIcon, X } from "lucide-preact";
import type { ClaimView, DecisionRow, PageView } from "../../api/knowledge.ts";
import { counted, languageOf, WithCode } from "../ui/text.tsx";

interface Standing {
  Icon: LucideIcon;
  tone: "good" | "warn" | "bad" | "plain";
  label: string;
  meaning: string;
}

const STANDINGS: Record<ClaimView["state"], Standing> = {
  supported: {
    Icon: BadgeCheck,
    tone: "good",
    label: "verified",
    meaning: "A second model found that the cited lines bear this out.",
  },
  lapsed: {
    Icon: History,
    tone: "warn",
    label: "lapsed",
    meaning: "The cited lines have changed since, so it may no longer hold.",
  },
  contradicted: {
    Icon: CircleX,
    tone: "bad",
    label: "contradicted",
    meaning: "A verifier found that the cited lines say otherwise.",
  },
  failed: { Icon: CircleX, tone: "bad", label: "failed a check", meaning: "It does not agree with the code graph." },
  not_shown: {
    Icon: CircleHelp,
    tone: "plain",
    label: "not shown",
    meaning: "The cited lines neither bear it out nor contradict it.",
  },
  unchecked: {
    Icon: Circle,
    tone: "plain",
    label: "unchecked",
    meaning: "No verifier has judged it. `loregate wiki verify` does that.",
  },
};

export function standingOf({ state, tier, verdicts }: ClaimView): Standing {
  const standing = STANDINGS[state];
  const label = state === "supported" ? `verified by ${verdicts.at(-1)?.model}, tier ${tier}` : standing.label;
  return { ...standing, label: label.replace(/^./, (first) => first.toUpperCase()) };
}

function markText(claim: ClaimView) {
  if (claim.state === "supported") return claim.tier;
  return claim.state === "unchecked" ? "" : STANDINGS[claim.state].label;
}

export function MarkFace({ claim }: { claim: ClaimView }) {
  const { Icon } = standingOf(claim);
  return (
    <>
      <Icon />
      {markText(claim)}
    </>
  );
}

/** A claim with its verdicts. `closing` are the attributes that make its button close it. */
export function ClaimDetails({
  claim,
  closing,
}: {
  claim: ClaimView;
  closing: { onClick(): void } | { popovertarget: string };
}) {
  const { Icon, tone, label, meaning } = standingOf(claim);
  return (
    <>
      <div class="panel-head">
        <h2 class={`toned ${tone}`}>
          <Icon /> {label}
        </h2>
        <button type="button" class="icon-button" aria-label="Close" {...closing}>
          <X />
        </button>
      </div>
      <blockquote lang={languageOf(claim.text)}>
        <WithCode text={claim.text} />
      </blockquote>
      <p class="muted">
        <WithCode text={meaning} /> {claim.state === "failed" && <WithCode text={claim.reason ?? ""} />}
      </p>
      {claim.verdicts.map(({ verifier, model, finding, reason, time }) => (
        <div key={verifier} class="verdict">
          <p>
            <strong>{model}</strong> <span class={`badge ${STANDINGS[finding].tone}`}>{finding.replace("_", " ")}</span>{" "}
            <span class="muted">
              {verifier} verifier, {time.slice(0, 10)}
            </span>
          </p>
          <p lang={languageOf(reason)}>
            <WithCode text={reason} />
          </p>
        </div>
      ))}
    </>
  );
}

export function Provenance({ page: { author, writer, commit, claims } }: { page: PageView }) {
  const origin = {
    facts: "Drawn from the code",
    model: `Written by ${writer}`,
    other: "Written or edited outside loregate",
  };
  return (
    <p class="facts">
      <span>
        {origin[author]}
        {commit && commit !== "worktree" && (
          <>
            {" at "}
            <code>{commit.slice(0, 7)}</code>
          </>
        )}
      </span>
      {claims.length > 0 && <span>{counted(claims.length, "claim")}</span>}
      {Object.entries(STANDINGS).map(([state, { Icon, tone, label }]) => {
        const count = claims.filter((claim) => claim.state === state).length;
        return count === 0 ? null : (
          <span key={state} class={`badge ${tone}`}>
            <Icon /> {count} {label}
          </span>
        );
      })}
    </p>
  );
}

const STATUS_TONES = new Map([
  ["accepted", "good"],
  ["proposed", "info"],
  ["deprecated", "warn"],
  ["superseded", "warn"],
  ["rejected", "bad"],
]);

export function DecisionStatus({ status }: { status: string }) {
  return <span class={`badge ${STATUS_TONES.get(status) ?? "plain"}`}>{status}</span>;
}

export function DecisionList({
  decisions,
  addressOf,
}: {
  decisions: readonly DecisionRow[];
  addressOf(path: string): string | undefined;
}) {
  return (
    <ul class="card rows">
      {decisions.map(({ id, title, status, path, summary }) => (
        <li key={path} lang={languageOf(title + summary)}>
          <p class="row-head">
            <a href={addressOf(path)}>{title}</a> <DecisionStatus status={status} />
          </p>
          <p class="muted clamped">
            <WithCode text={summary} />
          </p>
          <p class="place">{id}</p>
        </li>
      ))}
    </ul>
  );
}
