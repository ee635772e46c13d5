// A model is what code uses in place of a table. This finds the one that an expression's rows belong to.
import { Op } from "../../../languages/code.ts";
import { offerListing } from "../../../languages/keys.ts";
import { closest } from "../../../languages/linking/conventions.ts";
import type { Memo } from "../../../languages/linking/memo.ts";
import type { LinkedSymbol, SourceFile, Values } from "../../../languages/linking/model.ts";
import { isClass, isFunction, shortName } from "../../../languages/linking/values.ts";
import { familyOf } from "../../../languages/traits.ts";
import { HOLE } from "../../findings.ts";
import { Declaration } from "../declaration.ts";
import type { Found } from "../found.ts";
import { type Context, Term } from "../term.ts";
import { textOf } from "../text.ts";
import { report } from "./report.ts";

export interface Model {
  table: string;
  /** The column of a field. A model without this does not list its fields, and any name may be a column. */
  column?(field: string): string | undefined;
  /** The model that a field leads to. */
  related?(field: string): Model | undefined;
}

export type ModelFinder = (term: Term | undefined) => Model | undefined;

/** A text that is known whole. */
export function spelled(term: Term | undefined): string | undefined {
  const text = textOf(term);
  return text && !text.includes(HOLE) ? text : undefined;
}

export const isTrue = (term: Term | undefined): boolean => textOf(term) === "true";

/** What the files of a repository offer under a topic and a name, as it is written. */
export function offeredTerm(context: Context, near: SourceFile, topic: string, name: string): Term | undefined {
  const { project } = context.resolver;
  const [scope] = closest(project.sharing(offerListing(near.path, topic), name), near.path, ({ file }) => file.path);
  return scope && new Term(context, scope.file, project.bound(scope, name)?.[0] ?? 0);
}

