// A table by its name in a string, or by a relation that a query loads or goes through.
import { partsOf } from "../../base/words.ts";
import type { GraphNode } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { tagOf } from "../../graph/settled.ts";
import { modelsAmong } from "../../graph/stand-ins.ts";
import { shortNameOf } from "../../wiring/thing-names.ts";
import type { Clue, Sighting } from "./clue.ts";
import { accessedAs } from "./spellings.ts";
import { bothNumbers, tableInCode } from "./table-names.ts";

// Each of these ends where the name starts.
const LOADING_CALL =
  /(\w*Include|\b(with(Count|Exists)?|(or)?[wW]here(Doesnt)?Ha(s|ve)|load(Missing|Count)|Preload|(left|inner)Join\w*|(select|prefetch)_related|(joined|selectin|subquery)load))\([^;()]*$/;
const RAILS_LOADING_CALL = /\b(includes|preload|eager_load|\w*joins)\(([^;()]*:|[^;()]*[\s{]|)$/;
const LOADING_OPTION =
  /\b((include|with|where): *\{[^;()]*|(relations|populate|attributePaths) ?[:=] *[[{]?[\w\s,."']*)$/;
const JOINED = /\bjoin( fetch)? \w+\.$/i;
const SAYS_TABLE = /(table|table_?name)["']?\s*(=>|[:=(])\s*["']$|belongsToMany\([^,()]+, *["']$/i;
const AFTER_KEYWORD = /\b(FROM|JOIN|INTO|UPDATE|TABLE) +[\\"'`]*$/;
/** Starts where a relation's name ends. */
const QUERIED = /^(\(\)->\w|\.(where|filter|exclude|order\w*|all|exists|pluck|find_\w+|create|\w+_all|set|add)\b)/;

function isLoaded({ shape, before, after }: Sighting, language: string): boolean {
  if (JOINED.test(before)) return true;
  if (shape === "bare" || (shape === "text" && !/["'][\w.]*$/.test(before))) return false;
  if (language === "ruby") return RAILS_LOADING_CALL.test(before);
  const isRelation = shape === "literal" || /^: (\{|true)/.test(after);
  return LOADING_CALL.test(before) || (isRelation && LOADING_OPTION.test(before));
}

export async function tableClues(reading: Reading, table: GraphNode): Promise<Clue[]> {
  const { names, relations, isJoin, isNear } = await tableInCode(reading, table);
  const name = shortNameOf("table", table.qualifiedName);
  const byName: Clue["judge"] = ({ shape, before }, { file }) => {
    if (file.path.endsWith(".sql")) return undefined;
    if (shape !== "member" && AFTER_KEYWORD.test(before) && file.role !== "data") return { kind: "references" };
    if (shape !== "literal" || !isNear(file)) return undefined;
    if (SAYS_TABLE.test(before)) return { kind: "references" };
    return partsOf(name).length > 1 && file.language !== null ? { kind: "references", possible: true } : undefined;
  };

  const words = [
    ...new Set([...relations.map((one) => one.name), ...bothNumbers(names).flatMap((one) => accessedAs(one, []))]),
  ];
  const holders = new Set(relations.map(({ parent }) => parent));
  const namesakes = words
    .flatMap((word) => reading.catalog.symbolsNamed(word))
    .filter(({ parent }) => !holders.has(parent));
  const otherModels = await modelsAmong(
    reading,
    namesakes.map(({ parent }) => parent),
  );
  const contested = new Set(namesakes.flatMap((one) => (otherModels.has(one.parent) ? one.name : [])));
  const tags = new Set(relations.map(tagOf));
  const byRelation: Clue["judge"] = (sighting, { file }) => {
    const { spelling, meanings, after, owner } = sighting;
    if (!isNear(file) || file.language === null) return undefined;
    const isOurs = meanings.some((tag) => tags.has(tag));
    const isOnHolder = relations.some(
      (one) => one.qualifiedName.toLowerCase() === `${owner}.${spelling}`.toLowerCase(),
    );
    if ((isOurs || isOnHolder) && (isJoin || QUERIED.test(after))) return { kind: "references" };
    if (!isLoaded(sighting, file.language) || (meanings.length > 0 && !isOurs && contested.has(spelling)))
      return undefined;
    return { kind: "reads", possible: !isOurs && contested.has(spelling) };
  };
  return [
    { spellings: words, judge: byRelation },
    { spellings: [name], judge: byName },
  ];
}
