import * as z from "zod";
import { lowestTier } from "../graph/provenance.ts";
import type { Pack, Section } from "../pack/fit.ts";
import { choiceDraft } from "./choice.ts";
import { defineTool } from "./define.ts";
import type { Draft, Part } from "./draft.ts";
import { guessedTerms } from "./terms.ts";

const LARGEST_BUDGET = 50_000;
/** A longer intent or target is a whole report or diff, which the answer does not repeat. */
const MAX_ECHO_CHARS = 200;

export const contextPack = defineTool({
  name: "context_pack",
  description:
    "Call first, instead of grep and reading files. Ask a question as intent (how, why, trace a flow, add another like X) for the deciding lines across services. Do not reread them: within a function, … marks any logic left out. Or get an overview, explanation, impact, review or bug's location.",
  input: z.object({
    intent: z.string().trim().min(1).describe("A question, or overview, explain, impact, review, task"),
    target: z
      .string()
      .optional()
      .describe(
        "A symbol, file or module; for task, the whole bug report or request; for review, <repo>[@<git range>] or a diff",
      ),
    terms: guessedTerms,
  }),
  isLarge: () => true,
  async run({ intent, target: given, terms }, context) {
    const [{ gather, intentNamed }, { fit }, { withNotes }] = await Promise.all([
      import("../pack/gather.ts"),
      import("../pack/fit.ts"),
      import("../pack/notes.ts"),
    ]);
    const { maxTokens } = context;
    const target = given?.trim() ? given : undefined;
    const plan = await gather(context, intent, target, maxTokens, terms);
    const named = intentNamed(intent);
    const heading = { intent: named ?? "task", target: echo(target ?? (named ? "" : intent), maxTokens) };
    const empty = { ...heading, sections: [], files: [], omitted: [] };
    if ("targets" in plan) return choiceDraft(plan, empty);

    const draftOf = ({ sections, files, omitted, truncated }: Pack): Draft => ({
      fields: { ...empty, files, omitted },
      parts: sections.map(partOf),
      truncated,
    });
    const again = { tool: "context_pack", arguments: { intent, target, terms, max_tokens: LARGEST_BUDGET } };
    const canRepeat = maxTokens < LARGEST_BUDGET && intent.length + (target?.length ?? 0) <= MAX_ECHO_CHARS;
    const rest = canRepeat ? again : (plan.onward ?? { tool: "graph_impact", arguments: { target } });
    const budget = { maxTokens, rest, sizeOf: (pack: Pack) => context.sizeOf(draftOf(pack)) };
    return draftOf(await withNotes(context, plan, (noted) => fit(noted, budget)));
  },
});

function echo(text: string, maxTokens: number): string {
  const room = Math.min(MAX_ECHO_CHARS, maxTokens / 5);
  return text.length > room ? `${[...text.slice(0, room)].slice(0, -1).join("")}…` : text;
}

function partOf({ item: { kind, title }, form: { at, lines, tiers, basis, evidence } }: Section): Part {
  const tier = basis?.includes("prose") ? (lowestTier(tiers ?? []) ?? "none") : undefined;
  const value = { kind, title, at, content: lines.join("\n"), verification_tier: tier };
  return { list: "sections", value, basis, evidence, tier };
}
