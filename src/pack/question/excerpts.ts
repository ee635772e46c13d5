// Which lines are worth their tokens. Each line costs its own, each gap a mark, and each file a heading.
import { groupBy } from "../../base/collections.ts";
import { compareText, type IndexedFile } from "../../graph/model.ts";
import type { WeighedLine } from "./lines.ts";

export interface Excerpt {
  file: IndexedFile;
  /** In order. */
  lines: WeighedLine[];
  /** Its share of the answer. */
  chance: number;
}

const CHARS_PER_TOKEN = 4;
const LINE_TOKENS = 3;
/** More than its mark takes: a run that is broken is harder to read, and needs its signature again. */
const GAP_TOKENS = 14;
const FILE_TOKENS = 30;
/** A file's path stands in its section, in `files` and in `evidence`. */
const PATH_REPEATS = 3;
const MAX_LINE_CHARS = 240;

/** What is worth quoting where a token has to buy `price` of the answer. The best file comes first. */
export function excerptsAt(lines: readonly WeighedLine[], price: number): Excerpt[] {
  const excerpts = [...groupBy(lines, ({ file }) => file.path)].flatMap(([path, own]) => {
    const { chosen, gain } = bestRuns(
      own.toSorted((a, b) => a.number - b.number),
      price,
    );
    const heading = FILE_TOKENS + (PATH_REPEATS * path.length) / CHARS_PER_TOKEN;
    const [first] = chosen;
    if (!first || gain <= heading * price) return [];
    return { file: first.file, lines: chosen, chance: chosen.reduce((sum, { chance }) => sum + chance, 0) };
  });
  return excerpts.sort((a, b) => b.chance - a.chance || compareText(a.file.path, b.file.path));
}

export function tokensOf(text: string): number {
  return LINE_TOKENS + Math.min(MAX_LINE_CHARS, text.trim().length) / CHARS_PER_TOKEN;
}

interface Choice {
  gain: number;
  line?: WeighedLine;
  before?: Choice;
}

/** The runs of lines that gain most. At each line it keeps the best choice so far that takes it, and that does not. */
function bestRuns(lines: readonly WeighedLine[], price: number): { chosen: WeighedLine[]; gain: number } {
  let best: Choice = { gain: 0 };
  let open: Choice | undefined;
  for (const line of lines) {
    const gain = line.chance - price * tokensOf(line.text);
    const fresh = { gain: best.gain + gain - price * GAP_TOKENS, line, before: best };
    const longer = open?.line?.number === line.after && { gain: open.gain + gain, line, before: open };
    open = longer && longer.gain >= fresh.gain ? longer : fresh;
    if (open.gain > best.gain) best = open;
  }
  const chosen: WeighedLine[] = [];
  for (let choice: Choice | undefined = best; choice?.line; choice = choice.before) chosen.push(choice.line);
  return { chosen: chosen.reverse(), gain: best.gain };
}
