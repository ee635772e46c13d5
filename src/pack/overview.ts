import { folderOf, isUnder, repoNameOf } from "../graph/model.ts";
import { citeRepo } from "../graph/provenance.ts";
import type { Reading } from "../graph/reading.ts";
import { systemOf } from "../graph/system.ts";
import { allDecisions } from "../wiki/decisions/find.ts";
import { glanceAt } from "../wiki/facts/glance.ts";
import { loadOutline, unitName } from "../wiki/facts/outline.ts";
import { readmeAmong } from "../wiki/facts/purpose.ts";
import { childrenOf, listModules, moduleTree } from "../wiki/modules.ts";
import { readPage } from "../wiki/pages/read.ts";
import { WORKSPACE } from "../wiki/shelves/find.ts";
import { wordingFor } from "../wiki/wording.ts";
import { decisionItem, decisionItems, pageItem } from "./background.ts";
import { historyItems } from "./history.ts";
import { listItem } from "./lists.ts";
import type { Item, Plan } from "./plan.ts";

const MAX_DECISIONS = 3;
/** Of more modules than this, the list on the page above them has to do. */
const MAX_INNER_PAGES = 4;

/** A few lines on each repository, every purpose before anything else. A workspace of one is that one's page. */
export function workspaceOverview(reading: Reading): Plan | Promise<Plan> {
  const [only, second] = childrenOf(reading);
  if (only && !second && !readPage(reading, WORKSPACE)) return moduleOverview(reading, only);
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
  const pages = modules.flatMap(({ moduleId }) => cardOf(reading, moduleId, moduleId === reading.project ? 1.2 : 1));
  const decisions = allDecisions(reading)
    .filter(({ status }) => status === "accepted")
    .slice(-MAX_DECISIONS)
    .map((decision) => decisionItem(reading, decision, 0.4))
    .map((item) => ({ ...item, forms: () => item.forms().slice(0, 1) }));
  return {
    items: [...pageItem(reading, WORKSPACE, 0.95, "full"), ...pages, ...dependencies, ...decisions],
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

/** A repository's purpose, whoever wrote it, and below it the facts at a glance. */
function cardOf(reading: Reading, id: string, value: number): Item[] {
  const [item] = pageItem(reading, id, value, reading.catalog.repoOf(id) ? "line" : "summary");
  if (!item || !reading.catalog.repoOf(id)) return item ? [item] : [];
  const forms = () => {
    const [purpose = { lines: [], evidence: [] }] = item.forms();
    const subject = { id, outline: loadOutline(reading, id), words: wordingFor(reading.settings.wiki.language) };
    const lines = [...purpose.lines, ...glanceAt(subject, { isBrief: true })];
    const evidence = purpose.basis?.includes("prose")
      ? [...purpose.evidence, ...citeRepo(reading.catalog, id)]
      : purpose.evidence;
    const basis = [...new Set([...(purpose.basis ?? []), "source" as const])];
    return lines.length > purpose.lines.length ? [purpose, { ...purpose, lines, basis, evidence }] : [purpose];
  };
  // It is whole as it stands: that each repository has a longer page need not be said twenty times.
  return [{ ...item, forms, isPartial: false }];
}

/** The pages of the modules inside a small one, or the call that lists them. */
function innerPages(reading: Reading, id: string): Item[] {
  const inner = [...moduleTree(reading).ids].filter((other) => other !== id && isUnder(id, other)).sort();
  if (inner.length <= MAX_INNER_PAGES) return inner.flatMap((other) => pageItem(reading, other, 0.5, "full"));
  const call = { tool: "wiki_list_modules", arguments: { parent: id } };
  const services = systemOf(reading.catalog, repoNameOf(id)).filter(
    ({ id: service, calls, notifies }) => isUnder(id, service) && calls.length + notifies.length > 0,
  );
  return listItem(
    reading,
    { title: "Services that call or notify others", value: 1, call },
    services,
    ({ id: moduleId, calls, notifies }) => {
      const links = Object.entries({ calls, notifies }).filter(([, others]) => others.length > 0);
      return {
        path: moduleId,
        text: `${unitName(moduleId)} ${links.map(([verb, others]) => `${verb} ${others.map(unitName).join(", ")}`).join("; ")}`,
      };
    },
  );
}

function readmeOf({ catalog }: Reading, folder: string): string[] {
  const beside = catalog.filesAt(
    ["README", "readme", "Readme"].flatMap((name) => catalog.pathsStarting(`${folder}/${name}`)),
  );
  return [readmeAmong(beside.filter(({ path }) => folderOf(path) === folder))?.path ?? []].flat();
}
