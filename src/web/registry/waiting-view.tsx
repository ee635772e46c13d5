import { Check, ShieldCheck, Undo2, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { WaitingRow } from "../../api/gateway.ts";
import { addressOf } from "../addresses.ts";
import { post } from "../api/client.ts";
import { useAction, useApi } from "../api/hooks.ts";
import { DecideButton } from "../ui/decide.tsx";
import { Empty, Loaded, Problem } from "../ui/states.tsx";
import { Revealed, Time } from "../ui/text.tsx";
import { GatewayFrame, SignInNotice } from "./frame.tsx";

type Decision = "confirm" | "deny";

function outcomeOf({ caller, server, tool, confirmed_by }: WaitingRow, decision: Decision): string {
  const repeats = `When ${caller} repeats this call of ${server}/${tool}`;
  if (decision === "confirm") return `Confirmed. ${repeats}, it goes through once.`;
  return `${confirmed_by ? "Withdrawn" : "Denied"}. ${repeats}, it is told so.`;
}

export function Waiting() {
  const open = useApi<WaitingRow[]>("waiting?confirmed=too", "gateway");
  const [outcome, setOutcome] = useState("");
  const action = useAction();
  const decide = (call: WaitingRow, decision: Decision) =>
    action.run(async () => {
      setOutcome("");
      await post(`waiting/${call.id}`, { decision });
      setOutcome(outcomeOf(call, decision));
    });
  const card = (call: WaitingRow) => (
    <CallCard
      key={`${call.id} ${call.confirmed_by}`}
      call={call}
      busy={action.busy}
      decide={(decision) => decide(call, decision)}
    />
  );
  return (
    <GatewayFrame title="Waiting calls">
      <SignInNotice>to see the calls that wait for you.</SignInNotice>
      <div role="status">{outcome && <p class="notice good">{outcome}</p>}</div>
      <Problem error={action.error} />
      <Loaded from={open}>
        {(calls) => {
          const waiting = calls.filter(({ confirmed_by }) => !confirmed_by);
          const confirmed = calls.filter(({ confirmed_by }) => confirmed_by);
          return (
            <>
              {waiting.length === 0 && (
                <Empty title="No call is waiting" Icon={ShieldCheck}>
                  <p>
                    A call of a tool with <code>confirm: true</code> in the policy waits here for a person.
                  </p>
                </Empty>
              )}
              <div class="stack">{waiting.map(card)}</div>
              {confirmed.length > 0 && <h2>Confirmed, and not yet made</h2>}
              <div class="stack">{confirmed.map(card)}</div>
            </>
          );
        }}
      </Loaded>
    </GatewayFrame>
  );
}

function CallCard({ call, busy, decide }: { call: WaitingRow; busy: boolean; decide(decision: Decision): void }) {
  const { id, caller, server, tool, time, expires, confirmed_by: confirmer } = call;
  const until = new Date(expires).toLocaleTimeString([], { timeStyle: "short" });
  return (
    <section class="card" aria-label={`Call ${id}`}>
      <div class="card-head">
        <span>
          <strong>{caller}</strong> {confirmer ? "may" : "wants to"} call{" "}
          <a href={addressOf.tool(server, tool)}>
            {server}/{tool}
          </a>
        </span>
        <span class="muted small">
          {confirmer ? `confirmed by ${confirmer}` : <Time iso={time} />} · lapses at {until} · {id}
        </span>
        <span class="actions pushed">
          <DecideButton busy={busy} onDecide={() => decide("deny")}>
            {confirmer ? <Undo2 /> : <X />} {confirmer ? "Withdraw" : "Deny"}
          </DecideButton>
          {!confirmer && (
            <DecideButton class="button primary" busy={busy} onDecide={() => decide("confirm")}>
              <Check /> Confirm
            </DecideButton>
          )}
        </span>
      </div>
      <div class="code-block">
        <pre>
          <Revealed text={call.arguments} />
        </pre>
      </div>
    </section>
  );
}
