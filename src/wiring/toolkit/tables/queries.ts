// The rules that all ORMs and query builders share: which methods read or write, and which arguments name columns.
import { Op, Use } from "../../../languages/code.ts";
import type { SourceFile } from "../../../languages/linking/model.ts";
import { readFragment } from "../../sql/read.ts";
import { tableOf } from "../../sql/uses.ts";
import { callsBeside } from "../clients.ts";
import type { Found } from "../found.ts";
import type { Term } from "../term.ts";
import { textOf } from "../text.ts";
import { type Model, type ModelFinder, spelled } from "./models.ts";
import { report, type TermRule } from "./report.ts";
import { ASSIGNED } from "./topics.ts";

type Access = "reads" | "writes";

interface Verb {
  table?: Access;
  /** How many of its arguments may be columns or fragments of SQL. */
  texts: number;
  /** What it does to the columns in its first argument, and in the others. */
  columns?: [first: Access, others: Access];
}

const VERBS = {
  /** `count()`, `find(id)` */
  reads: { table: "reads", texts: 0 },
  /** `where("a > ?", 1)`, `where({ a: 1 })` */
  filters: { table: "reads", texts: 1, columns: ["reads", "reads"] },
  /** `select("a", "b")` */
  lists: { table: "reads", texts: Number.POSITIVE_INFINITY, columns: ["reads", "reads"] },
  /** `join("b", "a.id", "b.a_id")` */
  joins: { table: "reads", texts: 4, columns: ["reads", "reads"] },
  /** `save()`, `delete()` */
  writes: { table: "writes", texts: 0 },
  /** `update({ a: 1 })`, `increment("a")` */
  sets: { table: "writes", texts: 1, columns: ["writes", "writes"] },
  /** `bulk_update(rows, ["a", "b"])` */
  setsListed: { table: "writes", texts: Number.POSITIVE_INFINITY, columns: ["writes", "writes"] },
  /** `updateOrCreate({ a: 1 }, { b: 2 })` */
  upserts: { table: "writes", texts: 0, columns: ["reads", "writes"] },
  /** `new({ a: 1 })`, which stores nothing yet */
  assigns: { texts: 0, columns: ["writes", "writes"] },
} satisfies Record<string, Verb>;

/** For each kind of method, a pattern of names. The first that fits counts. */
export type Verbs = Partial<Record<keyof typeof VERBS, string>>;

const READ_OPTIONS =
  /^(where|select|orderBy|order|include|with|relations|attributes|columns|cursor|by|distinct|group)$/;
const WRITE_OPTIONS = /^(data|create|createMany|update|updateMany|upsert|defaults)$/;
const DEEPEST_OPTION = 6;
const LONGEST_CHAIN = 40;
const ALIASED = /^\s*([\w.]+)(?:\s+(?:as\s+)?(\w+))?\s*$/i;

/** The model of `"users"` or `"users as u"`. */
export function tableNamed(term: Term | undefined): Model | undefined {
  const parts = ALIASED.exec(spelled(term) ?? "")?.[1]?.split(".") ?? [];
  const table = tableOf(parts.map((text) => ({ kind: "name", text })));
  return table ? { table } : undefined;
}

/** The calls before one in its chain, nearest first. */
export function callsBefore(call: Term): Term[] {
  const calls: Term[] = [];
  for (let link = call.receiver; link && calls.length < LONGEST_CHAIN; link = link.receiver) {
    if (link.expression[0] === Op.union) link = link.parts[0] as Term;
    if (link.expression[0] === Op.operator && link.expression[1] === "await") link = link.at(link.expression[2]);
    if (!link.isCall) break;
    calls.push(link);
  }
  return calls;
}

export function useField(found: Found, model: Model, field: string, relation: Access): void {
  // Django's `owner__name__startswith`.
  const [name = "", ...path] = field.split("__");
  const column = model.column ? model.column(name) : /^\w+$/.exec(name)?.[0];
  if (column) report(found, { relation, table: model.table, column, tentative: !model.column });
  const related = path.length > 0 ? model.related?.(name) : undefined;
  if (!related) return;
  report(found, { relation: "reads", table: related.table });
  useField(found, related, path.join("__"), "reads");
}

/** What an option does to the keys under it: `data` writes them, and `where` reads them. */
function accessUnder(key: string): Access | undefined {
  if (WRITE_OPTIONS.test(key)) return "writes";
  return READ_OPTIONS.test(key) ? "reads" : undefined;
}

/** The keys of an object at any depth, among options such as `where`, and behind relations. */
function useEntries(found: Found, model: Model, entries: [string, Term][], access: Access, depth = 0): void {
  for (const [key, value] of depth < DEEPEST_OPTION ? entries : []) {
    const inner = value.items.flatMap((item) => item.entries);
    const related = model.related?.(key);
    const isOption = accessUnder(key) !== undefined;
    const isColumn = model.column?.(key) !== undefined && !(isOption && depth === 0 && inner.length > 0);
    if (isColumn || key.includes("__") || (!model.column && inner.length === 0)) useField(found, model, key, access);
    else if (!model.column) {
      useField(found, model, key, access);
      // `where(users: { id: 1 })`
      if (access === "reads") useEntries(found, { table: key }, inner, access, DEEPEST_OPTION - 1);
    } else if (related) {
      const isWritten = inner.some(([name]) => WRITE_OPTIONS.test(name));
      report(found, { relation: isWritten ? "writes" : "reads", table: related.table });
      useEntries(found, related, inner, "reads", depth + 1);
    } else {
      useEntries(found, model, inner, accessUnder(key) ?? access, depth + 1);
      for (const item of READ_OPTIONS.test(key) ? value.items : []) useField(found, model, textOf(item), "reads");
    }
  }
}

