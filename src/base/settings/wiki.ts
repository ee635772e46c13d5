import * as z from "zod";

export const wikiSettings = z.strictObject({
  dir: z.string().min(1).default("wiki-output").describe("The wiki's folder, from the home"),
  language: z.string().min(1).default("en").describe("The language that the writer model writes in"),
  include: z.array(z.string().min(1)).default([]).describe("Other wikis, which are only read"),
  refresh: z.boolean().default(false).describe("Whether `serve` writes and verifies pages in the background"),
  refresh_after_seconds: z
    .number()
    .positive()
    .default(30)
    .describe("How long the code must be left alone before that starts"),
});
