import { isCjk, partsOf, wordsOf } from "../../base/words.ts";
import { inEnglish } from "../../search/glossary.ts";
import { stemOf, termsOfWord } from "../../search/terms.ts";
import { alternativesOf, STOP_WORDS } from "../../search/vocabulary.ts";
import { type Action, actionOf, relatedTo } from "./thesaurus.ts";
import { WEIGHTS } from "./weights.ts";

const MOST_WORDS = 120;
const MOST_CLAUSES = 5;
const QUESTION = /^(what|which|who|whose|when|where|why|how|is|are|was|were|did|does|has|have|any)$/;
const COURTESY = /^(please|can|could|would|you|i|we|d|want|need|like|to|help|me|let|s|lets|just|and|then|also|now)$/;
const CLAUSE_END = /[,;?!]\s|\.\s|\s(?:and then|and|then|so that|so|but|because)\s/i;
const QUOTED = /(?<![\p{L}\p{N}])(?:"[^"]{1,200}"|'[^']{1,200}'|“[^”]{1,200}”)/gu;
/** A file, a branch, a version or an address. */
const LITERAL = /(?<!\S)[^\s./@]+(?:[./@][^\s./@]+)+/g;
/** A value tells by its form what kind of thing is meant, where the request has no word for that. */
const VALUE_FORMS: readonly [form: RegExp, things: string[]][] = [
  [/\S@\w+\.\w/, ["email", "user"]],
  [/\bhttps?:\/\//, ["url"]],
  [/\b[\w-]{2,80}\.[a-z]{2,4}(?![\w/@.])|\b[A-Z][a-z]{1,20}file\b/, ["file", "path"]],
  [/\bv\d+\.\d/, ["version", "tag", "release"]],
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

export interface Clause {
  concepts: Concept[];
  action: Action | undefined;
  /** The things of which it names one by number, as in "order 17". */
  numbered: Set<string>;
}

export interface Request {
  whole: Clause;
  /** Empty unless it asks for several things. */
  clauses: Clause[];
  /** It mentions something by its proper name, which a tool may need the identifier of. */
  hasName: boolean;
}

export function readRequest(query: string): Request {
  const parts = query.split(CLAUSE_END, MOST_CLAUSES).map(readClause);
  const clauses = parts.filter(({ action, concepts }) => action && concepts.length > 1);
  return {
    whole: readClause(query),
    clauses: clauses.length > 1 ? clauses : [],
    hasName: /\w\s+(?:["'“]|\p{Lu}[\p{L}])/u.test(query),
  };
}

/** "Logged in" says nothing of logs. */
function isIdiom(phrase: string): boolean {
  return relatedTo(phrase).length > 0 && !relatedTo(phrase).includes(phrase);
}

function readClause(text: string): Clause {
  const quoted = new Set(wordsOf((text.match(QUOTED) ?? []).join(" ")));
  const literals = new Set(wordsOf((text.match(LITERAL) ?? []).join(" ")));
  const written = wordsOf(text).slice(0, MOST_WORDS);
  const words = written.flatMap((word) => (isCjk(word) ? [word, ...inEnglish(word)] : word));
  const lower = words.map((word) => word.toLowerCase());
  const stems = words.map((word) =>
    /^[A-Z]{2,}s$/.test(word) ? word.slice(0, -1).toLowerCase() : stemOf(word.toLowerCase()),
  );
  const verbAt = Math.max(
    0,
    lower.findIndex((word) => !COURTESY.test(word)),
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
    const isPartOfMore =
      quoted.has(word) || literals.has(word) || isIdiom(phrase) || isIdiom(`${stems[at - 1]} ${stem}`);
    const weight = isPartOfMore ? WEIGHTS.term.quoted : 1;
    const isStop = STOP_WORDS.has(lower[at] ?? "") && !keepsAll;
    if (isStop) {
      if (relatedTo(stem).length > 0) add(stem, WEIGHTS.term.stopWord, relatedTo(stem));
      return;
    }
    if (/^\d+$/.test(word) || (word.length === 1 && !isCjk(word)) || at < verbAt) return;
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
  // "Unpin" and "stop following" both take something away.
  const undone = /^un(?!der|i)(\w{3,})$/.exec(stems[verbAt] ?? "")?.[1];
  if (undone) add(undone, WEIGHTS.term.part);
  const undoes = undone !== undefined || (lower[verbAt] === "stop" && lower[verbAt + 1]?.endsWith("ing"));
  const meanings = [
    ...(gives ? ["add"] : []),
    ...(undoes ? ["remove"] : []),
    ...relatedTo(verbPhrase),
    ...(written.some(isCjk) ? stems.toReversed() : [stems[verbAt] ?? ""]),
  ];
  const numbered = stems.filter((_, at) => stems.slice(at + 1, at + 3).some((next) => /^\d+$/.test(next)));
  return {
    concepts: [...concepts.values()],
    action: QUESTION.test(lower[verbAt] ?? "")
      ? "read"
      : (meanings.map(actionOf).find(Boolean) ?? (/[?？]\s*$/.test(text) ? "read" : undefined)),
    numbered: new Set(numbered.flatMap((stem) => [stem, ...relatedTo(stem).flatMap((phrase) => phrase.split(" "))])),
  };
}
