import type { Reading } from "../../graph/reading.ts";
import { mentionsOf } from "./mentions.ts";
import { missingName } from "./names.ts";
import { falseRelation } from "./relations.ts";
import { relationsIn } from "./stated.ts";
import type { Subject } from "./subject.ts";
import { wrongValue } from "./values.ts";

/** Longer text is checked only this far, so that the patterns stay quick. */
const MAX_CHARS = 1500;

/** The check that needs no model: what is wrong with a claim's names, relations or default values, if anything. */
export function checkClaim(reading: Reading, subject: Subject): string | undefined {
  const claim = mentionsOf(subject.text.slice(0, MAX_CHARS), subject.isStrict);
  return (
    missingName(reading, subject, claim.mentions) ??
    falseRelation(reading, subject, relationsIn(claim)) ??
    wrongValue(reading, subject, claim)
  );
}
