// What the functions that read one TypeScript or JavaScript file share.
import type * as Ast from "oxc-parser";
import type { ExpressionId } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import type { ScopeDraft, SymbolDraft } from "../reading/drafts.ts";
import type { Site, Source } from "./source.ts";

export type FunctionNode = Ast.Function | Ast.ArrowFunctionExpression;

/** What functions, methods and function types have in common. */
export interface Signature {
  start: number;
  typeParameters?: Ast.TSTypeParameterDeclaration | null;
  params: Ast.ParamPattern[];
  returnType?: Ast.TSTypeAnnotation | null;
}

export interface Context {
  readonly builder: Builder;
  readonly source: Source;
  readonly primitives: Map<string, ExpressionId>;
  /** What `this` and `super(…)` mean here. */
  receiver: ExpressionId;
  superclass: ExpressionId;
  /** The function being read. `scope` is where `var` declares. */
  frame: { scope: ScopeDraft; node: FunctionNode | undefined; result: ExpressionId };
  /** Whether the object literal being read is only passed to a call, so that its functions are no definitions. */
  isPassed: boolean;
  /** The statement around the declaration that is being read, with its `export`. */
  exporting?: Ast.Span;
  overloads: { node: Ast.Function; start: number }[];
  /** What the file's top level defines, by name. */
  readonly topLevel: Map<string, SymbolDraft>;
  /** Functions that are used as classes. */
  readonly constructors: Set<string>;
  /** The names that the file shows to importers under any name. */
  readonly exportedNames: Set<string>;
  readonly addedTo: Map<SymbolDraft, ExpressionId>;
  readonly fields: { site: Site; scope: ScopeDraft; value: ExpressionId }[];

  // Syntax nests in circles and imports may not, so an inner form reaches an outer one through these.
  signature(cx: Context, node: Signature, symbol: SymbolDraft): void;
  lambda(cx: Context, node: FunctionNode): ExpressionId;
  classExpression(cx: Context, node: Ast.Class): ExpressionId;
  object(cx: Context, node: Ast.ObjectExpression, isArgument: boolean): ExpressionId;
  assignment(cx: Context, node: Ast.AssignmentExpression): ExpressionId;
  statements(cx: Context, nodes: (Ast.Statement | Ast.Directive)[]): void;
  parameterProperty(cx: Context, node: Ast.TSParameterProperty, name: Ast.BindingIdentifier, value: ExpressionId): void;
  moduleStatement(cx: Context, node: Ast.ModuleDeclaration | Ast.TSImportEqualsDeclaration): void;
  exportWhole(cx: Context, value: ExpressionId, name: string): void;
}
