// What comes into a module, what goes out, and what it keeps.
import { distinct, groupBy } from "../../base/collections.ts";
import { compareText, isUnder, repoNameOf } from "../../graph/model.ts";
import { languageFor } from "../../languages/registry.ts";
import { HTTP_OPERATION } from "../../wiring/operation-names.ts";
import { asCode, asText } from "../markdown.ts";
import { totalsOf } from "../rows.ts";
import { shortName } from "./flows.ts";
import type { Outline, Tie } from "./outline.ts";
import { labelled, list, placeIn, row, type Subject } from "./text.ts";
import type { Entrance, Touch } from "./wiring.ts";

/** With more entrances than this, each file gets a line, and not each entrance. */
const FEW_ENTRANCES = 12;
const MAX_HANDLER_FILES = 10;
const MAX_NEIGHBOURS = 16;
const MAX_LOOSE_ENDS = 8;
const MAX_TABLES = 10;
const MAX_COLUMNS = 10;
const MAX_VARIABLES = 20;

export function touchesOf(outline: Outline, id: string, prefix: string, ...does: Touch["does"][]): Touch[] {
  const all = outline.digestsUnder(id).flatMap(({ wiring }) => wiring?.touches ?? []);
  return all.filter((touch) => touch.target.startsWith(prefix) && does.includes(touch.does));
}

/** The targets that the most files touch first. */
function mostTouched(touches: readonly Touch[]): string[] {
  return totalsOf(touches.map(({ target }) => [target, 1])).map(([target]) => target);
}

function largestGroups(entrances: readonly Entrance[], keyOf: (entrance: Entrance) => string): [string, Entrance[]][] {
  return [...groupBy(entrances, keyOf)].sort((a, b) => b[1].length - a[1].length || compareText(a[0], b[0]));
}

/** Only a topic keeps its prefix. */
export const briefTarget = (name: string): string => asCode(name.startsWith("topic:") ? name : shortName(name));

/** A handler's other routes come after every handler has had one. */
export function oneEachFirst(entrances: readonly Entrance[]): Entrance[] {
  return [...new Set([...distinct(entrances, ({ handler }) => `${handler.path}#${handler.name}`), ...entrances])];
}

export function comesIn(subject: Subject): string[] {
  const { outline, id, words } = subject;
  const entrances = outline.entrancesOf(id);
  const groups = groupBy(entrances, ({ kind }) => kind);
  const byHandler = (own: readonly Entrance[]) => {
    if (own.length <= FEW_ENTRANCES)
      return own.map(({ name, handler }) => `- ${asCode(name)}: ${placeIn(subject, handler)}`);
    const byFile = largestGroups(own, ({ handler }) => handler.path);
    const shown = byFile.length <= 2 ? FEW_ENTRANCES : 4;
    const names = (inFile: readonly Entrance[]) =>
      row(
        subject,
        oneEachFirst(inFile).map(({ name }) => asCode(name)),
        shown,
      );
    return list(
      subject,
      byFile.map(([path, inFile]) => `${placeIn(subject, { path })}: ${names(inFile)}`),
      MAX_HANDLER_FILES,
    );
  };
  const byFramework = largestGroups(groups.get("entry") ?? [], ({ name }) => name).map(
    ([how, own]) =>
      `${asText(how)}: ${row(
        subject,
        own.map(({ handler }) => placeIn(subject, handler)),
        own.length > FEW_ENTRANCES ? 2 : 4,
      )}`,
  );
  const lines = [
    ...byHandler(groups.get("operation") ?? []),
    ...byHandler(groups.get("topic") ?? []),
    ...list(subject, byFramework),
  ];
  // A copy of a `.proto` is no offer, so definitions count only where they are all that the module is.
  const isDefinitionsOnly =
    entrances.length === 0 &&
    outline.digestsUnder(id).every(({ exports }) => exports.every(({ path }) => /\.(proto|thrift)$/.test(path)));
  const defined = [...new Set(outline.digestsUnder(id).flatMap(({ operations }) => operations))].filter(
    (name) => isDefinitionsOnly || (entrances.length === 0 && HTTP_OPERATION.test(name)),
  );
  return [...lines, ...labelled(words.operations, row(subject, defined.map(asCode), MAX_VARIABLES))];
}

