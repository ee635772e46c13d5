import { TriangleAlert, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { RegistryChange, Restoration, ServerRow } from "../../api/gateway.ts";
import { request } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { DecideButton } from "../ui/decide.tsx";
import { Rows } from "../ui/filter.tsx";
import { Problem } from "../ui/states.tsx";
import { Time } from "../ui/text.tsx";
import { change } from "./changes.ts";
import { FieldChanges } from "./field-changes.tsx";

const DONE: Record<RegistryChange["action"], string> = {
  add: "Added",
  read: "Read",
  enable: "Enabled",
  disable: "Disabled",
  edit: "Edited",
  approve: "Approved",
  reject: "Rejected",
  reopen: "Reopened",
  apply: "Applied",
  rollback: "Rolled back",
  remove: "Removed",
};

export function History({ server, history }: { server: ServerRow; history: readonly RegistryChange[] }) {
  const [preview, setPreview] = useState<Restoration & { version: number }>();
  const action = useAction();
  const ask = (version: number) =>
    action.run(async () =>
      setPreview({ version, ...(await request<Restoration>(`registry/${server.name}/versions/${version}/changes`)) }),
    );
  async function restore(version: number, seen: number): Promise<void> {
    await action.run(() => change(server.name, "rollback", { version, seen, yes: true }));
    setPreview(undefined);
  }
  return (
    <div class="stack">
      <Problem error={action.error} />
      <Rows items={history}>
        {({ version, time, by, action: done, summary }) => (
          <li key={version} class="stack">
            <div class="with-control">
              <span class="badge plain">v{version}</span>
              <div>
                <p>
                  <strong>{DONE[done]}</strong> {summary}
                </p>
                <p class="muted small">
                  by {by}, <Time iso={time} />
                </p>
              </div>
              {version === server.version && <span class="badge good">in force</span>}
              {version !== server.version && done !== "remove" && (
                <button
                  type="button"
                  class="button"
                  aria-label={`Restore version ${version}`}
                  aria-expanded={preview?.version === version}
                  onClick={() => ask(version)}
                >
                  <Undo2 /> Restore
                </button>
              )}
            </div>
            {preview?.version === version && (
              <>
                <Preview {...preview} />
                <p class="actions">
                  <DecideButton
                    class="button primary"
                    label={`Really restore version ${version}`}
                    about={String(preview.seen)}
                    busy={action.busy}
                    onDecide={() => restore(version, preview.seen)}
                  >
                    Really restore
                  </DecideButton>
                  <button type="button" class="button" onClick={() => setPreview(undefined)}>
                    Cancel
                  </button>
                </p>
              </>
            )}
          </li>
        )}
      </Rows>
    </div>
  );
}

function Preview({ effects, changes }: Restoration) {
  return (
    <div role="status" class="stack">
      {effects.some(({ widens }) => widens) && (
        <p class="notice warn">
          <TriangleAlert /> <strong>Restoring this version widens access.</strong>
        </p>
      )}
      <div>
        {effects.length === 0 && <p>This changes nothing that is served.</p>}
        {effects.map(({ text, widens }) => (
          <p key={text}>
            This {text}. {widens && <span class="badge warn">widens access</span>}
          </p>
        ))}
      </div>
      {changes.map(({ tool = "The server", fields }) => (
        <section key={tool} class="card">
          <strong class="card-head">{tool}</strong>
          <FieldChanges fields={fields} sides={["as it is now", "as restored"]} />
        </section>
      ))}
    </div>
  );
}
