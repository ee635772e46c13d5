import type { IndexedFile } from "../graph/model.ts";
import type { Reading, Screen } from "../graph/reading.ts";
import { isRecordVisible } from "./decisions/find.ts";
import { readPageFile } from "./pages/read.ts";

/** Keeps what pages and records say about hidden repositories from a caller who reads them as plain files. */
export function screenFor(reading: Reading): Screen {
  return {
    conceals(file: IndexedFile) {
      if (file.source === "wiki") return readPageFile(reading, file) === undefined;
      return file.source === "decisions" && !isRecordVisible(reading, file.path);
    },
    blanked(file, lines, first) {
      if (file.source !== "wiki") return lines;
      const shown = new Set(readPageFile(reading, file)?.lines.map(({ number }) => number));
      return lines.map((line, index) => (shown.has(first + index) ? line : ""));
    },
  };
}
