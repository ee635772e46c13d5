import * as z from "zod";

const MAX_TERMS = 20;

export const guessedTerms = z
  .array(z.string().max(200))
  .max(MAX_TERMS)
  .optional()
  .describe("Always send with a question: 5-20 names you would grep for. Wrong guesses cost nothing");
