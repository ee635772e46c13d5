import { Plug } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ServerRow } from "../../api/gateway.ts";
import { addressOf } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { Command } from "../ui/copy.tsx";
import { Filter, matching } from "../ui/filter.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { counted, languageOf } from "../ui/text.tsx";
import { GatewayFrame, SignInNotice } from "./frame.tsx";
import { Exposure, Health, KIND_NAMES } from "./marks.tsx";

const FILTERED_FROM = 12;

export function Servers() {
  const servers = useApi<ServerRow[]>("registry", "gateway");
  return (
    <GatewayFrame title="Registry">
      <SignInNotice>to see the disabled servers too, and to make changes.</SignInNotice>
      <Loaded from={servers}>
        {(rows) =>
          rows.length > 0 ? (
            <ServerTable rows={rows} />
          ) : (
            <Empty title="No servers to show" Icon={Plug}>
              <p>Find the APIs and MCP servers in your repositories, or add one by hand.</p>
              <Command text="loregate registry crawl" />
              <Command text="loregate registry add pets --openapi petstore.yaml" />
            </Empty>
          )
        }
      </Loaded>
    </GatewayFrame>
  );
}

function ServerTable({ rows }: { rows: readonly ServerRow[] }) {
  const [filter, setFilter] = useState("");
  const urgency = ({ pending, enabled }: ServerRow) => (pending > 0 ? 2 : Number(enabled));
  const shown = matching(rows, filter, ({ name, owner, description }) => `${name} ${owner ?? ""} ${description}`);
  return (
    <div class="stack">
      {rows.length >= FILTERED_FROM && <Filter label="Filter servers" value={filter} onChange={setFilter} />}
      <table class="card records">
        <thead>
          <tr>
            <th>Server</th>
            <th>Kind</th>
            <th>Owner</th>
            <th>Health</th>
            <th>Tools</th>
            <th>State</th>
          </tr>
        </thead>
        <tbody>
          {shown
            .sort((a, b) => urgency(b) - urgency(a))
            .map(({ name, description, kind, owner, health, tools, enabled_tools, enabled, pending }) => (
              <tr key={name}>
                <td class="main">
                  <p class="row-head">
                    <a href={addressOf.server(name)}>{name}</a>
                    {pending > 0 && (
                      <a class="badge warn" href={addressOf.server(name, { tab: "changes" })}>
                        {counted(pending, "change")} to review
                      </a>
                    )}
                  </p>
                  <p class="muted small clamped one" lang={languageOf(description)}>
                    {description}
                  </p>
                </td>
                <td>{KIND_NAMES[kind]}</td>
                <td class="muted owner" title={owner ?? undefined}>
                  {owner ?? "no owner"}
                </td>
                <td>
                  <Health health={health} />
                </td>
                <td>
                  {enabled ? enabled_tools : 0} <span class="muted">of {tools} on</span>
                </td>
                <td>
                  <Exposure enabled={enabled} />
                </td>
              </tr>
            ))}
        </tbody>
      </table>
    </div>
  );
}
