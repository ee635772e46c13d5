import type { FileFacts } from "../../languages/facts.ts";

const MARKER = /^([<|=>])\1{6}( |$)/;

/**
 * Reads a file whose merge conflicts would hide the code around them from a parser: with both sides where that
 * parses, and otherwise with the side that is checked out. Lines keep their numbers.
 */
export async function readThroughConflicts(
  text: string,
  read: (text: string) => Promise<FileFacts | undefined>,
): Promise<FileFacts | undefined> {
  const asWritten = await read(text);
  if (!asWritten?.problem || !/^<{7} /m.test(text) || !/^>{7} /m.test(text)) return asWritten;
  const lines = text.split("\n");
  const conflict = `Line ${lines.findIndex((line) => line.startsWith("<<<<<<< ")) + 1}: a merge conflict`;
  const both = await read(withSides(lines, "<="));
  if (both && !both.problem) return { ...both, problem: `${conflict}; both sides were read` };
  return {
    ...((await read(withSides(lines, "<"))) ?? asWritten),
    problem: `${conflict}; only its first side was read`,
  };
}

/** `sides` holds the character of the marker above each side to keep. */
function withSides(lines: readonly string[], sides: string): string {
  let above = ">";
  const kept = lines.map((line) => {
    const marker = MARKER.exec(line)?.[1];
    if (marker !== "<" && above === ">") return line;
    above = marker ?? above;
    return !marker && sides.includes(above) ? line : "";
  });
  return kept.join("\n");
}
