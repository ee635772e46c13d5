import type { Mentions, Use } from "../../api/knowledge.ts";
import { Caveats } from "../../graph/caveats.ts";
import type { IndexedFile } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { type Relation, siteOf } from "../../graph/relations.ts";
import { quote } from "../../pack/quote.ts";
import { mentionsOfAll, type Sought } from "../../search/mentions/mentions.ts";

const MAX_MENTIONS = 300;
const LINE_CHARS = 200;

/** A line that is no edge, as a use is shown. */
export function lineAsUse(reading: Reading, file: IndexedFile, line: number, kind: string): Use {
  const text = quote(reading, file, line, line)?.lines[0]?.trim().slice(0, LINE_CHARS);
  const symbol = file.path.slice(file.path.lastIndexOf("/") + 1);
  return { kind, symbol, path: file.path, line, possible: false, text };
}

/** The lines that spell a name and that none of these edges accounts for, as the tools list them. */
export async function mentionsBeside(
  reading: Reading,
  sought: readonly Sought[],
  edges: readonly Relation[],
): Promise<Mentions> {
  const caveats = Object.assign(new Caveats(), { changedFiles: reading.caveats.changedFiles });
  const found = await mentionsOfAll({ ...reading, caveats }, sought, { shown: new Set(edges.map(siteOf)) });
  const places = found.flatMap(({ file, lines }) => lines.map((line) => ({ file, line })));
  return {
    uses: places.slice(0, MAX_MENTIONS).map(({ file, line }) => lineAsUse(reading, file, line, "")),
    total: places.length,
    notes: [...caveats.notes],
  };
}
