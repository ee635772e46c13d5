import type { DocNode } from "./knowledge.ts";

export function textIn(node: DocNode, between = ""): string {
  if (typeof node === "string") return node;
  return node.type === "element" || node.type === "link"
    ? node.children.map((child) => textIn(child, between)).join(between)
    : "";
}
