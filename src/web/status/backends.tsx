import { Stethoscope } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Finding, StatusView } from "../../api/knowledge.ts";
import { request } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { pulse, takePulse } from "../api/live.ts";
import { inThisHome } from "../home.ts";
import { useStore } from "../store.ts";
import { Problem } from "../ui/states.tsx";
import { WithCode } from "../ui/text.tsx";

export function Backends({ backends }: Pick<StatusView, "backends">) {
  const [result, setResult] = useState<{ findings: Finding[]; settings?: string; time: Date }>();
  const settings = useStore(pulse)?.settings;
  const action = useAction();
  const check = () =>
    action.run(async () => {
      setResult(undefined);
      const findings = await request<Finding[]>("status/checks");
      await takePulse();
      setResult({ findings, settings: pulse.value?.settings, time: new Date() });
    });
  // A result speaks of the settings that were checked, and of a server that still answers.
  const current = settings !== undefined && result?.settings === settings ? result : undefined;
  return (
    <div class="stack">
      <dl class="figures names">
        {backends.map(({ role, name }) => (
          <div key={role}>
            <dt>{role}</dt>
            <dd>{name}</dd>
          </div>
        ))}
      </dl>
      <p class="actions">
        <button type="button" class="button" disabled={action.busy} onClick={check}>
          <Stethoscope /> Check them
        </button>
        {current && <span class="muted small">Checked at {current.time.toLocaleTimeString()}</span>}
      </p>
      <Problem error={action.error} />
      {current && (
        <ul class="card rows" aria-label="Checks">
          {current.findings.map(({ name, ok, detail, hint = "" }) => (
            <li key={name + detail} class="with-control">
              <div>
                <strong>{name}</strong> <WithCode text={detail} />
                <p class="muted">
                  <WithCode text={hint} adapt={inThisHome} />
                </p>
              </div>
              <span class={ok ? "badge good" : "badge bad"}>{ok ? "ok" : "failing"}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
