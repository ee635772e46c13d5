import { useMemo, useState } from "preact/hooks";
import type { SystemLink, SystemNode, SystemView } from "../../api/system.ts";
import { type Box, planOf, type Size } from "../map/layout.ts";
import { Arrow, Arrows, DrawnBox, Stage } from "../map/parts.tsx";
import { Viewport } from "../map/viewport.tsx";

const MAX_BOXES = 48;

interface SystemDrawingProps {
  system: SystemView;
  node?: SystemNode;
  link?: SystemLink;
  onSelect(choice: SystemNode | SystemLink): void;
  addressInside(node: SystemNode): string | undefined;
}

export const touches = ({ from, to }: SystemLink, id?: string) => from === id || to === id;

export function SystemDrawing(props: SystemDrawingProps) {
  const omitted = props.system.nodes.length - MAX_BOXES;
  return <Stage omitted={omitted}>{(room) => <Boxes {...props} room={room} />}</Stage>;
}

/** The best connected boxes, with every link between them. */
function layOut(system: SystemView, room: Size) {
  const degree = ({ id }: SystemNode) => system.links.filter((link) => touches(link, id)).length;
  const best = new Set(system.nodes.toSorted((a, b) => degree(b) - degree(a)).slice(0, MAX_BOXES));
  const nodes = system.nodes.filter((node) => best.has(node));
  const places = new Map(nodes.map(({ id }, index) => [id, index]));
  const links = system.links.filter(({ from, to }) => places.has(from) && places.has(to));
  const placed = links.map(({ from, to, names }) => ({
    from: places.get(from) ?? 0,
    to: places.get(to) ?? 0,
    weight: Math.max(1, names.length),
    remote: true,
  }));
  const [hub] = best;
  return { links, hub, plan: planOf({ trail: [], omitted: [], nodes, links: placed }, room) };
}

function Boxes({ system, node, link: chosen, onSelect, addressInside, room }: SystemDrawingProps & { room: Size }) {
  const { plan, links, hub } = useMemo(() => layOut(system, room), [system]);
  const [pointed, setPointed] = useState<Box>();
  const isChosen = (link: SystemLink) => link === chosen || touches(link, node?.id);
  const lookOf = (id: string) => {
    if (id === node?.id || (chosen && touches(chosen, id))) return "origin";
    return (node || chosen) && !links.some((link) => isChosen(link) && touches(link, id)) ? "spared" : "";
  };
  const middle = plan.boxes.find((box) => box.node.id === (node?.id ?? chosen?.from ?? hub?.id));
  return (
    <Viewport size={plan} room={room} middle={middle}>
      <Arrows size={plan}>
        {plan.arrows.flatMap(({ link: placed, path }, index) => {
          const link = links[index];
          if (!link) return [];
          const isMarked = isChosen(link) || touches(link, pointed?.node.id);
          return (
            // biome-ignore lint/a11y/noStaticElementInteractions: the panel lists every link for the keyboard
            <g key={`${link.from} ${link.to}`} class="choosable" onClick={() => onSelect(link)}>
              <title>{[link.does, link.names.join(", ")].join(" ")}</title>
              <path class="reach" d={path} />
              <Arrow
                link={{ ...placed, remote: link.does === "calls" }}
                path={path}
                look={isMarked ? "pointed" : "plain"}
                isFaint={!isMarked && Boolean(node || chosen || pointed)}
              />
            </g>
          );
        })}
      </Arrows>
      {plan.boxes.map((box) => (
        <DrawnBox
          key={box.node.id}
          box={box}
          look={`${lookOf(box.node.id)} of-${box.node.kind}`}
          isSelected={box.node === node}
          inside={addressInside(box.node)}
          onSelect={() => onSelect(box.node)}
          onPoint={setPointed}
        />
      ))}
    </Viewport>
  );
}
