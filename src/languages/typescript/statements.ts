// Reads statements and declarations.
import type * as Ast from "oxc-parser";
import { type ExpressionId, Meaning, UNKNOWN } from "../code.ts";
import { findLocal, type SymbolDraft } from "../reading/drafts.ts";
import { AssignmentReader, prototypeOwner } from "./assignments.ts";
import { isFunctionNode, isNamed, requiredBy } from "./expressions.ts";
import type { Bind, Pattern } from "./functions.ts";
import { VARIABLE } from "./jsdoc.ts";
import type { Site } from "./source.ts";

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

export abstract class StatementReader extends AssignmentReader {
  /** The statement around the declaration that is being read, with its `export`. */
  protected exporting: Ast.Span | undefined;
  private overloads: { node: Ast.Function; start: number }[] = [];

  protected abstract moduleStatement(node: Ast.ModuleDeclaration | Ast.TSImportEqualsDeclaration): void;

  protected statements(nodes: Statement[]): void {
    for (const node of nodes) this.hoist(node);
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at] as Statement;
      const declared = declarationIn(node);
      const next = declared?.type === "TSDeclareFunction" ? declarationIn(nodes[at + 1]) : undefined;
      const isOverload = next?.type === "TSDeclareFunction" || next?.type === "FunctionDeclaration";
      if (isOverload && declared?.type === "TSDeclareFunction" && next.id?.name === declared.id?.name) {
        this.overloads.push({ node: declared, start: node.start });
      } else this.statement(node);
    }
  }

  /** Notes what must be known from the start of a block. */
  private hoist(node: Statement): void {
    const { builder } = this;
    if (node.type === "ExpressionStatement") {
      const { expression } = node;
      const left = expression.type === "AssignmentExpression" ? expression.left : undefined;
      const name =
        left?.type === "MemberExpression"
          ? (prototypeOwner(left) ?? prototypeOwner(left.object))
          : expression.type === "CallExpression" && heirIn(expression);
      if (name) this.constructors.add(name);
    } else if (!builder.scope.kept && node.type.endsWith("Declaration")) {
      if (node.type === "VariableDeclaration" && node.kind === "var" && builder.scope !== this.frame.scope) return;
      const meaning = node.type.startsWith("TS") ? Meaning.type : Meaning.value;
      for (const name of namesIn(node)) {
        const shadows = !builder.scope.locals?.has(name) && findLocal(builder.scope, name, Meaning.any);
        if (shadows) builder.bind(name, UNKNOWN, meaning);
      }
    }
  }

  protected statement(node: Statement | null): void {
    if (!node) return;
    const { builder } = this;
    switch (node.type) {
      case "ExpressionStatement": {
        const { expression } = node;
        const heir = expression.type === "CallExpression" && heirIn(expression);
        if (heir) this.inherits(heir, expression.arguments[1]);
        this.expression(expression);
        return;
      }
      case "VariableDeclaration":
        this.variables(node);
        return;
      case "ReturnStatement":
        this.returns(node.argument);
        builder.exitBranch();
        return;
      case "ThrowStatement":
        this.expression(node.argument);
        builder.exitBranch();
        return;
      case "IfStatement":
        this.if(node);
        return;
      case "BlockStatement":
        builder.openBlock();
        this.statements(node.body);
        builder.close();
        return;
      case "ForStatement":
      case "ForInStatement":
      case "ForOfStatement":
      case "WhileStatement":
      case "DoWhileStatement":
        this.loop(node);
        return;
      case "SwitchStatement":
        this.expression(node.discriminant);
        builder.openBlock();
        for (const { test, consequent } of node.cases) {
          this.expression(test);
          builder.openBranch(node);
          this.statements(consequent);
          builder.closeBranch();
        }
        builder.close();
        return;
      case "TryStatement":
        builder.openBranch();
        this.statement(node.block);
        builder.closeBranch();
        if (node.handler) {
          builder.openBlock();
          builder.openBranch();
          this.pattern(node.handler.param, UNKNOWN, this.declareLocal);
          this.statement(node.handler.body);
          builder.close();
        }
        this.statement(node.finalizer);
        return;
      case "LabeledStatement":
      case "WithStatement":
        this.statement(node.body);
        return;
      case "ImportDeclaration":
      case "ExportAllDeclaration":
      case "ExportDefaultDeclaration":
      case "ExportNamedDeclaration":
      case "TSExportAssignment":
      case "TSImportEqualsDeclaration":
        this.moduleStatement(node);
        return;
      default:
        if ("id" in node && node.type !== "TSNamespaceExportDeclaration") this.declaration(node);
    }
  }

  private if(first: Ast.IfStatement): void {
    const { builder } = this;
    this.expression(first.test);
    builder.openBranch(first);
    this.narrow(first.test, true);
    this.statement(first.consequent);
    const leaves = builder.closeBranch() || endsInJump(first.consequent);
    if (first.alternate) {
      builder.openBranch(first);
      this.narrow(first.test, false);
      this.statement(first.alternate);
      builder.closeBranch();
    } else if (leaves) this.narrow(first.test, false);
  }

  private loop(
    node: Ast.ForStatement | Ast.ForInStatement | Ast.ForOfStatement | Ast.WhileStatement | Ast.DoWhileStatement,
  ): void {
    const { builder } = this;
    builder.openBlock();
    builder.openBranch();
    if ("left" in node) {
      const items = this.expression(node.right);
      const item = node.type === "ForOfStatement" ? builder.operator("element", items) : this.primitive("string");
      if (node.left.type !== "VariableDeclaration") this.pattern(node.left, item, this.assignTarget);
      else this.pattern(node.left.declarations[0]?.id ?? null, item, this.declareLocal);
    } else {
      if (node.type === "ForStatement") {
        if (node.init?.type === "VariableDeclaration") this.variables(node.init);
        else this.expression(node.init);
        this.expression(node.update);
      }
      this.expression(node.test);
    }
    this.statement(node.body);
    builder.close();
  }

  private takeSite(id: { name: string; start: number }, node: Ast.Span): Site {
    const { exporting } = this;
    this.exporting = undefined;
    return { name: id.name, nameAt: id.start, whole: exporting ?? node, exported: exporting !== undefined };
  }

  private note(symbol: SymbolDraft): void {
    if (symbol.definition && this.builder.scope === this.builder.fileScope)
      this.topLevel.set(symbol.definition.name, symbol);
  }

  private declaration(node: Exclude<Ast.Declaration, Ast.VariableDeclaration | Ast.TSImportEqualsDeclaration>): void {
    if (node.type === "TSModuleDeclaration") {
      this.namespace(node);
      return;
    }
    const site = this.takeSite(node.id ?? { name: "default", start: node.start }, node);
    if (node.type === "TSInterfaceDeclaration") this.interface(site, node);
    else if (node.type === "TSTypeAliasDeclaration") this.alias(site, node);
    else if (node.type === "TSEnumDeclaration") this.enum(site, node);
    else if (!("params" in node)) this.note(this.defineClass(site, node));
    else {
      const before = this.overloads.splice(0);
      if (before[0]) site.whole = { start: before[0].start, end: node.end };
      const overloads = before.map((overload) => overload.node);
      if (before[0] && !node.body) overloads.push(node);
      this.note(this.declareFunction(site, node, { overloads }));
    }
  }

  private namespace(node: Ast.TSModuleDeclaration | Ast.TSGlobalDeclaration): void {
    const { builder, frame } = this;
    const parts = (id: Ast.Node): string[] =>
      id.type === "TSQualifiedName"
        ? [...parts(id.left), id.right.name]
        : id.type === "Literal"
          ? [`"${id.value}"`]
          : namesIn(id);
    const names = parts(node.id);
    const site = this.takeSite({ name: "", start: node.id.start }, node);
    for (const name of names) {
      builder.open(builder.define(this.source.heading({ ...site, name }, "namespace", node.body?.start)));
      builder.openMembers();
    }
    this.frame = { ...frame, scope: builder.scope };
    this.statements(node.body?.body ?? []);
    this.frame = frame;
    for (let open = names.length * 2; open > 0; open--) builder.close();
  }

  private variables(node: Ast.VariableDeclaration): void {
    const { whole, exported } = this.takeSite({ name: "", start: node.start }, node);
    for (const declarator of node.declarations) {
      const { id, init } = declarator;
      const span = node.declarations.length === 1 ? whole : declarator;
      const siteOf = ({ name, start }: Ast.BindingIdentifier) => ({ name, nameAt: start, whole: span, exported });
      const isHoisted = node.kind === "var" && this.builder.scope !== this.frame.scope;
      if (id.type === "Identifier" && isFunctionNode(init) && !isHoisted) {
        this.note(this.declareFunction(siteOf(id), init, { declared: id.typeAnnotation }));
      } else if (id.type === "Identifier" && init?.type === "ClassExpression")
        this.note(this.defineClass(siteOf(id), init));
      else if (this.builder.scope.kept && !(init && isRequired(init))) this.globals(declarator, node.kind, siteOf);
      else this.locals(declarator, node.kind === "var", span.start);
    }
  }

  private globals(
    { id, init }: Ast.VariableDeclarator,
    keyword: string,
    siteOf: (id: Ast.BindingIdentifier) => Site,
  ): void {
    const { builder } = this;
    const define = (name: Ast.BindingIdentifier) => {
      const symbol = builder.defineOnce(
        this.source.heading(siteOf(name), keyword === "const" ? "constant" : "variable"),
      );
      this.note(symbol);
      return symbol;
    };
    if (id.type !== "Identifier") {
      const value = this.expression(init);
      this.pattern(id, this.annotated(id.typeAnnotation) || value, (target, part) => {
        if (target.type === "Identifier") define(target).inferred.push(part);
      });
      return;
    }
    const symbol = define(id);
    builder.open(symbol);
    this.initialize(symbol, id.typeAnnotation, init, siteOf(id).whole.start);
    builder.close();
    // In `var app = module.exports = {}`, what is added to the variable later is exported too.
    for (let node = init; node?.type === "AssignmentExpression"; node = node.right) {
      if (node.left.type === "MemberExpression" && this.isExports(node.left))
        this.exportWhole(symbol.expression, id.name);
    }
  }

  protected abstract exportWhole(value: ExpressionId, name: string): void;

  private locals({ id, init }: Ast.VariableDeclarator, isVar: boolean, start: number): void {
    const { builder } = this;
    const declared = this.annotated(id.typeAnnotation);
    const value = this.preferring(this.documented(start)?.get(VARIABLE), this.expression(init));
    this.expect(value, declared);
    const scope = isVar && !this.frame.scope.kept ? this.frame.scope : builder.scope;
    const bind: Bind = (target, part) => {
      if (target.type !== "Identifier") return;
      if (isVar && scope.locals?.has(target.name)) {
        if (init) builder.assign(target.name, part);
      } else builder.declare(target.name, part, !!id.typeAnnotation, scope);
      if (init && id !== target && isRequired(init)) this.imports(part, target);
    };
    this.pattern(id, id.typeAnnotation ? builder.declaredOrInitial(declared, value) : value, bind);
  }
}

function endsInJump(node: Statement | undefined): boolean {
  if (node?.type === "BlockStatement") return endsInJump(node.body.at(-1));
  return node?.type === "ContinueStatement" || node?.type === "BreakStatement";
}
