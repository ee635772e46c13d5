import { type ExpressionId, Op, Use } from "../../languages/code.ts";
import { FILE_KEY } from "../../languages/facts.ts";
import type { SourceFile } from "../../languages/linking/model.ts";
import { Declaration } from "./declaration.ts";
import { type Context, Term } from "./term.ts";

export type Place = [from: number, line: number];

/** The file that is being linked. */
export class CodeFile {
  constructor(
    readonly context: Context,
    readonly source: SourceFile,
  ) {}

  get path(): string {
    return this.source.path;
  }

  term(id: ExpressionId): Term {
    return new Term(this.context, this.source, id);
  }

  get declarations(): Declaration[] {
    const { source } = this;
    return source.code.symbols.flatMap(({ definition }, index) =>
      definition === undefined ? [] : new Declaration(this.context, source.symbol(index)),
    );
  }

  get calls(): Term[] {
    return this.used(Use.calls);
  }

  /** What importers get under a name. */
  exported(name: string): Term | undefined {
    const [id] = this.source.scope(this.source.code.exports ?? 0).bindings.get(name) ?? [];
    return id ? this.term(id) : undefined;
  }

  /** Where a call or a member is first written. */
  placeOf({ id }: Term): Place | undefined {
    const { code, facts } = this.source;
    const places = indexOf(this.source, "places", (index) => {
      for (let at = code.uses.length - 4; at >= 0; at -= 4) index.set(code.uses[at + 1] as ExpressionId, at);
    });
    const at = places.get(id);
    if (at === undefined) return undefined;
    return [facts.definitions[code.uses[at + 2] as number]?.key ?? FILE_KEY, code.uses[at + 3] as number];
  }

  used(use: Use): Term[] {
    const { uses } = this.source.code;
    const terms: Term[] = [];
    for (let at = 0; at < uses.length; at += 4)
      if (uses[at] === use) terms.push(this.term(uses[at + 1] as ExpressionId));
    return terms;
  }
}

const indexes = new WeakMap<SourceFile, Record<string, Map<number, number>>>();

function indexOf(file: SourceFile, name: string, fill: (index: Map<number, number>) => void): Map<number, number> {
  const known = indexes.get(file) ?? {};
  indexes.set(file, known);
  if (!known[name]) {
    known[name] = new Map();
    fill(known[name]);
  }
  return known[name];
}

/** Where a name or a key is written next, in the file that is being linked. Equal ones share their expression. */
export function lineFrom({ id, file }: Term, first: number): number | undefined {
  const { uses } = file.code;
  const lines = uses.filter((line, at) => at % 4 === 3 && uses[at - 2] === id && line >= first);
  return lines.length > 0 ? Math.min(...lines) : undefined;
}

/** The calls that follow in a chain: `.Methods(…).Name(…)` for `r.Handle(…)`. None inside a wrapper. */
export function callsAfter(call: Term): Term[] {
  if (call.frame) return [];
  const next = indexOf(call.file, "next", (index) => {
    for (const link of new CodeFile(call.context, call.file).calls) index.set(link.receiver?.id ?? 0, link.id);
  }).get(call.id);
  return next ? [call.at(next), ...callsAfter(call.at(next))] : [];
}

/** The calls in whose blocks a call stands, innermost first. They have to be among a framework's `blocks`. */
export function callsAround(call: Term): Term[] {
  if (call.frame) return [];
  const outer = indexOf(call.file, "around", (index) => {
    for (const { expression } of new CodeFile(call.context, call.file).used(Use.observed).reverse())
      if (expression[0] === Op.tuple) index.set(expression[1] as ExpressionId, expression[2] as ExpressionId);
  }).get(call.id);
  return outer ? [call.at(outer), ...callsAround(call.at(outer))] : [];
}
