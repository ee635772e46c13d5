import { useEffect, useRef, useState } from "preact/hooks";
import { moduleHook } from "../api/modules.ts";
import { CodeBlock } from "../code/code.tsx";
import { useStore } from "../store.ts";
import { Loading } from "../ui/states.tsx";
import { theme } from "../ui/theme.ts";
import { type Diagram, drawDiagram } from "./draw-diagram.ts";

const PADDING = 48;
/** A diagram shrinks no further than can be read, and scrolls instead. */
const READABLE = 0.8;

const useMermaid = moduleHook(() => import("mermaid"));

export function DiagramFigure({ text }: { text: string }) {
  const figure = useRef<HTMLElement>(null);
  const currentTheme = useStore(theme);
  const [drawn, setDrawn] = useState<Diagram | "failed">();
  const mermaid = useMermaid();
  useEffect(() => {
    if (typeof mermaid !== "object") return setDrawn(mermaid);
    let isWanted = true;
    const width = (figure.current?.clientWidth ?? 0) - PADDING;
    void drawDiagram(mermaid.default, text, currentTheme, width)
      .catch(() => "failed" as const)
      .then((result) => isWanted && setDrawn(result));
    return () => {
      isWanted = false;
    };
  }, [text, currentTheme, mermaid]);
  return (
    <figure class="diagram" ref={figure}>
      {drawn === undefined && <Loading />}
      {typeof drawn === "object" && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
        <div class="scrolls" tabIndex={0}>
          <img {...drawn} style={{ minWidth: `${drawn.width * READABLE}px` }} alt="Diagram; its text follows" />
        </div>
      )}
      <details open={drawn === "failed"}>
        <summary>{drawn === "failed" ? "This diagram could not be drawn" : "Mermaid text"}</summary>
        <CodeBlock text={text} language="" />
      </details>
    </figure>
  );
}
