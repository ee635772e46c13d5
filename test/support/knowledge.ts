import { afterAll } from "vitest";
import { LOCAL_CALLER } from "../../src/base/caller.ts";
import { openHome } from "../../src/base/home.ts";
import { LiveSettings } from "../../src/base/settings/load.ts";
import { Knowledge } from "../../src/tools/knowledge.ts";
import { loregate } from "./cli.ts";
import { makeHome, makeRepo, tempFolder } from "./workspace.ts";

const opened = [];
afterAll(() => Promise.all(opened.map((knowledge) => knowledge.close())));

/** Calls the eight tools in this process, on the index as it is, which is much quicker than a command for each call. */
export function asker(folder, caller = LOCAL_CALLER) {
  const home = openHome(folder);
  const knowledge = new Knowledge(home, new LiveSettings(home), { asIndexed: true });
  opened.push(knowledge);
  return async (tool, args = {}) => JSON.parse((await knowledge.call(tool, args, { caller })).text);
}

/** A home that has indexed {repository: {path: text}}. */
export async function indexed(repos, settings = {}) {
  const [home, folder] = [makeHome(settings), tempFolder()];
  const roots = Object.fromEntries(Object.entries(repos).map(([name, files]) => [name, makeRepo(name, files, folder)]));
  await loregate(home, "index", ...Object.values(roots));
  return { home, roots, ask: asker(home) };
}

/** Every page of an answer. */
export async function allPages(ask, tool, args) {
  const pages = [await ask(tool, args)];
  while (pages.at(-1).next_cursor) pages.push(await ask(tool, { ...args, cursor: pages.at(-1).next_cursor }));
  return pages;
}
