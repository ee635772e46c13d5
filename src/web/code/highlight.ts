import dockerfile from "highlight.js/lib/languages/dockerfile";
import protobuf from "highlight.js/lib/languages/protobuf";
import thrift from "highlight.js/lib/languages/thrift";
import { common, createLowlight } from "lowlight";

export type Token = [text: string, look?: string];

/** Longer text would hold up the page. */
const MAX_CHARS = 400_000;

const lowlight = createLowlight({ ...common, dockerfile, protobuf, thrift });
lowlight.registerAlias({ python: "pyi", xml: ["vue", "svelte", "csproj"] });

type Nodes = ReturnType<typeof lowlight.highlight>["children"];

/** The tokens of each line. `language` is a name or a file's ending; an unknown one gives undefined. */
export function highlight(text: string, language: string): Token[][] | undefined {
  if (text.length > MAX_CHARS || !lowlight.registered(language)) return undefined;
  const lines: Token[][] = [[]];
  function collect(nodes: Nodes, look?: string): void {
    for (const node of nodes) {
      if (node.type === "element") collect(node.children, [node.properties.className].flat().join(" "));
      if (node.type !== "text") continue;
      for (const [index, piece] of node.value.split("\n").entries()) {
        if (index > 0) lines.push([]);
        if (piece) lines.at(-1)?.push([piece, look]);
      }
    }
  }
  collect(lowlight.highlight(language, text).children);
  return lines;
}
