// Reads the classes of a PHP file that is still in its builder.
import { type ExpressionId, Op, UNKNOWN } from "../../languages/code.ts";
import type { Builder } from "../../languages/reading/builder.ts";
import type { ScopeDraft, SymbolDraft } from "../../languages/reading/drafts.ts";
import { symbolOf } from "./drafts.ts";

export interface DraftClass {
  symbol: SymbolDraft;
  scope: ScopeDraft;
  /** By the names that they are bound to: "handle", "$listen". */
  members: Map<string, SymbolDraft>;
}

export function classesOf(builder: Builder): DraftClass[] {
  return builder.scopes.flatMap((scope) => {
    const { kept, symbol } = scope;
    if (kept?.kind !== "type" || !symbol) return [];
    const bound = kept.names.map((name, at) => [name, symbolOf(builder, kept.values[at])] as const);
    return { symbol, scope, members: new Map(bound.flatMap(([name, member]) => (member ? [[name, member]] : []))) };
  });
}

/** The whole name of a type as it is written, or of the type of a value: "Illuminate.Support.Collection". */
export function wholeNameOf(builder: Builder, id: ExpressionId = UNKNOWN): string {
  const expression = builder.at(id);
  if (expression[0] === Op.instance || expression[0] === Op.construct) return wholeNameOf(builder, expression[1]);
  const namespace = expression[0] === Op.member ? builder.at(expression[2]) : undefined;
  return namespace?.[0] === Op.module ? `${namespace[1]}.${expression[1]}` : "";
}
