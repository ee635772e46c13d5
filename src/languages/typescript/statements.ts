// Reads statements and declarations.
import type * as Ast from "oxc-parser";
import { Meaning, UNKNOWN } from "../code.ts";
import type { SymbolDraft } from "../reading/drafts.ts";
import { findLocal } from "../reading/scopes.ts";
import { assignTarget, declareFunction, inherits, prototypeOwner } from "./assignments.ts";
import { defineClass, initialize, readAlias, readEnum, readInterface } from "./classes.ts";
import type { Context } from "./context.ts";
import {
  expectType,
  isExports,
  isFunctionNode,
  isNamed,
  narrow,
  readExpression,
  recordImport,
  requiredBy,
} from "./expressions.ts";
import type { Bind, Pattern } from "./functions.ts";
import { declareLocal, readPattern, readReturn } from "./functions.ts";
import { VARIABLE } from "./jsdoc.ts";
import type { Site } from "./source.ts";
import { annotated, documentedAt, preferring, primitive } from "./types.ts";

export type Statement = Ast.Statement | Ast.Directive;

function declarationIn(node: Statement | undefined): Ast.Node | null | undefined {
  return node?.type === "ExportNamedDeclaration" || node?.type === "ExportDefaultDeclaration" ? node.declaration : node;
}

export function namesIn(node: Pattern | Ast.Node | null | undefined): string[] {
  switch (node?.type) {
    case "Identifier":
      return [node.name];
    case "VariableDeclaration":
      return node.declarations.flatMap(({ id }) => namesIn(id));
    case "AssignmentPattern":
    case "TSQualifiedName":
      return namesIn(node.left);
    case "RestElement":
      return namesIn(node.argument);
    case "ArrayPattern":
      return node.elements.flatMap(namesIn);
    case "ObjectPattern":
      return node.properties.flatMap((property) => namesIn(property.type === "Property" ? property.value : property));
    default:
      return node && "id" in node ? namesIn(node.id) : [];
  }
}

const isRequired = (node: Ast.Node): boolean =>
  node.type === "MemberExpression" ? isRequired(node.object) : requiredBy(node) !== undefined;

/** `util.inherits(A, B)` and `Object.setPrototypeOf(A.prototype, B.prototype)`. */
function heirIn({ callee, arguments: [heir] }: Ast.CallExpression): string | undefined {
  const name = callee.type === "MemberExpression" ? callee.property : callee;
  if (heir && isNamed(name, "setPrototypeOf")) return prototypeOwner(heir);
  return heir?.type === "Identifier" && isNamed(name, "inherits") ? heir.name : undefined;
}

export function readStatements(cx: Context, nodes: Statement[]): void {
  for (const node of nodes) hoist(cx, node);
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at] as Statement;
    const declared = declarationIn(node);
    const next = declared?.type === "TSDeclareFunction" ? declarationIn(nodes[at + 1]) : undefined;
    const isOverload = next?.type === "TSDeclareFunction" || next?.type === "FunctionDeclaration";
    if (isOverload && declared?.type === "TSDeclareFunction" && next.id?.name === declared.id?.name) {
      cx.overloads.push({ node: declared, start: node.start });
    } else readStatement(cx, node);
  }
}

/** Notes what must be known from the start of a block. */
function hoist(cx: Context, node: Statement): void {
  const { builder } = cx;
  if (node.type === "ExpressionStatement") {
    const { expression } = node;
    const left = expression.type === "AssignmentExpression" ? expression.left : undefined;
    const name =
      left?.type === "MemberExpression"
        ? (prototypeOwner(left) ?? prototypeOwner(left.object))
        : expression.type === "CallExpression" && heirIn(expression);
    if (name) cx.constructors.add(name);
  } else if (!builder.scope.kept && node.type.endsWith("Declaration")) {
    if (node.type === "VariableDeclaration" && node.kind === "var" && builder.scope !== cx.frame.scope) return;
    const meaning = node.type.startsWith("TS") ? Meaning.type : Meaning.value;
    for (const name of namesIn(node)) {
      const shadows = !builder.scope.locals?.has(name) && findLocal(builder.scope, name, Meaning.any);
      if (shadows) builder.bind(name, UNKNOWN, meaning);
    }
  }
}

