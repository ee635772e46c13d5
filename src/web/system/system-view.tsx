import { Network } from "lucide-preact";
import { useLocation } from "preact-iso";
import type { SystemLink, SystemNode, SystemView } from "../../api/system.ts";
import { addressOf, withQuery } from "../addresses.ts";
import { useApi } from "../api/hooks.ts";
import { MapTabs } from "../map/tabs.tsx";
import { Empty, Loaded, Notes } from "../ui/states.tsx";
import { Trail, View } from "../ui/view.tsx";
import { SystemDrawing } from "./drawing.tsx";
import { AboutSystem, LinkPanel, NodePanel } from "./panels.tsx";

const GONE = "What this address chose is no longer on the map.";

function addressInside({ id, kind, things }: SystemNode): string | undefined {
  if (things) return things.length === 1 ? addressOf.thing(id) : undefined;
  return kind === "repository" ? addressOf.system({ repo: id }) : addressOf.map({ open: id });
}

export function SystemMap() {
  const { query, route } = useLocation();
  const found = useApi<SystemView>(withQuery("system", { repo: query.repo }));
  const system = found.data;
  const repo = system?.repo ?? query.repo;
  const node = system?.nodes.find(({ id }) => id === query.select);
  const link = system?.links.find(({ from, to }) => from === query.from && to === query.to);
  const onSelect = (choice: SystemNode | SystemLink) =>
    route(
      addressOf.system("id" in choice ? { repo, select: choice.id } : { repo, from: choice.from, to: choice.to }),
      true,
    );
  const top = { label: "All repositories", href: query.repo && addressOf.system({}) };
  return (
    <View title={`The system of ${repo ?? "all repositories"}`} width="full">
      <div class="toolbar">
        <h1 class="unseen">System</h1>
        <Trail steps={repo ? [...(top.href ? [top] : []), { label: repo }] : [top]} />
        <p class="facts legend">
          <span class="key-line remote">calls over the network</span>
          <span class="key-line">messages and data</span>
        </p>
        <MapTabs />
      </div>
      <Notes notes={system && (query.select || query.from) && !node && !link ? [GONE] : []} />
      <div class="bench">
        <Loaded from={found}>
          {(data) =>
            data.nodes.length === 0 ? (
              <Empty title="Nothing to draw here" Icon={Network}>
                <p>{repo ? "It holds no service, topic or table." : "No repository is indexed yet."}</p>
                {!repo && <a href="/">How to begin</a>}
              </Empty>
            ) : (
              <>
                <SystemDrawing key={repo} system={data} {...{ node, link, onSelect, addressInside }} />
                {link && <LinkPanel key={`${link.from} ${link.to}`} system={data} link={link} />}
                {!link && (node ? <NodePanel system={data} node={node} /> : <AboutSystem system={data} />)}
              </>
            )
          }
        </Loaded>
      </div>
    </View>
  );
}
