// Which files of the workspace the text of a diff is about. It may be applied or not, so they need not be in the index.
import { posix } from "node:path";
import { LoregateError, messageOf } from "../../base/errors.ts";
import type { IndexedFile } from "../model.ts";
import type { Reading } from "../reading.ts";
import { sourceLines } from "../source.ts";
import { matchPaths } from "../targets/resolve.ts";
import { maskedHunks } from "./masked-hunks.ts";
import { bothEndsOf } from "./moves.ts";
import { FORMS, type Patch, parse, type Written } from "./patch.ts";

export function fromText(reading: Reading, text: string): Patch[] {
  let parsed: Written[];
  try {
    parsed = withMoves(reading, text, parse(text));
  } catch (cause) {
    throw new LoregateError("invalid_diff", `The diff cannot be read: ${messageOf(cause)}`, FORMS, { cause });
  }
  if (parsed.length === 0) throw new LoregateError("invalid_diff", "The text holds no hunk of a unified diff.", FORMS);

  const meanings = parsed.map(({ file }) =>
    matchPaths(reading, file).flatMap((match) => (typeof match === "string" ? [] : match)),
  );
  // A diff is of one repository: the one that has the most of its files.
  const votes = (repoId: number) => meanings.filter((files) => files.some((file) => file.repoId === repoId)).length;
  const counted = new Map(reading.catalog.roots.map(({ id }) => [id, votes(id)]));
  return parsed.flatMap(({ file, hunks, whole, move }, index): Patch | Patch[] => {
    const fit = (candidate: IndexedFile) => linesInCommon(reading, candidate, hunks);
    const [best] = (meanings[index] ?? []).toSorted(
      (a, b) => (counted.get(b.repoId) ?? 0) - (counted.get(a.repoId) ?? 0) || fit(b) - fit(a),
    );
    if (move && best?.source === "code" && best.path.endsWith(file)) {
      const top = best.path.slice(0, -file.length);
      const placed = { from: top + move.from, to: top + move.to, hunks: maskedHunks(best.path, hunks) };
      const ends = bothEndsOf(reading, placed, best);
      if (ends) return ends;
    }
    const path = whole && !(best && fit(best) > 0) ? pathFor(reading, file, counted) : undefined;
    if (path && !reading.catalog.file(path))
      return { path, hunks: maskedHunks(path, hunks), isPending: whole === "made" };
    if (!best) reading.caveats.note(`${file.slice(0, 200)} is in the diff, but not in the index.`);
    return best ? { path: best.path, hunks: maskedHunks(best.path, hunks) } : [];
  });
}

/** Of a file that the index lacks: in the repository of the diff's other files, or else in the one that has its folder. */
function pathFor({ catalog, project }: Reading, file: string, votes: ReadonlyMap<number, number>): string | undefined {
  const knownFolders = (path: string) =>
    [...path.matchAll(/\//g)].filter(({ index }) => catalog.hasFolder(path.slice(0, index))).length;
  const places = catalog.repos.flatMap(({ id, name }) =>
    [posix.join(name, file), posix.normalize(file)]
      .filter((path) => path.startsWith(`${name}/`))
      .map((path) => ({ path, votes: votes.get(id) ?? 0, folders: knownFolders(path), isHere: name === project })),
  );
  type Place = (typeof places)[number];
  const byFit = (a: Place, b: Place) =>
    b.votes - a.votes || b.folders - a.folders || Number(b.isHere) - Number(a.isHere);
  const [first, second] = places.sort(byFit);
  return first && (!second || byFit(first, second) < 0) ? first.path : undefined;
}

function linesInCommon(reading: Reading, file: IndexedFile, hunks: Patch["hunks"]): number {
  const lines = new Set(sourceLines(reading, file));
  return hunks.flatMap((hunk) => hunk.lines).filter((line) => lines.has(line.slice(1))).length;
}

/** A moved file goes by the one of its names that the index has. */
function withMoves(reading: Reading, text: string, edits: readonly Written[]): Written[] {
  const moves = [...text.matchAll(/^rename from (.+)\nrename to (.+)$/gm)].map(([, from = "", to = ""]) => ({
    from,
    to,
  }));
  const hunksOf = new Map(edits.map(({ file, hunks }) => [file, hunks]));
  const arrivals = new Set(moves.map(({ to }) => to));
  const isAtTop = (file: string) => reading.catalog.repos.some(({ name }) => reading.catalog.file(`${name}/${file}`));
  const isIndexed = (file: string) => matchPaths(reading, file).length > 0;
  return [
    ...edits.filter(({ file }) => !arrivals.has(file)),
    ...moves.map((move) => {
      const names = [move.to, move.from];
      return {
        file: names.find(isAtTop) ?? names.find(isIndexed) ?? move.from,
        hunks: hunksOf.get(move.to) ?? [],
        move,
      };
    }),
  ];
}
