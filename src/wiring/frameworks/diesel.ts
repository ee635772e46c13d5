// Diesel's schema, the structs that it maps, and its queries.
import { Op } from "../../languages/code.ts";
import { ANY_NAME, defineFramework } from "../framework.ts";
import type { Found } from "../toolkit/found.ts";
import { mapClasses, spelled } from "../toolkit/tables/models.ts";
import { callsBefore } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";
import type { Term } from "../toolkit/term.ts";

const { declare } = mapClasses({
  table: (type) => spelled(type.annotation(/^table_name$/)?.args[0]),
  column: (field) => spelled(field.annotation(/^column_name$/)?.args[0]) ?? field.name,
});

/** `users::table`, or the `users` that `dsl::*` gives. No definition has these names, so the schema has to bear them out. */
function tableOf(term: Term | undefined): string | undefined {
  const start = term?.isCall ? [term, ...callsBefore(term)].at(-1)?.receiver : term;
  const isPath = start?.expression[0] === Op.name || start?.expression[0] === Op.member;
  if (!start || !isPath || start.symbol) return undefined;
  return start.name === "table" ? start.owner?.name : start.name;
}

function tableOfChain(call: Term): string | undefined {
  const [first = call] = callsBefore(call).slice(-1);
  return /^(insert_into|replace_into|update|delete)$/.test(first.name) ? tableOf(first.args[0]) : tableOf(call);
}

/** The columns in `name.eq(…).and(…)` or `(id, name)`. */
function useColumns(term: Term, table: string, relation: "reads" | "writes", found: Found): void {
  const chain = term.isCall ? [term, ...callsBefore(term)] : [];
  const root = chain.at(-1)?.receiver ?? term;
  const owner = root.owner?.name;
  const isPath = root.expression[0] === Op.name || root.expression[0] === Op.member;
  if (isPath && !root.symbol && (!owner || owner === "dsl" || owner === table))
    report(found.at(chain.at(-1)), { relation, table, column: root.name, tentative: true });
  const inner =
    term.expression[0] === Op.tuple
      ? term.parts
      : chain.filter(({ name }) => /^(and|or)$/.test(name)).flatMap(({ args }) => args);
  for (const part of inner) useColumns(part, table, relation, found);
}

export const diesel = defineFramework({
  appliesTo: { family: "rust", imports: ["diesel"], dependencies: ["diesel"] },
  annotations: { table_name: (_annotation, type, found) => declare(type, found) },
  members: {
    [ANY_NAME](member, found) {
      const { owner, name } = member;
      const isPath = owner?.expression[0] === Op.name || owner?.expression[0] === Op.member;
      if (!isPath || !/^[a-z]/.test(owner.name) || name === "table" || member.symbol || owner.symbol) return;
      report(found, { relation: "reads", table: owner.name, column: name, tentative: true });
    },
  },
  calls: {
    "insert_into|replace_into|update|delete|(inner|left)_join"(call, found) {
      const relation = call.name.endsWith("join") ? "reads" : "writes";
      report(found, { relation, table: tableOf(call.args[0]) ?? "", tentative: true });
    },
    "filter|or_filter|select|order|order_by|group_by|set|values|find|first|load|count|into_boxed"(call, found) {
      const table = tableOfChain(call);
      if (!table) return;
      if (!call.receiver?.isCall) report(found, { relation: "reads", table, tentative: true });
      const relation = /^(set|values)$/.test(call.name) ? "writes" : "reads";
      if (/filter|select|order|group|set|values/.test(call.name))
        for (const argument of call.args) useColumns(argument, table, relation, found);
    },
  },
});

export const dieselSchema = defineFramework({
  appliesTo: { family: [], files: /schemas?(\/[^/]+)?\.rs$/ },
  text({ text }, found) {
    let table: string | undefined;
    let renamed: string | undefined;
    let isInside = false;
    for (const [at, line] of text.split("\n").entries()) {
      const opened = isInside ? /^\s*([\w.]+)\s*(\([^)]*\))?\s*\{/.exec(line)?.[1] : undefined;
      const column = isInside ? /^\s*(?:r#)?(\w+)\s*->/.exec(line)?.[1] : undefined;
      if (opened) table = renamed ?? opened;
      if (table && (opened ?? column))
        report(found.at(at + 1), { relation: "declares", table, column: column && (renamed ?? column) });
      renamed = /#\[sql_name\s*=\s*"(\w+)"/.exec(line)?.[1] ?? (opened || column ? undefined : renamed);
      isInside = /\btable!/.test(line) || (isInside && !line.startsWith("}"));
    }
  },
});
