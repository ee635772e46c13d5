import { LoregateError } from "../base/errors.ts";
import { compareText, isUnder } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { resolveModule } from "./module-target.ts";
import { moduleOf, moduleTree } from "./modules.ts";
import { WORKSPACE } from "./shelves/find.ts";

/** The named modules and all below them, or with no name the whole wiki: leaves first, the workspace last. */
export function selectModules(reading: Reading, names: readonly string[]): string[] {
  const all = [...moduleTree(reading).ids];
  const named = names.map((name) => {
    const target = resolveModule(reading, name);
    if ("moduleId" in target) return target.moduleId;
    const offers = "candidates" in target ? target.candidates : target.suggestions;
    const hint =
      offers.length > 0 ? `Did you mean ${offers.join(" or ")}?` : "Add a repository with `loregate index PATH`.";
    throw new LoregateError(
      "not_found",
      `"${name}" names ${"candidates" in target ? "several modules" : "no module"}.`,
      hint,
    );
  });
  const under = (folder: string) => {
    const ids = all.filter((id) => isUnder(folder, id));
    return ids.length > 0 ? ids : (moduleOf(reading, folder) ?? []);
  };
  const isWhole = named.length === 0 || named.includes(WORKSPACE);
  const depth = (id: string) => id.split("/").length;
  const ids = [...new Set(isWhole ? all : named.flatMap(under))].sort(
    (a, b) => depth(b) - depth(a) || compareText(a, b),
  );
  return isWhole ? [...ids, WORKSPACE] : ids;
}
