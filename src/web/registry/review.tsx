import { Check, CircleCheck, TriangleAlert, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { PendingChange, Review, ServerDetail } from "../../api/gateway.ts";
import { request } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { Empty, Problem } from "../ui/states.tsx";
import { counted } from "../ui/text.tsx";
import { change } from "./changes.ts";
import { SideBySide } from "./side-by-side.tsx";

const KINDS: Record<PendingChange["kind"], string> = {
  source: "Its source has changed",
  server: "What it says of itself has changed",
  changed: "changed",
  removed: "no longer offered",
  description: "a proposed description",
};

/** What is under review never changes before the reviewer's eyes: a decision names the review that was on the screen. */
export function PendingChanges({ review: latest }: { review: Review }) {
  // After a decision, `latest` lags behind for a moment: `knownId` is the one that it is then known to have.
  const [pinned, setPinned] = useState({ review: latest, knownId: latest.id });
  const action = useAction();
  const { review } = pinned;
  const isOutdated = !action.busy && latest.id !== review.id && latest.id !== pinned.knownId;
  const hasCaughtUp = latest.id === review.id && latest.id !== pinned.knownId;
  if (hasCaughtUp || (isOutdated && review.changes.length === 0)) setPinned({ review: latest, knownId: latest.id });

  async function readAgain(): Promise<void> {
    const { managed } = await request<ServerDetail>(`registry/${review.server}`);
    if (managed) setPinned({ review: managed.review, knownId: latest.id });
  }
  const decide = (decision: "approve" | "reject", tool?: string) =>
    action.run(async () => {
      await change(review.server, decision, { seen: review.id, tools: tool === undefined ? undefined : [tool] });
      await readAgain();
    });
  const buttons = (suffix: string, tool?: string) => (
    <span class="actions pushed">
      <button type="button" class="button" disabled={action.busy} onClick={() => decide("reject", tool)}>
        <X /> Reject{suffix}
      </button>
      <button
        type="button"
        class={tool ? "button" : "button primary"}
        disabled={action.busy}
        onClick={() => decide("approve", tool)}
      >
        <Check /> Approve{suffix}
      </button>
    </span>
  );

  if (review.changes.length === 0) {
    return (
      <Empty title="Nothing to review" Icon={CircleCheck}>
        <p>When the source differs from what was approved, the difference waits here.</p>
      </Empty>
    );
  }
  const isSeveral = review.changes.length > 1;
  return (
    <div class="stack">
      <div class="actions">
        <p class="muted">{counted(review.changes.length, "change")}. Agents get the approved text until you decide.</p>
        {buttons(isSeveral ? " all" : "")}
      </div>
      {action.error?.code === "stale_review" || isOutdated ? (
        <div class="notice warn" role="alert">
          <TriangleAlert />
          <span>
            {action.error?.code === "stale_review" ? action.error.message : "These changes have changed again."}
          </span>
          <button type="button" class="button" onClick={() => action.run(readAgain)}>
            Show the current ones
          </button>
        </div>
      ) : (
        <Problem error={action.error} />
      )}
      {review.changes.map(({ kind, tool, fields }) => (
        <section key={`${kind} ${tool}`} class="card" aria-label={`${tool ?? ""} ${KINDS[kind]}`}>
          <div class="card-head">
            <strong>{tool ?? KINDS[kind]}</strong>
            {tool && <span class={kind === "removed" ? "badge bad" : "badge warn"}>{KINDS[kind]}</span>}
            {tool && isSeveral && buttons("", tool)}
          </div>
          {fields.map(({ field, before, after }) => (
            <div key={field}>
              <p class="diff-head label">
                <span>
                  {field}
                  <span>, as approved</span>
                </span>
                <span>{field}, as proposed</span>
              </p>
              <SideBySide before={before} after={after} />
            </div>
          ))}
        </section>
      ))}
    </div>
  );
}
