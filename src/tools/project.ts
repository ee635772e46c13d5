import path from "node:path";
import { LOCAL_CALLER } from "../base/caller.ts";
import { isInside, realFolder } from "../base/files.ts";
import { type Home, isDefaultHome } from "../base/home.ts";
import { LiveSettings } from "../base/settings/load.ts";
import { shellWord } from "../base/shell-word.ts";
import type { Reading } from "../graph/reading.ts";
import { IndexReader } from "../indexer/reader.ts";
import { checkoutOf } from "../indexer/update/checkouts.ts";
import { workingFolder } from "../indexer/update/repositories.ts";
import { NO_REPOSITORY } from "../indexer/watch/freshness.ts";

const PLACE_ARGUMENTS = ["target", "to", "diff", "scope", "module_id", "parent"];
const LONGEST_PATH = 4096;

/** One look for a command that agents run: it sees what they see on stdio in that folder, a worktree too. */
export async function readAsAgent<Result>(
  home: Home,
  work: (reading: Reading) => Result | Promise<Result>,
  folder = workingFolder(),
): Promise<Result> {
  const reader = new IndexReader(home, new LiveSettings(home));
  const inProject = (reading: Reading) => work({ ...reading, project: currentProject(reading, folder) });
  return reader.readCurrent(LOCAL_CALLER, inProject, folder).finally(() => reader.close());
}

/** Where a call is made: in the checkout that it names by an absolute path, or else in the working folder. */
export function placeOfCall(args: unknown): string {
  const given = new Map(Object.entries(args ?? {}));
  const named = PLACE_ARGUMENTS.map((key) => given.get(key))
    .flatMap((value) => (typeof value === "string" && value.length < LONGEST_PATH ? value.trim() : []))
    .find((text) => path.isAbsolute(text));
  // A line or a symbol may follow the file's name, and a route looks like a path too.
  const folder =
    named && [named, named.replace(/(?<!\/)@.*$/, ""), path.dirname(named)].map(realFolder).find(checkoutOf);
  return folder || workingFolder();
}

/** The name of the repository that a call is made in. If that one is not indexed, the answer says what to run. */
export function currentProject({ catalog, caveats, home }: Reading, folder: string): string | undefined {
  const [project] = catalog.repos
    .filter(({ root }) => isInside(root, folder))
    .sort((a, b) => b.root.length - a.root.length);
  const checkout = checkoutOf(folder);
  if (!checkout) return project?.name;
  const { top, commonFolder, isLinked } = checkout;
  // A repository inside an indexed one is a part of it only if git does not ignore it.
  const inner = project && path.relative(project.root, top).replaceAll(path.sep, "/");
  if (project && (isInside(top, project.root) || catalog.hasFolder(`${project.name}/${inner}`))) return project.name;

  const main = isLinked && path.basename(commonFolder) === ".git" ? path.dirname(commonFolder) : top;
  const isKnown = catalog.repoFolders.some((root) => isInside(top, root) || isInside(main, root));
  if (!isKnown && caveats.index !== "building") {
    const elsewhere = isDefaultHome(home) ? [] : ["--home", home.root];
    const command = ["loregate", "index", main, ...elsewhere].map(shellWord).join(" ");
    caveats.notes.delete(NO_REPOSITORY);
    caveats.note(`The working folder ${top} is not indexed. Run \`${command}\`.`);
  }
  return undefined;
}
