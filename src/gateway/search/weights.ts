/** Every number that ranking depends on. */
export const WEIGHTS = {
  /** What a word counts for, by the part of the tool that holds it. */
  field: { title: 3, name: 1.5, path: 1.5, body: 1, arguments: 1, argumentText: 0.5, server: 0.3 },
  /** What a term counts for, beside a word that the request says outright. */
  term: { related: 0.7, abbreviation: 0.9, part: 0.7, pair: 0.5, verb: 0.6, quoted: 0.3, stopWord: 0.3 },
  /** BM25's k1. */
  saturation: 2,
  /** Each signal's measure lies in [0, 1], so these compare by eye. */
  signal: {
    words: 1,
    meaning: 0.3,
    titleCovered: 0.3,
    sameAction: 0.1,
    readsOrWritesAsAsked: 0.15,
    takesTheNumberedThing: 0.15,
    general: 0.1,
    actsOnWhatIsNamed: 0.15,
    onMainResource: 0.1,
    deprecated: -0.2,
  },
  /** The best tool for one clause of a request, beside the best for all of it. */
  clause: 0.9,
  /** What a tool loses for each earlier one with the same title. */
  repeat: 0.1,
};
