// Code often uses a thing without spelling its name: `feed.favicon` for the table `favicons`, `cfg.AccessLog` for
// `APP_HTTP_ACCESS_LOG`, `findByEmail` for a column. Such words are common, so each counts only in some shapes and
// company, and gives one line of a file that the answer lacks.
import type { Steps } from "../../base/breathe.ts";
import { partsOf } from "../../base/words.ts";
import type { GraphNode, IndexedFile } from "../../graph/model.ts";
import type { Reading } from "../../graph/reading.ts";
import { carriersOf, mappedTo, relationsAt } from "../../graph/stand-ins.ts";
import { shortNameOf } from "../../wiring/thing-names.ts";
import type { CorpusFile } from "../corpus.ts";
import { candidatesFor, grep, type Spelt } from "./grep.ts";
import { namesakeFilter } from "./namesakes.ts";
import { AFTER_ENV } from "./setting-clues.ts";
import { type Shaped, shapesOf } from "./shapes.ts";
import { fieldSpellings, inAnyCase, wordPattern } from "./spellings.ts";
import { bothNumbers, tableInCode } from "./table-names.ts";

export interface Alias {
  /** For the postings: a file has all the words of one of these. */
  words: string[];
  pattern: RegExp | string[];
  counts(occurrence: Shaped, spelt: Spelt): boolean;
  /** The definitions that have this name. A use that resolved to another does not count. */
  nodes?: GraphNode[];
  /** It holds the name itself, so a rename has to change each of its lines. */
  holdsName?: boolean;
}

/** So many variables with one first word make it the application's prefix. */
const SHARING_A_PREFIX = 5;
/** What may lie between two words of a setting: `mail.host`, `MAIL__HOST`, `mailConfig["host"]`. */
const BETWEEN = String.raw`(?:_?(?:config|settings|options))?["'\])?!]*(?:[_.:-]{0,2}|->|\[["':]|\.get\(?["']?)`;

const isName = ({ shape }: Shaped) => shape === "member" || shape === "key" || shape === "literal";
const spells = ({ file, text }: Spelt, source: string) => new RegExp(source, "i").test(`${file.path} ${text}`);
const wordsIn = (name: string) => name.split(/\W+/).flatMap(partsOf);
const joinedOrApart = (words: readonly string[]) => [words.join("_"), words.join(" ")];

export async function aliasesOf(reading: Reading, thing: GraphNode): Promise<Alias[]> {
  const { kind, qualifiedName } = thing;
  if (kind === "table") return tableAliases(reading, thing);
  if (kind === "column") return columnAliases(reading, thing);
  if (kind !== "env" && kind !== "config") return [];
  const carriers = await carriersOf(reading, await relationsAt(reading, [thing], "in", ["reads"]));
  const fields = [...(await mappedTo(reading, [thing])), ...carriers.map(({ source }) => source)];
  return [
    ...settingAliases(reading, kind, shortNameOf(kind, qualifiedName)),
    ...fields
      .filter((field) => field.kind === "field")
      .map((field) =>
        aliasOf(
          field,
          ({ shape, owner = "" }) => shape === "member" && /^$|conf|cfg|setting|env|opt|prop/i.test(owner),
        ),
      ),
  ];
}

function aliasOf(node: GraphNode, counts: Alias["counts"]): Alias {
  const words = node.kind === "field" ? fieldSpellings(node.name) : [node.name];
  return { words, pattern: words, counts, nodes: [node] };
}

