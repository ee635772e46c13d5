import { Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Effect, RegistryChange, ServerRow } from "../../api/gateway.ts";
import { request } from "../api/client.ts";
import { useAction } from "../api/hooks.ts";
import { Rows } from "../ui/filter.tsx";
import { Problem } from "../ui/states.tsx";
import { Time } from "../ui/text.tsx";
import { change } from "./changes.ts";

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
  const [preview, setPreview] = useState<{ version: number; seen: number; effects: Effect[] }>();
  const asked = preview?.version;
  const action = useAction();
  async function restore(version: number): Promise<void> {
    const seen = server.version;
    setPreview(undefined);
    await action.run(async () =>
      preview?.version === version
        ? change(server.name, "rollback", { version, seen: preview.seen, yes: true })
        : setPreview({ version, seen, effects: await request(`registry/${server.name}/versions/${version}`) }),
    );
  }
  return (
    <div class="stack">
      <Problem error={action.error} />
      <Rows items={history}>
        {({ version, time, by, action: done, summary }) => (
          <li key={version} class="with-control">
            <span class="badge plain">v{version}</span>
            <div>
              <p>
                <strong>{DONE[done]}</strong> {summary}
              </p>
              <p class="muted small">
                by {by}, <Time iso={time} />
              </p>
              {asked === version && (
                <div role="status" class="small">
                  {preview?.effects.length === 0 && <p>Restoring it changes nothing that is served.</p>}
                  {preview?.effects.map(({ text, widens }) => (
                    <p key={text}>
                      Restoring it {text}. {widens && <strong>This widens access.</strong>}
                    </p>
                  ))}
                </div>
              )}
            </div>
            {version === server.version && <span class="badge good">in force</span>}
            {version !== server.version && done !== "remove" && (
              <button
                type="button"
                class={asked === version ? "button primary" : "button"}
                aria-label={`${asked === version ? "Really restore" : "Restore"} version ${version}`}
                disabled={action.busy}
                onClick={() => restore(version)}
              >
                <Undo2 /> {asked === version ? "Really restore" : "Restore"}
              </button>
            )}
          </li>
        )}
      </Rows>
    </div>
  );
}
