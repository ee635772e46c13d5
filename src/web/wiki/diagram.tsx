import { useEffect, useRef, useState } from "preact/hooks";
import { CodeBlock } from "../code/code.tsx";
import { useStore } from "../store.ts";
import { Loading } from "../ui/states.tsx";
import { theme } from "../ui/theme.ts";
import { type Diagram, drawDiagram } from "./draw-diagram.ts";

const PADDING = 48;

export function DiagramFigure({ text }: { text: string }) {
  const figure = useRef<HTMLElement>(null);
  const currentTheme = useStore(theme);
  const [drawn, setDrawn] = useState<Diagram | "failed">();
  useEffect(() => {
    let isWanted = true;
    const width = (figure.current?.clientWidth ?? 0) - PADDING;
    void import("mermaid")
      .then((mermaid) => drawDiagram(mermaid.default, text, currentTheme, width))
      .catch(() => "failed" as const)
      .then((result) => isWanted && setDrawn(result));
    return () => {
      isWanted = false;
    };
  }, [text, currentTheme]);
  return (
    <figure class="diagram" ref={figure}>
      {drawn === undefined && <Loading />}
      {typeof drawn === "object" && <img {...drawn} alt="Diagram; its text follows" />}
      <details open={drawn === "failed"}>
        <summary>{drawn === "failed" ? "This diagram could not be drawn" : "Mermaid text"}</summary>
        <CodeBlock text={text} language="" />
      </details>
    </figure>
  );
}
