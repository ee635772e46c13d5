import { RefreshCw } from "lucide-preact";
import { useLocation, useRoute } from "preact-iso";
import type { ServerDetail } from "../../api/gateway.ts";
import { addressOf } from "../addresses.ts";
import { useAction, useApi } from "../api/hooks.ts";
import { CodeBlock } from "../code/code.tsx";
import { DecideButton } from "../ui/decide.tsx";
import { Rows } from "../ui/filter.tsx";
import { Loaded, Notes, Problem } from "../ui/states.tsx";
import { Tabs, Trail, View } from "../ui/view.tsx";
import { change, setEnabled } from "./changes.ts";
import { Description } from "./description.tsx";
import { SignInNotice } from "./frame.tsx";
import { History } from "./history.tsx";
import { Exposure, Health, KIND_NAMES } from "./marks.tsx";
import { PendingChanges, RejectedChanges } from "./review.tsx";
import { ServerLog } from "./server-log.tsx";
import { ToolList } from "./tool-list.tsx";
import { Untrusted } from "./untrusted.tsx";

export function Server() {
  const { server: name = "" } = useRoute().params;
  const detail = useApi<ServerDetail>(`registry/${encodeURIComponent(name)}`, "gateway");
  return (
    <View title={name}>
      <Trail steps={[{ label: "Registry", href: addressOf.server("") }, { label: name }]} />
      <Loaded from={detail}>{(data) => <ServerPage key={name} {...data} />}</Loaded>
    </View>
  );
}

function ServerPage({ server, tools, managed }: ServerDetail) {
  const { name, kind, owner, enabled, health, version, pending } = server;
  const { tab = "tools" } = useLocation().query;
  const action = useAction();
  const tabs = [
    { id: "tools", label: "Tools", count: tools.length },
    { id: "changes", label: "Pending changes", count: pending, isUrgent: true },
    { id: "history", label: "History" },
    { id: "source", label: "Source" },
    ...(kind === "mcp" ? [{ id: "log", label: "Log" }] : []),
  ].map((one) => ({ ...one, href: addressOf.server(name, { tab: one.id }), isCurrent: one.id === tab }));
  return (
    <>
      <div class="title-row">
        <h1>{name}</h1>
        {managed && (
          <p class="actions">
            <DecideButton busy={action.busy} onDecide={() => action.run(() => change(name, "refresh", {}))}>
              <RefreshCw /> Read again
            </DecideButton>
            <DecideButton
              class={enabled ? "button" : "button primary"}
              busy={action.busy}
              about={String(version)}
              onDecide={() => action.run(() => setEnabled(server, [], !enabled))}
            >
              {enabled ? "Disable server" : "Enable server"}
            </DecideButton>
          </p>
        )}
      </div>
      <p class="facts">
        <Exposure enabled={enabled} />
        <span class="badge plain">{KIND_NAMES[kind]}</span>
        <Health health={health} />
        <span>{owner ? `Owned by ${owner}` : "No owner"}</span>
        <span>Version {version}</span>
        {managed && <a href={addressOf.audit(name)}>Audit log</a>}
      </p>
      <Description server={server} text={server.description} />
      <Problem error={action.error} />
      <Notes notes={health.detail ? [health.detail] : []} />
      {managed && !managed.trusted && <Untrusted source={managed.source} />}
      <SignInNotice>to see the disabled tools too, and to make changes.</SignInNotice>
      <Tabs label="Server" tabs={managed ? tabs : tabs.slice(0, 1)} />
      {(!managed || tab === "tools") && <ToolList server={server} tools={tools} />}
      {managed && tab === "changes" && (
        <>
          <PendingChanges review={managed.review} withholds={tools.some(({ withheld }) => withheld)} />
          <RejectedChanges {...managed.review} />
        </>
      )}
      {managed && tab === "history" && <History server={server} history={managed.history} />}
      {managed && tab === "log" && <ServerLog server={name} />}
      {managed && tab === "source" && <SourceFacts origin={server.origin} {...managed} />}
    </>
  );
}

type Managed = NonNullable<ServerDetail["managed"]>;

function SourceFacts({ origin, source, skipped }: Managed & { origin?: string }) {
  return (
    <div class="stack">
      {origin && (
        <p>
          Found in <code>{origin}</code>.
        </p>
      )}
      <CodeBlock text={JSON.stringify(source, null, 2)} language="json" />
      {skipped.length > 0 && (
        <>
          <h2>Operations that are no tools</h2>
          <Rows items={skipped}>
            {({ operation, reason }) => (
              <li key={operation}>
                <code>{operation}</code> <span class="muted">{reason}</span>
              </li>
            )}
          </Rows>
        </>
      )}
    </div>
  );
}
