import { Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { RegistryChange, ServerRow } from "../../api/gateway.ts";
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
  rollback: "Rolled back",
  remove: "Removed",
};

export function History({ server, history }: { server: ServerRow; history: readonly RegistryChange[] }) {
  const [asked, setAsked] = useState<number>();
  const action = useAction();
  async function restore(version: number): Promise<void> {
    if (asked !== version) return setAsked(version);
    await action.run(() => change(server.name, "rollback", { version, seen: server.version }));
    setAsked(undefined);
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
            </div>
            {version === server.version && <span class="badge good">in force</span>}
            {version !== server.version && done !== "remove" && (
              <button
                type="button"
                class={asked === version ? "button primary" : "button"}
                aria-label={`${asked === version ? "Really restore" : "Restore"} version ${version}`}
                disabled={action.busy}
                onClick={() => restore(version)}
                onBlur={() => setAsked(undefined)}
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
