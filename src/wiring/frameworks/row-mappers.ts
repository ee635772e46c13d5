// The fields that a query's result is read into stand for its columns: database/sql, pgx, sqlx, Dapper and their kin.
import { singularize } from "inflection";
import { distinct } from "../../base/collections.ts";
import { Op, Use } from "../../languages/code.ts";
import type { SourceFile } from "../../languages/linking/model.ts";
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

const references = new WeakMap<SourceFile, Map<number | undefined, [id: number, line: number][]>>();

/** What the definition around a place names, in the order of the text. */
function referencesAround({ file }: Term, { from }: Found): [id: number, line: number][] {
  let byDefinition = references.get(file);
  if (!byDefinition) {
    byDefinition = new Map();
    references.set(file, byDefinition);
    const { uses } = file.code;
    for (let at = 0; at < uses.length; at += 4) {
      if (uses[at] !== Use.references) continue;
      const key = file.facts.definitions[uses[at + 2] ?? -1]?.key;
      const own = byDefinition.get(key) ?? [];
      byDefinition.set(key, own);
      own.push([uses[at + 1] ?? 0, uses[at + 3] ?? 0]);
    }
  }
  return byDefinition.get(from) ?? [];
}

/** A field takes a column of its own name: that of the table that its struct is named for, or else the one at its position. */
function scan(call: Term, found: Found): void {
  if (call.frame || !call.receiver) return;
  const query = call.receiver.origin();
  const outputs = query.isCall ? sqlGivenTo(query).filter(({ output }) => output) : [];
  if (outputs.length === 0) return;
  const given = call.args.filter(fieldOf).map(({ id }) => id);
  const around = referencesAround(call, found);
  // The fields of `Scan(targets...)` are listed somewhere before it.
  const places = given.length > 0 ? around.filter(([id, line]) => given.includes(id) && line >= found.line) : around;
  for (const [id, line] of distinct(places, ([id]) => String(id))) {
    const field = fieldOf(call.at(id));
    if (!field) continue;
    const named = outputs.filter(({ column, output }) => [column, output?.name].map(plain).includes(plain(field.name)));
    const use =
      named.find(({ table }) => plain(singularize(table)) === plain(field.owner?.name)) ??
      named.find(({ output }) => call.args[output?.position ?? -1]?.id === id);
    if (use) report(found.at(line), { ...use, relation: "reads" }, field);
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
