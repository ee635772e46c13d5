import { ChevronRight } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import type { ImpactView, MapNode, MapView } from "../../api/map.ts";
import { KindIcon } from "../ui/kind-icon.tsx";
import { holds } from "../wiki/tree-shape.ts";
import { type Box, planOf, type Size } from "./layout.ts";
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
  const stage = useRef<HTMLElement>(null);
  const [room, setRoom] = useState<Size>();
  useLayoutEffect(() => {
    const { clientWidth: width = 0, clientHeight: height = 0 } = stage.current ?? {};
    setRoom({ width, height });
  }, []);
  return (
    <section class="stage" aria-label="Map" ref={stage}>
      {room && <Boxes {...props} room={room} />}
      {props.view.omitted.length > 0 && (
        <p class="badge plain">and {props.view.omitted.length.toLocaleString("en")} more, listed in the panel</p>
      )}
    </section>
  );
}

function Boxes({ view, selected, impact, onSelect, addressInside, room }: DrawingProps & { room: Size }) {
  const { route } = useLocation();
  const plan = useMemo(() => planOf(view, room), [view]);
  const [pointed, setPointed] = useState<Box>();
  const marks = useMemo(
    () =>
      view.nodes.map((node) => {
        const count = impact ? reachedIn(node, impact) : 0;
        const isOrigin = node.id === selected || (impact && node.role !== "group" && holdsSubject(node, impact));
        return { count, look: isOrigin ? "origin" : count > 0 ? "lit" : impact ? "spared" : "" };
      }),
    [view, impact, selected],
  );

  const arrows = plan.arrows.flatMap(({ link: { from, to, weight, remote }, path, isMinor }) => {
    const isPointed = pointed && (plan.boxes[from] === pointed || plan.boxes[to] === pointed);
    const [user, used] = [marks[from]?.look, marks[to]?.look];
    const isLit = user === "lit" && (used === "origin" || (used === "lit" && !isMinor));
    if (isMinor && !isPointed && !isLit) return [];
    const look = isPointed ? "pointed" : isLit ? "lit" : "plain";
    return (
      <path
        key={`${from} ${to}`}
        d={path}
        class={`arrow-${look} ${(pointed || impact) && look === "plain" ? "faint" : ""}`}
        stroke-width={Math.min(2.6, 1.1 + Math.log10(weight) / 2)}
        stroke-dasharray={remote ? "6 4" : undefined}
        marker-end={`url(#head-${look})`}
      />
    );
  });

  return (
    <Viewport size={plan} room={room} middle={plan.boxes.find(({ node }) => node.id === selected)}>
      <svg class="arrows" width={plan.width} height={plan.height} aria-hidden="true">
        {["plain", "lit", "pointed"].map((look) => (
          <marker
            key={look}
            id={`head-${look}`}
            refX="8"
            refY="4"
            markerWidth="9"
            markerHeight="8"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path class={`arrow-${look}`} d="M0,0L9,4L0,8z" />
          </marker>
        ))}
        {arrows}
      </svg>
      {plan.boxes.map((box, index) => {
        const { node, x, y, width, height } = box;
        const { count = 0, look = "" } = marks[index] ?? {};
        const place = {
          left: `${x - width / 2}px`,
          top: `${y - height / 2}px`,
          width: `${width}px`,
          height: `${height}px`,
        };
        return (
          <div key={`${node.side} ${node.id}`} class={`box ${look} ${node.role ?? ""}`} style={place}>
            <button
              type="button"
              title={node.lines ? `${node.label} in ${node.path}` : node.path}
              aria-pressed={node.id === selected}
              onClick={() => onSelect(node)}
              onDblClick={() => route(addressInside(node))}
              onPointerEnter={({ pointerType }) => pointerType === "mouse" && setPointed(box)}
              onPointerLeave={() => setPointed(undefined)}
              onFocus={() => setPointed(box)}
              onBlur={() => setPointed(undefined)}
            >
              <KindIcon kind={node.kind} />
              <strong>{node.label}</strong>
              <small>{node.detail}</small>
              {count > 0 && (
                <span class="count urgent">
                  {count.toLocaleString("en")}
                  <span class="unseen"> affected</span>
                </span>
              )}
            </button>
            {node.role !== "focus" && (
              <a href={addressInside(node)} aria-label={`Open ${node.label}`} title="Open" draggable={false}>
                <ChevronRight />
              </a>
            )}
          </div>
        );
      })}
    </Viewport>
  );
}
