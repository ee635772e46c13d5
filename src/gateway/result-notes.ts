// What the gateway says about a result follows it in blocks of their own, so that its JSON stays whole.
import type { CallToolResult } from "@modelcontextprotocol/server";

type Content = CallToolResult["content"];

export const NOTES = {
  /** A limit let only a part through. */
  incomplete: "Incomplete: ",
  headers: "Reply headers: ",
  unmatched: "_fields matched nothing: ",
};

export function withNote(result: CallToolResult, kind: keyof typeof NOTES, text: string): CallToolResult {
  return { ...result, content: [...result.content, { type: "text", text: NOTES[kind] + text }] };
}

/** An upstream could begin a text of any length with a note's words. */
const LONGEST_NOTE = 20_000;

export function splitNotes(blocks: Content): { content: Content; notes: { type: "text"; text: string }[] } {
  const isNote = (block: Content[number], at: number) =>
    at >= Math.max(1, blocks.length - Object.keys(NOTES).length) &&
    block.type === "text" &&
    block.text.length <= LONGEST_NOTE &&
    Object.values(NOTES).some((start) => block.text.startsWith(start));
  return {
    content: blocks.filter((block, at) => !isNote(block, at)),
    notes: blocks.filter(isNote).filter((block) => block.type === "text"),
  };
}
