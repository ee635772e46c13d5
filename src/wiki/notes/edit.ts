import { rmSync } from "node:fs";
import path from "node:path";
import { LoregateError } from "../../base/errors.ts";
import { writeFileAtomically } from "../../base/files.ts";
import { contentHash } from "../../base/hash.ts";
import { maskProse } from "../../base/masking/file.ts";
import { isUnder, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { diskPath } from "../../graph/source.ts";
import { isChoice, pathOfSubject, resolveTarget, type Subject } from "../../graph/targets/resolve.ts";
import { OWN_WIKI, ownWikiFolder } from "../locations.ts";
import { shelvesOf } from "../shelves/find.ts";
import { frontMatter } from "../shelves/front-matter.ts";
import { anchorOf } from "./anchors.ts";
import { allNotes, isNoteFile, NOTES_FOLDER, type Note, notesUnder, targetsOf } from "./notes.ts";

/** Every pack that touches its target pays for a note. */
const MAX_NOTE_CHARS = 2000;
const MAX_TARGETS = 10;
const ID_CHARS = 8;

export interface SavedNote {
  id: string;
  file: string;
  /** The wiki or repository that the file is in, for the index to look at. */
  root: string;
}

export function cleanNoteText(written: string): string {
  return maskProse(written.replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\n\t]/gu, "")).trim();
}

/** Saying the same of the same code again makes no second note: it ties the first to the lines as they are now. */
export function addNote(
  reading: Reading,
  written: string,
  targets: readonly string[],
  { isShared = false } = {},
): SavedNote {
  const { catalog, home, settings } = reading;
  const text = cleanNoteText(written);
  if (text === "") throw invalid("The note has no text.", "Give what you learnt as the first argument, in quotes.");
  if (text.length > MAX_NOTE_CHARS)
    throw invalid(
      `A note holds at most ${MAX_NOTE_CHARS} characters.`,
      "Shorten it, or write a page or a decision record.",
    );
  if (targets.length > MAX_TARGETS)
    throw invalid(`A note has at most ${MAX_TARGETS} targets.`, "Name the file or the folder that holds them.");

  const found = targets.map((target) => anchorOf(reading, subjectNamed(reading, target)));
  const anchors = [...new Map(found.map((anchor) => [anchor.about, anchor])).values()];
  const places = anchors.map(({ about }) => about);
  const isSame = (note: Note) => note.text === text && targetsOf(note).toSorted().join() === places.toSorted().join();
  const earlier = allNotes(reading).find(isSame);
  const id = earlier?.id ?? contentHash(JSON.stringify([text, places])).slice(0, ID_CHARS);
  const repo = catalog.repoOf(places[0] ?? "");
  if (!repo) throw invalid("A note needs a target.", "Name a symbol, file or folder with --about.");

  const isInRepo = isShared || (earlier !== undefined && repoNameOf(earlier.file.path) === repo.name);
  const wiki = isInRepo ? path.join(repo.root, OWN_WIKI) : ownWikiFolder(home, settings);
  const file =
    isInRepo && earlier && isUnder(repo.name, earlier.file.path)
      ? diskPath(repo, earlier.file.path)
      : path.join(wiki, "private", repo.name, NOTES_FOLDER, `${id}.md`);
  const fields = {
    about: places,
    seen: anchors.map(({ seen = "" }) => seen),
    date: new Date().toISOString().slice(0, 10),
  };
  writeFileAtomically(file, `${frontMatter(fields)}\n${text}\n`);
  // Two copies would drift apart.
  if (isInRepo)
    rmSync(path.join(ownWikiFolder(home, settings), "private", repo.name, NOTES_FOLDER, `${id}.md`), { force: true });
  return { id, file, root: isInRepo ? repo.name : OWN_WIKI };
}

/** Deletes a note's file, in every wiki that has it but those that are only included. Gives those wikis. */
export function removeNote(reading: Reading, id: string): string[] {
  const { catalog } = reading;
  // A worktree reads a copy of the home's wiki.
  const ownFolder = path.join(ownWikiFolder(reading.home, reading.settings), "private");
  const copies = shelvesOf(reading).flatMap((shelf) =>
    catalog
      .pathsStarting(shelf.prefix)
      .filter((file) => isNoteFile(file) && path.posix.parse(file).name === id && catalog.isVisible(file))
      .map((file) => ({
        shelf,
        file,
        onDisk: path.join(shelf.isOwn ? ownFolder : shelf.folder, file.slice(shelf.prefix.length)),
      })),
  );
  if (copies.length === 0)
    throw new LoregateError(
      "not_found",
      `There is no note "${id.slice(0, 80)}".`,
      "`loregate note list` shows the ids.",
    );
  const included = copies.find(({ shelf }) => !shelf.isOwn && !shelf.repo);
  if (included)
    throw invalid(`The note ${id} is in an included wiki, which is only read.`, `Delete ${included.onDisk} yourself.`);
  for (const { onDisk } of copies) rmSync(onDisk, { force: true });
  return copies.map(({ file }) => repoNameOf(file));
}

/** The notes on a target or on something inside it. One whose target is gone is still found by that name. */
export function notesOn(reading: Reading, target: string): Note[] {
  const isNamed = (written: string) => ["#", "/", "."].some((mark) => `/${written}`.endsWith(mark + target));
  const orphans = allNotes(reading).filter(({ about }) => about.some((place) => place.isGone && isNamed(place.target)));
  if (orphans.length > 0 && isChoice(resolveTarget(reading, target))) return orphans;
  const subject = subjectNamed(reading, target);
  const lines = subject.kind === "symbol" ? { first: subject.node.firstLine, last: subject.node.lastLine } : undefined;
  const path = pathOfSubject(subject);
  const isOnCopy = ({ about }: Note) =>
    subject.kind === "symbol" && about.some(({ copies }) => copies?.some(({ id }) => id === subject.node.id));
  const overlaps = ({ about }: Note) =>
    about.some(
      (place) =>
        place.path === path &&
        lines &&
        place.lines &&
        place.lines.first <= lines.last &&
        lines.first <= place.lines.last,
    );
  return [
    ...new Set([
      ...notesUnder(reading, path).filter((note) => !lines || overlaps(note)),
      ...allNotes(reading).filter(isOnCopy),
      ...orphans,
    ]),
  ];
}

/** Among namesakes, the one in the repository that the user works in, if that has just one. */
function subjectNamed(reading: Reading, target: string): Subject {
  const anywhere = resolveTarget(reading, target);
  const isTied = anywhere.kind === "candidates" && reading.project !== undefined;
  const near = isTied ? anywhere.targets.filter((other) => repoNameOf(other) === reading.project) : [];
  const subject = near.length === 1 ? resolveTarget(reading, near[0] ?? target) : anywhere;
  const shown = `"${target.slice(0, 80)}"`;
  if (!isChoice(subject)) {
    if (reading.catalog.repoOf(pathOfSubject(subject))?.kind === "repository") return subject;
    throw invalid(`${shown} is in a wiki, and a note is about code.`, "Name a symbol, file or folder of a repository.");
  }
  const offers = subject.targets.slice(0, 5).join(" or ");
  if (subject.kind === "candidates") throw invalid(`${shown} has several meanings.`, `Name one: ${offers}.`);
  const hint = offers ? `Did you mean ${offers}?` : "Name a symbol, file or folder of an indexed repository.";
  throw new LoregateError("not_found", `There is no such symbol, file or folder: ${shown}.`, hint);
}

function invalid(problem: string, hint: string): LoregateError {
  return new LoregateError("invalid_arguments", problem, hint);
}
