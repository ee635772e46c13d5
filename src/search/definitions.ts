import { posix } from "node:path";
import { partsOf } from "../base/words.ts";
import type { GraphNode } from "../graph/model.ts";
import type { Reading } from "../graph/reading.ts";
import { sourceRange } from "../graph/source.ts";
import { symbolsCalled } from "../graph/targets/symbols.ts";
import { STANDS_FOR_FOLDER } from "./layout.ts";
import type { Matches } from "./matches.ts";
import { termsOfWord } from "./terms.ts";
import { STOP_WORDS } from "./vocabulary.ts";

const NAME = /[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::)[\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const LATIN_RUN = /[\w$.:]+/g;
const MAX_NAMES = 12;
const EXPORT = /^(?:pub use [^;]{0,2000}|export (?:type )?\{[^}]{0,2000})/gm;
const PASSED_ON = 0.6;
/** People leave these out when they say a name. */
const SIGILS = ["$", "_"];
const KIND_WEIGHTS: Record<string, number> = {
  field: 0.3,
  variable: 0.6,
  namespace: 0.3,
  constructor: 0.5,
  method: 0.8,
};

/** The names in a text, dotted ones whole. Korean particles are not a part of the name before them. */
export function namesIn(text: string): string[] {
  const names = (text.match(NAME) ?? []).flatMap((name) =>
    /^\w/.test(name) ? (name.match(LATIN_RUN)?.[0] ?? []) : name,
  );
  return names.map((name) => name.replace(/[.:]+$/, ""));
}

/** Whether a word is written as code is, and not as prose. */
export function looksLikeCode(name: string): boolean {
  return /[._:$]/.test(name) || (partsOf(name).length > 1 && /[a-z]/.test(name));
}

/** The definitions of a name; for `value.name`, where the owner is unknown, those of its last part. */
export function definitionsOf({ catalog }: Reading, matches: Matches, name: string): GraphNode[] {
  const searched = (nodes: GraphNode[]) => nodes.filter(({ file }) => matches.includes(matches.corpus.file(file.path)));
  const whole = searched(symbolsCalled(catalog, name));
  const last = name.split(/\.|::/).at(-1) ?? name;
  return whole.length > 0 || last === name ? whole : searched(symbolsCalled(catalog, last));
}

/** Where a folder's front file exports a name that is defined outside the index. That is as near as one can get. */
function passingOn(reading: Reading, { corpus, holders }: Matches, name: string): number[] {
  const exports = (text: string) => text.match(EXPORT)?.some((statement) => statement.split(/[^\w$]+/).includes(name));
  return (holders.get(termsOfWord(name)[0] ?? "") ?? []).filter((passage) => {
    const { id, path } = corpus.fileAt(passage);
    const file = STANDS_FOR_FOLDER.test(posix.parse(path).name) && reading.catalog.fileById(id);
    return file && exports(sourceRange(reading, file, corpus.firstLine(passage), corpus.lastLine(passage)).join("\n"));
  });
}

/** The passages that define a name in the query, each with how surely it is what the query means, from 0 to 1. */
export function definingPassages(reading: Reading, matches: Matches, query: string): Map<number, number> {
  const all = namesIn(query);
  const isAlone = all.length === 1;
  const names = all.filter((name) => isAlone || !STOP_WORDS.has(name.toLowerCase()));
  const sureness = (name: string) => {
    if (isAlone) return 1;
    if (looksLikeCode(name)) return 0.2;
    return /^[A-Z]/.test(name) ? 0.1 : 0;
  };
  const passages = new Map<number, number>();
  for (const name of [...new Set(names.filter(sureness))].slice(0, MAX_NAMES)) {
    const exact = definitionsOf(reading, matches, name);
    const nodes = [...exact, ...SIGILS.flatMap((sigil) => definitionsOf(reading, matches, sigil + name))];
    if (nodes.length === 0 && isAlone)
      for (const passage of passingOn(reading, matches, name)) passages.set(passage, PASSED_ON);
    const uses = nodes.length > 1 ? reading.catalog.useCounts(nodes.map(({ id }) => id)) : new Map<number, number>();
    const mostUses = Math.max(1, ...uses.values());
    for (const node of nodes) {
      const file = matches.corpus.file(node.file.path);
      if (!file) continue;
      const passage = matches.corpus.passageAt(file, node.line);
      const standing = nodes.length > 1 ? 0.7 + 0.3 * Math.sqrt((uses.get(node.id) ?? 0) / mostUses) : 1;
      const weight = sureness(name) * (KIND_WEIGHTS[node.kind] ?? 1) * standing * (exact.includes(node) ? 1 : 0.9);
      passages.set(passage, Math.max(weight, passages.get(passage) ?? 0));
    }
  }
  return passages;
}
