import { Network } from "lucide-preact";
import { useLocation } from "preact-iso";
import type { ImpactView, MapNode, MapView } from "../../api/map.ts";
import { addressOf, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { More } from "../ui/filter.tsx";
import { Panel } from "../ui/panel.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Trail, View } from "../ui/view.tsx";
import { Drawing } from "./drawing.tsx";
import { ImpactPanel } from "./impact-panel.tsx";
import { MapTabs } from "./tabs.tsx";

const OMITTED_SHOWN = 200;
const MOST_USED_SHOWN = 8;

/** What is chosen stays chosen on the way up and down, so that its impact can be seen at every level. */
export function CodeMap() {
  const { query, route } = useLocation();
  const { open, within, select } = query;
  const map = useApi<MapView>(withQuery("map", { open, within }));
  const { trail = [], nodes = [], omitted = [] } = map.data ?? {};
  const focus = nodes.find(({ role }) => role === "focus")?.id;
  const selected = select ?? focus;
  const impact = useApi<ImpactView>(selected && withQuery("impact", { target: selected }));

  const addressInside = ({ id, role }: MapNode) =>
    addressOf.map(role === "group" ? { open, within: id, select } : { open: id, select });
  const onSelect = (node: MapNode) =>
    node.role === "group" ? route(addressInside(node)) : route(addressOf.map({ open, within, select: node.id }), true);
  const steps = [
    { id: "", label: "All repositories" },
    ...trail,
    ...(within ? [{ id: "", label: `in ${within}` }] : []),
  ];
  const title = steps.at(-1)?.label;

  return (
    <View title={`Map of ${open ? title : "all repositories"}`} width="full">
      <div class="toolbar">
        <h1 class="unseen">Map</h1>
        <Trail
          steps={steps.map(({ id, label }, index) => ({
            label,
            href: index < steps.length - 1 || map.error ? addressOf.map({ open: id, select: selected }) : undefined,
          }))}
        />
        <p class="facts legend">
          <span class="key-line">uses</span>
          <span class="key-line remote">calls over the network</span>
          <span class="key-box">affected</span>
        </p>
        <MapTabs />
      </div>
      <div class="bench">
        <Loaded from={map}>
          {(view) =>
            view.nodes.length === 0 ? (
              <Empty title="Nothing to draw here" Icon={Network}>
                <p>{open ? "It holds no code that loregate parses." : "No repository is indexed yet."}</p>
                <a href={open ? addressOf.source(trail.at(-1)?.id ?? "") : "/"}>
                  {open ? "See its source" : "How to begin"}
                </a>
              </Empty>
            ) : (
              <Drawing
                key={`${open} ${within}`}
                {...{ view, selected, onSelect, addressInside }}
                impact={impact.data}
              />
            )
          }
        </Loaded>
        {selected ? (
          <ImpactPanel
            target={selected}
            impact={impact}
            isOpened={selected === open || selected === focus}
            closeHref={selected === focus ? undefined : addressOf.map({ open, within })}
          >
            <Omitted nodes={omitted} addressOf={addressInside} />
          </ImpactPanel>
        ) : (
          nodes.length > 0 && (
            <Panel label="About this map" title={title ?? ""}>
              <p class="muted">
                Choose a box to light up what a change to it would reach. Its arrow opens it, down to single functions.
              </p>
              <p class="muted wide-only">
                A crowded map shows the strongest links. Point at a box to see all of its own.
              </p>
              <Omitted nodes={omitted} addressOf={addressInside} />
              {map.data && (
                <MostUsed view={map.data} addressOf={({ id }) => addressOf.map({ open, within, select: id })} />
              )}
            </Panel>
          )
        )}
      </div>
    </View>
  );
}

function MostUsed({ view: { nodes, links }, addressOf }: { view: MapView; addressOf(node: MapNode): string }) {
  const used = nodes
    .map((node, index) => ({ node, users: links.filter(({ to }) => to === index).length }))
    .filter(({ node, users }) => users > 0 && node.role !== "outside")
    .sort((a, b) => b.users - a.users);
  if (used.length === 0) return null;
  return (
    <div class="uses wide-only">
      <h3 class="label">The most depended on</h3>
      <More items={used} first={MOST_USED_SHOWN}>
        {({ node, users }) => (
          <a key={node.id} href={addressOf(node)}>
            <strong>
              {node.label} <small>used by {users} here</small>
            </strong>
          </a>
        )}
      </More>
    </div>
  );
}

function Omitted({ nodes, addressOf }: { nodes: readonly MapNode[]; addressOf(node: MapNode): string }) {
  if (nodes.length === 0) return null;
  return (
    <details>
      <summary class="label">{nodes.length.toLocaleString("en")} with fewer links are not drawn</summary>
      <div class="uses">
        <More items={nodes} first={OMITTED_SHOWN}>
          {(node) => (
            <a key={`${node.side} ${node.id}`} href={addressOf(node)}>
              <strong>
                {node.label} <small>{node.detail}</small>
              </strong>
            </a>
          )}
        </More>
      </div>
    </details>
  );
}
