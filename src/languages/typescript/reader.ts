// Reads a TypeScript or JavaScript file, starting from what it imports and exports.
import type * as Ast from "oxc-parser";
import { type ExpressionId, Flag, Meaning, UNKNOWN } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import { defineAssignedFields, exportValue, readAssignment } from "./assignments.ts";
import { parameterProperty, readClassExpression } from "./classes.ts";
import type { Context } from "./context.ts";
import { recordImport } from "./expressions.ts";
import { readLambda, readObject, readSignature } from "./functions.ts";
import { bindDocumentedNames } from "./jsdoc.ts";
import { WHOLE_EXPORT } from "./names.ts";
import { parse } from "./parse.ts";
import { Source } from "./source.ts";
import { namesIn, readStatement, readStatements } from "./statements.ts";
import { entityName } from "./types.ts";

export function readScript(builder: Builder, text: string, fileName: string): void {
  const { program, comments, problem } = parse(fileName, text);
  builder.problem = problem;
  const source = new Source(text, comments);
  const [first] = program.body;
  const isDeclaration = first !== undefined && !/^(Import|Expression|ExportAll)/.test(first.type);
  builder.doc = source.fileDoc(first?.start ?? text.length, isDeclaration);
  if (builder.language.name === "javascript") {
    for (const { value } of comments) if (value.startsWith("*")) bindDocumentedNames(builder, value);
  }
  readProgram(newContext(builder, source), program);
}

function newContext(builder: Builder, source: Source): Context {
  return {
    builder,
    source,
    primitives: new Map(),
    receiver: UNKNOWN,
    superclass: UNKNOWN,
    frame: { scope: builder.fileScope, node: undefined, result: UNKNOWN },
    isPassed: false,
    overloads: [],
    topLevel: new Map(),
    constructors: new Set(),
    exportedNames: new Set(),
    addedTo: new Map(),
    fields: [],
    signature: readSignature,
    lambda: readLambda,
    classExpression: readClassExpression,
    object: readObject,
    assignment: readAssignment,
    statements: readStatements,
    parameterProperty,
    moduleStatement,
    exportWhole,
  };
}

const nameOf = (node: Ast.ModuleExportName) => (node.type === "Literal" ? node.value : node.name);

function readProgram(cx: Context, program: Ast.Program): void {
  const { builder } = cx;
  builder.exportScope();
  readStatements(cx, program.body);
  defineAssignedFields(cx, builder.language.name === "javascript");
  const exportedKeys = new Set<number>();
  for (const { definition, code } of builder.symbols) {
    if (!definition) continue;
    const isMember = exportedKeys.has(definition.parent) && /^(method|field|constructor)$/.test(definition.kind);
    if (!isMember && (definition.parent || !cx.exportedNames.has(definition.name))) continue;
    definition.exported = !((code.flags ?? 0) & Flag.private);
    if (definition.kind !== "function" && !isMember) exportedKeys.add(definition.key);
  }
}

function exportWhole(cx: Context, value: ExpressionId, name: string): void {
  cx.exportedNames.add(name);
  offer(cx, WHOLE_EXPORT, value);
}

/** A namespace shows all that it binds, so there only another name needs binding. */
function offer(cx: Context, name: string, value: ExpressionId, local?: string): void {
  const { builder } = cx;
  if (builder.scope.kept?.kind !== "namespace") builder.bind(name, value, Meaning.any, builder.exportScope());
  else if (name !== local) builder.bind(name, value);
}

function moduleStatement(cx: Context, node: Ast.ModuleDeclaration | Ast.TSImportEqualsDeclaration): void {
  const { builder } = cx;
  switch (node.type) {
    case "ImportDeclaration":
      readImport(cx, node);
      return;
    case "TSImportEqualsDeclaration": {
      const { moduleReference: target, id } = node;
      cx.exporting = undefined;
      if (target.type !== "TSExternalModuleReference") {
        builder.bind(id.name, entityName(cx, target, Meaning.any));
        return;
      }
      builder.bind(
        id.name,
        recordImport(cx, builder.member(builder.module(target.expression.value), WHOLE_EXPORT), id),
      );
      return;
    }
    case "ExportAllDeclaration": {
      const source = recordImport(cx, builder.module(node.source.value), node);
      if (node.exported) {
        offer(cx, nameOf(node.exported), source);
        return;
      }
      builder.wildcard(source, true, builder.scope === builder.fileScope ? builder.exportScope() : builder.scope);
      return;
    }
    case "ExportNamedDeclaration":
      readExport(cx, node);
      return;
    case "ExportDefaultDeclaration":
      exportDefault(cx, node);
      return;
    case "TSExportAssignment":
      exportValue(
        cx,
        WHOLE_EXPORT,
        { name: "default", nameAt: node.start, whole: node, exported: true },
        node.expression,
      );
  }
}

function readImport(cx: Context, { source, specifiers }: Ast.ImportDeclaration): void {
  const { builder } = cx;
  const module = builder.module(source.value);
  if (specifiers.length === 0) recordImport(cx, module, source);
  for (const specifier of specifiers) {
    const name = specifier.type === "ImportSpecifier" ? nameOf(specifier.imported) : "default";
    const value = specifier.type === "ImportNamespaceSpecifier" ? module : builder.member(module, name);
    builder.bind(specifier.local.name, recordImport(cx, value, specifier));
  }
}

function readExport(cx: Context, node: Ast.ExportNamedDeclaration): void {
  const { builder } = cx;
  if (node.declaration) {
    cx.exporting = node;
    readStatement(cx, node.declaration);
    for (const name of namesIn(node.declaration)) offer(cx, name, builder.name(name), name);
  }
  for (const specifier of node.specifiers) {
    const local = nameOf(specifier.local);
    const name = nameOf(specifier.exported);
    if (node.source)
      offer(cx, name, recordImport(cx, builder.member(builder.module(node.source.value), local), specifier));
    else {
      cx.exportedNames.add(local);
      offer(cx, name, builder.name(local), local);
    }
  }
}

function exportDefault(cx: Context, node: Ast.ExportDefaultDeclaration): void {
  const { declaration } = node;
  switch (declaration.type) {
    case "FunctionDeclaration":
    case "TSDeclareFunction":
    case "ClassDeclaration":
    case "TSInterfaceDeclaration": {
      const name = declaration.id?.name ?? "default";
      cx.exporting = node;
      readStatement(cx, declaration);
      offer(cx, "default", cx.builder.name(name), name);
      return;
    }
    default:
      exportValue(cx, "default", { name: "default", nameAt: node.start, whole: node, exported: true }, declaration);
  }
}
