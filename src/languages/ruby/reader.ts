// Reads what a Ruby file defines: classes, modules, methods and constants.
import { isTest } from "../../base/file-roles.ts";
import { type ExpressionId, Flag, Meaning, Op, UNKNOWN, Use } from "../code.ts";
import type { DefinitionKind } from "../facts.ts";
import type { NewDefinition, SymbolDraft } from "../reading/drafts.ts";
import { asName } from "../reading/masks.ts";
import { declaredBy, type SyntaxNode, treeSitterReader } from "../reading/tree-sitter.ts";
import { functionType } from "../reading/typed.ts";
import { annotatedTypes, RESULT } from "./annotations.ts";
import { readParameters } from "./calls.ts";
import { type Context, firstLineOf, literalText, type Place, selfOf, within } from "./context.ts";
import { readConstant, readEach, readExpression } from "./expressions.ts";
import { readGemspec } from "./manifest.ts";
import type { Link, Side } from "./members.ts";
import { ANCESTOR, assignedTo, includersTopic } from "./names.ts";

/** The grammar lacks a lone `&` on the last line of a call's arguments. */
const mask = asName(/&(?=\n\s*\))|(?<=,\s{1,80})&$/gm);

export const readRuby = treeSitterReader(
  "ruby",
  (b, root, fileName) => {
    if (fileName.endsWith(".gemspec")) readGemspec(b, root.text, fileName);
    b.openNamespace("");
    const type = b.module("namespace ");
    const place: Place = { scope: b.scope, name: "", type, superclass: UNKNOWN, self: "#", defines: ["."] };
    b.openBlock();
    readEach({ b, isTest: isTest(fileName), place, expression: readExpression, declaration, directive }, root.children);
  },
  mask,
);

const join = (outer: string, name: string): string => (outer ? `${outer}.${name}` : name);
/** The calls that make a class. */
const CLASS_MAKER = /^(Struct\.new|Data\.define|Class\.new)\b/;
const makesClass = (node: SyntaxNode | undefined): node is SyntaxNode =>
  node?.field("receiver")?.type === "constant" && CLASS_MAKER.test(firstLineOf(node));

function declaration(cx: Context, node: SyntaxNode): ExpressionId | undefined {
  const name = node.field("name");
  const left = node.field("left");
  if ((node.type === "class" || node.type === "module") && name) readClass(cx, node, name);
  else if ((node.type === "method" || node.type === "singleton_method") && name) readMethod(cx, node, name);
  else if (node.type === "singleton_class") {
    const isOwn = node.field("value")?.type === "self" && cx.place.self !== "#";
    const changes: Partial<Place> = isOwn ? { defines: ["."], isPrivate: false } : { type: UNKNOWN, defines: [] };
    within(cx, changes, () => readExpression(cx, node.field("body")));
  } else if (node.type === "alias") alias(cx, name, node.field("alias"));
  else if (left?.type !== "constant" || !node.type.endsWith("assignment")) return undefined;
  else if (makesClass(node.field("right"))) readClass(cx, node, left);
  else {
    const symbol = define(cx, node, left, "constant", { signature: firstLineOf(node) });
    cx.b.open(symbol);
    symbol.code.value = readExpression(cx, node.field("right"));
    cx.b.close();
  }
  return UNKNOWN;
}

function define(
  cx: Context,
  node: SyntaxNode,
  name: SyntaxNode,
  kind: DefinitionKind,
  more: Partial<NewDefinition>,
): SymbolDraft {
  return cx.b.define({ ...declaredBy(node, name), kind, exported: true, scope: cx.place.scope, ...more });
}

function readClass(cx: Context, node: SyntaxNode, path: SyntaxNode): void {
  const { b, place } = cx;
  const outer = b.scope;
  const written = node.field("right") ?? node.field("superclass")?.children[0];
  const maker = makesClass(written) ? written : undefined;
  const given = maker?.field("arguments")?.children ?? [];
  const base = maker ? given.find(({ type }) => /constant|scope_resolution/.test(type)) : written;
  const superclass = readConstant(cx, base, ANCESTOR);
  let around = path.text.startsWith("::") ? "" : place.name;
  b.scope = place.scope;
  for (const part of path.text.split("::").slice(0, -1)) {
    // A module that is only ever written as a qualifier exists all the same.
    if (part && !place.name) b.bind(part, b.module(`namespace ${join(around, part)}`));
    if (part) around = join(around, part);
    b.openNamespace(around);
  }
  const last = path.field("name") ?? path;
  const name = join(around, last.text);
  const home = b.module(`namespace ${name}`);
  const body = node.field("body") ?? maker?.field("block")?.field("body");
  // A module that only wraps others is opened by many files, and none of them is its definition.
  const wraps = node.type === "module" && body?.children.every(({ type }) => /^(class|module|assignment)$/.test(type));
  const moduleKind = wraps ? "namespace" : "trait";
  const more = { signature: firstLineOf(node), flags: Flag.partial, scope: b.scope, bindAs: false as const };
  const symbol = define(cx, node, last, node.type === "module" ? moduleKind : "class", more);
  if (symbol.definition) symbol.definition.qualifiedName = name;
  symbol.code.value = home;
  const type = wraps ? home : symbol.expression;
  b.bind(last.text, type);
  // A class sees no variable from outside it.
  b.scope = place.scope;
  b.open(symbol);
  b.openNamespace(name);
  const inside: Place = { scope: b.scope, name, type, superclass, self: ".", defines: ["#"] };
  b.openBlock();
  within(cx, { ...inside, method: undefined, isPrivate: false }, () => {
    if (base) link(cx, "superclass", superclass, base.line);
    for (const member of given) if (maker) attribute(cx, maker, member, "attr_accessor");
    readExpression(cx, body);
  });
  for (let depth = 0; depth < 3; depth++) b.close();
  b.scope = outer;
}

