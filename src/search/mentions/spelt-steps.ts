// The uses that only the text tells, for a walk through the graph. Each step reads source, so a walk has an allowance,
// which its nearest steps get first.

import { distinct, groupBy } from "../../base/collections.ts";
import { flattened } from "../../base/words.ts";
import type { Catalog } from "../../graph/catalog.ts";
import { type Edge, type GraphNode, type IndexedFile, isThing, placeOf } from "../../graph/model.ts";
import { perGeneration } from "../../graph/per-catalog.ts";
import type { KnownUse, Reading } from "../../graph/reading.ts";
import { sourceRange } from "../../graph/source.ts";
import { copiesOfThing, isTentative, keyOfThing, thingsKeyed } from "../../graph/thing-copies.ts";
import type { EdgeKind } from "../../languages/facts.ts";
import { speltUses } from "./spelt-uses.ts";
import { bothNumbers } from "./table-names.ts";

const SPELT_THINGS = ["column", "table", "env", "config"];
const SPELT_KINDS: readonly EdgeKind[] = ["reads", "writes", "references"];
/** In files read, a long one counting as several. To learn what code calls a thing costs as much as several. */
const ALLOWANCE = 200;
const LINES_PER_FILE = 300;
const COST_OF_THING = 4;
const COST_OF_DEFINITION = 0.25;
const ASSIGNED_NAME = /\b\w+\b(?=["']?\]?\s*(?:\+\+|--|(?:[-+*.]|\|\||\?\?)?=(?![=~])|:(?!:)))|\bset\w+/gi;

const knownKeys = perGeneration(() => new Map<string, Map<string, string[]>>());

/** A repository's things, by the last word of their names. The field of `owner_id` is called `owner`. */
function keysByWord(catalog: Catalog, repoId: number, kinds: readonly string[]): Map<string, string[]> {
  const byWord = new Map<string, string[]>();
  for (const kind of kinds) {
    for (const key of catalog.thingKeysIn(repoId, `${kind}:`)) {
      const word = flattened(key.replace(/.*[.:]/, ""));
      for (const form of new Set(kind === "table" ? bothNumbers([word]) : [word, word.replace(/(?<=.)id$/, "")]))
        byWord.set(form, [...(byWord.get(form) ?? []), key]);
    }
  }
  return byWord;
}

/**
 * A reading whose steps through the graph have these uses too. `asked` is what the walk starts from: `usesBySpelling`
 * gives the users of that. With a `goal`, only the uses of that are sought, since no chain leads on from a table.
 */
export function followingText(reading: Reading, asked: readonly GraphNode[], goal?: readonly GraphNode[]): Reading {
  const { catalog, caveats } = reading;
  const [only, other] = distinct(asked.filter(isThing), keyOfThing);
  const isSpelt = ({ kind }: GraphNode) => SPELT_THINGS.includes(kind);
  const identity = (thing: GraphNode) => String(copiesOfThing(catalog, thing)[0]?.id);
  const keysByRepo = knownKeys(catalog);
  let left = ALLOWANCE;
  let isNoted = false;

  const affords = (cost: number, { qualifiedName }: GraphNode) => {
    if (cost <= left) {
      left -= cost;
      return true;
    }
    if (!isNoted)
      caveats.note(
        `Not all untyped uses of columns and settings were followed. Ask about ${qualifiedName} or the like by itself.`,
      );
    isNoted = true;
    return false;
  };

  const usesOf = async (things: readonly GraphNode[], known: readonly KnownUse[], files?: Set<number>) => {
    const uses: Edge[] = [];
    const certain = groupBy(
      known.filter(({ possible }) => !possible),
      ({ target }) => keyOfThing(target),
    );
    for (const thing of things) {
      if (!affords(COST_OF_THING, thing)) break;
      const choose = (all: IndexedFile[]) => {
        const wanted = files ? all.filter(({ id }) => files.has(id)) : all;
        const cost = wanted.reduce((sum, { lines }) => sum + Math.max(1, lines / LINES_PER_FILE), 0);
        return affords(cost, thing) ? wanted : [];
      };
      const sites = certain.get(keyOfThing(thing))?.map(({ source, line }) => placeOf(source.file.path, line));
      for (const use of await speltUses(reading, thing, new Set(sites), choose)) uses.push(use);
    }
    return uses;
  };

  const keysNear = ({ repoId }: IndexedFile, onlyWritten: boolean) => {
    const id = `${repoId} ${onlyWritten}`;
    const byWord = keysByRepo.get(id) ?? keysByWord(catalog, repoId, onlyWritten ? ["column"] : SPELT_THINGS);
    keysByRepo.set(id, byWord);
    return byWord;
  };

  const thingsSpeltIn = ({ kind, file, firstLine, lastLine }: GraphNode, onlyWritten: boolean) => {
    const text = sourceRange(reading, file, firstLine, kind === "file" ? Infinity : lastLine).join("\n");
    return [...new Set(text.match(onlyWritten ? ASSIGNED_NAME : /\w+/g))]
      .map(flattened)
      .flatMap((word) => [word, word.replace(/^(get|set|is)/, "")])
      .flatMap((word) => keysNear(file, onlyWritten).get(word) ?? [])
      .flatMap((key) => thingsKeyed(catalog, key))
      .flatMap((copies) => copies.find((copy) => copy.file.repoId === file.repoId && !isTentative(copy)) ?? []);
  };

  const outwards = async (nodes: readonly GraphNode[], kinds: readonly EdgeKind[], known: readonly KnownUse[]) => {
    // What a test writes reaches no reader.
    const onlyWritten = !kinds.includes("reads") && !kinds.includes("references");
    const users = nodes.filter((node) => !isThing(node) && !(onlyWritten && node.file.role === "test"));
    const things = goal?.filter(isSpelt) ?? [];
    const files = new Set<number>();
    for (const user of users) {
      if (!goal && keysNear(user.file, onlyWritten).size === 0) continue;
      if (!goal && !affords(COST_OF_DEFINITION, user)) break;
      const found = goal ? [] : thingsSpeltIn(user, onlyWritten);
      if (goal || found.length > 0) files.add(user.file.id);
      things.push(...found);
    }
    const ids = new Set(users.map(({ id }) => id));
    return (await usesOf(distinct(things, identity), known, files)).filter(({ source }) => ids.has(source));
  };

  const speltSteps: Reading["speltSteps"] = async (nodes, direction, kinds, known) => {
    if (!kinds.some((kind) => SPELT_KINDS.includes(kind))) return [];
    const things = nodes.filter((node) => isSpelt(node) && (other || !only || keyOfThing(node) !== keyOfThing(only)));
    const uses = await (direction === "in" ? usesOf(distinct(things, identity), known) : outwards(nodes, kinds, known));
    return uses.filter(({ kind }) => kinds.includes(kind));
  };
  return { ...reading, speltSteps };
}
