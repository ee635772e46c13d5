import { git } from "../../base/git.ts";
import type { Reading } from "../../graph/reading.ts";
import { pathNamed } from "../paths.ts";
import type { Page } from "./read.ts";

const MAX_REMEMBERED = 500;
const changedSince = new Map<string, Promise<boolean>>();

/** Notes when the code of a page by a person or another tool has had commits since the page's `commit_sha`. */
export async function noteAge({ catalog, caveats }: Reading, page: Page): Promise<void> {
  const { commit = "", moduleId } = page;
  if (page.author !== "other" || !/^[\da-f]{7,64}$/i.test(commit)) return;
  const [source] = page.sources.flatMap((written) => pathNamed(catalog, written, catalog.repoOf(moduleId)?.name));
  const repo = source ? catalog.repoOf(source) : undefined;
  if (!source || !repo?.head || commit.startsWith(repo.head) || repo.head.startsWith(commit)) return;

  const args = [
    "diff-tree",
    "-r",
    "--name-only",
    commit,
    repo.head,
    "--",
    `:(literal).${source.slice(repo.name.length)}`,
  ];
  const key = JSON.stringify([repo.root, args]);
  if (changedSince.size > MAX_REMEMBERED) changedSince.clear();
  // A commit that this clone does not have says nothing about age.
  const hasChanged = changedSince.get(key) ?? git(repo.root, args).then(listsCode, () => false);
  changedSince.set(key, hasChanged);
  if (await hasChanged)
    caveats.note(`The page of ${moduleId} is older than its code: ${source} changed after ${commit}.`);
}

function listsCode(names: string): boolean {
  return names.split("\n").some((name) => name !== "" && !name.includes("wiki-output/"));
}
