const SHORT_CHARS = 200;

/** The first paragraph, on one line. */
export function shorten(description: string): string {
  const [paragraph = ""] = description
    .trimStart()
    .slice(0, SHORT_CHARS * 4)
    .split(/\n\s*\n/, 1);
  const line = paragraph.replace(/\s+/g, " ").trim();
  if (line.length <= SHORT_CHARS) return line;
  const start = line.slice(0, SHORT_CHARS).replace(/[\ud800-\udbff]$/, "");
  const sentenceEnd = start.lastIndexOf(". ");
  return sentenceEnd > SHORT_CHARS / 4 ? start.slice(0, sentenceEnd + 1) : `${start.replace(/ \S{0,20}$/, "")}…`;
}
