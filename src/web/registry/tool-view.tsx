import { useRoute } from "preact-iso";
import type { ToolDetail } from "../../api/gateway.ts";
import { addressOf, encodePath } from "../addresses.ts";
import { useAction, useApi } from "../api/hooks.ts";
import { Uses } from "../source/uses.tsx";
import { DecideButton } from "../ui/decide.tsx";
import { Loaded, Notes, Problem } from "../ui/states.tsx";
import { Revealed } from "../ui/text.tsx";
import { Trail, View } from "../ui/view.tsx";
import { setEnabled } from "./changes.ts";
import { Description } from "./description.tsx";
import { Exposure, ToolMarks } from "./marks.tsx";
import { TryTool } from "./try-tool.tsx";
import { Untrusted } from "./untrusted.tsx";

export function Tool() {
  const { server = "", tool = "" } = useRoute().params;
  const detail = useApi<ToolDetail>(encodePath(`registry/${server}/tools/${tool}`), "gateway");
  const steps = [
    { label: "Registry", href: addressOf.server("") },
    { label: server, href: addressOf.server(server) },
    { label: tool },
  ];
  return (
    <View title={`${server}/${tool}`}>
      <Trail steps={steps} />
      <Loaded from={detail}>{(data) => <ToolPage key={`${server}/${tool}`} {...data} />}</Loaded>
    </View>
  );
}

function obstacleOf({ server, tool, policy }: ToolDetail): string | undefined {
  if (!server.enabled || !tool.enabled) return "Nobody can call it until it is enabled.";
  if (tool.withheld) return "Nobody can call it until its pending change is approved.";
  return policy.mayCall ? undefined : "The policy does not let you call it.";
}

function ToolPage(detail: ToolDetail) {
  const { server, tool, policy, handlers, callers } = detail;
  const action = useAction();
  const isOn = server.enabled && tool.enabled;
  const obstacle = obstacleOf(detail);
  return (
    <>
      <div class="title-row">
        <h1 class="mono">{tool.name}</h1>
        {server.managed && (
          <DecideButton
            class={isOn ? "button" : "button primary"}
            busy={action.busy}
            about={JSON.stringify([isOn, tool, detail.untrusted])}
            onDecide={() => action.run(() => setEnabled(server, [tool.name], !isOn))}
          >
            {isOn ? "Disable tool" : "Enable tool"}
          </DecideButton>
        )}
      </div>
      <p class="facts">
        <Exposure enabled={isOn} />
        <ToolMarks tool={tool} />
        <span class="place">{tool.operation}</span>
      </p>
      <Description server={server} tool={tool.name} text={tool.description} />
      <Problem error={action.error} />
      {detail.untrusted && <Untrusted source={detail.untrusted} />}
      <div class="with-aside">
        <div>
          <h2>Try it</h2>
          <Notes notes={obstacle ? [obstacle] : []} />
          <TryTool {...detail} />
          <details class="schema">
            <summary class="label">Input schema</summary>
            <div class="code-block">
              <pre>
                <Revealed text={JSON.stringify(tool.inputSchema, null, 2)} />
              </pre>
            </div>
          </details>
        </div>
        <div>
          <h2>Who may call it</h2>
          <p class="facts">
            {policy.allows.length === 0 && "Nobody."}
            {policy.allows.map((who) => (
              <span key={who} class="badge info">
                {who}
              </span>
            ))}
            {policy.confirm && <span class="badge warn">a person confirms each call</span>}
            {policy.rate && <span class="badge plain">{policy.rate}</span>}
            {server.managed && <a href={addressOf.audit(server.name, tool.name)}>Past calls</a>}
          </p>
          <h2>Handler</h2>
          {handlers.length > 0 ? <Uses uses={handlers} /> : <p class="muted">None in the indexed repositories.</p>}
          <h2>Callers</h2>
          {callers.length > 0 ? <Uses uses={callers} /> : <p class="muted">None in the indexed repositories.</p>}
        </div>
      </div>
    </>
  );
}
