// Tables and columns that a new step of a migration drops or renames, and the lines that cannot do without them.

import { UNDOES_MIGRATION } from "../base/file-roles.ts";
import { edgesInto, withAncestors } from "../graph/dependencies.ts";
import { type GraphNode, keyOf, placeOf, repoNameOf } from "../graph/model.ts";
import { relationsOf } from "../graph/relations.ts";
import { mappedTo } from "../graph/stand-ins.ts";
import { thingsKeyed } from "../graph/thing-copies.ts";
import { CALLABLE_KINDS, type Definition } from "../languages/facts.ts";
import { type Occurrence, occurrencesIn } from "../search/mentions/grep.ts";
import { accessedAs } from "../search/mentions/spellings.ts";
import { speltUses } from "../search/mentions/spelt-uses.ts";
import { tableInCode } from "../search/mentions/table-names.ts";
import { shortNameOf } from "../wiring/thing-names.ts";
import { doing, type Fault, isTest, type Named, type OwnUse, type Use, usesOf } from "./named.ts";
import { changedLinesOf, type Side } from "./versions.ts";
import { type Comparison, survivorsOf } from "./worlds.ts";

/** `def down`, `exports.up =`, `-- +goose Down` or `<rollback>`, and no comment that has such a word. */
const DIRECTION =
  /^(?:--\s*(?:\+goose |\+migrate |migrate:|\/\/@)|(?!\s*(?:#|\/[/*]|\*|--))[^"'`]*?\b)(?:up|upgrade|changeSet|(down|downgrade|rollback|revert|undo))\b\s*(?:$|[(=:{>]|do\b|id=|author=)/i;

/** Whether a line lies in the part of a migration that takes it back. */
export function isUndoing(path: string, lines: readonly string[], line: number): boolean {
  const heading = lines.slice(0, line).findLast((text) => DIRECTION.test(text));
  return UNDOES_MIGRATION.test(path) || DIRECTION.exec(heading ?? "")?.[1] !== undefined;
}

export async function dropped(named: Named): Promise<Fault | undefined> {
  const drop = dropOf(named);
  if (!drop) return undefined;
  const { reading } = named.comparison;
  const thing = thingsKeyed(reading.catalog, named.key)
    .flat()
    .find(({ file }) => repoNameOf(file.path) === named.repo);
  const uses = usesOf(named);
  const mappings = mappingsAmong(named, uses, thing ? await mappedTo(reading, [thing]) : []);
  const users = [
    ...doing(uses, "reads", "writes"),
    ...mappings,
    ...usersOfLostField(named),
    // While a model maps it, that line is the place to mend: it may map the same field to the new name.
    ...(thing?.kind === "column" && mappings.length === 0 ? await untypedUsers(named.comparison, thing) : []),
  ];
  return {
    users: users.filter(({ path }) => path !== drop.path),
    cause: placeOf(drop.path, drop.line),
    fate: "is dropped or renamed, but is still used here",
  };
}

function isChanged({ changed }: Comparison, side: Side, path: string, line: number): boolean {
  const versions = changed.get(path);
  return versions !== undefined && changedLinesOf(versions, side).has(line);
}

/** The new step that drops it, unless another makes it anew. */
function dropOf(named: Named): OwnUse | undefined {
  const { comparison, thing, is } = named;
  if (!is.some(({ drops }) => drops)) return undefined;
  const steps = doing(is, "declares").filter(
    ({ path, line }) =>
      isChanged(comparison, "after", path, line) && !isUndoing(path, comparison.after.lines(path), line),
  );
  const drop = steps.find((step) => step.drops && !isTest(named, step));
  if (!drop) return undefined;
  // A table often loses its keys first.
  const isOld = () => doing(usesOf(named), "declares").some(({ path }) => !comparison.changed.has(path));
  const prepares = ({ path, line }: Use) => thing === "table" && path === drop.path && line < drop.line && isOld();
  return steps.every((step) => step.drops || prepares(step)) ? drop : undefined;
}

/** A model's declarations. A dump of the schema has none, and follows when the migration is run. */
function mappingsAmong({ comparison }: Named, uses: readonly Use[], standIns: readonly GraphNode[]): Use[] {
  return doing(uses, "declares").filter(({ path, handler }) =>
    comparison.changed.has(path) ? handler : standIns.some(({ file }) => file.path === path),
  );
}

/** Where lines of the index are after the change. */
function afterwards(comparison: Comparison, use: Use): Use[] {
  if (comparison.changed.get(use.path)?.isApplied !== false) return [use];
  return survivorsOf(comparison, use.path, use.line).map((line) => ({ ...use, line }));
}

/** A model's field is not seen to be removed while a method assigns to it, since that defines it too. */
function usersOfLostField({ comparison, was }: Named): Use[] {
  const { reading, before, after } = comparison;
  const fields = doing(was, "declares").flatMap(({ handler }) => {
    const file = handler && reading.catalog.file(handler.path);
    const old = handler && before.definition(handler.path, handler.key);
    const now = handler && after.definition(handler.path, handler.key);
    if (!file || !old || !now || !isChanged(comparison, "before", file.path, old.line)) return [];
    if (!isOldAssignment(comparison, file.path, now)) return [];
    return reading.catalog.symbolsIn(file).filter((node) => keyOf(node) === now.key);
  });
  return relationsOf(reading.catalog, edgesInto(reading.catalog, fields)).flatMap(({ source, line, possible }) =>
    afterwards(comparison, { relation: "reads", path: source.file.path, line, possible }),
  );
}

function isInMethod({ after }: Comparison, path: string, line: number): boolean {
  const holds = (one: Definition) => CALLABLE_KINDS.has(one.kind) && one.line < line && line <= one.lastLine;
  return after.facts(path)?.definitions.some(holds) === true;
}

function isOldAssignment(comparison: Comparison, path: string, { kind, line }: Definition): boolean {
  return kind === "field" && isInMethod(comparison, path, line) && !isChanged(comparison, "after", path, line);
}

/** The uses that only the text tells, unless a model still answers to the column's name in another way. */
async function untypedUsers(comparison: Comparison, column: GraphNode): Promise<Use[]> {
  const { reading, after } = comparison;
  const word = shortNameOf("column", column.qualifiedName).replace(/_id$/, "");
  const spellings = [word, `${word}_id`, `${word}_attribute`].flatMap((one) => accessedAs(one, ["get", "set", "is"]));
  const answers = ({ file: { path }, qualifiedName }: GraphNode) => {
    const lines = after.lines(path);
    const isMember = (one: Definition) =>
      one.qualifiedName === `${qualifiedName}.${one.name}` && spellings.includes(one.name.replace(/^\W+|\W+$/g, ""));
    // What a macro such as `alias_attribute` or `delegate` defines may be known to no reader.
    const isMacro = ({ line }: Occurrence) =>
      !isInMethod(comparison, path, line) &&
      (isChanged(comparison, "after", path, line) || /\balias/.test(lines[line - 1] ?? ""));
    return (
      after.facts(path)?.definitions.some((one) => isMember(one) && !isOldAssignment(comparison, path, one)) ||
      occurrencesIn(lines.join("\n"), spellings).some(isMacro)
    );
  };
  const { models } = await tableInCode(reading, column);
  if (withAncestors(reading.catalog, models).some(answers)) return [];
  const needed = (await speltUses(reading, column, new Set())).filter(({ needsIt }) => needsIt);
  return relationsOf(reading.catalog, needed).flatMap(({ source, line, possible }) =>
    afterwards(comparison, { relation: "reads", path: source.file.path, line, possible }),
  );
}
