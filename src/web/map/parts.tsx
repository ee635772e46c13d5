// What the map of the code and the map of a system are both drawn with.
import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import type { MapLink } from "../../api/map.ts";
import { KindIcon } from "../ui/kind-icon.tsx";
import type { Box, Size } from "./layout.ts";

const ARROW_LOOKS = ["plain", "lit", "pointed"] as const;

/** `children` draws into the room that there is. */
export function Stage({ omitted, children }: { omitted: number; children(room: Size): ComponentChildren }) {
  const stage = useRef<HTMLElement>(null);
  const [room, setRoom] = useState<Size>();
  useLayoutEffect(() => {
    const { clientWidth: width = 0, clientHeight: height = 0 } = stage.current ?? {};
    setRoom({ width, height });
  }, []);
  return (
    <section class="stage" aria-label="Map" ref={stage}>
      {room && children(room)}
      {omitted > 0 && <p class="badge plain">and {omitted.toLocaleString("en")} more, listed in the panel</p>}
    </section>
  );
}

export function Arrows({ size, children }: { size: Size; children: ComponentChildren }) {
  return (
    <svg class="arrows" width={size.width} height={size.height} aria-hidden="true">
      {ARROW_LOOKS.map((look) => (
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
      {children}
    </svg>
  );
}

interface ArrowProps {
  link: MapLink;
  path: string;
  look: (typeof ARROW_LOOKS)[number];
  isFaint: boolean;
}

export function Arrow({ link: { weight, remote }, path, look, isFaint }: ArrowProps) {
  return (
    <path
      d={path}
      class={`arrow-${look} ${isFaint ? "faint" : ""}`}
      stroke-width={Math.min(2.6, 1.1 + Math.log10(weight) / 2)}
      stroke-dasharray={remote ? "6 4" : undefined}
      marker-end={`url(#head-${look})`}
    />
  );
}

interface DrawnBoxProps {
  box: Box;
  look: string;
  isSelected: boolean;
  /** Where its arrow leads, if it has one. */
  inside?: string;
  onSelect(): void;
  onPoint(box?: Box): void;
  children?: ComponentChildren;
}

export function DrawnBox({ box, look, isSelected, inside, onSelect, onPoint, children }: DrawnBoxProps) {
  const { route } = useLocation();
  const { node, x, y, width, height } = box;
  const place = { left: `${x - width / 2}px`, top: `${y - height / 2}px`, width: `${width}px`, height: `${height}px` };
  return (
    <div class={`box ${look} ${node.role ?? ""}`} style={place}>
      <button
        type="button"
        title={node.lines ? `${node.label} in ${node.path}` : node.path}
        aria-pressed={isSelected}
        onClick={onSelect}
        onDblClick={() => inside && route(inside)}
        onPointerEnter={({ pointerType }) => pointerType === "mouse" && onPoint(box)}
        onPointerLeave={() => onPoint()}
        onFocus={() => onPoint(box)}
        onBlur={() => onPoint()}
      >
        <KindIcon kind={node.kind} />
        <strong>{node.label}</strong>
        <small>{node.detail}</small>
        {children}
      </button>
      {inside && (
        <a href={inside} aria-label={`Open ${node.label}`} title="Open" draggable={false}>
          <ChevronRight />
        </a>
      )}
    </div>
  );
}
