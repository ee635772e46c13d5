// Reads the expressions of a file that is still in its builder, for the units that add to it.
import { type ExpressionId, Op, UNKNOWN, Use } from "../../languages/code.ts";
import type { Builder } from "../../languages/reading/builder.ts";
import type { SymbolDraft } from "../../languages/reading/drafts.ts";

export interface DraftCall {
  id: ExpressionId;
  name: string;
  receiver: ExpressionId | undefined;
  args: ExpressionId[];
  line: number;
  /** The index of the symbol around it, or -1. */
  owner: number;
}

/** The last name in a name, a member or a call. */
export function nameOf(builder: Builder, id: ExpressionId = UNKNOWN): string {
  const expression = builder.at(id);
  const [op] = expression;
  if (op === Op.call || op === Op.construct || op === Op.select || op === Op.index || op === Op.instance)
    return nameOf(builder, expression[1]);
  if (op === Op.operator) return nameOf(builder, expression[2]);
  if (op === Op.symbol) return builder.symbols[expression[1]]?.definition?.name ?? "";
  return op === Op.name || op === Op.member ? expression[1] : "";
}

/** The calls of the names that fit, in the order of the text. */
export function callsOf(builder: Builder, names: RegExp): DraftCall[] {
  const { uses } = builder;
  const calls: DraftCall[] = [];
  for (let at = 0; at < uses.length; at += 4) {
    const id = uses[at + 1] as ExpressionId;
    const name = uses[at] === Use.calls ? nameOf(builder, id) : "";
    if (!name || !names.test(name)) continue;
    let callee = builder.at(builder.at(id)[1] as ExpressionId);
    if (callee[0] === Op.select) callee = builder.at(callee[1]);
    const receiver = callee[0] === Op.member ? callee[2] : undefined;
    calls.push({
      id,
      name,
      receiver,
      args: argumentsOf(builder, id),
      line: uses[at + 3] ?? 0,
      owner: uses[at + 2] ?? -1,
    });
  }
  return calls;
}

export function argumentsOf(builder: Builder, id: ExpressionId = UNKNOWN): ExpressionId[] {
  const call = builder.at(id);
  return call[0] === Op.call || call[0] === Op.construct ? call.slice(2) : [];
}

export function symbolOf(builder: Builder, id: ExpressionId = UNKNOWN): SymbolDraft | undefined {
  const expression = builder.at(id);
  return expression[0] === Op.symbol ? builder.symbols[expression[1]] : undefined;
}

/** What a function returns, or a variable holds. */
export const resultsOf = (symbol: SymbolDraft | undefined): ExpressionId[] =>
  symbol?.code.value ? [symbol.code.value] : (symbol?.inferred ?? []);

/** The text of a string, or the texts of a choice among strings. */
export function stringsOf(builder: Builder, id: ExpressionId = UNKNOWN): string[] {
  const expression = builder.at(id);
  if (expression[0] === Op.union) return expression.slice(1).flatMap((arm) => stringsOf(builder, arm));
  return expression[0] === Op.string && expression[1] ? [expression[1]] : [];
}

export const stringOf = (builder: Builder, id?: ExpressionId): string | undefined => stringsOf(builder, id)[0];

/** The items of a list, or else this alone. */
export function itemsOf(builder: Builder, id: ExpressionId = UNKNOWN): ExpressionId[] {
  const expression = builder.at(id);
  if (expression[0] === Op.tuple) return expression.slice(1);
  return id ? [id] : [];
}

/** The keyword arguments among these, and the entries of the objects among them. */
export function entriesOf(builder: Builder, ...ids: (ExpressionId | undefined)[]): Map<string, ExpressionId> {
  const parts = ids.flatMap((id = UNKNOWN) => {
    const expression = builder.at(id);
    return expression[0] === Op.record ? expression.slice(1) : id;
  });
  const named = parts.map((id) => builder.at(id)).filter((entry) => entry[0] === Op.named);
  return new Map(named.map(([, name, value]) => [name, value]));
}

/** Adds a use that the framework makes on the program's behalf. */
export function addCall(
  builder: Builder,
  callee: ExpressionId,
  { line, owner }: Pick<DraftCall, "line" | "owner">,
): void {
  builder.uses.push(Use.calls, builder.call(callee, [], 0), owner, line);
}
