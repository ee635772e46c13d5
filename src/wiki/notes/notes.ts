import { posix } from "node:path";
import { Caveats } from "../../graph/caveats.ts";
import { compareText, type IndexedFile, isUnder, repoNameOf } from "../../graph/model.ts";
import type { Tier } from "../../graph/provenance.ts";
import type { Reading } from "../../graph/reading.ts";
import { sourceLines } from "../../graph/source.ts";
import { isChoice, resolveTarget } from "../../graph/targets/resolve.ts";
import { type Exhibit, exhibitAt } from "../claims/exhibit.ts";
import { Ledger, subjectOf } from "../claims/ledger.ts";
import { decidingVerdict } from "../claims/standing.ts";
import { namesHidden } from "../hidden-names.ts";
import { type Shelf, shelvesOf } from "../shelves/find.ts";
import { type Document, parseDocument } from "../shelves/front-matter.ts";
import { anchorOf, gone, type NoteAnchor, type Whereabouts, whereabouts } from "./anchors.ts";

// A note is one Markdown file, `private/<repository>/_notes/<id>.md`, in any wiki. So it is indexed, searched, hidden
// and set aside with the pages of its repository. Reading one never changes it: its targets are found anew each time.

export const NOTES_FOLDER = "_notes";
const NOTE_FILE = /(?:^|\/)private\/[^/]+\/_notes\/(?!index\.md$|readme\.md$)[^/]+\.md$/i;
const MAX_JUDGED_LINES = 200;
const MAX_REMEMBERED = 5000;

export interface Note {
  id: string;
  text: string;
  file: IndexedFile;
  about: Whereabouts[];
}

export interface Standing {
  state: "current" | "lapsed";
  tier: Tier;
  /** Why a reader should not take it as it stands. */
  doubt?: string;
}

const documents = new Map<string, Document>();
const notesByCatalog = new WeakMap<object, Note[]>();

export function isNoteFile(path: string): boolean {
  return NOTE_FILE.test(path);
}

/** Every note that the caller may see, by id. */
export function allNotes(reading: Reading): Note[] {
  const { catalog } = reading;
  const known = notesByCatalog.get(catalog);
  if (known) return known;
  // The files that a note is about are not quoted, so the answer need not say that the index is behind on them.
  const quiet = { ...reading, screen: undefined, caveats: new Caveats() };
  const found = shelvesOf(reading).flatMap((shelf) =>
    catalog
      .filesAt(catalog.pathsStarting(shelf.prefix).filter(isNoteFile))
      .flatMap((file) => readNote(quiet, shelf, file) ?? []),
  );
  // A note that was shared is in the home's wiki and in the repository's.
  const notes = [...new Map(found.toReversed().map((note) => [note.id, note])).values()].sort((a, b) =>
    compareText(a.id, b.id),
  );
  notesByCatalog.set(catalog, notes);
  return notes;
}

/** The notes on a file or folder, or on something in it. */
export function notesUnder(reading: Reading, place: string): Note[] {
  return allNotes(reading).filter(({ about }) => about.some(({ path }) => isUnder(place, path)));
}

/** A repository's notes whose code is as it was, those on the whole and its folders first. */
export function currentNotes(reading: Reading, repo: string): { id: string; text: string; about: string[] }[] {
  const narrowness = ({ about }: Note) => Math.min(...about.map(({ target }) => target.split(/[/#]/).length));
  return notesUnder(reading, repo)
    .filter((note) => standingOf(reading, note).doubt === undefined)
    .sort((a, b) => narrowness(a) - narrowness(b))
    .map((note) => ({ id: note.id, text: note.text, about: targetsOf(note) }));
}

export function targetsOf({ about }: Note): string[] {
  return about.map(({ target }) => target);
}

/** A verdict is kept under the note's text and its lines as they are, so one that supports it mends a lapse. */
export function standingOf(reading: Reading, note: Note): Standing {
  const ledger = Ledger.ifPresent(reading.home);
  const verdict = ledger && decidingVerdict(ledger.verdicts(subjectOfNote(note, exhibitsOf(reading, note))));
  const lost = note.about.find(({ isGone }) => isGone);
  if (lost) return { state: "lapsed", tier: "none", doubt: `Lapsed: ${lost.target} is gone.` };
  if (verdict?.finding === "supported") return { state: "current", tier: verdict.tier };
  const isLapsed = !note.about.every((place) => place.isUnchanged());
  const doubts = [
    isLapsed ? "Lapsed: its lines have changed since it was written." : [],
    verdict?.finding === "contradicted" ? `A verifier found it contradicted: ${verdict.reason}` : [],
  ].flat();
  return { state: isLapsed ? "lapsed" : "current", tier: "none", doubt: doubts.join(" ") || undefined };
}

/** The lines that a verifier judges a note by. */
export function exhibitsOf(reading: Reading, { about }: Note): Exhibit[] {
  const quiet = { ...reading, caveats: new Caveats() };
  return about.flatMap(({ path, lines }) => {
    const last = lines ? Math.min(lines.last, lines.first + MAX_JUDGED_LINES) : 0;
    return (lines && exhibitAt(quiet, { path, first: lines.first, last })) ?? [];
  });
}

export function subjectOfNote({ text }: Note, exhibits: readonly Exhibit[]): string {
  return subjectOf(
    text,
    exhibits.map(({ span }) => span),
  );
}

function readNote(reading: Reading, shelf: Shelf, file: IndexedFile): Note | undefined {
  const { catalog } = reading;
  const { fields, body } = documentOf(reading, file);
  const keptUnder = repoNameOf(file.path.slice(shelf.prefix.length));
  // A colleague's clone may go by another name.
  const repo = shelf.repo ?? keptUnder;
  const renamed = (about: string) => (repoNameOf(about) === keptUnder ? repo + about.slice(keptUnder.length) : about);
  const anchors = (fields.about ?? [repo]).map((about, index) => ({
    about: renamed(about),
    seen: fields.seen?.[index],
  }));
  const text = body.trim();
  const isHidden = anchors.some(({ about }) => !catalog.isVisible(about)) || namesHidden(text, catalog.hidden);
  if (text === "" || isHidden || catalog.repoOf(repo)?.kind !== "repository") return undefined;
  const about = anchors.map((anchor) => whereabouts(reading, anchor) ?? byName(reading, repo, anchor));
  return { id: posix.parse(file.path).name, text, file, about };
}

/** A note that was typed by hand names its target as a caller would. It has no lines to lapse by. */
function byName(reading: Reading, repo: string, { about }: NoteAnchor): Whereabouts {
  const subject = [`${repo}/${about}`, `${repo}#${about}`, about]
    .map((target) => resolveTarget(reading, target))
    .find((found) => !isChoice(found));
  const found = subject && !isChoice(subject) ? whereabouts(reading, anchorOf(reading, subject)) : undefined;
  return found ?? gone(about, repo);
}

function documentOf(reading: Reading, file: IndexedFile): Document {
  if (documents.size > MAX_REMEMBERED) documents.clear();
  const document = documents.get(file.hash) ?? parseDocument(`${sourceLines(reading, file).join("\n")}\n`);
  if (!reading.caveats.changedFiles.has(file.path) && document.body.trim() !== "") documents.set(file.hash, document);
  return document;
}
