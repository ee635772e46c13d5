import type { Mermaid } from "mermaid";

const COLORS = {
  light: {
    background: "#fafbfb",
    primaryColor: "#ffffff",
    primaryBorderColor: "#b4c0c0",
    primaryTextColor: "#1a2224",
    lineColor: "#75858a",
  },
  dark: {
    background: "#151a1c",
    primaryColor: "#1e2528",
    primaryBorderColor: "#48565b",
    primaryTextColor: "#e4eaeb",
    lineColor: "#8a9a9f",
  },
};

/** By default, four parties fill a wide window. */
const COMPACT = { width: 70, height: 36, actorMargin: 14, mirrorActors: false };

export interface Diagram {
  src: string;
  width: number;
  height: number;
}

/** As an image, in which a browser runs no script and from which it fetches nothing. */
export async function drawDiagram(
  mermaid: Pick<Mermaid, "render">,
  text: string,
  theme: "light" | "dark",
  availableWidth: number,
): Promise<Diagram> {
  const themeVariables = { ...COLORS[theme], darkMode: theme === "dark", fontSize: "14px" };
  const config = { theme: "base", themeVariables, sequence: COMPACT, securityLevel: "strict" } as const;
  const { svg, width, height } = await mermaid.render("diagram", text, { config, availableWidth });
  return { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, width: Math.round(width), height: Math.round(height) };
}
