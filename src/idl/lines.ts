/** A function from an offset in the text to its line, counted from 1. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = [0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  return (offset) => {
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
}

/** Prose cut to a length, at the end of a sentence or word where there is one. */
export function clipped(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const head = text.slice(0, maxChars - 1);
  const sentenceEnd = Math.max(head.lastIndexOf(". "), head.lastIndexOf(".\n"));
  if (sentenceEnd > maxChars / 2) return head.slice(0, sentenceEnd + 1);
  return `${head.replace(/\s\S{0,40}$|[\uD800-\uDBFF]$/, "")}…`;
}

/** The first paragraph on one line, as the graph keeps documentation. */
export function firstParagraph(text: string): string | undefined {
  return clipped((text.trim().split(/\n\s*\n/, 1)[0] ?? "").replace(/\s+/g, " "), 300) || undefined;
}

/** Clients cut a tool's description at 2 KB. */
export const MAX_DESCRIPTION_CHARS = 1800;
