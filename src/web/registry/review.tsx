import { Check, CircleCheck, TriangleAlert, Undo2, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { PendingChange, Review, ServerDetail } from "../../api/gateway.ts";
import { request } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { DecideButton } from "../ui/decide.tsx";
import { Empty, Problem } from "../ui/states.tsx";
import { counted } from "../ui/text.tsx";
import { change } from "./changes.ts";
import { FieldChanges } from "./field-changes.tsx";

const KINDS: Record<PendingChange["kind"], string> = {
  source: "Its source has changed",
  server: "What it says of itself has changed",
  changed: "changed",
  removed: "no longer offered",
  description: "a proposed description",
};

/** What is under review never changes before the reviewer's eyes: a decision names the review that was on the screen. */
export function PendingChanges({ review: latest, withholds }: { review: Review; withholds: boolean }) {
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
      <DecideButton busy={action.busy} about={review.id} onDecide={() => decide("reject", tool)}>
        <X /> Reject{suffix}
      </DecideButton>
      <DecideButton
        class={tool ? "button" : "button primary"}
        busy={action.busy}
        about={review.id}
        onDecide={() => decide("approve", tool)}
      >
        <Check /> Approve{suffix}
      </DecideButton>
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
  const meanwhile = withholds
    ? "Agents cannot call a changed tool until you approve it."
    : "Agents get the approved text until you decide.";
  return (
    <div class="stack">
      <div class="actions">
        <p class="muted">
          {counted(review.changes.length, "change")}. {meanwhile}
        </p>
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
      {review.changes.map((one) => (
        <ChangeCard key={`${one.kind} ${one.tool}`} {...one}>
          {one.tool && isSeveral && buttons("", one.tool)}
        </ChangeCard>
      ))}
    </div>
  );
}

export function RejectedChanges({ server, rejected }: Review) {
  const action = useAction();
  if (rejected.length === 0) return null;
  const reopen = (tool?: string) => (
    <DecideButton
      class="button pushed"
      busy={action.busy}
      onDecide={() => action.run(() => change(server, "reopen", { tools: tool && [tool] }))}
    >
      <Undo2 /> Review {tool || rejected.length === 1 ? "it" : "all"} again
    </DecideButton>
  );
  return (
    <>
      <h2>Rejected</h2>
      <div class="stack">
        <div class="actions">
          <p class="muted">{counted(rejected.length, "change")}, which the source still has.</p>
          {reopen()}
        </div>
        <Problem error={action.error} />
        {rejected.map((one) => (
          <ChangeCard key={`${one.kind} ${one.tool}`} {...one}>
            {one.tool && rejected.length > 1 && reopen(one.tool)}
          </ChangeCard>
        ))}
      </div>
    </>
  );
}

function ChangeCard({ kind, tool, fields, children }: PendingChange & { children: ComponentChildren }) {
  return (
    <section class="card" aria-label={`${tool ?? ""} ${KINDS[kind]}`}>
      <div class="card-head">
        <strong>{tool ?? KINDS[kind]}</strong>
        {tool && <span class={kind === "removed" ? "badge bad" : "badge warn"}>{KINDS[kind]}</span>}
        {children}
      </div>
      <FieldChanges fields={fields} sides={["as approved", "as proposed"]} />
    </section>
  );
}
