// The fields that a query's result is read into stand for its columns: database/sql, pgx, sqlx, Dapper and their kin.
import { singularize } from "inflection";
import { Op, Use } from "../../languages/code.ts";
import { defineFramework } from "../framework.ts";
import type { SqlUse } from "../sql/uses.ts";
import { Declaration } from "../toolkit/declaration.ts";
import type { Found } from "../toolkit/found.ts";
import { classOf, spelled } from "../toolkit/tables/models.ts";
import { report } from "../toolkit/tables/report.ts";
import { usesOfStatement } from "../toolkit/tables/statements.ts";
import type { Term } from "../toolkit/term.ts";
import { textOf } from "../toolkit/text.ts";

const plain = (name = ""): string => name.replaceAll("_", "").toLowerCase();
const sqlGivenTo = (call: Term): SqlUse[] => call.args.slice(0, 3).flatMap((one) => usesOfStatement(textOf(one)));

function fieldOf(term: Term): Declaration | undefined {
  const { symbol } = term.expression[0] === Op.member ? term : {};
  return symbol?.kind === "field" ? new Declaration(term.context, symbol) : undefined;
}

/** The fields that the definition around a place names. */
function fieldsAround(call: Term, found: Found): [Declaration, Found][] {
  const { code, facts } = call.file;
  const fields: [Declaration, Found][] = [];
  for (let at = 0; at < code.uses.length; at += 4) {
    const [use, id, from = -1, line] = code.uses.slice(at, at + 4);
    const isHere = use === Use.references && facts.definitions[from]?.key === found.from;
    const field = isHere ? fieldOf(call.at(id)) : undefined;
    if (field && !fields.some(([known]) => known.symbol === field.symbol)) fields.push([field, found.at(line)]);
  }
  return fields;
}

/** A field takes a column of its own name: the one at its position, or else that of the table that its struct is named for. */
function scan(call: Term, found: Found): void {
  if (call.frame || !call.receiver) return;
  const query = call.receiver.origin();
  const outputs = query.isCall ? sqlGivenTo(query).filter(({ output }) => output) : [];
  if (outputs.length === 0) return;
  const given = call.args.map(fieldOf);
  const listed = given.flatMap((field, at): [Declaration, Found][] => {
    const { code } = call.file;
    const id = call.args[at]?.id;
    let line = found.line;
    for (let use = code.uses.length - 4; use >= 0; use -= 4)
      if (code.uses[use + 1] === id && (code.uses[use + 3] ?? 0) >= found.line) line = code.uses[use + 3] ?? line;
    return field ? [[field, found.at(line)]] : [];
  });
  for (const [field, at] of listed.length > 0 ? listed : fieldsAround(call, found)) {
    const named = outputs.filter(({ column, output }) => [column, output?.name].map(plain).includes(plain(field.name)));
    const use =
      named.find(({ table }) => plain(singularize(table)) === plain(field.owner?.name)) ??
      named.find(({ output }) => given[output?.position ?? -1] === field);
    if (use) report(at, { ...use, relation: "reads" }, field);
  }
}

function readInto(type: Declaration | undefined, call: Term, found: Found): void {
  const uses = type ? sqlGivenTo(call) : [];
  const outputs = uses.filter(({ output }) => output);
  const [table, ...others] = new Set(uses.map((use) => use.table));
  for (const field of table ? (type?.fields.values() ?? []) : []) {
    const name = spelled(field.annotation(/^db$/)?.args[0])?.split(",")[0] ?? field.name;
    const use = outputs.find(({ output }) => plain(output?.name) === plain(name));
    if (use) report(found, use, field);
    // `SELECT *`
    else if (table && outputs.length === 0 && others.length === 0)
      report(found, { relation: "reads", table, column: name, tentative: true }, field);
  }
}

export const goRows = defineFramework({
  appliesTo: { family: "go" },
  calls: {
    Scan: scan,
    "(Get|Select)(Context)?"(call, found) {
      if (call.args.length < 2) return;
      const position = call.args.findIndex((argument) => usesOfStatement(textOf(argument)).length > 0);
      if (position > 0) readInto(classOf(call.args[position - 1]), call, found);
    },
  },
});

export const typedRows = defineFramework({
  appliesTo: { family: ["rust", "csharp"] },
  calls: {
    "query_as(_unchecked)?!": (call, found) => readInto(classOf(call.args[0]), call, found),
    "query_as|Query(First|Single)?(OrDefault)?(Async)?(`1)?|SqlQuery(Raw)?": (call, found) =>
      readInto(classOf(call.typeArguments.at(-1)), call, found),
  },
});
