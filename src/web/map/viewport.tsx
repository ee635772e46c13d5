import { Maximize, Minus, Plus } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Size, scaleToFit } from "./layout.ts";

/** A map opens no smaller than can be read, and scrolls instead. */
const READABLE = 0.7;
const LEAST = 0.2;
const MOST = 1.6;
const STEP = 1.25;

interface ViewportProps {
  size: Size;
  room: Size;
  /** The point to begin at, where not all fits. */
  middle?: { x: number; y: number };
  children: ComponentChildren;
}

/** Scrolls natively, so touch and the keyboard work as anywhere. The mouse drags it, and zooms with Ctrl and the wheel. */
export function Viewport({ size, room, middle, children }: ViewportProps) {
  const frame = useRef<HTMLDivElement>(null);
  const [chosen, setChosen] = useState<number>();
  const scale = chosen ?? Math.max(READABLE, scaleToFit(size, room));
  const centre = useRef(middle ?? { x: size.width / 2, y: 0 });
  useLayoutEffect(() => {
    frame.current?.scrollTo(centre.current.x * scale - room.width / 2, centre.current.y * scale - room.height / 2);
  }, [scale]);

  function zoomTo(wanted: number): void {
    const { scrollLeft = 0, scrollTop = 0 } = frame.current ?? {};
    centre.current = {
      x: Math.min(size.width / 2 + scrollLeft / scale, (scrollLeft + room.width / 2) / scale),
      y: Math.min(size.height / 2 + scrollTop / scale, (scrollTop + room.height / 2) / scale),
    };
    setChosen(Math.min(MOST, Math.max(LEAST, wanted)));
  }

  return (
    <>
      <div
        ref={frame}
        class="viewport"
        onPointerMove={({ pointerType, buttons, movementX, movementY }) => {
          if (pointerType === "mouse" && buttons === 1) frame.current?.scrollBy(-movementX, -movementY);
        }}
        onWheel={(event) => {
          if (!event.ctrlKey && !event.metaKey) return;
          event.preventDefault();
          zoomTo(scale * STEP ** Math.max(-1, Math.min(1, -event.deltaY / 40)));
        }}
      >
        <div class="sheet" style={{ width: `${size.width * scale}px`, height: `${size.height * scale}px` }}>
          <div style={{ width: `${size.width}px`, height: `${size.height}px`, scale: String(scale) }}>{children}</div>
        </div>
      </div>
      <div class="zoom card">
        <button type="button" class="icon-button" aria-label="Zoom in" onClick={() => zoomTo(scale * STEP)}>
          <Plus />
        </button>
        <button type="button" class="icon-button" aria-label="Zoom out" onClick={() => zoomTo(scale / STEP)}>
          <Minus />
        </button>
        <button type="button" class="icon-button" aria-label="Show all" onClick={() => zoomTo(scaleToFit(size, room))}>
          <Maximize />
        </button>
      </div>
    </>
  );
}
