import { isCjk, partsOf, wordsOf } from "../../base/words.ts";
import { inEnglish } from "../../search/glossary.ts";
import { stemOf, termsOfWord } from "../../search/terms.ts";
import { alternativesOf, STOP_WORDS } from "../../search/vocabulary.ts";
import { contentStems } from "./card.ts";
import { type Action, actionOf, relatedTo } from "./thesaurus.ts";
import { WEIGHTS } from "./weights.ts";

const MOST_WORDS = 120;
/** A value tells by its form what kind of thing is meant, where the request has no word for that. */
const VALUE_FORMS: readonly [form: RegExp, things: string[]][] = [
  [/\b[\w-]{2,80}\.[a-z]{2,4}(?![\w/@.])|\b[A-Z][a-z]{1,20}file\b/, ["file", "path"]],
  // A single capitalised word as the object of the verb is most often a person.
  [/^\s*[A-Za-z]+ \p{Lu}\p{Ll}+(?: \p{Ll}|$)|(?<!\S)@\w/u, ["user", "username", "member"]],
];
/** Words of a verb that may stand apart from it, as in "take the label off". */
const PARTICLES = new Set(["off", "out", "on", "away", "back", "over"]);

/** One thing that a request speaks of, with the terms that may say it and how much each counts. */
export interface Concept {
  said: string;
  weight: number;
  terms: Map<string, number>;
}

export interface Request {
  concepts: Concept[];
  action: Action | undefined;
  /** The things of which it names one by number, as in "order 17". */
  numbered: Set<string>;
  /** It mentions something by its proper name, which a tool may need the identifier of. */
  hasName: boolean;
}

/** The caller's guesses at the API's own words count beside what the request says, and on top where both have one. */
export function withGuesses(request: Request, terms: readonly string[]): Request {
  const stems = terms.flatMap(contentStems);
  const concepts = new Map(request.concepts.map((concept) => [concept.said, concept]));
  const add = (said: string, weight: number) => {
    const own = concepts.get(said) ?? { said, weight: 0, terms: new Map([[said, 1]]) };
    concepts.set(said, { ...own, weight: own.weight + weight });
  };
  for (const stem of new Set(stems)) add(stem, WEIGHTS.term.guess);
  for (const pair of new Set(stems.slice(1).map((stem, at) => `${stems[at]} ${stem}`)))
    add(pair, WEIGHTS.term.guess * WEIGHTS.term.pair);
  return { ...request, concepts: [...concepts.values()], action: request.action ?? stems.map(actionOf).find(Boolean) };
}

/** "Logged in" says nothing of logs. */
function isIdiom(phrase: string): boolean {
  return relatedTo(phrase).length > 0 && !relatedTo(phrase).includes(phrase);
}

export function readRequest(text: string): Request {
  const words = wordsOf(text)
    .slice(0, MOST_WORDS)
    .flatMap((word) => (isCjk(word) ? [word, ...inEnglish(word)] : word));
  const lower = words.map((word) => word.toLowerCase());
  const stems = words.map((word) =>
    /^[A-Z]{2,}s$/.test(word) ? word.slice(0, -1).toLowerCase() : stemOf(word.toLowerCase()),
  );
  // Past "please can you" and "I want to".
  const verbAt = Math.max(
    0,
    stems.findIndex((stem, at) => actionOf(stem) || (lower[at + 1] !== "to" && !STOP_WORDS.has(lower[at] ?? ""))),
  );
  const keepsAll = lower.every((word) => STOP_WORDS.has(word));
  const concepts = new Map<string, Concept>();
  const add = (term: string, weight: number, related: readonly string[] = [], short: readonly string[] = []) => {
    if (weight <= (concepts.get(term)?.weight ?? 0)) return;
    const shares = (terms: readonly string[], share: number) => terms.map((other) => [other, share] as const);
    concepts.set(term, {
      said: term,
      weight,
      terms: new Map([
        ...shares(related, WEIGHTS.term.related),
        ...shares(short, WEIGHTS.term.abbreviation),
        [term, 1],
      ]),
    });
  };

  let before: string | undefined;
  words.forEach((word, at) => {
    const stem = stems[at] ?? "";
    const phrase = `${stem} ${stems[at + 1]}`;
    if (relatedTo(phrase).length > 0) add(phrase, 1, relatedTo(phrase));
    const weight = isIdiom(phrase) || isIdiom(`${stems[at - 1]} ${stem}`) ? WEIGHTS.term.inIdiom : 1;
    const isStop = STOP_WORDS.has(lower[at] ?? "") && !keepsAll;
    if (isStop) {
      if (relatedTo(stem).length > 0) add(stem, WEIGHTS.term.stopWord, relatedTo(stem));
      return;
    }
    if (/^\d+$/.test(word) || (word.length === 1 && !isCjk(word))) return;
    const [whole = stem, ...parts] = partsOf(word).length === 1 && !isCjk(word) ? [stem] : termsOfWord(word);
    const isPlainVerb = at === verbAt && actionOf(stem) !== undefined;
    add(whole, weight * (isPlainVerb ? WEIGHTS.term.verb : 1), relatedTo(whole), alternativesOf(whole));
    for (const part of parts) add(part, weight * WEIGHTS.term.part);
    if (before) add(`${before} ${whole}`, weight * WEIGHTS.term.pair);
    before = whole;
  });

  for (const [form, things] of VALUE_FORMS) {
    const [thing = "", ...others] = things.map(stemOf);
    if (form.test(text)) add(thing, WEIGHTS.term.hint, [], others);
  }
  const particle = lower.find(
    (word, at) => at > verbAt && PARTICLES.has(word) && relatedTo(`${stems[verbAt]} ${word}`).length > 0,
  );
  const verbPhrase = `${stems[verbAt]} ${particle ?? stems[verbAt + 1]}`;
  if (particle) add(verbPhrase, 1, relatedTo(verbPhrase));
  // "Give me" asks to read. To give to another is to add something.
  const gives = stems[verbAt] === "give" && !/^(me|us)$/.test(lower[verbAt + 1] ?? "");
  const meanings = [...(gives ? ["add"] : []), ...relatedTo(verbPhrase), stems[verbAt] ?? ""];
  const numbered = stems.filter((_, at) => stems.slice(at + 1, at + 3).some((next) => /^\d+$/.test(next)));
  return {
    concepts: [...concepts.values()],
    action: meanings.map(actionOf).find(Boolean) ?? (/[?？]\s*$/.test(text) ? "read" : undefined),
    hasName: /\w\s+(?:["'“]|\p{Lu}[\p{L}])/u.test(text),
    numbered: new Set(numbered.flatMap((stem) => [stem, ...relatedTo(stem).flatMap((phrase) => phrase.split(" "))])),
  };
}
