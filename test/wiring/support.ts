import { openHome } from "../../src/base/home.ts";
import { addRepositories } from "../../src/indexer/membership.ts";
import { updateIndex } from "../../src/indexer/update/update.ts";
import { asker } from "../support/knowledge.ts";
import { makeHome, tempFolder, writeFiles } from "../support/workspace.ts";

/** Paths begin with the repository. */
export async function indexedInProcess(files) {
  const folder = writeFiles(tempFolder(), files);
  const home = openHome(makeHome());
  const repositories = new Set(Object.keys(files).map((file) => `${folder}/${file.split("/")[0]}`));
  await addRepositories(home, [...repositories]);
  await updateIndex(home);
  const edit = async (changes) => {
    writeFiles(folder, changes);
    await updateIndex(home);
  };
  return { home: home.root, ask: asker(home.root), edit };
}

/** "<place> <kind> <operation>" for all operations in these files, with "?" after the kind of a possible edge. */
export async function edgesOfOperations(ask, files) {
  const targets = new Map();
  for (const file of files) {
    const { symbols = [] } = await ask("graph_get_symbol", { target: file, max_tokens: 50_000 });
    for (const { symbol, kind } of symbols)
      if (kind === "operation") targets.set(symbol.includes(" ") ? `${file.split("/")[0]}#${symbol}` : symbol, symbol);
  }
  const found = [];
  for (const [target, operation] of targets) {
    const { edges, possible } = await ask("graph_neighbors", { target, kinds: ["handles", "invokes"] });
    found.push(...edges.map(({ at, kind }) => `${at} ${kind} ${operation}`));
    found.push(...possible.map(({ at, kind }) => `${at} ${kind}? ${operation}`));
  }
  return found.sort();
}