const CONTAINERS =
  /^(Array|I?List|list|I?Collection|ArrayCollection|(Hash)?Set|Iterable|IEnumerable|IQueryable|DbSet|Optional|Option|Vec|Promise|Relation|QuerySet|\w*Repository|\w*Mapped|Select\w*)(`1)?$/;

/** The one class that a term is, or is a value of, or holds. */
export function classOf(term: Term | undefined): Declaration | undefined {
  if (!term) return undefined;
  const classesIn = (values: Values, depth: number): LinkedSymbol[] =>
    values.flatMap((value) => {
      const [own] = term.resolver.lineage(value);
      if (own?.kind === "tuple") return depth > 0 ? classesIn(own.items[0] ?? [], depth - 1) : [];
      if (own?.kind === "outside")
        return depth > 0 && CONTAINERS.test(shortName(own)) ? classesIn(own.args?.[0] ?? [], depth - 1) : [];
      return own && "symbol" in own && isClass(own.symbol) && !own.symbol.anonymous ? own.symbol : [];
    });
  const [symbol, rival] = new Set(classesIn(term.values, 2));
  return symbol && !rival ? new Declaration(term.context, symbol) : undefined;
}

/** Remembers a result for each class, with the lookups behind it. */
export function forEachClass<T>(compute: (type: Declaration) => T | undefined) {
  const known = new WeakMap<LinkedSymbol, Memo<T | undefined>>();
  return (type: Declaration | undefined): T | undefined =>
    type?.context.resolver.project.tracker.remember(known, type.symbol, undefined, () => compute(type));
}

/** For `classes`: a model that lists no fields stands for its table. */
export const declaringTable =
  (modelOfClass: (type: Declaration) => Model | undefined) =>
  (type: Declaration, found: Found): void => {
    const model = modelOfClass(type);
    if (model) report(found, { relation: "declares", table: model.table }, type);
  };

/** How an ORM maps a class with fields. */
export interface Mapping {
  /** Undefined for a class that is no model. */
  table(type: Declaration): string | undefined;
  /** Undefined for a field that has no column. */
  column(field: Declaration, type: Declaration): string | undefined;
  /** The class that a field leads to, if its type does not say. */
  target?(field: Declaration): Declaration | undefined;
}

export function mapClasses(mapping: Mapping) {
  const modelOfClass: (type: Declaration | undefined) => Model | undefined = forEachClass((type) => {
    const table = mapping.table(type);
    if (!table) return undefined;
    const fields = new Map([...type.fields.values()].map((field) => [field.name, field]));
    const columns = new Map([...fields].map(([name, field]) => [name, mapping.column(field, type)]));
    const named = new Set(columns.values());
    return {
      table,
      column: (name) => columns.get(name) ?? (named.has(name) ? name : undefined),
      related(name) {
        const field = fields.get(name);
        return field && modelOfClass(mapping.target?.(field) ?? classOf(field.value));
      },
    };
  });
  /** The class then stands for its table, and each field for its column. */
  const declare = (type: Declaration, found: Found): void => {
    const model = modelOfClass(type);
    if (!model) return;
    const { table } = model;
    report(found.at(type), { relation: "declares", table }, type);
    for (const field of type.fields.values()) {
      const column = mapping.column(field, type);
      if (column) report(found.at(type).at(field), { relation: "declares", table, column }, field);
    }
  };
  return { modelOfClass, declare };
}

const TAKES_ROWS = /^(map|flatMap|forEach|filter|find|findLast|some|every|sort|then|Select|Where)$/;
const KEEPS_ROWS = /^(filter|find|findLast|at|slice|sort|toSorted|reverse|pop|shift)$/;

const TYPES_OF_ROWS =
  /^(Awaited|Promise|Array|NonNullable|Partial|Required|Readonly|Pick|Omit|Infer(Select|Insert)?Model)$/;

/** The type of a value that is only declared, or what an alias stands for. */
function typeBehind(term: Term): Term | undefined {
  const { expression, symbol } = term;
  if (expression[0] === Op.instance) return expression[2] === undefined ? term.at(expression[1]) : undefined;
  return symbol?.kind === "type" && !isClass(symbol) ? term.valueOf(symbol) : undefined;
}

/**
 * Follows rows back to where `source` knows their model: through variables, awaits, loops, callbacks, relations, the
 * project's functions and aliases of types, and those methods of a query that `keeps` names.
 */
export function modelFinder(source: (term: Term) => Model | undefined, keeps: RegExp): ModelFinder {
  const known = new WeakMap<SourceFile, Map<number, Memo<Model | undefined>>>();
  const find: ModelFinder = (term) => {
    if (!term?.id) return undefined;
    const { file, id } = term;
    if (term.frame) return source(term) ?? find(new Term(term.context, file, id));
    const inFile = known.get(file) ?? new Map<number, Memo<Model | undefined>>();
    known.set(file, inFile);
    return term.resolver.project.tracker.remember(inFile, id, undefined, () => source(term) ?? behind(term));
  };
  const behind = (term: Term): Model | undefined => {
    const { expression, name } = term;
    if (expression[0] === Op.union) {
      const [first, ...others] = term.parts.flatMap((arm) => find(arm) ?? []);
      return others.every(({ table }) => table === first?.table) ? first : undefined;
    }
    if (expression[0] === Op.index) return behindIndex(term);
    if (name === "$inferSelect") return find(term.owner);
    const type = familyOf(term.file.language) === "typescript" ? typeBehind(term) : undefined;
    if (type) return find(type);
    if (expression[0] === Op.parameter) {
      const passedTo = term.at(term.resolver.project.header(term.file.symbol(expression[1])).context);
      return expression[2] === 0 && TAKES_ROWS.test(passedTo.name) ? find(passedTo.receiver) : undefined;
    }
    if (!term.isCall) return (expression[0] === Op.member && find(term.owner)?.related?.(name)) || find(term.earlier);
    return behindCall(term);
  };
  /** `ReturnType<typeof load>`, a type of rows with its argument, or one of several rows. */
  const behindIndex = (term: Term): Model | undefined => {
    if (term.owner?.name !== "ReturnType")
      return find(TYPES_OF_ROWS.test(term.name) ? term.typeArguments[0] : term.owner);
    const maker = term.typeArguments[0]?.earlier?.symbol;
    return maker && find(term.valueOf(maker));
  };
  const behindCall = (term: Term): Model | undefined => {
    const [callee, rival] = term.callees;
    if (callee?.kind === "symbol" && !callee.symbol.anonymous && isFunction(callee.symbol))
      return rival ? undefined : find(term.valueOf(callee.symbol));
    return keeps.test(term.name) || KEEPS_ROWS.test(term.name) ? find(term.receiver) : undefined;
  };
  return find;
}
