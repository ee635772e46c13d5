import * as z from "zod";
import { partsOf } from "../base/words.ts";
import { type IndexedFile, placeOf } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { quote } from "../pack/quote.ts";
import { mentionsOfAll } from "../search/mentions/mentions.ts";
import type { Passage } from "../search/search.ts";
import { notesUnder } from "../wiki/notes/notes.ts";
import { shelvesOf } from "../wiki/shelves/find.ts";
import { commitHits } from "./commit-hits.ts";
import { defineTool } from "./define.ts";
import type { Part } from "./draft.ts";
import { linesIn, NARROWING, Narrowing, resolveScope } from "./narrowing.ts";
import { quoteParts } from "./quotes.ts";
import { codeOfPage } from "./target.ts";
import { guessedTerms } from "./terms.ts";

const DEFAULT_LIMIT = 8;
/** Where every line is listed anyway, a few hits show what the name is. */
const EXACT_LIMIT = 4;
/** The answer is mostly among the first hits. The others only have to show whether they are worth opening. */
const WHOLE_HITS = 3;
const QUOTED = /^(["'`])(.*\S.*)\1$/;
/** Also `Invoice.refund`, `app.cache-size`, `$store`, `admin?` and `refund()`. */
const IDENTIFIER = /^([$@]?[\p{sc=Latin}\d_$]+(?:(?:[./:-]|::|->)[\p{sc=Latin}\d_$]+)*[?!]?)(?:\(\))?$/u;

export const ragSearch = defineTool({
  name: "rag_search",
  description:
    'Use instead of grep: ranked passages of code, docs, wiki and decisions for a question in any language or an error message. For an identifier or a "quoted phrase" it is complete: `total` lines hold it as a whole word, each in a hit or in `mentions`.',
  input: z.object({
    query: z.string().trim().min(1),
    ...NARROWING,
    sources: z.array(z.enum(["code", "docs", "wiki", "decisions", "history"])).optional(),
    terms: guessedTerms,
    limit: z.int().min(1).max(100).optional(),
  }),
  async run({ query, scope, tests, sources: asked, terms, limit: given }, reading) {
    const limit = given ?? DEFAULT_LIMIT;
    const sources = asked?.filter((source) => source !== "history");
    const share = sources?.length ? Math.floor(limit / 2) : limit;
    const folder = scope && asked?.includes("history") ? resolveScope(reading, scope) : undefined;
    const commits = asked?.includes("history") ? await commitHits(reading, { query, terms, folder, limit: share }) : [];
    if (asked?.length && !sources?.length) return { fields: { hits: [] }, parts: commits };

    const { searchPassages } = await import("../search/search.ts");
    const narrowing = new Narrowing(reading, { tests });
    const filter = {
      scope: scope ? placesInScope(reading, scope, sources) : undefined,
      sources: sources?.length ? sources : undefined,
    };
    const phrase = QUOTED.exec(query)?.[2];
    const literal = phrase ?? IDENTIFIER.exec(query)?.[1];
    // Pages of facts repeat the code's names, so they count only when asked for.
    const isCounted = ({ path, source }: Pick<IndexedFile, "path" | "source">) =>
      filter.sources?.includes(source) ?? (source !== "wiki" || reading.catalog.repoOf(path)?.kind === "repository");
    const spelt = literal
      ? await mentionsOfAll(reading, [{ spellings: [literal] }], { scope: filter.scope, accepts: isCounted })
      : [];
    const linesByFile = new Map(spelt.map(({ file, lines }) => [file.id, lines]));
    const linesOf = ({ file, first, last }: Passage) =>
      linesByFile.get(file.id)?.filter((line) => first <= line && line <= last) ?? [];
    // A passage with only the parts of a name, or the words of a phrase, is not what was asked for.
    const isExact = spelt.length > 0 && (phrase !== undefined || partsOf(query).length > 1);
    const passages = await searchPassages(reading, phrase ?? query, {
      ...filter,
      terms,
      limit: Math.max(1, (isExact ? (given ?? EXACT_LIMIT) : limit) - commits.length),
      whole: isExact ? 1 : WHOLE_HITS,
      accepts: (passage) =>
        narrowing.admits(passage.file) &&
        (!isExact || linesOf(passage).length > 0) &&
        quote(reading, passage.file, passage.first, passage.last) !== undefined,
    });
    if (passages.length + spelt.length === 0 && reading.catalog.roots.length > 0) {
      reading.caveats.note(`No word of the query occurs in ${scope ? "this scope" : "what was searched"}.`);
    }
    const parts = passages.flatMap(({ file, first, last, symbol, copies }): Part[] => {
      const { lines = [], tiers, basis, evidence } = quote(reading, file, first, last) ?? {};
      const at = placeOf(file.path, first, last);
      const value = { at, source: file.source, symbol: symbol?.qualifiedName, copies: copies || undefined };
      return [{ list: "hits", value, body: { field: "text", lines, tiers }, basis, evidence }];
    });
    if (!literal) return { fields: { hits: [] }, parts: [...parts, ...commits] };
    const shown = new Set(
      passages.flatMap((passage) => linesOf(passage).map((line) => placeOf(passage.file.path, line))),
    );
    const unshown = spelt.map(({ file, lines }) => ({
      file,
      lines: lines.filter((line) => !shown.has(placeOf(file.path, line))),
    }));
    const mentions = narrowing.mentionParts(unshown);
    const fields = { total: shown.size + linesIn(mentions), hits: [], mentions: [], left_out: narrowing.leftOut };
    return { fields, parts: [...parts, ...commits, ...mentions, ...quoteParts(reading, unshown)] };
  },
});

/** A module's pages and records lie outside its folder. They count when asked for, or when they are all that it is. */
function placesInScope(reading: Reading, scope: string, sources: readonly string[] = []): string[] {
  const pagesOf = (id: string) => shelvesOf(reading).map(({ prefix }) => prefix + id);
  const code = codeOfPage(reading, scope);
  if (code) return [...code, ...pagesOf(scope)];
  const place = resolveScope(reading, scope);
  const notes = notesUnder(reading, place).map(({ file }) => file.path);
  return [place, ...notes, ...(sources.includes("wiki") || sources.includes("decisions") ? pagesOf(place) : [])];
}
