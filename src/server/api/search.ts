import type { SearchHit, SearchResults } from "../../api/knowledge.ts";
import type { Caller } from "../../base/caller.ts";
import type { ErrorCode } from "../../base/error-codes.ts";
import { LoregateError } from "../../base/errors.ts";
import type { GraphNode } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { symbolsCalled } from "../../graph/targets/symbols.ts";
import { decisionsNamed } from "../../wiki/decisions/find.ts";
import { moduleTree } from "../../wiki/modules.ts";
import type { Services } from "../http/context.ts";
import { linkToFile } from "./links.ts";
import { symbolRow } from "./symbol.ts";
import { thingsLike } from "./things.ts";

const FIRST_NAMES = 5;
const NAMES_CONSIDERED = 300;
const DEFAULT_HITS = 20;
/** As many as `rag_search` gives. */
const MAX_HITS = 100;

interface Passage {
  at: string;
  source: string;
  symbol?: string;
  text?: string;
}

/** Names that begin like the query, the passages that `rag_search` gives an agent, and the gateway's tools. */
export async function search(
  { knowledge, gateway }: Services,
  caller: Caller,
  { q = "", in: source, limit }: Record<string, string | undefined>,
): Promise<SearchResults> {
  const query = q.trim();
  const most = Math.min(Math.floor(Number(limit)) || DEFAULT_HITS, MAX_HITS);
  const args = { query, sources: source && source !== "tools" ? [source] : undefined, limit: most, max_tokens: 50_000 };
  const { answer, isError } = await knowledge.call("rag_search", args, { caller });
  if (isError) {
    const { code, message, hint } = answer.error as { code: ErrorCode; message: string; hint: string };
    throw new LoregateError(code, message, hint);
  }
  const wants = (wanted: string) => !source || source === wanted;
  const names = most > DEFAULT_HITS ? most : FIRST_NAMES;
  const mostTools = source ? most : names;
  const tools = wants("tools") ? await gateway.directory.search({ caller }, query, { limit: mostTools + 1 }) : [];
  const passages = source === "tools" ? [] : (answer.hits as Passage[]);
  return knowledge.reader.readCurrent(caller, (reading) => {
    const modules = wants("wiki") ? modulesLike(reading, query) : [];
    const files = wants("code") ? filesLike(reading, query) : [];
    const symbols = wants("code") ? symbolsLike(reading, query) : [];
    const isCut =
      passages.length >= most ||
      tools.length > mostTools ||
      [modules, files, symbols].some(({ length }) => length > names);
    return {
      modules: modules.slice(0, names),
      files: files.slice(0, names),
      symbols: symbols.slice(0, names).map((node) => symbolRow(reading.catalog, node)),
      hits: passages.flatMap((passage) => hitOf(reading, passage)),
      tools: tools.slice(0, mostTools),
      more: isCut && most < MAX_HITS ? Math.min(most * 3, MAX_HITS) : undefined,
      notes: [
        ...reading.caveats.notes,
        ...(isCut && most === MAX_HITS ? [`These are the best ${most}. More words narrow the search.`] : []),
      ],
    };
  });
}

function hitOf(reading: Reading, { at, source, symbol, text = "" }: Passage): SearchHit[] {
  const [, path = "", from, to = from] = /^(.*):(\d+)(?:-(\d+))?$/.exec(at) ?? [];
  const file = reading.catalog.file(path);
  if (!file) return [];
  const first = Number(from);
  const last = Number(to);
  const link = linkToFile(reading, file, first, last);
  const record = link.kind === "decision" ? decisionsNamed(reading, path)[0] : undefined;
  const title = link.kind === "page" ? link.id : (record?.title ?? symbol ?? path.slice(path.lastIndexOf("/") + 1));
  return [{ path, first, last, lines: text.split("\n"), source, title, to: link }];
}

const shortestFirst = (names: string[]) => names.sort((a, b) => a.length - b.length);

function modulesLike(reading: Reading, query: string): string[] {
  const wanted = query.toLowerCase();
  const ownName = (id: string) => (wanted.includes("/") ? id : id.slice(id.lastIndexOf("/") + 1));
  return shortestFirst([...moduleTree(reading).ids].filter((id) => ownName(id).toLowerCase().includes(wanted)));
}

function filesLike({ catalog }: Reading, query: string): string[] {
  if (!/^\S*[./]\S*$/.test(query)) return [];
  return shortestFirst(catalog.filesLike(query, NAMES_CONSIDERED).map(({ path }) => path));
}

/** The exact name first, then the project's own code, then the most used. */
function symbolsLike({ catalog }: Reading, query: string): GraphNode[] {
  const found = [
    ...symbolsCalled(catalog, query),
    ...catalog.symbolsStarting(query, NAMES_CONSIDERED),
    ...thingsLike(catalog, query),
  ];
  const nodes = [...new Map(found.map((node) => [node.id, node])).values()];
  const uses = catalog.useCounts(nodes.map(({ id }) => id));
  const rank = ({ name, file }: GraphNode) => 2 * Number(file.role !== "own") + Number(!query.endsWith(name));
  return nodes.sort((a, b) => rank(a) - rank(b) || (uses.get(b.id) ?? 0) - (uses.get(a.id) ?? 0));
}
