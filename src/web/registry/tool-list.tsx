import { useState } from "preact/hooks";
import type { ServerRow, ToolRow } from "../../api/gateway.ts";
import { addressOf } from "../addresses.ts";
import { useAction } from "../api/hooks.ts";
import { DecideButton } from "../ui/decide.tsx";
import { Filter, matching, Rows } from "../ui/filter.tsx";
import { Problem } from "../ui/states.tsx";
import { counted, languageOf, Revealed } from "../ui/text.tsx";
import { setEnabled } from "./changes.ts";
import { ToolMarks } from "./marks.tsx";

export function ToolList({ server, tools }: { server: ServerRow; tools: readonly ToolRow[] }) {
  const [filter, setFilter] = useState("");
  const action = useAction();
  const shown = matching(tools, filter, ({ name, operation, description }) => `${name} ${operation} ${description}`);
  const set = (chosen: readonly ToolRow[], enabled: boolean) =>
    action.run(() =>
      setEnabled(
        server,
        chosen.map(({ name }) => name),
        enabled,
      ),
    );
  const reads = shown.filter(({ enabled, access }) => !(server.enabled && enabled) && access === "read");
  const enabled = shown.filter((tool) => tool.enabled);
  return (
    <div class="stack">
      <div class="actions">
        <Filter label="Filter tools" value={filter} onChange={setFilter} />
        {server.managed && reads.length > 0 && (
          <DecideButton busy={action.busy} about={JSON.stringify(reads)} onDecide={() => set(reads, true)}>
            Enable {counted(reads.length, "read")}
          </DecideButton>
        )}
        {server.managed && enabled.length > 0 && (
          <DecideButton busy={action.busy} about={JSON.stringify(enabled)} onDecide={() => set(enabled, false)}>
            Disable {counted(enabled.length, "tool")}
          </DecideButton>
        )}
      </div>
      {server.managed && !server.enabled && enabled.length > 0 && (
        <p class="muted small">
          Enabling the server brings back the tools that are on. Enabling a tool serves it alone.
        </p>
      )}
      <Problem error={action.error} />
      <Rows items={shown}>
        {(tool) => (
          <li key={tool.name} class="with-control">
            <div>
              <p class="row-head">
                <a href={addressOf.tool(server.name, tool.name)}>{tool.name}</a>
                <ToolMarks tool={tool} />
                {tool.operation !== tool.name && <span class="place">{tool.operation}</span>}
              </p>
              {/* Whole, since enabling approves this text. */}
              <p class="muted small" lang={languageOf(tool.description)}>
                <Revealed text={tool.description} />
              </p>
            </div>
            {server.managed && (
              <DecideButton
                class="switch"
                label={tool.name}
                isOn={tool.enabled}
                about={JSON.stringify(tool)}
                busy={action.busy}
                onDecide={() => set([tool], !tool.enabled)}
              />
            )}
          </li>
        )}
      </Rows>
    </div>
  );
}
