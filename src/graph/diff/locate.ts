import { groupBy } from "../../base/collections.ts";

const MASK = "[redacted:";

/** The line, nearest to `expected`, from which a file has these lines. */
export type Locate = (lines: readonly string[], expected: number) => number | undefined;

/** Only the places of a hunk's rarest line are tried, so that many hunks do not each cost the whole file. */
export function locatorFor(text: readonly string[]): Locate {
  const places = groupBy([...text.keys()], (at) => (text[at]?.includes(MASK) ? MASK : (text[at] ?? "").trimEnd()));
  const placesOf = (line: string) => places.get(line.trimEnd()) ?? [];
  return (lines, expected) => {
    if (lines.length === 0) return undefined;
    const isAt = (start: number) => lines.every((line, index) => isSameLine(text[start - 1 + index], line));
    const from = Math.min(expected, text.length);
    if (isAt(from)) return from;
    const rarest = lines.reduce((one, other) => (placesOf(other).length < placesOf(one).length ? other : one));
    const above = lines.indexOf(rarest);
    return [...placesOf(rarest), ...(places.get(MASK) ?? [])]
      .map((at) => at + 1 - above)
      .sort((a, b) => Math.abs(a - from) - Math.abs(b - from) || b - a)
      .find(isAt);
  };
}

/** A diff that comes as text lacks the lines around it, by which the file's own line may have been masked. */
function isSameLine(inFile: string | undefined, inDiff: string): boolean {
  const [beforeMask = "", ...masked] = inFile?.split(MASK) ?? [];
  return masked.length > 0 ? inDiff.startsWith(beforeMask) : inFile?.trimEnd() === inDiff.trimEnd();
}
