// What a file looks like while it is being read.
import type { AnonymousKind, CodeSymbol, ExpressionId, Meaning, Scope } from "../code.ts";
import type { Definition } from "../facts.ts";

export interface SymbolDraft {
  index: number;
  key: number;
  kind: Definition["kind"] | AnonymousKind;
  /** The expression that stands for it. */
  expression: ExpressionId;
  /** A reader may complete these two until the file ends. */
  definition: Definition | undefined;
  code: CodeSymbol;
  /** What is returned from it or assigned to it. It counts when `code.value` is not set. */
  inferred: ExpressionId[];
  /** The part of `Builder.uses` that lies inside it. */
  firstUse: number;
  endOfUses: number;
  /** The names of its parameters and local variables. */
  locals?: Set<string>;
}

/** A stretch of code that may or may not run. Branches with the same `choice` exclude each other. */
export interface Branch {
  parent: Branch | undefined;
  choice: object | undefined;
  open: boolean;
  /** Control never flows out of its end. */
  exits: boolean;
}

export interface Assignment {
  value: ExpressionId;
  branch: Branch;
  /** A narrowing holds only inside its branch. */
  narrows: boolean;
}

export interface Local {
  meaning: Meaning;
  /** A value of its declared type, which assignments do not change. */
  declared: ExpressionId | undefined;
  assignments: Assignment[];
  /** Another local of the same name and scope, with another meaning. */
  namesake: Local | undefined;
}

export interface ScopeDraft {
  parent: ScopeDraft | undefined;
  /** The innermost symbol, and the innermost one with a definition. */
  symbol: SymbolDraft | undefined;
  named: SymbolDraft | undefined;
  /** Set for scopes that outlive reading. All others hold locals. */
  kept: Scope | undefined;
  index: number;
  locals: Map<string, Local> | undefined;
  /** The variables and fields that are defined in a kept scope. */
  variables: Map<string, SymbolDraft> | undefined;
  /** The branch to return to when it closes. */
  outerBranch: Branch;
}

export interface NewDefinition extends Pick<Definition, "name" | "kind" | "line" | "signature"> {
  firstLine?: number;
  lastLine?: number;
  /** Without comment marks. Its first paragraph is kept. */
  doc?: string;
  exported?: boolean;
  flags?: number;
  /** The name to bind it to if not its own, or false for none. */
  bindAs?: string | false;
  /** The scope that it belongs to, if not the current one. */
  scope?: ScopeDraft;
}
