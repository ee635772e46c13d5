import { contentHash } from "../../base/hash.ts";
import { placeOf } from "../../graph/model.ts";
import { asCode, type Block, blocksOf, textOf } from "../markdown.ts";

export interface Citation {
  path: string;
  first: number;
  last: number;
}

/** Lines of a file with their text, as a model is shown them. */
export interface Passage extends Citation {
  text: string;
}

/** A sentence, list item or table row of a page. */
export interface Statement {
  /** A hash of it as it is written, citations included. */
  key: string;
  /** Without its citations. */
  text: string;
  /** The places that the page gives for it. */
  cited: Citation[];
  /** Lines of the page's file. */
  firstLine: number;
  lastLine: number;
  /** The heading above it; empty for the page's lead. */
  section: string;
}

const PLACE = /`([^`]*[./][^`]*):(\d+)(?:-(\d+))?`/g;
const CITATIONS = / ?\(`[^`]+:\d+(?:-\d+)?`(?:, `[^`]+:\d+(?:-\d+)?`)*\)(?=[.。]?$)/;
const SENTENCE_END =
  /(?<=(?<!\b(?:e\.g|i\.e|vs|etc|cf))[.!?]|[.!?] \(`[^()]{1,500}`\))\s+(?![\p{Ll}(])|(?<=[。！？])(?!\s*\()/u;
const ONLY_LINKS = /^(?:[\s,|·-]*!?\[[^\]]*\]\([^)]*\))+\W*$/;

/** `offset` is how many lines of the file come before these. */
export function statementsIn(lines: readonly string[], offset: number): Statement[] {
  let section = "";
  return blocksOf(lines).flatMap((block) => {
    if (block.kind === "heading" && block.level > 1 && block.level < 7) section = textOf(block);
    if (block.kind === "heading" || block.isIndentedCode) return [];
    return piecesOf(block)
      .filter(({ written }) => /[\p{L}\p{N}]/u.test(written) && !ONLY_LINKS.test(written))
      .map(({ written, first, last }) => ({
        key: keyOf(written),
        text: withoutCitations(written),
        cited: [...written.matchAll(PLACE)].map(([, path = "", from, to = from]) => ({
          path,
          first: Number(from),
          last: Number(to),
        })),
        firstLine: offset + block.first + first + 1,
        lastLine: offset + block.first + last + 1,
        section,
      }));
  });
}

export function keyOf(written: string): string {
  return contentHash(written.replace(/\s+/g, " "));
}

/** A row is one claim, and so is each of several lines that all end in citations. Other text is cut into sentences. */
function piecesOf(block: Block): { written: string; first: number; last: number }[] {
  if (block.kind === "row" || block.lines.every((line) => CITATIONS.test(line))) {
    return block.lines.map((written, line) => ({ written, first: line, last: line }));
  }
  // Each line that ends in citations also ends a claim.
  const text = block.lines.map((line) => line.replace(CITATIONS, "$&\0")).join("\n");
  let line = 0;
  return text.split(new RegExp(`(${SENTENCE_END.source}|\0[.。]?\\s*)`, "u")).flatMap((piece, index) => {
    const first = line;
    line += piece.split("\n").length - 1;
    return index % 2 === 1 ? [] : { written: piece.replaceAll("\n", " ").trim(), first, last: line };
  });
}

export function withoutCitations(written: string): string {
  return written.replace(CITATIONS, "").trim();
}

/** A claim's line, ending in these citations. */
export function withPlaces(written: string, citations: readonly Citation[]): string {
  if (citations.length === 0) return written;
  const places = citations.map(({ path, first, last }) => asCode(placeOf(path, first, last)));
  return `${written.replace(CITATIONS, "")} (${places.join(", ")})`;
}