export function readStatement(cx: Context, node: Statement | null): void {
  if (!node) return;
  const { builder } = cx;
  switch (node.type) {
    case "ExpressionStatement": {
      const { expression } = node;
      const heir = expression.type === "CallExpression" && heirIn(expression);
      if (heir) inherits(cx, heir, expression.arguments[1]);
      readExpression(cx, expression);
      return;
    }
    case "VariableDeclaration":
      readVariables(cx, node);
      return;
    case "ReturnStatement":
      readReturn(cx, node.argument);
      builder.branches.exit(builder.scope);
      return;
    case "ThrowStatement":
      readExpression(cx, node.argument);
      builder.branches.exit(builder.scope);
      return;
    case "IfStatement":
      readIf(cx, node);
      return;
    case "BlockStatement":
      builder.openBlock();
      readStatements(cx, node.body);
      builder.close();
      return;
    case "ForStatement":
    case "ForInStatement":
    case "ForOfStatement":
    case "WhileStatement":
    case "DoWhileStatement":
      readLoop(cx, node);
      return;
    case "SwitchStatement":
      readExpression(cx, node.discriminant);
      builder.openBlock();
      for (const { test, consequent } of node.cases) {
        readExpression(cx, test);
        builder.branches.open(node);
        readStatements(cx, consequent);
        builder.branches.close();
      }
      builder.close();
      return;
    case "TryStatement":
      builder.branches.open();
      readStatement(cx, node.block);
      builder.branches.close();
      if (node.handler) {
        builder.openBlock();
        builder.branches.open();
        readPattern(cx, node.handler.param, UNKNOWN, declareLocal(cx));
        readStatement(cx, node.handler.body);
        builder.close();
      }
      readStatement(cx, node.finalizer);
      return;
    case "LabeledStatement":
    case "WithStatement":
      readStatement(cx, node.body);
      return;
    case "ImportDeclaration":
    case "ExportAllDeclaration":
    case "ExportDefaultDeclaration":
    case "ExportNamedDeclaration":
    case "TSExportAssignment":
    case "TSImportEqualsDeclaration":
      cx.moduleStatement(cx, node);
      return;
    default:
      if ("id" in node && node.type !== "TSNamespaceExportDeclaration") readDeclaration(cx, node);
  }
}

function readIf(cx: Context, first: Ast.IfStatement): void {
  const { builder } = cx;
  readExpression(cx, first.test);
  builder.branches.open(first);
  narrow(cx, first.test, true);
  readStatement(cx, first.consequent);
  const leaves = builder.branches.close() || endsInJump(first.consequent);
  if (first.alternate) {
    builder.branches.open(first);
    narrow(cx, first.test, false);
    readStatement(cx, first.alternate);
    builder.branches.close();
  } else if (leaves) narrow(cx, first.test, false);
}

function readLoop(
  cx: Context,
  node: Ast.ForStatement | Ast.ForInStatement | Ast.ForOfStatement | Ast.WhileStatement | Ast.DoWhileStatement,
): void {
  const { builder } = cx;
  builder.openBlock();
  builder.branches.open();
  if ("left" in node) {
    const items = readExpression(cx, node.right);
    const item = node.type === "ForOfStatement" ? builder.operator("element", items) : primitive(cx, "string");
    if (node.left.type !== "VariableDeclaration") readPattern(cx, node.left, item, assignTarget(cx));
    else readPattern(cx, node.left.declarations[0]?.id ?? null, item, declareLocal(cx));
  } else {
    if (node.type === "ForStatement") {
      if (node.init?.type === "VariableDeclaration") readVariables(cx, node.init);
      else readExpression(cx, node.init);
      readExpression(cx, node.update);
    }
    readExpression(cx, node.test);
  }
  readStatement(cx, node.body);
  builder.close();
}

function takeSite(cx: Context, id: { name: string; start: number }, node: Ast.Span): Site {
  const { exporting } = cx;
  cx.exporting = undefined;
  return { name: id.name, nameAt: id.start, whole: exporting ?? node, exported: exporting !== undefined };
}

function note(cx: Context, symbol: SymbolDraft): void {
  if (symbol.definition && cx.builder.scope === cx.builder.fileScope) cx.topLevel.set(symbol.definition.name, symbol);
}

function readDeclaration(
  cx: Context,
  node: Exclude<Ast.Declaration, Ast.VariableDeclaration | Ast.TSImportEqualsDeclaration>,
): void {
  if (node.type === "TSModuleDeclaration") {
    readNamespace(cx, node);
    return;
  }
  const site = takeSite(cx, node.id ?? { name: "default", start: node.start }, node);
  if (node.type === "TSInterfaceDeclaration") readInterface(cx, site, node);
  else if (node.type === "TSTypeAliasDeclaration") readAlias(cx, site, node);
  else if (node.type === "TSEnumDeclaration") readEnum(cx, site, node);
  else if (!("params" in node)) note(cx, defineClass(cx, site, node));
  else {
    const before = cx.overloads.splice(0);
    if (before[0]) site.whole = { start: before[0].start, end: node.end };
    const overloads = before.map((overload) => overload.node);
    if (before[0] && !node.body) overloads.push(node);
    note(cx, declareFunction(cx, site, node, { overloads }));
  }
}

