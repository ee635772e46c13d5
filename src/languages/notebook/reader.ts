// Reads a notebook's cells of Python as one module.
import { CELL_MARK, cellsOf, DAMAGE_MARK, SAME_LINE } from "../../base/notebook.ts";
import { readPython } from "../python/reader.ts";
import type { Reader } from "../reading/builder.ts";
import { Regions } from "../reading/regions.ts";

/** Magics that run the Python after them. */
const TIMING = /^(\s*)%%?(?:time|timeit|capture|prun)\b(?: -\w+ ?\d*)* ?/;
/** `%cd x`, `files = !ls`, `print?` */
const NOT_PYTHON = /^(\s*)(?:(?:\w+\s*=\s*)?(?:!(?!=)|%(?=[a-z]))|\?|[\w.]+\?+\s*$).*/;

export const readNotebook: Reader = (builder, file) => {
  const text = cellsOf(file);
  const regions = new Regions(text);
  let offset = 0;
  let isPython = false;
  let isContinued = false;
  for (const line of text.split("\n")) {
    for (const part of line.split(SAME_LINE)) {
      if (part === DAMAGE_MARK) builder.problem = `Invalid JSON on line ${regions.lineAt(offset)}; the rest was read`;
      const code = part.replace(TIMING, "$1");
      if (part.startsWith(CELL_MARK)) isPython = part === CELL_MARK;
      else if (code.startsWith("%%")) isPython = false;
      const isMagic: boolean = isContinued || NOT_PYTHON.test(code);
      if (isPython && !isContinued && code.trim()) regions.add(code.replace(NOT_PYTHON, "$1pass"), offset);
      isContinued = isMagic && code.endsWith("\\");
    }
    offset += line.length + 1;
  }
  return regions.read(builder, readPython, "notebook.py");
};
