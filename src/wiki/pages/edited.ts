// A generated page that a person has edited is never written again. Its facts are replaced when it is served instead:
// the lines that loregate wrote give way to today's, and the person's stay in the section where they stand.

/** A line of the served page: the index of a line in the file's body, or the text of a fresh one. */
export type MergedLine = number | string;

interface Block {
  /** The generated heading that it stands under; empty in the lead. */
  section: string;
  /** Whether generated lines other than headings come before it in its section, and after it anywhere. */
  follows: boolean;
  isLast: boolean;
  lines: number[];
}

/** `isOurs` tells the lines that loregate wrote. The first `kept` lines stay as they are, above all facts. */
export function mergeEdited(
  stored: readonly string[],
  isOurs: readonly boolean[],
  kept: number,
  fresh: readonly string[],
): MergedLine[] {
  const waiting = blocksOf(stored, isOurs, kept);
  const merged: MergedLine[] = [...stored.keys()].slice(0, kept);
  const isBlank = (line: MergedLine | undefined) => (typeof line === "number" ? stored[line] : line)?.trim() === "";
  const place = (fits: (block: Block) => boolean) => {
    for (const block of waiting.filter(fits)) {
      waiting.splice(waiting.indexOf(block), 1);
      if (merged.length > 0 && !isBlank(merged.at(-1))) merged.push("");
      merged.push(...block.lines, "");
    }
  };
  const hasOwnTitle = waiting.some(
    ({ section, follows, lines }) => section === "" && !follows && stored[lines[0] ?? 0]?.startsWith("# "),
  );
  let section = "";
  for (const line of fresh) {
    if (line.startsWith("## ")) {
      place((block) => block.section === section && !block.isLast);
      section = line;
    } else if (line.startsWith("# ")) {
      if (hasOwnTitle) continue;
    } else if (line !== "") place((block) => block.section === section && !block.follows);
    if (line !== "" || (merged.length > 0 && !isBlank(merged.at(-1)))) merged.push(line);
  }
  place(() => true);
  return merged;
}

/** The person's runs of lines. A fenced block is theirs as a whole if any line of it is. */
function blocksOf(stored: readonly string[], written: readonly boolean[], from: number): Block[] {
  const isOurs = [...written];
  let fence: number | undefined;
  for (const [index, line] of stored.entries()) {
    if (!line.startsWith("```")) continue;
    if (
      fence !== undefined &&
      stored.slice(fence, index + 1).some((text, at) => text !== "" && !isOurs[(fence ?? 0) + at])
    )
      isOurs.fill(false, fence, index + 1);
    fence = fence === undefined ? index : undefined;
  }

  const blocks: Block[] = [];
  let open: Block | undefined;
  let section = "";
  let follows = false;
  for (let index = from; index < stored.length; index++) {
    const line = stored[index] ?? "";
    if (line.trim() === "") continue;
    if (isOurs[index]) {
      if (open) open.isLast = false;
      open = undefined;
      if (line.startsWith("## ")) section = line;
      follows = !/^##? /.test(line);
    } else if (open) {
      for (let at = (open.lines.at(-1) ?? index) + 1; at <= index; at++) open.lines.push(at);
    } else {
      open = { section, follows, isLast: follows, lines: [index] };
      blocks.push(open);
    }
  }
  return blocks;
}
