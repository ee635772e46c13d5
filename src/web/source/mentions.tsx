import type { Mentions } from "../../api/knowledge.ts";
import { WithCode } from "../ui/text.tsx";
import { Uses } from "./uses.tsx";

const SHOWN_FIRST = 8;

/** What completes a list of edges. `symbol` stays open while they are gone through. */
export function Mentioned({ mentions: { uses, total, notes }, symbol }: { mentions: Mentions; symbol?: string }) {
  return (
    <section aria-label="Mentions">
      <h3 class="label">
        Mentions <span class="count">{total.toLocaleString("en")}</span>
      </h3>
      <p class="muted small">
        {total > 0
          ? "These lines spell the name too, and may mean it."
          : "No other line spells the name and may mean it."}
      </p>
      <Uses uses={uses} symbol={symbol} first={SHOWN_FIRST} />
      {total > uses.length && <p class="muted small">These are the first {uses.length}. An agent is given them all.</p>}
      {notes.map((note) => (
        <p key={note} class="muted small">
          <WithCode text={note} />
        </p>
      ))}
    </section>
  );
}