/** The table that a qualifier means in a chain: one that it gives this alias, or else one of this name. */
function tableBehind(qualifier: string, call: Term, model: Model): string {
  for (const link of [call, ...callsBefore(call)]) {
    const [, table, alias] = ALIASED.exec(spelled(link.args[0]) ?? "") ?? [];
    if (table && alias === qualifier) return table;
    if (link.name === "createQueryBuilder" && link.args.some((one) => spelled(one) === qualifier)) return model.table;
  }
  return qualifier;
}

function useText(found: Found, model: Model, call: Term, text: string, access: Access): void {
  const plain = /^[-+]?(\w+)$/.exec(text)?.[1];
  if (plain) {
    useField(found, model, plain, access);
    return;
  }
  const fragment = access === "writes" && text.includes("=") ? `SET ${text}` : text;
  for (const use of readFragment(fragment, model.table, (qualifier) => tableBehind(qualifier, call, model)).uses) {
    if (use.column && use.table === model.table) useField(found, model, use.column, use.relation as Access);
    else if (!isCommonTable(use.table, call)) report(found, use);
  }
}

/** `with(recent: …)` and `with("recent", …)` name a query, and no table. */
function isCommonTable(table: string, call: Term): boolean {
  return callsBeside(call, /^with(_?[rR]ecursive)?$/).some(
    (one) => one.option(table) || (one.args.length > 1 && spelled(one.args[0]) === table),
  );
}

export function queryVerbs(verbs: Verbs) {
  const patterns = Object.entries(verbs).map(
    ([kind, names]) => [new RegExp(`^(?:${names})$`), VERBS[kind as keyof Verbs] as Verb] as const,
  );
  const verbOf = ({ name }: Term) => patterns.find(([pattern]) => pattern.test(name))?.[1];

  /** Reports one link of a chain. The table is read at the first, and written at the one that writes. */
  const apply = (call: Term, model: Model, found: Found, skipped = 0): void => {
    const verb = verbOf(call);
    if (!verb) return;
    if (verb.table === "writes" || (verb.table && !callsBefore(call).some((link) => verbOf(link)?.table)))
      report(found, { relation: verb.table, table: model.table });
    useColumns(call, model, found, skipped);
  };
  const useColumns = (call: Term, model: Model, found: Found, skipped = 0): void => {
    const verb = verbOf(call);
    if (!verb) return;
    const joined = verb === VERBS.joins ? tableNamed(call.args[0]) : undefined;
    if (joined) report(found, { relation: "reads", table: joined.table, tentative: true });
    for (const [at, argument] of verb.columns ? call.parts.slice(skipped).entries() : []) {
      const { expression } = argument;
      const isKeyword = expression[0] === Op.named;
      const access = verb.columns?.[Number(at > 0 || isKeyword)] ?? "reads";
      if (isKeyword) useEntries(found, model, [[expression[1], call.at(expression[2])]], access);
      for (const item of isKeyword || (joined && at === 0) ? [] : argument.items) {
        useEntries(found, model, item.entries, access);
        if (at < verb.texts) useText(found, model, call, textOf(item), access);
      }
    }
  };
  const names = Object.values(verbs).join("|");
  return {
    apply,
    useColumns,
    /** Tests the names of all these methods. */
    pattern: new RegExp(`^(?:${names})$`),
    /** For calls on a model, a query or a row. */
    rules: (modelOf: ModelFinder): Record<string, TermRule> => ({
      [names](call, found) {
        const model = modelOf(call.receiver);
        if (model) apply(call, model, found);
      },
    }),
    /** For `new Model({ a: 1 })`. */
    construct(call: Term, modelOf: ModelFinder, found: Found): void {
      const model = call.expression[0] === Op.construct && call.parts.length > 0 ? modelOf(call) : undefined;
      if (model) useEntries(found, model, call.options, "writes");
    },
    /** For a chain that names its table late, as in `select("a").from("t")`. */
    replay(call: Term, model: Model, found: Found): void {
      for (const link of [call, ...callsBefore(call)]) apply(link, model, found.at(link));
    },
  };
}

const assignments = new WeakMap<SourceFile, Set<string>>();

function isAssigned({ file, id }: Term, line: number): boolean {
  let places = assignments.get(file);
  if (!places) {
    places = new Set();
    assignments.set(file, places);
    const { uses, expressions } = file.code;
    for (let at = 0; at < uses.length; at += 4) {
      const noted = uses[at] === Use.observed ? expressions[uses[at + 1] ?? 0] : undefined;
      if (noted?.[0] === Op.member && noted[1] === ASSIGNED) places.add(`${noted[2]} ${uses[at + 3]}`);
    }
  }
  return places.has(`${id} ${line}`);
}

/** `row.name`, where no field is declared for it. The uses of a declared one are found through that. */
export function attributeRule(modelOf: ModelFinder): TermRule {
  return (member, found) => {
    const { key, expression } = member;
    const model = expression[0] === Op.member && key !== ASSIGNED ? modelOf(member.owner) : undefined;
    if (!model || (model.column && member.symbol?.kind === "field")) return;
    useField(found, model, textOf(key).replace("$", ""), isAssigned(member, found.line) ? "writes" : "reads");
  };
}
