import { createRequire } from "node:module";
import type { Mermaid } from "mermaid";
import type { DocNode } from "../api/knowledge.ts";
import { builtFile } from "../base/installation.ts";
import { type Diagram, drawDiagram } from "../web/wiki/draw-diagram.ts";

const WIDTH = 730;

export type Diagrams = ReadonlyMap<string, { light: Diagram; dark: Diagram }>;

function diagramsIn(node: DocNode): string[] {
  if (typeof node === "string" || node.type === "mark") return [];
  if (node.type === "code") return node.language === "mermaid" ? [node.text] : [];
  return node.children.flatMap(diagramsIn);
}

/** By their text. One that Mermaid cannot read is absent, and its page shows the text. */
export async function drawDiagrams(nodes: readonly DocNode[]): Promise<Diagrams> {
  // The browser's copy, so that the package holds only one.
  const mermaid: Mermaid = createRequire(import.meta.url)(builtFile("web/static/mermaid/mermaid.esm.min.mjs")).default;
  const drawn = new Map<string, { light: Diagram; dark: Diagram }>();
  for (const text of new Set(nodes.flatMap(diagramsIn))) {
    const draw = (theme: "light" | "dark") => drawDiagram(mermaid, text, theme, WIDTH).catch(() => undefined);
    const light = await draw("light");
    const dark = await draw("dark");
    if (light && dark) drawn.set(text, { light, dark });
  }
  return drawn;
}
