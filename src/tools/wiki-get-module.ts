import * as z from "zod";
import { resolveModule } from "../wiki/module-target.ts";
import { noteAge } from "../wiki/pages/age.ts";
import { excerptOf } from "../wiki/pages/excerpt.ts";
import { readPage } from "../wiki/pages/read.ts";
import { withNotes } from "../wiki/pages/with-notes.ts";
import { defineTool } from "./define.ts";

/** So many names leave room for the page in the smallest budget; the others follow it. */
const RECORDS_FIRST = 15;

export const wikiGetModule = defineTool({
  name: "wiki_get_module",
  description:
    "Call before working in an unfamiliar module or folder: its wiki page, with purpose, main exports, entry points, dependencies both ways and decision records.",
  input: z.object({
    module_id: z.string().describe("A repository or a folder in one, such as shop/src"),
    depth: z.enum(["summary", "full"]).default("summary"),
  }),
  isLarge: ({ depth }) => depth === "full",
  async run({ module_id, depth }, context) {
    const target = resolveModule(context, module_id);
    const page = "moduleId" in target ? readPage(context, target.moduleId) : undefined;
    const empty = { module_id, depth, content: "", adr_refs: [] };
    if (!page) return { fields: "moduleId" in target ? empty : { ...empty, ...target }, parts: [] };

    const noted = withNotes(context, page);
    if (noted !== page && depth === "summary") context.caveats.note("There are notes on this code, on the full page.");
    const { lines, tiers, basis, evidence, truncated } = excerptOf(context, noted, depth);
    await noteAge(context, page);
    const text = { value: {}, body: { field: "content", lines, tiers }, basis, evidence };
    const records = page.adrRefs.map((value) => ({ list: "adr_refs", value, basis: [] }));
    return {
      fields: { ...empty, module_id: page.moduleId },
      parts: [...records.slice(0, RECORDS_FIRST), text, ...records.slice(RECORDS_FIRST)],
      truncated,
    };
  },
});
