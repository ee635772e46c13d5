// Squirrel, go-sqlbuilder, goqu and dbr.
import { defineFramework } from "../framework.ts";
import { isLike, isOwn } from "../toolkit/clients.ts";
import type { Model } from "../toolkit/tables/models.ts";
import { callsBefore, queryVerbs, tableNamed } from "../toolkit/tables/queries.ts";
import { report } from "../toolkit/tables/report.ts";
import type { Term } from "../toolkit/term.ts";

const LIBRARIES = [
  "github.com/Masterminds/squirrel",
  "github.com/huandu/go-sqlbuilder",
  "github.com/doug-martin/goqu",
  "github.com/gocraft/dbr",
];
const BUILDERS = /builder|squirrel|goqu|^(sq|psql|dialect)$|dbr\b/i;
const WRITES = /^(Insert(Ignore)?(Into)?|Replace(Into)?|Into|Update|Delete(From)?)$/;

const verbs = queryVerbs({
  joins: "(Inner|Left|Right|Cross)?Join",
  lists: "Select|OrderBy|GroupBy",
  filters: "Where|Having",
  sets: "Set(Map)?",
  setsListed: "Columns|Cols",
});

/** These are common names of methods, so only a builder's count. */
const isOfBuilder = (call: Term) => !isOwn(call) && (/(From|Into)$/.test(call.name) || isLike(call.receiver, BUILDERS));

const tableOf = (call: Term): Model | undefined =>
  call.args.length === 1 && (call.name === "From" || WRITES.test(call.name)) && isOfBuilder(call)
    ? tableNamed(call.args[0])
    : undefined;

export const goQueryBuilders = defineFramework({
  appliesTo: { family: "go", imports: LIBRARIES, dependencies: LIBRARIES },
  calls: {
    [`From|${WRITES.source}`](call, found) {
      const model = tableOf(call);
      if (!model) return;
      const isWritten = [call, ...callsBefore(call)].some(({ name }) => WRITES.test(name));
      report(found, { relation: isWritten ? "writes" : "reads", table: model.table, tentative: true });
      for (const link of callsBefore(call)) verbs.useColumns(link, model, found.at(link));
    },
    [verbs.pattern.source](call, found) {
      const before = callsBefore(call);
      const model = before.map(tableOf).find(Boolean);
      // After `Select`, `Columns` adds to what is read.
      if (model && !(call.name === "Columns" && before.some(({ name }) => name === "Select")))
        verbs.useColumns(call, model, found);
    },
  },
});
