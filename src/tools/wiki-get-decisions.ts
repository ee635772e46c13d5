import * as z from "zod";
import { nearest } from "../base/nearest.ts";
import { citeFile } from "../graph/provenance.ts";
import { type Choice, isChoice, pathOfSubject, resolveTarget } from "../graph/targets/resolve.ts";
import { allDecisions, contentOf, type Decision, decisionsFor, decisionsNamed } from "../wiki/decisions/find.ts";
import { codeOf, moduleTree } from "../wiki/modules.ts";
import { findPage } from "../wiki/shelves/find.ts";
import { choiceDraft } from "./choice.ts";
import { defineTool, type ToolContext } from "./define.ts";
import type { Draft, Part } from "./draft.ts";

const EMPTY = { decisions: [] };

export const wikiGetDecisions = defineTool({
  name: "wiki_get_decisions",
  description:
    "Call to learn why code is as it is, before changing its design: the decision records (ADRs) that bear on a target, or one record in full.",
  input: z.object({
    target: z.string().trim().optional(),
    id: z.string().trim().optional().describe("A decision's id, or a name from adr_refs"),
  }),
  run({ target, id }, context) {
    const bearing = target ? decisionsOn(context, target) : undefined;
    if (bearing && !Array.isArray(bearing)) return choiceDraft(bearing, EMPTY);
    if (id) return oneDecision(context, id, bearing ?? []);
    return { fields: EMPTY, parts: (bearing ?? allDecisions(context)).map((decision) => partOf(context, decision)) };
  },
});

function decisionsOn(context: ToolContext, target: string): Decision[] | Choice {
  const { catalog } = context;
  // A page may stand for no folder of the code, and is then tied to the code by its `source`.
  const moduleId = target.replace(/\/+$/, "");
  const isPage =
    moduleTree(context).ids.has(moduleId) || allDecisions(context).some(({ id }) => id.startsWith(`${moduleId}/`));
  if (isPage) {
    const sources = findPage(context, moduleId).page?.fields.source;
    return decisionsFor(context, { paths: [moduleId, ...codeOf(catalog, moduleId, sources)] });
  }
  const subject = resolveTarget(context, target);
  if (isChoice(subject)) return subject;
  return decisionsFor(
    context,
    subject.kind === "symbol" ? { symbols: subject.copies } : { paths: [pathOfSubject(subject)] },
  );
}

/** Modules number their records alike, so the target may have to settle which one a name means. */
function oneDecision(context: ToolContext, id: string, bearing: readonly Decision[]): Draft {
  const named = decisionsNamed(context, id);
  const decision = named.length === 1 ? named[0] : bearing.find((near) => named.some(({ path }) => path === near.path));
  if (decision) {
    return {
      fields: EMPTY,
      parts: [{ ...partOf(context, decision), body: { field: "content", lines: contentOf(context, decision) } }],
    };
  }
  if (named.length > 0) {
    context.caveats.note("Several decisions have this name. Send one of the candidates as the id.");
    const isTied = (other: Decision) => named.filter((rival) => rival.id === other.id).length > 1;
    return choiceDraft(
      { kind: "candidates", targets: named.map((other) => (isTied(other) ? other.path : other.id)) },
      EMPTY,
    );
  }
  context.caveats.note("There is no decision of this name.");
  const suggestion = nearest(
    id,
    allDecisions(context).map((other) => other.id),
  );
  return choiceDraft({ kind: "suggestions", targets: suggestion ? [suggestion] : [] }, EMPTY);
}

function partOf({ catalog }: ToolContext, { id, title, status, path, summary, file }: Decision): Part {
  return {
    list: "decisions",
    value: { id, title, status, path, summary },
    evidence: [citeFile(catalog, file)],
    basis: ["decision"],
  };
}
