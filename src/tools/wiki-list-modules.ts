import * as z from "zod";
import { citeRepo } from "../graph/provenance.ts";
import { systemOf } from "../graph/system.ts";
import { resolveModule } from "../wiki/module-target.ts";
import { listModules } from "../wiki/modules.ts";
import { defineTool } from "./define.ts";

export const wikiListModules = defineTool({
  name: "wiki_list_modules",
  description:
    "Call first to learn the workspace: lists the repositories, or the modules inside one, each with its purpose and dependencies, and which services call which.",
  input: z.object({
    parent: z.string().optional().describe("A module id, such as shop or shop/src"),
  }),
  run({ parent }, context) {
    const target = parent ? resolveModule(context, parent) : { moduleId: undefined };
    if (!("moduleId" in target)) return { fields: { modules: [], ...target }, parts: [] };

    const parts = listModules(context, target.moduleId).map(
      ({ moduleId, summary, origin, files, children, dependsOn }) => {
        const repo = citeRepo(context.catalog, moduleId);
        return {
          list: "modules",
          value: { module_id: moduleId, summary, files, children, depends_on: dependsOn },
          evidence: repo.length > 0 ? repo : origin?.evidence,
          basis: [...(repo.length > 0 ? (["source"] as const) : []), ...(origin?.basis ?? [])],
          tier: origin?.tier,
        };
      },
    );
    const isWhole = target.moduleId === undefined || !target.moduleId.includes("/");
    const services = (isWhole ? systemOf(context.catalog, target.moduleId) : []).map(({ id, ...links }) => ({
      list: "services",
      value: { module_id: id, ...links },
      evidence: citeRepo(context.catalog, id),
    }));
    return { fields: { modules: [] }, parts: [...parts, ...services] };
  },
});
