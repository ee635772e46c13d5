// Variables, keys, tables, columns, topics and fields that are still used though their source is gone, and new variables
// that nothing sets.

import { groupBy } from "../base/collections.ts";
import { OF_THE_PAST } from "../base/file-roles.ts";
import { edgesInto } from "../graph/dependencies.ts";
import { type GraphNode, placeOf, repoNameOf } from "../graph/model.ts";
import type { Relation } from "../graph/relations.ts";
import { lookUp } from "../graph/relations.ts";
import { thingsKeyed } from "../graph/thing-copies.ts";
import { HOLE, type NamedUse } from "../wiring/findings.ts";
import { thingKey, thingTarget } from "../wiring/thing-names.ts";
import { isMaintained, type Problem } from "./problem.ts";
import { lineAfter } from "./versions.ts";
import type { Comparison, World } from "./worlds.ts";

/** A use in a changed file, or else as the index has it. */
interface Use extends Pick<NamedUse, "relation" | "line" | "possible" | "handler"> {
  path: string;
}
type OwnUse = NamedUse & Use;

/** Reads that fail where the variable is not set. */
const INSISTS =
  /environ\[|ENV\.fetch\([^,{]*$|[mM]ust|[rR]equire|OrThrow|:\?|\.(unwrap|expect)\(|@Value|process\.env\b/;
const TOLERATES = /\bif\b|\|\||\?\?|&&|\bor\b|[!=]=| \? |\?\.|Boolean\(|!!/;
const NEAR_LINES = 3;

export function lostThings(comparison: Comparison): Problem[] {
  const { reading, changed, before, after } = comparison;
  const usesIn = (world: World) =>
    groupBy(
      [...changed.keys()].flatMap((path): OwnUse[] =>
        (world.facts(path) ? world.links(path).findings : []).flatMap((one) =>
          one.kind === "named" && !one.name.includes(HOLE) ? { ...one, path } : [],
        ),
      ),
      ({ thing, name }) => thingKey(thing, name),
    );
  const [old, now] = [usesIn(before), usesIn(after)];
  const isLive = ({ path }: Use) => {
    const file = reading.catalog.file(path);
    return file !== undefined && isMaintained(file);
  };
  const isTest = ({ path }: Use) => reading.catalog.file(path)?.role === "test";

  /** Its uses after the change: in this repository, and in those that share it or have no source of it themselves. */
  const usesOf = (key: string, repo: string): Use[] => {
    const groups = thingsKeyed(reading.catalog, key);
    const isOurs = (copies: GraphNode[]) => copies.some(({ file }) => repoNameOf(file.path) === repo);
    const mayBeShared = (copies: GraphNode[]) =>
      /^(topic|field|column|table):/.test(key) && !copies.some(({ exported }) => exported);
    const stored = lookUp(
      reading,
      edgesInto(reading.catalog, groups.filter((copies) => isOurs(copies) || mayBeShared(copies)).flat()),
    );
    const asUse = ({ kind, source, line, possible }: Relation) =>
      ({ relation: kind, path: source.file.path, line, possible }) as Use;
    return [...stored.map(asUse).filter(({ path }) => !changed.has(path)), ...(now.get(key) ?? [])];
  };

  const problems: Problem[] = [];
  const report = (uses: Use[], cause: string, message: string) => {
    for (const { path, line } of uses.filter((use) => !use.possible && isLive(use)))
      problems.push({ at: placeOf(path, line), cause, message });
  };
  for (const key of new Set([...old.keys(), ...now.keys()])) {
    const [was, is] = [old.get(key) ?? [], now.get(key) ?? []];
    const lost = (relation: Use["relation"]) =>
      was.find(
        (use) =>
          use.relation === relation &&
          !use.possible &&
          !isTest(use) &&
          !is.some((other) => other.relation === relation && other.path === use.path),
      );
    const placeOfLost = ({ path, line }: Use) => placeOf(path, lineAfter(changed.get(path) as never, line));
    const { thing, name, path } = (was[0] ?? is[0]) as OwnUse;
    const target = `\`${thingTarget(thing, name)}\``;
    const uses = () => usesOf(key, repoNameOf(path));
    const doing = (all: Use[], ...relations: Use["relation"][]) =>
      all.filter(({ relation }) => relations.includes(relation));

    if (thing === "topic") {
      const [publisher, subscriber] = [lost("publishes"), lost("subscribes")];
      // A consumer may simply lose interest. It is a rename when it takes up a new topic instead.
      const isRenamed =
        subscriber &&
        [...now].some(
          ([other, own]) => !old.has(other) && doing(own, "subscribes").some((use) => use.path === subscriber.path),
        );
      const all = publisher || isRenamed ? uses().filter((use) => !isTest(use)) : [];
      const [publishing, subscribing] = [doing(all, "publishes"), doing(all, "subscribes")];
      if (publisher && publishing.length === 0)
        report(
          subscribing,
          placeOfLost(publisher),
          `Nothing publishes ${target} any more, but this still waits for it.`,
        );
      if (isRenamed && subscribing.length === 0)
        report(
          publishing,
          placeOfLost(subscriber),
          `Nothing subscribes to ${target} any more, but this still publishes it.`,
        );
      continue;
    }

    const drop = is.find(
      (use) =>
        use.drops &&
        !was.some((other) => other.drops) &&
        !is.some(
          (other) => other.relation === "declares" && !other.drops && other.path === use.path && other.line < use.line,
        ),
    );
    const declaration = lost("declares");
    const isStored = thing === "table" || thing === "column";
    if (drop) {
      const users = uses().filter((use) => use.path !== drop.path);
      if (
        !is.some(
          (use) => use.relation === "declares" && !use.drops && use.path === drop.path && !OF_THE_PAST.test(use.path),
        )
      )
        report(
          doing(users, "reads", "writes"),
          placeOf(drop.path, drop.line),
          `${target} is dropped or renamed, but is still used here.`,
        );
    } else if (declaration && !(isStored && declaration.handler)) {
      const all = uses();
      // The copies of a message's definition follow the one that changed.
      const others = doing(all, "declares").filter((use) =>
        thing === "field"
          ? changed.has(use.path)
          : !isTest(use) && !(isStored && OF_THE_PAST.test(use.path) && !changed.has(use.path)),
      );
      const users = doing(all, "reads", "writes").filter(
        (use) => thing === "field" || isStored || (!isTest(use) && !hasFallback(after, use, key)),
      );
      if (others.length === 0)
        report(
          users,
          placeOfLost(declaration),
          `${target} is no longer ${isStored || thing === "field" ? "defined" : "set"}, but is still used here.`,
        );
    } else if (thing === "env" && was.length === 0) {
      const all = uses();
      const reads = doing(is, "reads").filter((use) => !isTest(use) && isInsistent(after, use, key));
      const [first] = reads;
      if (
        first &&
        all.every((use) => use.relation === "reads" && changed.has(use.path)) &&
        isDeployed(comparison, first.path)
      )
        report(reads, placeOf(first.path, first.line), `${target} is new and required here, but nothing sets it.`);
    }
  }
  return problems;
}

function hasFallback(world: World, { path, line }: Use, key: string): boolean {
  const read = world
    .links(path)
    .findings.find((one) => one.kind === "named" && one.line === line && thingKey(one.thing, one.name) === key);
  return (read?.kind === "named" && read.fallback !== undefined) || TOLERATES.test(world.lines(path)[line - 1] ?? "");
}

function isInsistent(world: World, use: Use, key: string): boolean {
  const [text = "", ...next] = world.lines(use.path).slice(use.line - 1, use.line + NEAR_LINES);
  const variable = /(\w+)\s*[:=]/.exec(text)?.[1] ?? "\0";
  const isTested = text.includes("process.env") && next.some((line) => line.includes(variable) && TOLERATES.test(line));
  return INSISTS.test(text) && !hasFallback(world, use, key) && !isTested;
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