function readNamespace(cx: Context, node: Ast.TSModuleDeclaration | Ast.TSGlobalDeclaration): void {
  const { builder, frame } = cx;
  const parts = (id: Ast.Node): string[] => {
    if (id.type === "TSQualifiedName") return [...parts(id.left), id.right.name];
    return id.type === "Literal" ? [`"${id.value}"`] : namesIn(id);
  };
  const names = parts(node.id);
  const site = takeSite(cx, { name: "", start: node.id.start }, node);
  for (const name of names) {
    builder.open(builder.define(cx.source.heading({ ...site, name }, "namespace", node.body?.start)));
    builder.openMembers();
  }
  cx.frame = { ...frame, scope: builder.scope };
  readStatements(cx, node.body?.body ?? []);
  cx.frame = frame;
  for (let open = names.length * 2; open > 0; open--) builder.close();
}

function readVariables(cx: Context, node: Ast.VariableDeclaration): void {
  const { whole, exported } = takeSite(cx, { name: "", start: node.start }, node);
  for (const declarator of node.declarations) {
    const { id, init } = declarator;
    const span = node.declarations.length === 1 ? whole : declarator;
    const siteOf = ({ name, start }: Ast.BindingIdentifier) => ({ name, nameAt: start, whole: span, exported });
    const isHoisted = node.kind === "var" && cx.builder.scope !== cx.frame.scope;
    if (id.type === "Identifier" && isFunctionNode(init) && !isHoisted) {
      note(cx, declareFunction(cx, siteOf(id), init, { declared: id.typeAnnotation }));
    } else if (id.type === "Identifier" && init?.type === "ClassExpression")
      note(cx, defineClass(cx, siteOf(id), init));
    else if (cx.builder.scope.kept && !(init && isRequired(init))) readGlobals(cx, declarator, node.kind, siteOf);
    else readLocals(cx, declarator, node.kind === "var", span.start);
  }
}

function readGlobals(
  cx: Context,
  { id, init }: Ast.VariableDeclarator,
  keyword: string,
  siteOf: (id: Ast.BindingIdentifier) => Site,
): void {
  const { builder } = cx;
  const define = (name: Ast.BindingIdentifier) => {
    const symbol = builder.defineOnce(cx.source.heading(siteOf(name), keyword === "const" ? "constant" : "variable"));
    note(cx, symbol);
    return symbol;
  };
  if (id.type !== "Identifier") {
    const value = readExpression(cx, init);
    readPattern(cx, id, annotated(cx, id.typeAnnotation) || value, (target, part) => {
      if (target.type === "Identifier") define(target).inferred.push(part);
    });
    return;
  }
  const symbol = define(id);
  builder.open(symbol);
  initialize(cx, symbol, id.typeAnnotation, init, siteOf(id).whole.start);
  builder.close();
  // In `var app = module.exports = {}`, what is added to the variable later is exported too.
  for (let node = init; node?.type === "AssignmentExpression"; node = node.right) {
    if (node.left.type === "MemberExpression" && isExports(cx, node.left))
      cx.exportWhole(cx, symbol.expression, id.name);
  }
}

function readLocals(cx: Context, { id, init }: Ast.VariableDeclarator, isVar: boolean, start: number): void {
  const { builder } = cx;
  const declared = annotated(cx, id.typeAnnotation);
  const value = preferring(cx, documentedAt(cx, start)?.get(VARIABLE), readExpression(cx, init));
  expectType(cx, value, declared);
  const scope = isVar && !cx.frame.scope.kept ? cx.frame.scope : builder.scope;
  const bind: Bind = (target, part) => {
    if (target.type !== "Identifier") return;
    if (isVar && scope.locals?.has(target.name)) {
      if (init) builder.assign(target.name, part);
    } else builder.declare(target.name, part, !!id.typeAnnotation, scope);
    if (init && id !== target && isRequired(init)) recordImport(cx, part, target);
  };
  readPattern(cx, id, id.typeAnnotation ? builder.declaredOrInitial(declared, value) : value, bind);
}

function endsInJump(node: Statement | undefined): boolean {
  if (node?.type === "BlockStatement") return endsInJump(node.body.at(-1));
  return node?.type === "ContinueStatement" || node?.type === "BreakStatement";
}
