import { compareText, folderOf, repoNameOf } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { allDecisions } from "../wiki/decisions/find.ts";
import { readmeAmong } from "../wiki/facts/purpose.ts";
import { childrenOf, listModules } from "../wiki/modules.ts";
import { WORKSPACE } from "../wiki/shelves/find.ts";
import { decisionItem, decisionItems, pageItem } from "./background.ts";
import { historyItems } from "./history.ts";
import { listItem } from "./lists.ts";
import type { Item, Plan } from "./plan.ts";

const MAX_DECISIONS = 30;
const MAX_INNER_PAGES = 24;
/** So few leave room to look inside each. */
const FEW_REPOSITORIES = 5;

/** Every repository's purpose comes before anything else about one of them. */
export function workspaceOverview(reading: Reading): Plan {
  const modules = listModules(reading).sort(
    (a, b) => Number(b.moduleId === reading.project) - Number(a.moduleId === reading.project),
  );
  const uses = modules
    .map(({ moduleId, dependsOn }) => ({
      moduleId,
      others: [...new Set(dependsOn.map(repoNameOf))].filter((name) => name !== moduleId),
    }))
    .filter(({ others }) => others.length > 0);
  const everything = { tool: "wiki_list_modules", arguments: {} };
  const dependencies = listItem(
    reading,
    { title: "Dependencies between repositories", value: 0.99, call: everything },
    uses,
    ({ moduleId, others }) => ({
      path: moduleId,
      text: `${moduleId} depends on ${others.join(", ")}`,
    }),
  ).map((item) => ({ ...item, forms: () => item.forms().slice(-2) }));
  const pages = modules.flatMap(({ moduleId }) =>
    pageItem(reading, moduleId, moduleId === reading.project ? 1.2 : 1, "full"),
  );
  const inFocus = modules.filter(({ moduleId }) => modules.length <= FEW_REPOSITORIES || moduleId === reading.project);
  const decisions = allDecisions(reading)
    .slice(0, MAX_DECISIONS)
    .map((decision) => decisionItem(reading, decision, 0.4));
  return {
    items: [
      ...pageItem(reading, WORKSPACE, 0.95, "full"),
      ...pages,
      ...dependencies,
      ...inFocus.flatMap(({ moduleId }) => innerPages(reading, moduleId)),
      ...decisions,
    ],
    files: modules.flatMap(({ moduleId }) => readmeOf(reading, moduleId)),
    onward: everything,
  };
}

export async function moduleOverview(reading: Reading, id: string): Promise<Plan> {
  return {
    items: [
      ...pageItem(reading, id, 1.5, "full"),
      ...innerPages(reading, id),
      ...decisionItems(reading, { paths: [id] }, 0.6),
      ...(await historyItems(reading, [id], 0.4)),
    ],
    files: [id, ...childrenOf(reading, id)].flatMap((folder) => readmeOf(reading, folder)),
  };
}

/** The pages of the modules inside one that hold the most of its own code. */
function innerPages(reading: Reading, id: string): Item[] {
  const own = reading.catalog.filesUnder(id).filter(({ role, language }) => role === "own" && language);
  const children = childrenOf(reading, id);
  const sizes = [...children, ...children.flatMap((child) => childrenOf(reading, child))].map((inner) => ({
    inner,
    lines: own.reduce((sum, { path, lines }) => (path.startsWith(`${inner}/`) ? sum + lines : sum), 0),
  }));
  return sizes
    .filter(({ lines }) => lines > 0)
    .sort((a, b) => b.lines - a.lines || compareText(a.inner, b.inner))
    .slice(0, MAX_INNER_PAGES)
    .flatMap(({ inner }, index) => pageItem(reading, inner, 0.5 * 0.93 ** index, "full"));
}

function readmeOf({ catalog }: Reading, folder: string): string[] {
  const beside = catalog.filesAt(
    ["README", "readme", "Readme"].flatMap((name) => catalog.pathsStarting(`${folder}/${name}`)),
  );
  return [readmeAmong(beside.filter(({ path }) => folderOf(path) === folder))?.path ?? []].flat();
}
