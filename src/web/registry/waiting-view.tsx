import { Check, ShieldCheck, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { WaitingRow } from "../../api/gateway.ts";
import { addressOf } from "../addresses.ts";
import { post } from "../api/client.ts";
import { useAction, useApi } from "../api/hooks.ts";
import { Empty, Loaded, Problem } from "../ui/states.tsx";
import { Revealed, Time } from "../ui/text.tsx";
import { GatewayFrame, SignInNotice } from "./frame.tsx";

export function Waiting() {
  const waiting = useApi<WaitingRow[]>("waiting", "gateway");
  const [outcome, setOutcome] = useState("");
  const action = useAction();
  const decide = ({ id, caller, server, tool }: WaitingRow, decision: "confirm" | "deny") =>
    action.run(async () => {
      setOutcome("");
      await post(`waiting/${id}`, { decision });
      const call = `${server}/${tool}`;
      setOutcome(
        decision === "confirm"
          ? `Confirmed. When ${caller} repeats this call of ${call}, it goes through once.`
          : `Denied the call of ${call}.`,
      );
    });
  return (
    <GatewayFrame title="Waiting calls">
      <SignInNotice>to see the calls that wait for you.</SignInNotice>
      <div role="status">{outcome && <p class="notice good">{outcome}</p>}</div>
      <Problem error={action.error} />
      <Loaded from={waiting}>
        {(calls) => (
          <div class="stack">
            {calls.length === 0 && (
              <Empty title="No call is waiting" Icon={ShieldCheck}>
                <p>
                  A call of a tool with <code>confirm: true</code> in the policy waits here for a person.
                </p>
              </Empty>
            )}
            {calls.map((call) => (
              <section key={call.id} class="card" aria-label={`Call ${call.id}`}>
                <div class="card-head">
                  <span>
                    <strong>{call.caller}</strong> wants to call{" "}
                    <a href={addressOf.tool(call.server, call.tool)}>
                      {call.server}/{call.tool}
                    </a>
                  </span>
                  <span class="muted small">
                    <Time iso={call.time} /> · {call.id}
                  </span>
                  <span class="actions pushed">
                    <button type="button" class="button" disabled={action.busy} onClick={() => decide(call, "deny")}>
                      <X /> Deny
                    </button>
                    <button
                      type="button"
                      class="button primary"
                      disabled={action.busy}
                      onClick={() => decide(call, "confirm")}
                    >
                      <Check /> Confirm
                    </button>
                  </span>
                </div>
                <div class="code-block">
                  <pre>
                    <Revealed text={call.arguments} />
                  </pre>
                </div>
              </section>
            ))}
          </div>
        )}
      </Loaded>
    </GatewayFrame>
  );
}