function link({ b, place, isTest }: Context, how: Link, ancestor: ExpressionId, line: number): void {
  b.bind(how, ancestor, Meaning.any, place.scope);
  const [op, name] = b.at(ancestor);
  if (how === "include" && (op === Op.name || op === Op.member) && !isTest)
    b.offer(includersTopic(name), name, place.type);
  if (ancestor !== place.type) b.use(how === "superclass" ? Use.extends : Use.implements, ancestor, line);
}

function siblingBefore(node: SyntaxNode): SyntaxNode | undefined {
  const siblings = node.parent?.children ?? [];
  let low = 0;
  for (let high = siblings.length; high - low > 1; ) {
    const middle = (low + high) >>> 1;
    if ((siblings[middle] as SyntaxNode).start <= node.start) low = middle;
    else high = middle;
  }
  return siblings[low - 1];
}

/** `def name`, or `define_method(:name) do … end`. */
function readMethod(cx: Context, node: SyntaxNode, written: SyntaxNode): void {
  const { b, place } = cx;
  const outer = b.scope;
  const name = literalText(written) ?? written.text;
  const code = node.field("block") ?? node;
  const object = node.field("object");
  const isOwn = !object || object.text === "self" || object.text === place.name.split(".").at(-1);
  const ownSides: Side[] = object ? ["."] : place.defines;
  const sides = isOwn && place.defines.length > 0 ? ownSides : [];
  const methodKind = name === "initialize" ? "constructor" : "method";
  const signature = node.text.slice(0, (node.field("parameters") ?? written).end - node.start);
  const isPrivate = (place.isPrivate && !object) || node.parent?.parent?.field("method")?.text === "private";
  const more = { name, signature, exported: !isPrivate, bindAs: false as const };
  const symbol = define(cx, node, written, place.name ? methodKind : "function", more);
  for (const side of sides) b.bind(side + name, symbol.expression, Meaning.function, place.scope);
  if (sides.length === 0 && !object) b.bind(name, symbol.expression, Meaning.function);
  // A method sees no variable from outside it.
  if (sides.length > 0 && code === node) b.scope = place.scope;
  b.open(symbol);
  const types = annotatedTypes(b, node, siblingBefore(node));
  const method: Place["method"] = { name: sides.length > 0 ? name : "" };
  const self = sides.length > 1 ? "either" : (sides[0] ?? "#");
  const type = sides.length > 0 || !place.name ? place.type : UNKNOWN;
  within(cx, { type, self, method }, () => {
    readParameters(cx, code.field("parameters"), types);
    b.returns(readExpression(cx, code.field("body")));
  });
  if (method.yielded) b.parameter("", functionType(b, method.yielded, UNKNOWN).expression, "optional");
  if (types.get(RESULT)) symbol.code.value = types.get(RESULT);
  b.close();
  b.scope = outer;
}

function alias({ b, place }: Context, name: SyntaxNode | undefined, original: SyntaxNode | undefined): void {
  const [side] = place.defines;
  const at = place.scope.kept?.names.lastIndexOf(`${side}${literalText(original) ?? original?.text}`) ?? -1;
  const method = place.scope.kept?.values[at];
  if (method) b.bind(`${side}${literalText(name) ?? name?.text}`, method, Meaning.function, place.scope);
}

function directive(cx: Context, name: string, node: SyntaxNode): boolean {
  const { b, place } = cx;
  const args = node.field("arguments")?.children ?? [];
  if (/^(require|require_relative|autoload)$/.test(name)) {
    const path = args.at(-1)?.type === "string" ? literalText(args.at(-1)) : undefined;
    if (path) b.use(Use.imports, b.module(`${name === "autoload" ? "require" : name} ${path}`), node.line);
    return !!path;
  }
  const [side] = place.defines;
  if (place.method || !side) return false;
  if (name === "include" || name === "prepend" || name === "extend") {
    for (const module of args.toReversed())
      link(cx, side === "." ? "extend" : name, readConstant(cx, module, ANCESTOR), module.line);
  } else if (/^attr_(reader|writer|accessor)$/.test(name)) {
    for (const written of args) attribute(cx, node, written, name);
  } else if (name === "alias_method") alias(cx, args[0], args[1]);
  else if (name === "define_method" && args[0] && literalText(args[0]) && node.field("block"))
    readMethod(cx, node, args[0]);
  else if (name === "module_function") {
    link(cx, "extend", place.type, node.line);
    readEach(cx, args);
  } else if (/^(private|protected|public)$/.test(name) && args.length === 0) place.isPrivate = name === "private";
  else return false;
  return true;
}

function attribute(cx: Context, node: SyntaxNode, written: SyntaxNode, how: string): void {
  const { b, place } = cx;
  const name = literalText(written);
  const [side = "#"] = place.defines;
  if (!name) return;
  const more = { name, signature: firstLineOf(node), exported: !place.isPrivate, bindAs: false as const };
  const symbol = define(cx, node, written, "method", more);
  const field = b.member(
    within(cx, { self: side }, () => selfOf(cx)),
    `@${name}`,
    Meaning.value,
  );
  const assigned = how === "attr_reader" ? UNKNOWN : assignedTo(b, symbol);
  symbol.code.value = annotatedTypes(b, node, siblingBefore(node)).get(RESULT) || b.union([field, assigned]);
  if (how !== "attr_writer") b.bind(side + name, symbol.expression, Meaning.function, place.scope);
  if (how !== "attr_reader") b.bind(`${side}${name}=`, symbol.expression, Meaning.function, place.scope);
}
