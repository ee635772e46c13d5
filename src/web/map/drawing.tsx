import { useMemo, useState } from "preact/hooks";
import type { ImpactView, MapNode, MapView } from "../../api/map.ts";
import { holds } from "../wiki/tree-shape.ts";
import { type Box, planOf, type Size } from "./layout.ts";
import { Arrow, Arrows, DrawnBox, Stage } from "./parts.tsx";
import { Viewport } from "./viewport.tsx";

interface DrawingProps {
  view: MapView;
  selected?: string;
  impact?: ImpactView;
  onSelect(node: MapNode): void;
  addressInside(node: MapNode): string;
}

/** How many of the definitions that a change reaches lie in a box. */
function reachedIn({ path, lines: [first, last] = [0, Infinity] }: MapNode, { reached }: ImpactView): number {
  return Object.entries(reached)
    .flatMap(([file, lines]) => (holds(path, file) ? lines : []))
    .filter((line) => first <= line && line <= last).length;
}

function holdsSubject({ path, lines }: MapNode, { subject }: ImpactView): boolean {
  if (!holds(path, subject.path)) return false;
  return !lines || (subject.lines !== undefined && lines[0] <= subject.lines[0] && subject.lines[1] <= lines[1]);
}

export function Drawing(props: DrawingProps) {
  return <Stage omitted={props.view.omitted.length}>{(room) => <Boxes {...props} room={room} />}</Stage>;
}

function Boxes({ view, selected, impact, onSelect, addressInside, room }: DrawingProps & { room: Size }) {
  const plan = useMemo(() => planOf(view, room), [view]);
  const [pointed, setPointed] = useState<Box>();
  const marks = useMemo(
    () =>
      view.nodes.map((node) => {
        const count = impact ? reachedIn(node, impact) : 0;
        const isOrigin = node.id === selected || (impact && node.role !== "group" && holdsSubject(node, impact));
        if (isOrigin) return { count, look: "origin" };
        if (count > 0) return { count, look: "lit" };
        return { count, look: impact ? "spared" : "" };
      }),
    [view, impact, selected],
  );

  const arrows = plan.arrows.flatMap(({ link, path, isMinor }) => {
    const { from, to } = link;
    const isPointed = pointed && (plan.boxes[from] === pointed || plan.boxes[to] === pointed);
    const user = marks[from]?.look;
    const used = marks[to]?.look;
    const isLit = user === "lit" && (used === "origin" || (used === "lit" && !isMinor));
    if (isMinor && !isPointed && !isLit) return [];
    const atRest = isLit ? "lit" : "plain";
    const look = isPointed ? "pointed" : atRest;
    const isFaint = Boolean(pointed || impact) && look === "plain";
    return <Arrow key={`${from} ${to}`} {...{ link, path, isFaint }} look={look} />;
  });

  return (
    <Viewport size={plan} room={room} middle={plan.boxes.find(({ node }) => node.id === selected)}>
      <Arrows size={plan}>{arrows}</Arrows>
      {plan.boxes.map((box, index) => {
        const { node } = box;
        const { count = 0, look = "" } = marks[index] ?? {};
        return (
          <DrawnBox
            key={`${node.side} ${node.id}`}
            {...{ box, look }}
            isSelected={node.id === selected}
            inside={node.role === "focus" ? undefined : addressInside(node)}
            onSelect={() => onSelect(node)}
            onPoint={setPointed}
          >
            {count > 0 && (
              <span class="count urgent">
                {count.toLocaleString("en")}
                <span class="unseen"> affected</span>
              </span>
            )}
          </DrawnBox>
        );
      })}
    </Viewport>
  );
}
