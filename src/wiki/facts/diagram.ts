// Mermaid diagrams. Each line stands alone, so that one can be hidden from a caller.
import { isUnder } from "../../graph/model.ts";
import { diagramIdOf } from "../hidden-names.ts";

export type Arrow = readonly [from: string, to: string, isAsync?: boolean];

/** A box of a sequence diagram. `repo` is set when it is another repository. */
export interface Party {
  label: string;
  repo?: string;
}

export interface Message {
  from: Party;
  to: Party;
  text: string;
  isAsync?: boolean;
}

/** `boxes` are drawn even if no arrow touches them. */
export function flowchartOf(moduleId: string, arrows: readonly Arrow[], boxes: readonly string[] = []): string[] {
  if (arrows.length === 0) return [];
  const labelOf = (id: string) =>
    id !== moduleId && isUnder(moduleId, id) ? id.slice(moduleId.length + 1) : id.split("/").slice(-2).join("/");
  const ids = new Map<string, string>();
  const node = (id: string) => {
    // A repository's id depends on its name alone, so that hiding one leaves no gap in the numbers.
    if (!id.includes("/")) return `${diagramIdOf(id)}["${escaped(id)}"]`;
    const known = ids.get(id);
    if (known) return known;
    ids.set(id, `m${ids.size}`);
    return `${ids.get(id)}["${escaped(labelOf(id))}"]`;
  };
  // A box is named where it first stands, and that line must not be one that may be hidden.
  const isForeign = ([from, to]: Arrow) => [from, to].some((id) => !id.includes("/") && id !== moduleId);
  const line = ([from, to, isAsync]: Arrow) => `  ${node(from)} ${isAsync ? "-.->" : "-->"} ${node(to)}`;
  const near = arrows.filter((arrow) => !isForeign(arrow)).map(line);
  const foreign = arrows.filter(isForeign);
  const unnamed = [...new Set([...boxes, ...foreign.flatMap((arrow) => [arrow[0], arrow[1]])])].filter(
    (id) => !ids.has(id) && id.includes("/"),
  );
  return ["```mermaid", "flowchart LR", ...near, ...unnamed.map((id) => `  ${node(id)}`), ...foreign.map(line), "```"];
}

export function sequenceOf(messages: readonly Message[]): string[] {
  const ids = new Map<string, string>();
  let near = 0;
  for (const { label, repo } of messages.flatMap(({ from, to }) => [from, to])) {
    if (!ids.has(label)) ids.set(label, repo ? diagramIdOf(repo) : `p${near++}`);
  }
  return [
    "```mermaid",
    "sequenceDiagram",
    ...[...ids].map(([label, id]) => `  participant ${id} as ${escaped(label)}`),
    ...messages.map(
      ({ from, to, text, isAsync }) =>
        `  ${ids.get(from.label)}${isAsync ? "-)" : "->>"}${ids.get(to.label)}: ${escaped(text)}`,
    ),
    "```",
  ];
}

function escaped(text: string): string {
  return text.replace(/[^\p{L}\p{N} ./_@+{}?!-]/gu, (character) => `#${character.codePointAt(0)};`);
}
