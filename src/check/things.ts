// Variables, keys, tables, columns, topics and fields that are still used though their source is gone, and new variables
// that nothing sets.

import { groupBy } from "../base/collections.ts";
import { OF_THE_PAST } from "../base/file-roles.ts";
import { type GraphNode, placeOf, repoNameOf } from "../graph/model.ts";
import { lineOfName } from "../graph/thing-uses.ts";
import { mentionsOf } from "../search/mentions/mentions.ts";
import { fieldSpellings } from "../search/mentions/spellings.ts";
import { shortNameOf, thingKey, thingTarget } from "../wiring/thing-names.ts";
import { dropped } from "./dropped.ts";
import { doing, type Fault, isTest, type Named, namedIn, type OwnUse, type Use, usesOf } from "./named.ts";
import { isMaintained, type Problem } from "./problem.ts";
import { fileOf } from "./removed.ts";
import { lineAfter } from "./versions.ts";
import { type Comparison, survivorsOf, type World } from "./worlds.ts";

/** Reads that fail where the variable is not set. */
const INSISTS =
  /environ\[|ENV\.fetch\([^,{]*$|[mM]ust|[rR]equire|OrThrow|:\?|\.(unwrap|expect)\(|@Value|process\.env\b/;
const TOLERATES = /\bif\b|\|\||\?\?|&&|\bor\b|[!=]=| \? |\?\.|Boolean\(|!!/;
const NEAR_LINES = 3;

export async function lostThings(comparison: Comparison): Promise<Problem[]> {
  const { reading, changed, before, after } = comparison;
  const usesIn = (world: World) =>
    groupBy(
      [...changed.keys()].flatMap((path) => namedIn(world, path)),
      ({ thing, name }) => thingKey(thing, name),
    );
  const old = usesIn(before);
  const now = usesIn(after);
  const takesUpTopic = (path: string) =>
    [...now].some(([key, uses]) => !old.has(key) && doing(uses, "subscribes").some((use) => use.path === path));

  const problems: Problem[] = [];
  for (const key of new Set([...old.keys(), ...now.keys()])) {
    const was = old.get(key) ?? [];
    const is = now.get(key) ?? [];
    const { thing, name, path } = (was[0] ?? is[0]) as OwnUse;
    const named = { comparison, key, thing, name, repo: repoNameOf(path), was, is };
    const fault =
      thing === "topic"
        ? lonelyTopic(named, takesUpTopic)
        : ((await dropped(named)) ?? undeclared(named) ?? neverSet(named));
    if (!fault) continue;
    const target = thingTarget(thing, name);
    const message = `\`${target}\` ${fault.fate}.`;
    for (const { path, line, possible } of fault.users) {
      const versions = changed.get(path);
      const file = versions ? fileOf(reading, versions) : reading.catalog.file(path);
      if (possible || !file || !isMaintained(file)) continue;
      const spelt = thing === "column" ? lineOfName(shortNameOf(thing, target), after.lines(path), line) : line;
      problems.push({ at: placeOf(path, spelt), cause: fault.cause, message });
    }
  }
  return problems;
}

/** What a changed file did to it and does no more, with the place where that was. */
function lost(named: Named, relation: Use["relation"]): (Use & { cause: string }) | undefined {
  const stillDoes = new Set(doing(named.is, relation).map(({ path }) => path));
  const use = doing(named.was, relation).find(
    (one) => !one.possible && !one.drops && !isTest(named, one) && !stillDoes.has(one.path),
  );
  const versions = use && named.comparison.changed.get(use.path);
  return versions && { ...use, cause: placeOf(use.path, lineAfter(versions, use.line)) };
}

/** A consumer may simply lose interest. It is a rename when it takes up a new topic instead. */
function lonelyTopic(named: Named, takesUpTopic: (path: string) => boolean): Fault | undefined {
  const publisher = lost(named, "publishes");
  const subscriber = lost(named, "subscribes");
  if (!publisher && !subscriber) return undefined;
  const uses = usesOf(named).filter((use) => !isTest(named, use));
  const publishing = doing(uses, "publishes");
  const subscribing = doing(uses, "subscribes");
  if (publisher && publishing.length === 0) {
    return { users: subscribing, cause: publisher.cause, fate: "is no longer published, but is still awaited here" };
  }
  if (!subscriber || subscribing.length > 0 || !takesUpTopic(subscriber.path)) return undefined;
  return { users: publishing, cause: subscriber.cause, fate: "has lost its subscriber, but is still published here" };
}

function undeclared(named: Named): Fault | undefined {
  const { comparison, thing, key, name } = named;
  const declaration = lost(named, "declares");
  const isSetting = thing === "env" || thing === "config";
  // A model that stops mapping a column leaves it in the database.
  if (!declaration || (declaration.handler && !isSetting && thing !== "field")) return undefined;
  const uses = usesOf(named);
  // The copies of a message's definition follow the one that changed, and old migrations tell nothing of the present.
  // But where the migrations are the schema, one does not outdate another.
  const isPast = (path: string) => OF_THE_PAST.test(path) && !OF_THE_PAST.test(declaration.path);
  const stillHolds = (use: Use) =>
    comparison.changed.has(use.path) || (thing !== "field" && !isTest(named, use) && !isPast(use.path));
  if (doing(uses, "declares").some(stillHolds)) return undefined;
  const users = doing([...uses, ...(thing === "field" ? usersBefore(comparison, key, name) : [])], "reads", "writes");
  const needsIt = (use: Use) => !isSetting || (!isTest(named, use) && isInsistent(comparison.after, use, key));
  return {
    users: users.filter(needsIt),
    cause: declaration.cause,
    fate: `is no longer ${isSetting ? "set" : "defined"}, but is still used here`,
  };
}

function neverSet(named: Named): Fault | undefined {
  const { comparison, thing, key, was, is } = named;
  if (thing !== "env" || was.length > 0) return undefined;
  const isRequired = (use: Use) => INSISTS.test(comparison.after.lines(use.path)[use.line - 1] ?? "");
  const users = doing(is, "reads").filter(
    (use) => !isTest(named, use) && isRequired(use) && isInsistent(comparison.after, use, key),
  );
  const [first] = users;
  if (!first || usesOf(named).some((use) => use.relation !== "reads" || !comparison.changed.has(use.path)))
    return undefined;
  if (!isDeployed(comparison, first.path)) return undefined;
  return { users, cause: placeOf(first.path, first.line), fate: "is new and required here, but nothing sets it" };
}

/** A use of a field is known as one only while its message has it. */
function usersBefore(comparison: Comparison, key: string, name: string): Use[] {
  const { reading, before } = comparison;
  const files = mentionsOf(reading, { spellings: fieldSpellings(shortNameOf("field", name)) }).map(({ file }) => file);
  return files
    .filter(isMaintained)
    .flatMap(({ path }) => namedIn(before, path))
    .filter((use) => thingKey(use.thing, use.name) === key)
    .flatMap((use) => survivorsOf(comparison, use.path, use.line).map((line) => ({ ...use, line })));
}

/** Whether a read has no default, and nothing near it asks whether there was a value. */
function isInsistent(world: World, { path, line }: Use, key: string): boolean {
  const read = namedIn(world, path).find((use) => use.line === line && thingKey(use.thing, use.name) === key);
  const [text = "", ...next] = world.lines(path).slice(line - 1, line + NEAR_LINES);
  const variable = /(\w+)\s*:?=/.exec(text)?.[1];
  const isTested = variable !== undefined && next.some((other) => other.includes(variable) && TOLERATES.test(other));
  return read?.fallback === undefined && !TOLERATES.test(text) && (!isTested || text.includes("environ["));
}

/** Whether the workspace says how this code's variables are set. If it sets none of them, that is done elsewhere. */
function isDeployed({ reading }: Comparison, path: string): boolean {
  const variables = groupBy(reading.catalog.thingsStarting("env:"), ({ name }) => name);
  const isHere = ({ file }: GraphNode) => repoNameOf(file.path) === repoNameOf(path);
  return [...variables.values()].some(
    (copies) =>
      copies.some(isHere) &&
      copies.some(({ exported, file }) => exported && file.role !== "test" && !file.path.includes("/.github/")),
  );
}
