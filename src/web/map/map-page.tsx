import type { ComponentChildren } from "preact";
import { Trail, View } from "../ui/view.tsx";
import { MapTabs } from "./tabs.tsx";

interface MapPageProps {
  steps: readonly { label: string; href?: string }[];
  children: ComponentChildren;
}

/** A view of the graph that is read from top to bottom, under the maps' toolbar. */
export function MapPage({ steps, children }: MapPageProps) {
  return (
    <View title={steps.at(-1)?.label} width="full">
      <div class="toolbar">
        <Trail steps={steps} />
        <MapTabs />
      </div>
      <div class="map-page">{children}</div>
    </View>
  );
}
