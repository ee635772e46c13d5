// Which lines are worth their tokens. Each line costs its own, each gap a mark, each function its signature, and
// each file a heading.
import { groupBy } from "../../base/collections.ts";
import { compareText, type IndexedFile } from "../../graph/model.ts";
import type { Line } from "./candidates.ts";

export interface Excerpt {
  file: IndexedFile;
  /** In order. */
  lines: Line[];
  /** Its share of the answer. */
  chance: number;
}

const CHARS_PER_TOKEN = 4;
const LINE_TOKENS = 2;
/** More than its mark takes: a run that is broken is harder to read. */
const GAP_TOKENS = 8;
/** For its signature, and in a flow for its place. */
const FUNCTION_TOKENS = 10;
const HOP_TOKENS = 15;
const FILE_TOKENS = 25;
/** A file's path stands in its section, in `files` and in `evidence`. */
const PATH_REPEATS = 3;
export const MAX_LINE_CHARS = 200;

/** What is worth quoting where a token has to buy `price` of the answer. The best file comes first. */
export function excerptsAt(lines: readonly Line[], price: number, isFlow: boolean): Excerpt[] {
  const opening = price * (FUNCTION_TOKENS + (isFlow ? HOP_TOKENS : 0));
  const functions = [...groupBy(lines, ({ spot }) => spot.pieces).values()].flatMap((own) => {
    const { chosen, gain } = bestRuns(own.sort(byNumber), price);
    // A signature alone would only show that there is something to look up.
    const says = chosen.some(({ isOpening, role }) => !isOpening && role !== "comment");
    return says && gain > opening ? { file: (own[0] as Line).file, chosen, gain: gain - opening } : [];
  });
  const excerpts = [...groupBy(functions, ({ file }) => file)].flatMap(([file, own]) => {
    const heading = FILE_TOKENS + (PATH_REPEATS * file.path.length) / CHARS_PER_TOKEN;
    if (own.reduce((sum, { gain }) => sum + gain, 0) <= heading * price) return [];
    const chosen = own.flatMap(({ chosen }) => chosen).sort(byNumber);
    return { file, lines: chosen, chance: chosen.reduce((sum, { chance }) => sum + chance, 0) };
  });
  return excerpts.sort((a, b) => b.chance - a.chance || compareText(a.file.path, b.file.path));
}

function byNumber(a: Line, b: Line): number {
  return a.number - b.number;
}

function tokensOf(text: string): number {
  return LINE_TOKENS + Math.min(MAX_LINE_CHARS, text.trim().length) / CHARS_PER_TOKEN;
}

interface Choice {
  gain: number;
  line?: Line;
  before?: Choice;
}

/** The runs of lines that gain most. At each line it keeps the best choice so far that takes it, and that does not. */
function bestRuns(lines: readonly Line[], price: number): { chosen: Line[]; gain: number } {
  let best: Choice = { gain: 0 };
  let open: Choice | undefined;
  for (const line of lines) {
    const gain = line.chance - price * tokensOf(line.text);
    const fresh = { gain: best.gain + gain - price * GAP_TOKENS, line, before: best };
    const longer = open && isNext(open.line as Line, line) && { gain: open.gain + gain, line, before: open };
    open = longer && longer.gain >= fresh.gain ? longer : fresh;
    if (open.gain > best.gain) best = open;
  }
  const chosen: Line[] = [];
  for (let choice: Choice | undefined = best; choice?.line; choice = choice.before) chosen.push(choice.line);
  return { chosen: chosen.reverse(), gain: best.gain };
}

function isNext(before: Line, line: Line): boolean {
  return before.spot === line.spot || before.spot.passage + 1 === line.spot.passage;
}
