import { isUnder, repoNameOf } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { checkClaim } from "../check/check.ts";
import { Ledger } from "../claims/ledger.ts";
import { decidingVerdict } from "../claims/standing.ts";
import { allNotes, exhibitsOf, type Note, standingOf, subjectOfNote, targetsOf } from "../notes/notes.ts";
import type { Case } from "./cases.ts";
import type { Problem } from "./report.ts";

/** The notes on the code of these modules. */
export function notesIn(reading: Reading, modules: readonly string[]): Note[] {
  return allNotes(reading).filter(({ about }) => about.some(({ path }) => modules.some((id) => isUnder(id, path))));
}

/** A note is one claim by a person, which cites its targets. */
export function caseOfNote(reading: Reading, note: Note): Case {
  const { id: key, text, about } = note;
  const exhibits = exhibitsOf(reading, note);
  const problem = checkClaim(reading, { text, scope: about.map(({ path }) => path), cited: exhibits, isStrict: false });
  const anchor = { key, subject: subjectOfNote(note, exhibits), spans: exhibits.map(({ span }) => span), problem };
  return { text, section: "notes", exhibits, anchor };
}

export function problemsOfNote(reading: Reading, note: Note): Problem[] {
  const { problem, subject } = caseOfNote(reading, note).anchor;
  const { state, doubt } = standingOf(reading, note);
  const verdict = decidingVerdict(Ledger.ifPresent(reading.home)?.verdicts(subject) ?? []);
  const where = {
    module: repoNameOf(note.about[0]?.path ?? ""),
    at: note.file.path,
    text: note.text,
    lines: targetsOf(note),
  };
  if (verdict?.finding === "contradicted") return [{ ...where, state: "contradicted", reason: verdict.reason }];
  if (state === "lapsed") return [{ ...where, state, reason: `${doubt} If it still holds, add it again.` }];
  return problem ? [{ ...where, state: "failed", reason: problem }] : [];
}
