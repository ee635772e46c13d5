// A migration's call is described by the roles of its arguments: "table -column column" renames a column.
//
//   table, column   it creates or changes this one; with "-" it drops it
//   columns         the keys of an object, or of the one that a lambda gives
//   indexed         a column that it only names
//   other           a table that it only names
//   reference       the column of this name and "_id"
//   _               anything else
//
// "name=column" is a keyword argument, and "column*" takes all further arguments.
import { Op } from "../../../languages/code.ts";
import { callsAround } from "../code-file.ts";
import type { Found } from "../found.ts";
import type { Term } from "../term.ts";
import { spelled } from "./models.ts";
import { report, type TermRule } from "./report.ts";

/** The names in a text, a list, an object's keys, or `Column("name")`, each with where it is written. */
function namesIn(term: Term | undefined, takesKeys: boolean): [name: string, place: Term][] {
  if (!term) return [];
  const { expression } = term;
  if (term.isCall && term.name === "Column") return namesIn(term.args[0], false).map(([name]) => [name, term]);
  const made = expression[0] === Op.symbol ? term.valueOf(term.file.symbol(expression[1])) : term;
  if (takesKeys && made.entries.length > 0) return made.entries;
  return term.items.flatMap((item) => {
    const name = spelled(item);
    return name && /^[\w.]+$/.test(name) ? [[name, item]] : [];
  });
}

export function applyStep(call: Term, roles: string, found: Found, within?: string): void {
  let table = within;
  let position = 0;
  for (const written of roles.split(" ")) {
    const [, keyword, minus, role, many] = /^(?:(\w+)=)?(-?)(\w+)(\*?)$/.exec(written) ?? [];
    const given = keyword ? [call.option(keyword)] : call.args.slice(position++, many ? undefined : position);
    const takesKeys = role === "columns";
    for (const [name, place] of given.flatMap((term) => namesIn(term, takesKeys))) {
      const at = place.isCall ? found.at(place) : found;
      const drops = minus === "-";
      if (role === "table") table = name;
      if (role === "table") report(found, { relation: "declares", table: name, drops });
      else if (role === "other") report(found, { relation: "reads", table: name });
      else if (!table || role === "_") continue;
      else if (role === "indexed") report(at, { relation: "reads", table, column: name, tentative: true });
      else report(at, { relation: "declares", table, column: role === "reference" ? `${name}_id` : name, drops });
    }
  }
}

/** Rules for calls that name their table themselves. */
export function stepRules(
  steps: Record<string, string>,
  applies: (call: Term) => unknown = () => true,
): Record<string, TermRule> {
  const rule = (roles: string) => (call: Term, found: Found) => applies(call) && applyStep(call, roles, found);
  return Object.fromEntries(Object.entries(steps).map(([names, roles]) => [names, rule(roles)]));
}

/**
 * A rule for the calls in the block of one that `opens` a table. Of `steps` the first that fits counts. A list stands for
 * the columns that a call adds unasked.
 */
export function blockRule(
  opens: string,
  isTable: (receiver: Term) => boolean,
  steps: Record<string, string | string[]>,
): TermRule {
  const opener = new RegExp(`^(?:${opens})$`);
  const patterns = Object.entries(steps).map(([names, roles]) => [new RegExp(`^(?:${names})$`), roles] as const);
  return (call, found) => {
    const { receiver, name } = call;
    if (!receiver || !isTable(receiver)) return;
    const table = spelled(callsAround(call).find((outer) => opener.test(outer.name))?.args[0]);
    const roles = table && patterns.find(([pattern]) => pattern.test(name))?.[1];
    if (!roles) return;
    if (typeof roles === "string") applyStep(call, roles, found, table);
    else for (const column of roles) report(found, { relation: "declares", table, column });
  };
}

export const isParameter = ({ expression }: Term): boolean => expression[0] === Op.parameter;
