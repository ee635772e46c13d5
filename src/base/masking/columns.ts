import { best } from "../collections.ts";
import { isSecret, secrecyOf } from "./judge.ts";
import type { Span } from "./spans.ts";

const MAX_TITLE_ROWS = 8;
const MAX_HEADING_CHARS = 40;
const SEPARATORS = [",", ";", "\t"];

/** Without its quotes. */
interface Cell {
  start: number;
  text: string;
}

/** The cells of a CSV file below a heading that names a secret. */
export function secretColumns(text: string): Span[] {
  const headings = headingsOf(text);
  if (!headings) return [];
  const rows = rowsOf(text, headings.separator).slice(headings.row + 1);
  return rows.flatMap((cells) =>
    cells.flatMap(({ start, text: value }, column): Span[] => {
      const secrecy = headings.secrecies[column];
      const isMasked = secrecy && isSecret(secrecy, value, "config");
      return isMasked ? [{ start, end: start + value.length, mask: "secret" }] : [];
    }),
  );
}

/** They also tell which separator is the file's. The other two are text, as the comma is in `Ann;1,50`. */
function headingsOf(text: string) {
  // A title, or the `sep=;` of a spreadsheet, may stand above the headings.
  const top = text.split("\n", MAX_TITLE_ROWS + 1).join("\n");
  const readings = SEPARATORS.map((separator) => ({ separator, rows: rowsOf(top, separator) }));
  const widest = (rows: Cell[][]) => Math.max(...rows.map(({ length }) => length));
  const widestOfAll = widest(readings.flatMap(({ rows }) => rows));
  const found = readings.flatMap(({ separator, rows }) =>
    rows
      .flatMap((cells, row) => {
        const secrecies = cells.map((cell) =>
          cell.text.length > MAX_HEADING_CHARS ? undefined : secrecyOf(cell.text),
        );
        // By the wrong separator, every line is one cell.
        const isTitle = cells.length * 2 <= (cells.length > 1 ? widest(rows) : widestOfAll);
        return secrecies.some(Boolean) && !isTitle ? { separator, row, secrecies } : [];
      })
      .slice(0, 1),
  );
  return best(found, ({ secrecies }) => secrecies.length)[0];
}

function rowsOf(text: string, separator: string): Cell[][] {
  const cell = new RegExp(`(?:"([^"]*(?:""[^"]*){0,2000})"|([^${separator}\n]*))(${separator}|\n|$)`, "g");
  const rows: Cell[][] = [[]];
  for (const { 1: quoted, 2: plain = "", 3: ending, index } of text.matchAll(cell)) {
    rows.at(-1)?.push(quoted === undefined ? { start: index, text: plain } : { start: index + 1, text: quoted });
    if (ending === "") break;
    if (ending === "\n") rows.push([]);
  }
  return rows;
}
