/** The numbers that ranking depends on, beside the signals of rank.ts. */
export const WEIGHTS = {
  /** What a word counts for, by the part of the tool that holds it. */
  field: { title: 3, name: 1.5, path: 1.5, body: 0.7, arguments: 1.5, choices: 1.5, argumentText: 1, server: 0.3 },
  /** What a term counts for, beside a word that the request says outright. */
  term: {
    related: 0.7,
    abbreviation: 0.9,
    part: 0.7,
    pair: 0.5,
    verb: 0.9,
    inIdiom: 0.3,
    stopWord: 0.3,
    hint: 0.6,
    derived: 0.9,
    guess: 1.5,
  },
  /** BM25's k1. */
  saturation: 1,
  /** Below 1, so that a rare word that the request drops in passing does not decide. */
  rarityPower: 0.8,
  /** A word of another tool on the same path, beside one of its own. */
  family: 0.4,
  /** What a tool loses for each earlier one with the same title. */
  repeat: 0.06,
};
