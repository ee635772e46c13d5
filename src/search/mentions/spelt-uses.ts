// Uses that no type leads to, but that their line makes plain: `invoice.due_date` on an untyped row, a variable's name as
// a whole string, `include: { members }`. They are found when a thing is asked about, so the index pays nothing for them.
import { breathe } from "../../base/breathe.ts";
import { fileNode } from "../../graph/catalog.ts";
import { type Edge, type GraphNode, type IndexedFile, placeOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { settledUses } from "../../graph/settled.ts";
import { copiesOfThing } from "../../graph/thing-copies.ts";
import { shortNameOf } from "../../wiring/thing-names.ts";
import type { Clue, Verdict } from "./clue.ts";
import { columnClues } from "./column-clues.ts";
import { candidatesFor, grep } from "./grep.ts";
import { settingClues } from "./setting-clues.ts";
import { shapesOf } from "./shapes.ts";
import { tableClues } from "./table-clues.ts";

async function cluesOf(reading: Reading, thing: GraphNode): Promise<Clue[]> {
  const { kind, qualifiedName } = thing;
  if (kind === "env" || kind === "config") return settingClues(kind, shortNameOf(kind, qualifiedName));
  if (kind === "table") return tableClues(reading, thing);
  return kind === "column" ? columnClues(reading, thing) : [];
}

export type SpeltUse = Edge & Pick<Verdict, "needsIt">;

/** `choose` picks the files to read among those that may spell it. */
export async function speltUses(
  reading: Reading,
  thing: GraphNode,
  known: ReadonlySet<string>,
  choose = (files: IndexedFile[]) => files,
): Promise<SpeltUse[]> {
  const { catalog } = reading;
  const repos = new Set(copiesOfThing(catalog, thing).map(({ file }) => file.repoId));
  const taken = new Set(known);
  const isRead = ({ source, role, repoId }: IndexedFile) =>
    source === "code" && role !== "vendored" && role !== "generated" && repos.has(repoId);
  const uses = new Map<string, SpeltUse>();
  for (const { spellings, judge } of await cluesOf(reading, thing)) {
    const candidates = candidatesFor(catalog, spellings).filter(({ path }) => catalog.isVisible(path));
    const files = choose(catalog.filesById(candidates.map(({ id }) => id)).filter(isRead));
    const settled = new Map<string, ReturnType<typeof settledUses>>();
    for (const spelt of grep(reading, spellings, files)) {
      await breathe();
      const { file, isCurrent } = spelt;
      for (const one of isCurrent ? shapesOf(spelt) : []) {
        await breathe();
        const { spelling, line } = one;
        const place = placeOf(file.path, line);
        if (taken.has(place)) continue;
        // PHP's properties are kept with their dollar.
        const words = file.language === "php" ? [spelling, `$${spelling}`] : [spelling];
        const meanings = words.flatMap((word) => {
          if (!settled.has(word)) settled.set(word, settledUses(catalog, word, files));
          return settled.get(word)?.get(file.id)?.tags.get(line) ?? [];
        });
        const around = () => catalog.symbolAt(file, line) ?? fileNode(file);
        const verdict = judge({ ...one, meanings, around }, spelt);
        if (!verdict) continue;
        const { kind, possible = false, needsIt } = verdict;
        // In `"due_date": invoice.due_date`, the doubtful key must not hide the member.
        if (!possible) taken.add(place);
        else if (uses.has(place)) continue;
        uses.set(place, { kind, source: around().id, target: thing.id, line, possible, needsIt });
      }
    }
  }
  return [...uses.values()];
}