/** Other repositories are neither counted nor cut, so that hiding one leaves no trace. */
export function neighbourLines(subject: Subject, direction: "out" | "in", by: Tie = "use"): string[] {
  const { outline, id } = subject;
  const lineOf = (other: string) => {
    const via = outline.via(id, other, direction, by).map(briefTarget);
    return `${asCode(other)}${via.length > 0 ? `: ${row(subject, [...new Set(via)], 4)}` : ""}`;
  };
  const others = outline.neighbours(id, direction, by);
  const isNear = (other: string) => repoNameOf(other) === outline.repo;
  return [
    ...list(subject, others.filter(isNear).map(lineOf), MAX_NEIGHBOURS),
    ...list(subject, others.filter((other) => !isNear(other)).map(lineOf), Infinity),
  ];
}

/** The requests or messages that it sends to nothing that is indexed. */
export function looseEnds(subject: Subject, does: "invokes" | "publishes"): string[] {
  const { outline, id, words } = subject;
  const answered = outline.answered(id);
  const loose = mostTouched(touchesOf(outline, id, "", does)).filter((name) => !answered.has(name));
  return labelled(does === "invokes" ? words.calls : words.publishes, row(subject, loose.map(asCode), MAX_LOOSE_ENDS));
}

/** The tables that it has a model of, reads or writes; failing those, the ones that it creates. */
export function tablesOf(outline: Outline, id: string): string[] {
  const used = mostTouched(touchesOf(outline, id, "table:", "reads", "writes", "maps"));
  return used.length > 0 ? used : mostTouched(touchesOf(outline, id, "table:", "declares"));
}

export function dataModel(subject: Subject): string[] {
  const { outline, id, words } = subject;
  const tables = tablesOf(outline, id);
  const models = groupBy(touchesOf(outline, id, "table:", "maps"), ({ target }) => target);
  const columns = groupBy(
    touchesOf(outline, id, "column:", "declares"),
    ({ target }) => `table:${target.slice("column:".length, target.lastIndexOf("."))}`,
  );
  const lineOf = (table: string) => {
    const [model] = models.get(table) ?? [];
    // Migrations also name the columns that are gone. The file that names the most is the schema, if there is one.
    const [fullest = []] = [...groupBy(columns.get(table) ?? [], ({ by }) => by.path).values()].sort(
      (a, b) => b.length - a.length,
    );
    const names = fullest
      .map(({ target }) => target.slice(target.lastIndexOf(".") + 1))
      .filter((name) => name !== "id");
    const held = row(
      subject,
      names.map((name) => name.replace(/[^\p{L}\p{N}_]/gu, "")),
      MAX_COLUMNS,
    );
    return `- ${asCode(table)}${model ? ` (${placeIn(subject, model.by)})` : ""}${held && `: ${held}`}`;
  };
  const described = tables.filter((table) => models.has(table) || columns.has(table)).slice(0, MAX_TABLES);
  const rest = tables.filter((table) => !described.includes(table)).map(asCode);
  return [
    ...described.map(lineOf),
    ...labelled(described.length > 0 ? words.others : words.stores, row(subject, rest, MAX_VARIABLES)),
  ];
}

export function variables(subject: Subject): string[] {
  const { outline, id } = subject;
  const read = touchesOf(outline, id, "env:", "reads").filter(({ by }) => isUnder(id, by.path));
  // What the program needs set comes before what its build, scripts and CI read.
  const byProgram = read.filter(({ by }) => (languageFor(by.path)?.name ?? "shell") !== "shell");
  const names = [...new Set([...mostTouched(byProgram), ...mostTouched(read)])];
  return read.length > 0 ? [row(subject, names.map(asCode), MAX_VARIABLES)] : [];
}
