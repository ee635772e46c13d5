// A Jupyter notebook as it is searched, quoted and read: its cells' text at its lines in the file, and nothing else.
// Outputs are large, change with every run, and may hold whatever data the code has seen.
import { visit } from "jsonc-parser";

/** Stands between two lines of a cell that lie on one line of the file. */
export const SAME_LINE = " ⏎ ";
/** Starts each cell. One that holds no Python says in brackets what it holds. */
export const CELL_MARK = "# %%";
export const DAMAGE_MARK = `${CELL_MARK} [not valid JSON]`;

export const isNotebook = (path: string): boolean => path.endsWith(".ipynb");

/** Text that is no notebook, such as what this gives, stays as it is. */
export function cellsOf(json: string): string {
  if (!/^\s*\{/.test(json)) return json;
  const lines: string[][] = json.split("\n").map(() => []);
  const cells: { line: number; type: string; parts: [line: number, text: string][] }[] = [];
  let language = "python";
  let damagedLine: number | undefined;
  visit(json, {
    onObjectBegin(_offset, _length, line, _character, pathOf) {
      const path = pathOf();
      if (path.indexOf("cells") === path.length - 2 && /^(cells|worksheets)$/.test(String(path[0])))
        cells.push({ line, type: "", parts: [] });
    },
    onLiteralValue(value: unknown, _offset, _length, line, _character, pathOf) {
      const path = pathOf();
      const key = path.includes("cells") ? path[path.indexOf("cells") + 2] : undefined;
      const cell = cells.at(-1);
      if (typeof value !== "string") return;
      if (/^metadata,(kernelspec,language|language_info,name)$/.test(path.join())) language = value.toLowerCase();
      else if (cell && key === "cell_type") cell.type = value;
      else if (cell && (key === "source" || key === "input")) cell.parts.push([line, value]);
    },
    onError(_error, _offset, _length, line) {
      damagedLine ??= line;
    },
  });
  for (const { line, type, parts } of cells) {
    const holds = type === "code" ? language : type;
    lines[line]?.push(holds.startsWith("python") ? CELL_MARK : `${CELL_MARK} [${holds}]`);
    for (const [at, text] of parts) lines[at]?.push(text.replace(/\r?\n$/, "").replace(/\r?\n/g, SAME_LINE));
  }
  if (damagedLine !== undefined) (lines[damagedLine] ?? lines.at(-1))?.push(DAMAGE_MARK);
  return lines.map((parts) => parts.join(SAME_LINE)).join("\n");
}
