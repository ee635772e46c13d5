import { hash32 } from "../../base/hash.ts";
import { isUnder } from "../../graph/model.ts";

/** A Mermaid flowchart. Each line stands alone, so that one can be hidden from a caller. */
export function diagramOf(moduleId: string, links: readonly (readonly [string, string])[]): string[] {
  if (links.length === 0) return [];
  const labelOf = (id: string) =>
    id !== moduleId && isUnder(moduleId, id) ? id.slice(moduleId.length + 1) : shortName(id);
  const node = (id: string) => {
    const label = labelOf(id).replace(/[^\p{L}\p{N} ./_@+-]/gu, (character) => `#${character.codePointAt(0)};`);
    return `m${(hash32(id) % 36 ** 4).toString(36)}["${label}"]`;
  };
  return ["```mermaid", "flowchart LR", ...links.map(([from, to]) => `  ${node(from)} --> ${node(to)}`), "```"];
}

/** Only a repository's label has no slash: that is how the lines about a hidden one are recognised. */
function shortName(id: string): string {
  return id.split("/").slice(-2).join("/");
}
