import * as z from "zod";
import type { NoteView } from "../../api/notes.ts";
import type { Caller } from "../../base/caller.ts";
import { LoregateError } from "../../base/errors.ts";
import { compareText, isUnder } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { OWN_WIKI } from "../../wiki/locations.ts";
import type { Whereabouts } from "../../wiki/notes/anchors.ts";
import { addNote, cleanNoteText, notesOn, removeNote } from "../../wiki/notes/edit.ts";
import { allNotes, isNoteFile, type Note, standingOf } from "../../wiki/notes/notes.ts";
import { parsed, refusal } from "./access.ts";
import { nameOf } from "./names.ts";

const newNote = z.strictObject({
  text: z.string(),
  about: z.array(z.string().trim().min(1)).min(1),
  shared: z.boolean().optional(),
});

function isShared({ catalog }: Reading, { id }: Note): boolean {
  return catalog.filesWithStem([id]).some(({ path }) => isNoteFile(path) && !isUnder(OWN_WIKI, path));
}

/** Every agent is told what a note says, so it takes a person. Only an admin may write into a repository. */
const mayChange = ({ admin, kind }: Caller, isInRepository: boolean) => admin || (kind === "human" && !isInRepository);

function demand(caller: Caller, isInRepository: boolean): void {
  if (!mayChange(caller, false)) throw refusal(caller, "change notes", "a human, or an admin");
  if (!mayChange(caller, isInRepository)) throw refusal(caller, "change a note that a repository holds", "an admin");
}

/** The lapsed ones first, since they need somebody. */
export function noteViews(reading: Reading, caller: Caller, on?: string): NoteView[] {
  const placeOf = ({ target, path, symbol, lines, isGone }: Whereabouts): NoteView["about"][number] => {
    if (isGone) return { target };
    if (symbol) return { target, to: { kind: "symbol", path, target: nameOf(reading.catalog, symbol) } };
    return {
      target,
      to: { kind: "source", path, ...(target === path ? {} : { first: lines?.first, last: lines?.last }) },
    };
  };
  const views = (on ? notesOn(reading, on) : allNotes(reading)).map((note): NoteView => {
    const { state, doubt } = standingOf(reading, note);
    const shared = isShared(reading, note);
    const about = note.about.map(placeOf);
    return {
      id: note.id,
      text: note.text,
      about,
      state,
      doubt,
      isShared: shared,
      mayChange: mayChange(caller, shared),
    };
  });
  const orderOf = ({ doubt, about }: NoteView) => `${Number(!doubt)}${about[0]?.target}`;
  return views.sort((a, b) => compareText(orderOf(a), orderOf(b)));
}

export function addNoteAs(reading: Reading, caller: Caller, body: unknown): { id: string } {
  const { text, about, shared = false } = parsed(newNote, body);
  // The same text again renews a note where it lies.
  const earlier = allNotes(reading).filter((note) => note.text === cleanNoteText(text));
  demand(caller, shared || earlier.some((note) => isShared(reading, note)));
  return { id: addNote(reading, text, about, { isShared: shared }).id };
}

export function retireNoteAs(reading: Reading, caller: Caller, id: string): { id: string } {
  demand(caller, false);
  const note = allNotes(reading).find((one) => one.id === id);
  if (!note) throw new LoregateError("not_found", "There is no such note.", "Somebody may have retired it already.");
  demand(caller, isShared(reading, note));
  removeNote(reading, id);
  return { id };
}
