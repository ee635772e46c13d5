// The linker's inputs, for those who link a few files anew without writing to the index.
import type { Catalog } from "../graph/catalog.ts";
import { connectionOf } from "../graph/connection.ts";
import type { FileFacts, Workspace } from "../languages/facts.ts";
import { languageOf } from "../languages/index.ts";
import type { Placed } from "../wiring/join/routes.ts";
import { textReadersOf } from "../wiring/read.ts";
import { analyseApart } from "./update/analysers.ts";
import { FactsStore } from "./update/facts-store.ts";
import { factsKey } from "./update/file-writer.ts";
import { storedFindings } from "./update/link-services.ts";
import { ParsedFacts } from "./update/parsed-facts.ts";

export function storedWorkspace(catalog: Catalog): Workspace {
  return new ParsedFacts(new FactsStore(connectionOf(catalog)));
}

/** What all files say about routes and their clients, hidden repositories left out. */
export function findingsIn(catalog: Catalog): Placed[] {
  return storedFindings(connectionOf(catalog)).filter(({ file }) => catalog.isVisible(file));
}

/** From the index where it has seen that content, as it has for most earlier versions of an edited file. */
export async function factsOfTexts(
  catalog: Catalog,
  texts: readonly { path: string; text: string; hash: string }[],
): Promise<(FileFacts | undefined)[]> {
  const store = new FactsStore(connectionOf(catalog));
  const found = texts.map(({ path, hash }) => store.stored(factsKey(path, hash)));
  const unknown = texts.filter(
    ({ path, hash }, index) =>
      !found[index] && catalog.file(path)?.hash !== hash && (languageOf(path) || textReadersOf(path).length > 0),
  );
  const outcomes = await analyseApart(
    unknown.map(({ path, text }) => ({ path, rootKind: "repository", bytes: Buffer.from(text) })),
  );
  return texts.map((one, index) => {
    const outcome = outcomes[unknown.indexOf(one)];
    const json = found[index] ?? (outcome && "facts" in outcome ? outcome.facts?.json : undefined);
    return json ? JSON.parse(json) : undefined;
  });
}
