// Reads a TypeScript or JavaScript file, starting from what it imports and exports.
import type * as Ast from "oxc-parser";
import { type ExpressionId, Flag, Meaning } from "../code.ts";
import type { Builder } from "../reading/builder.ts";
import { bindDocumentedNames } from "./jsdoc.ts";
import { WHOLE_EXPORT } from "./names.ts";
import { parse } from "./parse.ts";
import { Source } from "./source.ts";
import { namesIn, StatementReader } from "./statements.ts";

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
  new ModuleReader(builder, source).read(program);
}

const nameOf = (node: Ast.ModuleExportName) => (node.type === "Literal" ? node.value : node.name);

class ModuleReader extends StatementReader {
  read(program: Ast.Program): void {
    const { builder } = this;
    builder.exportScope();
    this.statements(program.body);
    this.defineAssignedFields(builder.language.name === "javascript");
    const exportedKeys = new Set<number>();
    for (const { definition, code } of builder.symbols) {
      if (!definition) continue;
      const isMember = exportedKeys.has(definition.parent) && /^(method|field|constructor)$/.test(definition.kind);
      if (!isMember && (definition.parent || !this.exportedNames.has(definition.name))) continue;
      definition.exported = !((code.flags ?? 0) & Flag.private);
      if (definition.kind !== "function" && !isMember) exportedKeys.add(definition.key);
    }
  }

  protected exportWhole(value: ExpressionId, name: string): void {
    this.exportedNames.add(name);
    this.offer(WHOLE_EXPORT, value);
  }

  /** A namespace shows all that it binds, so there only another name needs binding. */
  private offer(name: string, value: ExpressionId, local?: string): void {
    const { builder } = this;
    if (builder.scope.kept?.kind !== "namespace") builder.bind(name, value, Meaning.any, builder.exportScope());
    else if (name !== local) builder.bind(name, value);
  }

  protected moduleStatement(node: Ast.ModuleDeclaration | Ast.TSImportEqualsDeclaration): void {
    const { builder } = this;
    switch (node.type) {
      case "ImportDeclaration":
        this.import(node);
        return;
      case "TSImportEqualsDeclaration": {
        const { moduleReference: target, id } = node;
        this.exporting = undefined;
        if (target.type !== "TSExternalModuleReference") {
          builder.bind(id.name, this.entityName(target, Meaning.any));
          return;
        }
        builder.bind(id.name, this.imports(builder.member(builder.module(target.expression.value), WHOLE_EXPORT), id));
        return;
      }
      case "ExportAllDeclaration": {
        const source = this.imports(builder.module(node.source.value), node);
        if (node.exported) {
          this.offer(nameOf(node.exported), source);
          return;
        }
        builder.wildcard(source, true, builder.scope === builder.fileScope ? builder.exportScope() : builder.scope);
        return;
      }
      case "ExportNamedDeclaration":
        this.export(node);
        return;
      case "ExportDefaultDeclaration":
        this.exportDefault(node);
        return;
      case "TSExportAssignment":
        this.exportValue(
          WHOLE_EXPORT,
          { name: "default", nameAt: node.start, whole: node, exported: true },
          node.expression,
        );
    }
  }

  private import({ source, specifiers }: Ast.ImportDeclaration): void {
    const { builder } = this;
    const module = builder.module(source.value);
    if (specifiers.length === 0) this.imports(module, source);
    for (const specifier of specifiers) {
      const name = specifier.type === "ImportSpecifier" ? nameOf(specifier.imported) : "default";
      const value = specifier.type === "ImportNamespaceSpecifier" ? module : builder.member(module, name);
      builder.bind(specifier.local.name, this.imports(value, specifier));
    }
  }

  private export(node: Ast.ExportNamedDeclaration): void {
    const { builder } = this;
    if (node.declaration) {
      this.exporting = node;
      this.statement(node.declaration);
      for (const name of namesIn(node.declaration)) this.offer(name, builder.name(name), name);
    }
    for (const specifier of node.specifiers) {
      const [local, name] = [nameOf(specifier.local), nameOf(specifier.exported)];
      if (node.source)
        this.offer(name, this.imports(builder.member(builder.module(node.source.value), local), specifier));
      else {
        this.exportedNames.add(local);
        this.offer(name, builder.name(local), local);
      }
    }
  }

  private exportDefault(node: Ast.ExportDefaultDeclaration): void {
    const { declaration } = node;
    switch (declaration.type) {
      case "FunctionDeclaration":
      case "TSDeclareFunction":
      case "ClassDeclaration":
      case "TSInterfaceDeclaration": {
        const name = declaration.id?.name ?? "default";
        this.exporting = node;
        this.statement(declaration);
        this.offer("default", this.builder.name(name), name);
        return;
      }
      default:
        this.exportValue("default", { name: "default", nameAt: node.start, whole: node, exported: true }, declaration);
    }
  }
}