/** A name that is put together: `"logs/log_#{kind}"` may mean `logs/_log_creation.html.erb`. */
export function fileAliases(path: string): Alias[] {
  const [, folder, stem] = /\/(\w+)\/_?([\w-]+)\.[^/]*$/.exec(path) ?? [];
  if (!folder || !stem) return [];
  const starts = ["", ...[...stem.matchAll(/[_-]/g)].map(({ index }) => stem.slice(0, index + 1))];
  const pattern = new RegExp(String.raw`\b${folder}[/.]_?(?:${starts.join("|")})(?=[#$]?\{|%s|["'] ?[.+~|])`, "g");
  return [{ words: [folder], pattern, counts: ({ before }) => /["'`][\w./]*$/.test(before) }];
}

/** Its last two words or more, in a file that also has the word before them. */
export function settingAliases({ catalog }: Reading, thing: "env" | "config", name: string): Alias[] {
  const words = wordsIn(name);
  const sharing = new Set(catalog.thingsStarting(`env:${name.replace(/_.*/, "")}_`).map((one) => one.thingKey));
  const tails = words.slice(0, -1).map((_, at): Alias => {
    const isWhole = at === 0 || (at === 1 && sharing.size >= SHARING_A_PREFIX);
    return {
      words: joinedOrApart(words.slice(at)),
      pattern: wordPattern([`(?:get|is)?${words.slice(at).join(BETWEEN)}`]),
      counts: (one, spelt) =>
        (isName(one) || /\W/.test(one.spelling)) &&
        !(thing === "config" && AFTER_ENV.test(one.before)) &&
        (spelt.file.role !== "data" || one.shape === "key") &&
        (isWhole || spells(spelt, words[at - 1] as string)),
    };
  });
  const [section, last] = name.split(/[.:]/).slice(-2);
  if (thing === "env" || !section || !last) return tails;
  // A file of settings that no rule knows, with the key on a line of its own.
  const counts: Alias["counts"] = ({ shape }, spelt) =>
    shape === "key" && spelt.file.role === "data" && spells(spelt, String.raw`\n\W*${inAnyCase(section)}\W*\n`);
  return [...tails, { words: [`${section} ${last}`], pattern: wordPattern([inAnyCase(last)]), counts }];
}

/** Its models, the relations that lead to them, and its own name in either number. */
async function tableAliases(reading: Reading, table: GraphNode): Promise<Alias[]> {
  const { names, models, relations, isNear } = await tableInCode(reading, table);
  const isUse: Alias["counts"] = ({ shape, spelling, after }, { file }) =>
    file.language !== null &&
    isNear(file) &&
    (shape === "member" ||
      after.startsWith(": {") ||
      ((shape === "key" || shape === "literal") && partsOf(spelling).length > 1));
  const spelt = bothNumbers(names);
  return [
    ...models.map((model) =>
      aliasOf(model, ({ shape }, { file }) => shape !== "text" && file.language === model.file.language),
    ),
    ...relations.map((one): Alias => ({ ...aliasOf(one, isUse), nodes: relations })),
    { words: spelt, pattern: wordPattern(spelt.map(inAnyCase)), counts: isUse, nodes: [...models, ...relations] },
  ];
}

/** A field of another name, and the words that ORMs make of a column's, in a file that names its table. */
async function columnAliases(reading: Reading, column: GraphNode): Promise<Alias[]> {
  const { names, isNear } = await tableInCode(reading, column);
  const namesTable = (spelt: Spelt) => isNear(spelt.file) && spells(spelt, bothNumbers(names).map(inAnyCase).join("|"));
  const words = partsOf(shortNameOf("column", column.qualifiedName));
  const snake = words.join("_");
  const pascal = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  const made = [
    `(?<=__|_by_|_on_|_and_|saved_change_to_)${snake}(?![a-z\\d])`,
    `\\b${snake}(?=__|_(changed|was|before_last_save)\\b)`,
    `(?<=_)${snake}(?=_(idx|index|f?key|foreign|unique)\\b)`,
    `(?<=[a-z]By|[wW]here|By\\w+(And|Or))${pascal}(?![a-z\\d])`,
    `\\b[gs]et${pascal}Attribute\\b`,
  ];
  const fields = (await mappedTo(reading, [column])).filter(({ name }) => partsOf(name).join("_") !== snake);
  return [
    {
      words: joinedOrApart(words),
      pattern: new RegExp(made.join("|"), "g"),
      counts: (_, spelt) => namesTable(spelt),
      holdsName: true,
    },
    ...fields.map((field) => aliasOf(field, (one, spelt) => isName(one) && namesTable(spelt))),
  ];
}

/** In the project's own files. One that is `listed` is passed over, and of any other the first line will do. */
export function* linesWithAliases(
  reading: Reading,
  aliases: readonly Alias[],
  isSearched: (file: CorpusFile) => boolean,
  listed: Set<string>,
): Steps<[file: IndexedFile, line: number][]> {
  const { catalog } = reading;
  const found: [IndexedFile, number][] = [];
  for (const { words, pattern, counts, nodes = [], holdsName } of aliases) {
    const candidates = candidatesFor(catalog, words).filter(
      (file) => (holdsName || !listed.has(file.path)) && isSearched(file),
    );
    const files = catalog
      .filesById(candidates.map(({ id }) => id))
      .filter(({ source, role }) => source === "code" && (role === "own" || role === "data"));
    const withoutNamesakes = nodes.length > 0 ? namesakeFilter(reading, nodes, files) : undefined;
    for (const spelt of grep(reading, pattern, files)) {
      const occurrences = withoutNamesakes?.(spelt) ?? spelt.occurrences;
      const counting = [...shapesOf({ ...spelt, occurrences })].filter((one) => counts(one, spelt));
      for (const { line } of holdsName ? counting : counting.slice(0, 1)) found.push([spelt.file, line]);
      if (counting.length > 0) listed.add(spelt.file.path);
      yield;
    }
  }
  return found;
}
