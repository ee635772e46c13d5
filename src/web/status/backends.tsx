import { Stethoscope } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Finding, StatusView } from "../../api/knowledge.ts";
import { request } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { Problem } from "../ui/states.tsx";
import { WithCode } from "../ui/text.tsx";

export function Backends({ backends }: Pick<StatusView, "backends">) {
  const [findings, setFindings] = useState<Finding[]>();
  const action = useAction();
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
      <p>
        <button
          type="button"
          class="button"
          disabled={action.busy}
          onClick={() => action.run(async () => setFindings(await request("status/checks")))}
        >
          <Stethoscope /> Check them
        </button>
      </p>
      <Problem error={action.error} />
      {findings && (
        <ul class="card rows" aria-label="Checks">
          {findings.map(({ name, ok, detail, hint = "" }) => (
            <li key={name + detail} class="with-control">
              <div>
                <strong>{name}</strong> <WithCode text={detail} />
                <p class="muted">
                  <WithCode text={hint} />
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
