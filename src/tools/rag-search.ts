import * as z from "zod";
import { LoregateError } from "../base/errors.ts";
import { placeOf } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { matchPaths } from "../graph/targets/resolve.ts";
import { suggestionsFor } from "../graph/targets/suggest.ts";
import { quote } from "../pack/quote.ts";
import { shelvesOf } from "../wiki/shelves/find.ts";
import { commitHits } from "./commit-hits.ts";
import { defineTool } from "./define.ts";
import type { Part } from "./draft.ts";
import { codeOfPage } from "./target.ts";
import { guessedTerms } from "./terms.ts";

const DEFAULT_LIMIT = 8;
/** The answer is mostly among the first hits. The others only have to show whether they are worth opening. */
const WHOLE_HITS = 3;

export const ragSearch = defineTool({
  name: "rag_search",
  description:
    "Use instead of grep to find where something is done or explained: ranked passages of code, docs, wiki and decisions, for an identifier, an error message or a question in any language.",
  input: z.object({
    query: z.string().trim().min(1),
    scope: z.string().trim().optional().describe("A repository, folder or file"),
    sources: z.array(z.enum(["code", "docs", "wiki", "decisions", "history"])).optional(),
    terms: guessedTerms,
    limit: z.int().min(1).max(100).optional(),
  }),
  async run({ query, scope, sources: asked, terms, limit = DEFAULT_LIMIT }, reading) {
    const sources = asked?.filter((source) => source !== "history");
    const share = sources?.length ? Math.floor(limit / 2) : limit;
    const folder = scope && asked?.includes("history") ? resolveScope(reading, scope) : undefined;
    const commits = asked?.includes("history") ? await commitHits(reading, { query, terms, folder, limit: share }) : [];
    if (asked?.length && !sources?.length) return { fields: { hits: [] }, parts: commits };

    const { searchPassages } = await import("../search/search.ts");
    const passages = await searchPassages(reading, query, {
      scope: scope ? placesInScope(reading, scope, sources) : undefined,
      sources: sources?.length ? sources : undefined,
      terms,
      limit: limit - commits.length,
      whole: WHOLE_HITS,
      accepts: ({ file, first, last }) => quote(reading, file, first, last) !== undefined,
    });
    if (passages.length === 0 && reading.catalog.roots.length > 0) {
      reading.caveats.note(`No word of the query occurs in ${scope ? "this scope" : "what was searched"}.`);
    }
    const parts = passages.flatMap(({ file, first, last, symbol, copies }): Part[] => {
      const { lines = [], tiers, basis, evidence } = quote(reading, file, first, last) ?? {};
      const at = placeOf(file.path, first, last);
      const value = { at, source: file.source, symbol: symbol?.qualifiedName, copies: copies || undefined };
      return [{ list: "hits", value, body: { field: "text", lines, tiers }, basis, evidence }];
    });
    return { fields: { hits: [] }, parts: [...parts, ...commits] };
  },
});

/** A module's pages and records lie outside its folder. They count when asked for, or when they are all that it is. */
function placesInScope(reading: Reading, scope: string, sources: readonly string[] = []): string[] {
  const pagesOf = (id: string) => shelvesOf(reading).map(({ prefix }) => prefix + id);
  const code = codeOfPage(reading, scope);
  if (code) return [...code, ...pagesOf(scope)];
  const place = resolveScope(reading, scope);
  return sources.includes("wiki") || sources.includes("decisions") ? [place, ...pagesOf(place)] : [place];
}

function resolveScope(reading: Reading, scope: string): string {
  const paths = matchPaths(reading, scope).map((match) => (typeof match === "string" ? match : match.path));
  if (paths.length === 1) return paths[0] as string;
  const shown = scope.slice(0, 80);
  const choices = paths.length > 0 ? paths : suggestionsFor(reading, scope).filter((target) => !/[#:]/.test(target));
  throw new LoregateError(
    "unknown_scope",
    paths.length > 0
      ? `The scope "${shown}" has several meanings.`
      : `"${shown}" is no indexed module, folder or file.`,
    choices.length > 0 ? `Did you mean ${choices.slice(0, 5).join(" or ")}?` : "wiki_list_modules lists the modules.",
  );
}
