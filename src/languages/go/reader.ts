import { type ExpressionId, Op, UNKNOWN, Use } from "../code.ts";
import { asName, blanking } from "../reading/masks.ts";
import { firstParagraph } from "../reading/text.ts";
import { declaredBy, type SyntaxNode, treeSitterReader } from "../reading/tree-sitter.ts";
import { ExpressionReader } from "./expressions.ts";
import { FILED, isExported, shelvesFor } from "./interfaces.ts";
import { OWN_NAME } from "./packages.ts";
import { typeNameOf } from "./types.ts";

/** The grammar lacks `new` of a value, and a method's own type parameters. */
const mask = asName(
  /\bnew(?=\((?![^()\n]{0,200}\b(?:struct|interface|func|chan)\b)(?:["`'\d&!]|[^()\n]{0,200}?(?:[({+\-/%|<>=]|\[\d+\]\))))/g,
  blanking(/\[[^()\n]{1,200}\](?=\()(?<=^func \([^()\n]{1,200}\) \w{1,80}\[[^()\n]+\])/gm),
);

const TYPE_KINDS: Record<string, "struct" | "interface"> = { struct_type: "struct", interface_type: "interface" };

export const readGo = treeSitterReader("go", (builder, root) => new GoReader(builder).file(root), mask);

/** The name that a package usually has: "yaml" for gopkg.in/yaml.v3, "chi" for github.com/go-chi/chi/v5. */
function usualName(importPath: string): string {
  const last = importPath
    .replace(/\/v([2-9]|[1-9]\d+)$/, "")
    .split("/")
    .at(-1) as string;
  return last.replace(/^go-/, "").replace(/[.-].*/, "");
}

/** A declaration holds one spec, or a group of them in parentheses. */
const specsOf = (node: SyntaxNode): SyntaxNode[] =>
  node.children.flatMap((child) => (child.type.endsWith("_list") ? child.children : [child]));

/** A lone spec's keyword and comment belong to its declaration. */
const wholeOf = (spec: SyntaxNode): SyntaxNode =>
  spec.parent?.type.endsWith("_declaration") && !spec.parent.tokens.includes("(") ? spec.parent : spec;

class GoReader extends ExpressionReader {
  file(root: SyntaxNode): void {
    const { b } = this;
    const clause = root.child("package_clause");
    if (clause?.doc && !/^(Copyright|go:build|Code generated)/.test(clause.doc)) b.doc = firstParagraph(clause.doc);
    b.openNamespace(clause?.children[0]?.text ?? "main");
    for (const node of root.children) this.statement(node);
    for (const spec of root.childrenOf("import_declaration").flatMap(specsOf)) this.import(spec);
    b.close();
  }

  /** Go refuses an unused import, so one whose usual name is never used has another. */
  private import(spec: SyntaxNode): void {
    const { b } = this;
    const path = spec.field("path")?.text.slice(1, -1);
    if (!path) return;
    const module = b.module(path);
    const alias = spec.field("name")?.text;
    b.use(Use.imports, module, spec.line);
    const name = alias ?? [usualName(path), path.split("/").at(-1) as string].find((it) => this.qualifiers.has(it));
    if (name === ".") b.wildcard(module);
    else if (name === undefined) b.wildcard(b.module(OWN_NAME + path));
    else if (name !== "_") b.bindHidden(name, module);
  }

  protected statement(node: SyntaxNode | undefined): void {
    const { b } = this;
    switch (node?.type) {
      case undefined:
      case "import_declaration":
        return;
      case "function_declaration":
        this.function(node);
        return;
      case "method_declaration":
        this.method(node);
        return;
      case "type_declaration":
        for (const spec of node.children) this.typeSpec(spec);
        return;
      case "var_declaration":
      case "const_declaration":
        this.variables(node);
        return;
      case "short_var_declaration":
      case "assignment_statement":
      case "receive_statement":
      case "range_clause":
        this.assignment(node);
        return;
      case "type_switch_statement":
        this.typeSwitch(node);
        return;
      case "block":
      case "if_statement":
      case "for_statement":
      case "expression_switch_statement":
      case "expression_case":
      case "default_case":
      case "communication_case":
        b.openBlock();
        for (const child of node.children) this.statement(child);
        b.close();
        return;
      case "statement_list":
      case "labeled_statement":
      case "select_statement":
      case "for_clause":
      case "ERROR":
        for (const child of node.children) this.statement(child);
        return;
      case "return_statement":
        b.returns(node.children[0]?.children.map((value) => this.expression(value))[0] ?? UNKNOWN);
        break;
      default:
        this.expression(node);
    }
  }

  private function(node: SyntaxNode, receiver?: [name: string, value: ExpressionId]): void {
    const { b } = this;
    const name = node.field("name");
    if (!name) return;
    const body = node.field("body");
    const kind = receiver ? "method" : "function";
    b.open(b.define({ ...declaredBy(node, name, body), kind, exported: isExported(name.text) }));
    this.typeParameters(node);
    this.signature(node);
    if (receiver) b.declare(...receiver, true);
    this.statement(body);
    b.close();
  }

  private method(node: SyntaxNode): void {
    const { b } = this;
    const receiver = node.field("receiver")?.children[0];
    const name = typeNameOf(receiver?.field("type"));
    if (!receiver || !name) return;
    b.openBlock();
    const parameters = name.parent?.field("type_arguments")?.children ?? [];
    for (const parameter of parameters) b.typeParameter(parameter.text);
    const type = this.type(receiver.field("type"), true);
    b.openExtension(name.text, type);
    this.function(node, [receiver.field("name")?.text ?? "_", b.instance(type)]);
    b.close();
    b.close();
  }

  private typeSpec(spec: SyntaxNode): void {
    const { b } = this;
    const name = spec.field("name");
    const type = spec.field("type");
    if (!name || !type) return;
    const isAlias = spec.type === "type_alias";
    const kind = isAlias ? "type" : (TYPE_KINDS[type.type] ?? "type");
    const signature = `type ${kind === "type" ? spec.text : spec.textBefore(type) + kind}`;
    const exported = isExported(name.text) && b.scope.kept !== undefined;
    const symbol = b.define({ ...declaredBy(wholeOf(spec), name), signature, kind, exported });
    b.open(symbol);
    this.typeParameters(spec);
    if (isAlias) symbol.code.value = this.value(type);
    else if (kind !== "type") this.members(type);
    else {
      b.inherit(this.type(type), type.line);
      b.openMembers();
      b.close();
    }
    b.close();
    if (kind === "interface") this.fileInterface(type, symbol.expression);
  }

  /** The longest name is likely the rarest. A constraint with a union of types is no interface that values have. */
  private fileInterface(type: SyntaxNode, symbol: ExpressionId): void {
    const embedded = type.childrenOf("type_elem");
    if (embedded.some((element) => element.children.length > 1 || !typeNameOf(element))) return;
    const methods = type.childrenOf("method_elem").flatMap((method) => method.field("name")?.text ?? []);
    const anchors =
      methods.length > 0
        ? [methods.reduce((longest, name) => (name.length > longest.length ? name : longest))]
        : embedded.map((element) => typeNameOf(element)?.text ?? "");
    for (const shelf of anchors.flatMap(shelvesFor)) {
      this.b.openNamespace(shelf);
      this.b.bind(FILED, symbol);
      this.b.close();
    }
  }

  private variables(node: SyntaxNode): void {
    const { b } = this;
    const kind = node.type === "const_declaration" ? "constant" : "variable";
    let values: ExpressionId[] = [];
    for (const spec of specsOf(node)) {
      const names = spec.fields("name");
      const whole = wholeOf(spec);
      const symbols = names.map((name) =>
        b.scope.kept && name.text !== "_"
          ? b.define({ ...declaredBy(whole, name), kind, exported: isExported(name.text) })
          : undefined,
      );
      if (symbols[0]) b.open(symbols[0]);
      const declared = this.value(spec.field("type"));
      // A constant without a value repeats the one before it.
      if (declared || spec.field("value")) {
        const given = this.values(spec.field("value")?.children ?? [], names.length);
        values = names.map((_, at) => declared || (given[at] ?? UNKNOWN));
        // The text of a typed constant may be a route or a topic.
        const isText = (id: ExpressionId) => kind === "constant" && b.at(id)[0] === Op.string;
        if (declared)
          values = names.map((_, at) => b.spelled(declared, given[at] ?? UNKNOWN, isText(given[at] ?? UNKNOWN)));
        if (spec.field("type")?.text === "string" && given.length > 0) values = given.map((value) => value || declared);
      }
      if (symbols[0]) b.close();
      for (const [at, name] of names.entries()) {
        const symbol = symbols[at];
        if (symbol) symbol.code.value = values[at] ?? UNKNOWN;
        else if (name.text !== "_") b.declare(name.text, values[at] ?? UNKNOWN, true);
      }
    }
  }

  /** What `count` variables get from these expressions. */
  private values(nodes: SyntaxNode[], count: number): ExpressionId[] {
    const values = nodes.map((node) => this.expression(node));
    if (count < 2 || nodes.length !== 1 || nodes[0]?.type !== "call_expression") return values;
    return Array.from({ length: count }, (_, at) => this.b.operator(String(at), values[0] as ExpressionId));
  }

  private assignment(node: SyntaxNode): void {
    const { b } = this;
    const targets = node.field("left")?.children ?? [];
    const right = node.field("right");
    const sources = right?.type === "expression_list" ? right.children : node.fields("right");
    let values = this.values(sources, node.type === "range_clause" ? 1 : targets.length);
    if (node.type === "range_clause") values = ["key", "element"].map((part) => b.operator(part, values[0] ?? UNKNOWN));
    for (const [at, target] of targets.entries()) {
      if (!node.tokens.includes(":=")) b.store(this.expression(target), values[at] ?? UNKNOWN);
      // A variable of the same block keeps its type.
      else if (!b.scope.locals?.has(target.text)) b.declare(target.text, values[at] ?? UNKNOWN, true);
    }
  }

  private typeSwitch(node: SyntaxNode): void {
    const { b } = this;
    b.openBlock();
    this.statement(node.field("initializer"));
    const subject = this.expression(node.field("value"));
    const alias = node.field("alias")?.text;
    for (const clause of node.childrenOf("type_case", "default_case")) {
      b.openBlock();
      const types = clause.fields("type").map((type) => this.value(type));
      if (alias) b.declare(alias, types.length === 1 ? (types[0] as ExpressionId) : subject, true);
      this.statement(clause.child("statement_list"));
      b.close();
    }
    b.close();
  }
}
